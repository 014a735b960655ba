//! `named-files`: a small model writes a file before it reads it. So it is shown the short files that a request names.

use std::sync::Arc;

use super::{Workspace, change, tested};
use crate::guards::{Check, Progress};
use crate::protocol::fenced;
use crate::{Cancel, prompts, text};

/// The most tokens of all the files that are shown.
const ROOM: usize = 700;
/// The most words of a request that are tried as a path.
const TRIED: usize = 200;

pub struct NamedFiles(pub Arc<Workspace>);

impl Check for NamedFiles {
    fn name(&self) -> &str {
        "named-files"
    }

    fn note(&self, progress: &Progress) -> Option<String> {
        let may_read = progress.step == 1 && progress.setup.tools.find("read_file").is_ok();
        let words = progress.question.split(|c: char| !c.is_ascii_alphanumeric() && !"._-/".contains(c));
        // A hidden file, such as `.env`, waits until the model asks for it.
        let paths = words.map(|word| word.trim_end_matches('.')).filter(|word| may_read && word.contains('.'));
        let mut files: Vec<_> = paths.take(TRIED).filter_map(|path| self.load(path)).collect();
        let cancel = Cancel::default();
        let subjects: Vec<_> =
            files.iter().flat_map(|(name, text)| tested::subjects(&self.0, name, text, &cancel)).collect();
        files.extend(subjects.iter().flat_map(|names| names.split(", ")).filter_map(|path| self.load(path)));

        let mut shown: Vec<String> = Vec::new();
        for file in files.iter().map(|(name, text)| show(name, text)) {
            if !shown.contains(&file) && text::tokens(&shown.concat()) + text::tokens(&file) <= ROOM {
                shown.push(file);
            }
        }
        (!shown.is_empty()).then(|| text::redact(&prompts::named_files(&shown, &progress.question), &self.0.secrets))
    }
}

impl NamedFiles {
    fn load(&self, path: &str) -> Option<(String, String)> {
        let place = self.0.place(path).ok().filter(|place| !place.name.split('/').any(|part| part.starts_with('.')))?;
        let is_short = place.real.metadata().is_ok_and(|found| found.len() < 8 * ROOM as u64);
        let file = is_short.then(|| change::load(&place).ok())???;
        Some((place.name, file.text))
    }
}

pub fn show(name: &str, text: &str) -> String {
    format!("{name} is now:\n{}", fenced::fence(name, text))
}
