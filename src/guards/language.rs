//! `language`: a tool speaks English, and a small model that was asked in Chinese goes on in English too.

use super::{Check, Progress};
use crate::prompts;
use crate::text::is_han;

pub struct Language;

impl Check for Language {
    fn name(&self) -> &str {
        "language"
    }

    fn note(&self, progress: &Progress) -> Option<String> {
        let newest = progress.steps.last().filter(|step| step.number + 1 == progress.step)?;
        let turned_latin = has_latin(&newest.text) && !newest.text.contains(is_han);
        (is_all_chinese(&progress.question) && turned_latin).then(|| prompts::IN_CHINESE.into())
    }
}

/// With Latin letters it may be English about some Chinese words, and with kana it is Japanese.
fn is_all_chinese(question: &str) -> bool {
    question.contains(is_han) && question.chars().all(|c| is_han(c) || !c.is_alphabetic())
}

fn has_latin(text: &str) -> bool {
    text.contains(|c: char| c.is_ascii_alphabetic())
}
