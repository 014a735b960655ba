//! `named-files`: the short files that a request names are shown with the request. That saves a
//! step, and a small model would otherwise write a file before it has read it.

use super::{Check, Progress};
use crate::protocol::prompts;
use crate::text;

pub struct NamedFiles;

impl Check for NamedFiles {
    fn name(&self) -> &str {
        "named-files"
    }

    fn note(&self, progress: &Progress) -> Option<String> {
        if progress.step > 1 {
            return None;
        }
        let mut note = String::new();
        for (name, content) in progress
            .setup
            .tools
            .iter()
            .flat_map(|tool| tool.named_files(&progress.question))
        {
            let file = prompts::file(&name, &content);
            let is_shown = note.contains(&file) || progress.attached.contains(&name);
            if !is_shown && text::tokens(&note) + text::tokens(&file) <= progress.sizes.files {
                note += &file;
                note += "\n";
            }
        }
        if note.is_empty() {
            return None;
        }
        let task = text::cut_middle(&progress.question, 60);
        note += &progress
            .setup
            .table()
            .notes
            .after_files
            .replace("{task}", &task);
        Some(note.trim_end().into())
    }
}
