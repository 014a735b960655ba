//! `language`: after a result in English, a small model often answers a Chinese question in
//! English. If the profile has the note `chinese`, the model gets that note after such a result.

use super::{Check, Progress};
use crate::text::is_han;

pub struct Language;

impl Check for Language {
    fn name(&self) -> &str {
        "language"
    }

    fn note(&self, progress: &Progress) -> Option<String> {
        let note = &progress.setup.table().notes.chinese;
        let newest = progress
            .steps
            .last()
            .filter(|step| step.number + 1 == progress.step)?;
        let is_latin = newest.text.contains(|c: char| c.is_ascii_alphabetic())
            && !newest.text.contains(is_han);
        (!note.is_empty() && is_latin && is_all_chinese(&progress.question)).then(|| note.clone())
    }
}

/// With Latin letters, a question may be English about some Chinese words. With kana, it is
/// Japanese.
fn is_all_chinese(question: &str) -> bool {
    question.contains(is_han) && question.chars().all(|c| is_han(c) || !c.is_alphabetic())
}
