//! Finds the end of an answer. An answer is free text, so it may contain any bracket and any label.

use std::sync::LazyLock;

use super::brackets::INTERVAL_ENDS;
use super::labels::{ends_the_line, next_label};
use crate::text::pattern;
use regex::Regex;

/// An interval such as `(0, 1]` or `[0, inf)`, whose square bracket has no partner, or else any
/// square bracket.
static BRACKET: LazyLock<Regex> =
    LazyLock::new(|| pattern(&format!(r"\({INTERVAL_ENDS}\]|\[{INTERVAL_ENDS}\)|[\[\]]")));
/// After its answer, a model may invent the next question or answer again.
static CONTINUATION: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"[^:：\s]\s*\n(?<next>Question:.*\n+(?:Thought|Action):|Final Answer:|(?:Action: )?Finish\[)",
    )
});

/// Splits the text after `Finish[` into the answer and the rest. The rest is `None` if the answer's
/// brackets make its end ambiguous.
pub fn bracketed(inside: &str) -> Option<(&str, Option<&str>)> {
    let mut depth = 0;
    let mut unmatched = Vec::new();
    for bracket in BRACKET.find_iter(inside) {
        match bracket.as_str() {
            "[" => depth += 1,
            "]" if depth == 0 => unmatched.push(bracket.start()),
            "]" => depth -= 1,
            _ => {}
        }
    }
    // The last unmatched bracket closes the answer. Any text after the answer has paired brackets.
    let at_line_end = unmatched
        .iter()
        .rev()
        .take(100)
        .find(|at| ends_the_line(&inside[**at + 1..]));
    // A bracket in the middle of a line counts only if no space precedes it, and no later bracket
    // can close the answer.
    let until_last_bracket = inside.trim_end().strip_suffix(']');
    let mid_line = unmatched.last().filter(|at| {
        !inside[..**at].ends_with(' ')
            && (until_last_bracket.is_none() || next_label(&inside[**at..]).is_some())
    });
    match at_line_end.or(mid_line) {
        Some(at) => Some((&inside[..*at], Some(&inside[at + 1..]))),
        None => until_last_bracket.map(|answer| (answer, None)),
    }
}

/// The answer after `Final Answer:`, which has no closing mark.
pub fn labelled(rest: &str) -> &str {
    let next = CONTINUATION
        .captures(rest)
        .and_then(|found| found.name("next"))
        .map_or(rest.len(), |next| next.start());
    // An answer that already contains labels explains the format, so it may contain more.
    let is_about_the_format =
        rest[..next].contains("\nThought:") && rest[..next].contains("\nAction:");
    if is_about_the_format {
        rest
    } else {
        &rest[..next]
    }
}

/// Whether the next line of this unclosed answer could have been `Observation:`.
pub fn may_continue_with_label(answer: &str) -> bool {
    let last = answer.lines().next_back().unwrap_or_default();
    let is_labelled = last
        .split_once(": ")
        .is_some_and(|(label, _)| label.split(' ').count() <= 2);
    last.ends_with([':', '：', ']']) || is_labelled && last.len() < answer.len()
}
