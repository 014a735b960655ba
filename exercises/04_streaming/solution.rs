//! Read a stream: one solution.

use serde_json::Value;

#[derive(Debug, PartialEq)]
pub enum Piece {
    /// The model's scratch work.
    Thinking(String),
    /// Its reply.
    Content(String),
}

/// The pieces in one whole line of the stream.
pub fn pieces(line: &[u8]) -> Vec<Piece> {
    // A blank line is not JSON, and becomes null.
    let json: Value = serde_json::from_slice(line).unwrap_or_default();
    let text = |field: &str| {
        json["message"][field]
            .as_str()
            .filter(|text| !text.is_empty())
            .map(String::from)
    };
    let mut found = Vec::new();
    found.extend(text("thinking").map(Piece::Thinking));
    found.extend(text("content").map(Piece::Content));
    found
}

/// Takes the bytes that have just arrived, and returns the pieces of every line that is now whole.
/// `pending` starts empty, and is yours to keep bytes in from one call to the next.
pub fn feed(pending: &mut Vec<u8>, bytes: &[u8]) -> Vec<Piece> {
    pending.extend_from_slice(bytes);
    let mut found = Vec::new();
    while let Some(end) = pending.iter().position(|&byte| byte == b'\n') {
        let line: Vec<u8> = pending.drain(..=end).collect();
        found.extend(pieces(&line));
    }
    found
}
