//! Ollama stops a model that repeats one token, and closes the stream with no error. That counts as
//! a reply that was cut off. The repeated text distinguishes it from a server that crashed.

/// Ollama stops after 30 or more. It may hold the last few back.
pub const REPEATS: usize = 25;
/// In characters.
const MAX_TOKEN_LENGTH: usize = 32;

/// Whether `text` ends with many repeats of one token. Like Ollama, this ignores the spaces around
/// it.
pub fn end(text: &str) -> bool {
    let blanks = text.chars().rev().take_while(|c| c.is_whitespace()).count();
    let tail: Vec<char> = text
        .chars()
        .rev()
        .filter(|c| !c.is_whitespace())
        .take(MAX_TOKEN_LENGTH * REPEATS)
        .collect();
    let repeats_of = |size: usize| {
        tail.chunks(size)
            .take_while(|token| tail.starts_with(token))
            .count()
    };
    blanks >= REPEATS || (1..=MAX_TOKEN_LENGTH).any(|size| repeats_of(size) >= REPEATS)
}
