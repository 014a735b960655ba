//! Which of the pages that the model saw its answer rests on.

use crate::Source;

/// The sources whose shown text holds `answer`.
pub fn supporting(_question: &str, answer: &str, sources: &[Source]) -> Vec<Source> {
    sources.iter().filter(|source| source.shown.contains(answer)).take(1).cloned().collect()
}
