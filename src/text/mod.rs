//! Helpers for text: decoding, control codes, token estimates and Markdown fences. Each has a file
//! here. Every other module may call them, and they call no other module.

mod control;
mod decode;
mod fence;
pub mod numbers;
pub mod terms;
mod tokens;

pub use control::*;
pub use decode::*;
pub use fence::*;
pub use tokens::*;

/// The text that replaces an API key.
pub const REDACTED: &str = "[key]";

/// Replaces each of `secrets` in `text` with [`REDACTED`].
pub fn redact(text: &str, secrets: &[String]) -> String {
    let mut text = text.to_string();
    for secret in secrets {
        // A short key is a placeholder for a local server, and would match ordinary text.
        let min_length = if secret.chars().all(char::is_alphabetic) {
            16
        } else {
            8
        };
        if secret.len() >= min_length {
            text = text.replace(secret, REDACTED);
        }
    }
    text
}

/// The FNV-1a hash of `text`. Stored folders are named after it, so it must never change.
pub fn fingerprint(text: &str) -> String {
    let mut hash: u64 = 0xcbf2_9ce4_8422_2325;
    for byte in text.bytes() {
        hash = (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    }
    format!("{hash:016x}")
}

/// Compiles a regular expression that is written in this source.
pub fn pattern(source: &str) -> regex::Regex {
    regex::Regex::new(source).expect("a fixed pattern, which the tests compile")
}

/// The letters and digits of `text`, in lower case.
pub fn letters(text: &str) -> String {
    text.chars()
        .filter(|c| c.is_alphanumeric())
        .flat_map(char::to_lowercase)
        .collect()
}

/// `text` on one line, with single spaces.
pub fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Converts every line ending in `text` to LF.
pub fn lf(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

/// Whether `c` is a Chinese character.
pub fn is_han(c: char) -> bool {
    matches!(c, '\u{3400}'..='\u{9fff}' | '\u{f900}'..='\u{faff}' | '\u{20000}'..='\u{323af}')
}
