//! Ollama gives up on a model that repeats one token, and closes the stream without a word.
//! That is a reply that was cut off. It is told from a server that died by how its text ends.

/// Ollama stops after 30 or more. It may hold the last few back.
pub const REPEATS: usize = 25;
/// In characters.
const LONGEST_TOKEN: usize = 32;

/// Whether `text` ends in one token, over and over. Like Ollama, this overlooks the spaces around it.
pub fn end(text: &str) -> bool {
    let blanks = text.chars().rev().take_while(|c| c.is_whitespace()).count();
    let tail: Vec<char> = text.chars().rev().filter(|c| !c.is_whitespace()).take(LONGEST_TOKEN * REPEATS).collect();
    let repeats_of = |size: usize| tail.chunks(size).take_while(|token| tail.starts_with(token)).count();
    blanks >= REPEATS || (1..=LONGEST_TOKEN).any(|size| repeats_of(size) >= REPEATS)
}
