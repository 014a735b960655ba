//! The one tool that turns a reader into a programmer. Lesson 11 borrows it.

use std::path::Path;

use crate::files;
use crate::support::Result;

pub const DESCRIPTION: &str = "Replace the text `old`, which must occur exactly once, with `new`. \
                               To create a file, leave `old` empty.";

pub fn edit(folder: &Path, path: &str, old: &str, new: &str) -> Result<String> {
    let file = files::inside(folder, path)?;
    if old.is_empty() {
        if file.exists() {
            return Err(
                format!("{path} already exists. Read it, and give the text to replace.").into(),
            );
        }
        std::fs::write(file, new)?;
        return Ok(format!("Created {path}."));
    }
    // Never guess which place was meant. Refuse, and say what would work.
    let text = files::read(folder, path)?;
    match (text.find(old), text.rfind(old)) {
        (None, _) => {
            Err(format!("`old` is not in {path}. Read the file, and copy the text exactly.").into())
        }
        (first, last) if first != last => {
            Err("`old` occurs more than once. Include the lines around it.".into())
        }
        _ => {
            std::fs::write(file, text.replacen(old, new, 1))?;
            Ok(format!(
                "Edited {path}. It now holds:\n{}",
                files::read(folder, path)?
            ))
        }
    }
}
