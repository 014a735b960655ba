//! Where an answer ends. It is free text, so it may hold any bracket and any of our labels.

use std::sync::LazyLock;

use regex::Regex;

use super::labels::{ends_the_line, next_label};
use crate::text::pattern;

/// An interval such as `(0, 1]` or `[0, inf)`, whose square bracket has no partner, or else any square bracket.
static BRACKET: LazyLock<Regex> = LazyLock::new(|| {
    let ends = r"[^\[\]()\n]{1,12},[^\[\]()\n]{1,12}";
    pattern(&format!(r"\({ends}\]|\[{ends}\)|[\[\]]"))
});
/// A model that has answered may make up the next question, or answer once more.
static GOES_ON: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"[^:：\s]\s*\n(?<next>Question:.*\n+(?:Thought|Action):|Final Answer:|(?:Action: )?Finish\[)")
});

/// Splits what follows `Finish[` into the answer and the text after it. There is no such text if the
/// answer has brackets that leave its end in doubt.
pub fn bracketed(inside: &str) -> Option<(&str, Option<&str>)> {
    let (mut depth, mut spare) = (0, Vec::new());
    for bracket in BRACKET.find_iter(inside) {
        match bracket.as_str() {
            "[" => depth += 1,
            "]" if depth == 0 => spare.push(bracket.start()),
            "]" => depth -= 1,
            _ => {}
        }
    }
    // All spare brackets but the last are part of the answer. Chatter after it has its brackets in pairs.
    let last_on_a_line = spare.iter().rev().take(100).find(|at| ends_the_line(&inside[**at + 1..]));
    // One in the middle of a line closes the answer only if it clings to it, and no later bracket could.
    let reply_ends_so = inside.trim_end().strip_suffix(']');
    let clinging = spare.last().filter(|at| !inside[..**at].ends_with(' '));
    let clinging = clinging.filter(|at| reply_ends_so.is_none() || next_label(&inside[**at..]).is_some());
    match last_on_a_line.or(clinging) {
        Some(at) => Some((&inside[..*at], Some(&inside[at + 1..]))),
        None => reply_ends_so.map(|answer| (answer, None)),
    }
}

/// What follows `Final Answer:`, which nothing closes.
pub fn labelled(rest: &str) -> &str {
    let next = GOES_ON.captures(rest).and_then(|found| found.name("next")).map_or(rest.len(), |next| next.start());
    // An answer that has used a label already is about the format, and may use them all.
    let is_about_the_format = rest[..next].contains("\nThought:") && rest[..next].contains("\nAction:");
    if is_about_the_format { rest } else { &rest[..next] }
}

/// Whether an `Observation:` line could well have been the next of this unclosed answer.
pub fn invites_a_label(answer: &str) -> bool {
    let last = answer.lines().next_back().unwrap_or_default();
    let is_labelled = last.split_once(": ").is_some_and(|(label, _)| label.split(' ').count() <= 2);
    last.ends_with([':', '：', ']']) || is_labelled && last.len() < answer.len()
}
