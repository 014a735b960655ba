//! Writes and finds Markdown code fences.

use std::path::Path;

use super::lf;

/// A file's text in a Markdown code fence. The fence is longer than any fence in the text.
pub fn fenced(path: &str, text: &str) -> String {
    let text = lf(text);
    let fence = "`".repeat(text.lines().map(backticks).max().unwrap_or(0).max(2) + 1);
    let kind = Path::new(path)
        .extension()
        .and_then(|kind| kind.to_str())
        .unwrap_or("text");
    format!(
        "{fence}{kind}\n{}\n{fence}",
        text.strip_suffix('\n').unwrap_or(&text)
    )
}

/// How many backticks `line` starts with.
pub fn backticks(line: &str) -> usize {
    line.bytes().take_while(|byte| *byte == b'`').count()
}

/// Whether position `at` of `text` is inside a Markdown code fence.
pub fn is_in_a_fence(text: &str, at: usize) -> bool {
    let mut open = None;
    for line in text[..at].lines().map(str::trim_start) {
        let mark = line.chars().next().filter(|mark| matches!(mark, '`' | '~'));
        let length = line.chars().take_while(|c| Some(*c) == mark).count();
        // Backticks that close on the same line are inline code.
        if length < 3 || line[length..].contains("```") {
            continue;
        }
        let is_only_marks = line.trim_end().len() == length;
        match open {
            None => open = Some((mark, length)),
            Some((opener, min_length))
                if opener == mark && length >= min_length && is_only_marks =>
            {
                open = None
            }
            Some(_) => {}
        }
    }
    open.is_some()
}
