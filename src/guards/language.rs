//! `language`: a tool speaks English, and a small model that was asked in Chinese goes on in English too.

use super::{Check, Progress};
use crate::prompts::{self, Job};
use crate::text::is_han;

pub struct Language;

impl Check for Language {
    fn name(&self) -> &str {
        "language"
    }

    fn note(&self, progress: &Progress) -> Option<String> {
        let newest = progress.steps.last().filter(|step| step.number + 1 == progress.step)?;
        let turned_latin = has_latin(&newest.text) && !newest.text.contains(is_han);
        let is_due = match progress.setup.job {
            Job::Questions => is_all_chinese(&progress.question) && turned_latin,
            // Any earlier, and the model would stop to answer.
            Job::Code => is_chinese_about_code(&progress.question) && newest.wrote && !newest.failed(),
        };
        is_due.then(|| prompts::IN_CHINESE.into())
    }
}

/// With Latin letters it may be English about some Chinese words, and with kana it is Japanese.
fn is_all_chinese(question: &str) -> bool {
    question.contains(is_han) && question.chars().all(|c| is_han(c) || !c.is_alphabetic())
}

/// Names of files and functions are in Latin letters in any language, so there the last word decides.
fn is_chinese_about_code(request: &str) -> bool {
    let ends_in_chinese = request.trim_end().ends_with(|c| is_han(c) || "。？！".contains(c));
    ends_in_chinese && request.chars().all(|c| is_han(c) || c.is_ascii() || !c.is_alphabetic())
}

fn has_latin(text: &str) -> bool {
    text.contains(|c: char| c.is_ascii_alphabetic())
}
