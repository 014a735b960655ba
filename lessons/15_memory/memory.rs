//! Notes: text files in a folder, which the model writes and searches.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use crate::support::Result;

const MAX_HITS: usize = 5;

/// Adds a line to a note. It never replaces one, so a careless call loses nothing.
pub fn write_note(folder: &Path, name: &str, text: &str) -> Result<String> {
    let mut note = File::options()
        .create(true)
        .append(true)
        .open(path(folder, name)?)?;
    // The line break comes first, since a note that you have edited may lack its last one.
    write!(note, "\n{}", text.trim().replace('\n', " "))?;
    Ok(format!("Saved in {name}."))
}

/// The lines that hold most of the words.
pub fn search_notes(folder: &Path, words: &str) -> Result<String> {
    let (words, names) = (words.to_lowercase(), names(folder)?);
    let words: Vec<_> = words
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .collect();
    let mut hits = Vec::new();
    for name in &names {
        for line in read(folder, name)?.lines() {
            let hit = format!("{name}: {line}");
            let score = words
                .iter()
                .filter(|word| hit.to_lowercase().contains(*word))
                .count();
            if score > 0 && !line.trim().is_empty() {
                hits.push((score, hit));
            }
        }
    }
    if hits.is_empty() {
        return Ok(format!("No note has these words. The notes are: {names:?}"));
    }
    // The best first, and of a note's equal lines the newest.
    hits.sort_by_key(|(score, _)| *score);
    let best: Vec<_> = hits
        .into_iter()
        .rev()
        .take(MAX_HITS)
        .map(|(_, hit)| hit)
        .collect();
    Ok(best.join("\n"))
}

fn read(folder: &Path, name: &str) -> Result<String> {
    let text = fs::read_to_string(path(folder, name)?)
        .map_err(|error| format!("cannot read {name}.txt: {error}"))?;
    Ok(text
        .trim_start_matches('\u{feff}')
        .trim()
        .replace("\r\n", "\n"))
}

/// The model chose this name. With no dot and no slash in it, it cannot lead out of the folder.
fn path(folder: &Path, name: &str) -> Result<PathBuf> {
    let is_allowed = |c: char| c.is_alphanumeric() || "-_ ".contains(c);
    if name.is_empty() || !name.chars().all(is_allowed) {
        return Err(
            format!("{name:?} is not a name. Use only letters, digits, spaces, - and _.").into(),
        );
    }
    Ok(folder.join(format!("{name}.txt")))
}

fn names(folder: &Path) -> Result<Vec<String>> {
    let mut names = Vec::new();
    for entry in folder
        .read_dir()
        .map_err(|error| format!("cannot read {}: {error}", folder.display()))?
    {
        if let Some(name) = entry?.file_name().to_string_lossy().strip_suffix(".txt") {
            names.push(name.to_string());
        }
    }
    names.sort();
    Ok(names)
}
