//! Finds labels such as `Action:` in a reply, in English or Chinese, with or without Markdown.

use std::sync::LazyLock;

use regex::Regex;

use crate::protocol::dialects;
use crate::text::pattern;

/// Bullets, headings, quotes, emphasis and numbers, which may stand before a label.
const LEAD: &str = r"(?:[-*+•>#_` \t\u{3000}]|[0-9]+[.)、]|(?i-u:step ?[0-9]+[:.]))*";
/// A step's number and closing emphasis, then the colon.
const COLON: &str = r"[ \t]*#?[0-9]*[*_`]*[ \t]*[:：]";
const ACTION: &str = "(?i-u:action)|行动|行動|动作|操作";
const FINAL: &str = "(?i-u:final[ _]?answer|finish)|最终答案|最终回答|最后答案";
const OBSERVATION: &str = "(?i-u:observation)|观察(?:结果)?";
const THOUGHT: &str = "(?i-u:thought)|思考|想法|思路";
const INPUT: &str =
    "(?i-u:(?:action[ _0-9]*|tool[ _]?)?input|arguments|args)|(?:行动|动作|操作)?输入|参数";

static LABEL: LazyLock<Regex> = LazyLock::new(|| {
    let labels = format!(
        "(?<action>{ACTION})|(?<final>{FINAL})|(?<seen>{OBSERVATION})|(?<answer>(?i-u:answer)|答案|回答)"
    );
    let bare = r"(?<bare>[A-Za-z_][A-Za-z0-9_]*)[*`]*[\[(【［（「]";
    pattern(&format!(
        r#"(?m)(?:{labels})(?:{COLON}|(?<heading>[ 0-9*]*$))|(?<json><tool_call>|\[?\{{\s*")|{bare}"#
    ))
});
static ONLY_LEAD: LazyLock<Regex> = LazyLock::new(|| pattern(&format!("^{LEAD}$")));
static THOUGHT_LABEL: LazyLock<Regex> = LazyLock::new(|| {
    pattern(&format!(
        r"(?m)^{LEAD}(?:{THOUGHT})(?:{COLON}[*_`]*|[ 0-9*]*$)"
    ))
});
static INPUT_LABEL: LazyLock<Regex> =
    LazyLock::new(|| pattern(&format!(r"^[\s,，]*{LEAD}(?:{INPUT}){COLON}(?:\*\*|__)?")));
static NEXT_LABEL: LazyLock<Regex> = LazyLock::new(|| {
    let labels = format!("{ACTION}|{FINAL}|{OBSERVATION}|{THOUGHT}|(?i-u:question)");
    // A stop word can leave its first letters in the reply.
    pattern(&format!(
        r"\n{LEAD}(?:(?:{labels}){COLON}|Observ[a-z]*\s*$)"
    ))
});
/// The tokens with which chat templates open and close a turn.
static TURN_START: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"^(?:[\s\u{feff}\u{200b}]|<s>|<bos>|(?:<start_of_turn>|<[|｜][^<>\s]*[|｜]>)(?:model|assistant)?)*",
    )
});
static TURN_END: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"<[|｜][^<>\s]*>|<[^<>\s]*\|>|<end_of_turn>|<eos>|</s>\s*$"));

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Label {
    Action,
    FinalAnswer,
    Answer,
    Observation,
    /// A call as a JSON object.
    Json,
    /// `Name[`, with no label before it.
    Bare,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Place {
    LineStart,
    SentenceStart,
    MidSentence,
}

/// Finds each label. An item is the start of its decoration, its kind, its place in the line, and
/// the start of its content.
pub fn find(text: &str) -> impl Iterator<Item = (usize, Label, Place, usize)> {
    LABEL.captures_iter(text).filter_map(|found| {
        let all = found.get(0)?;
        let groups = ["action", "final", "answer", "seen", "json", "bare"];
        let labels = [
            Label::Action,
            Label::FinalAnswer,
            Label::Answer,
            Label::Observation,
            Label::Json,
            Label::Bare,
        ];
        let label = labels[groups
            .iter()
            .position(|group| found.name(group).is_some())?];
        let before = &text[..all.start()];
        // Look back at most 40 characters, to keep the cost linear on a very long line.
        let near = before
            .char_indices()
            .rev()
            .take(40)
            .find(|(_, c)| *c == '\n')
            .map(|(at, _)| at + 1);
        let line = near
            .or((before.len() <= 40).then_some(0))
            .filter(|line| ONLY_LEAD.is_match(&before[*line..]));
        let undecorated = before.trim_end_matches([' ', '\t', '*', '`']);
        let (start, place) = match line {
            Some(line) => (line, Place::LineStart),
            None if all.as_str() == crate::protocol::json_call::TAG => {
                (all.start(), Place::SentenceStart)
            }
            None if found.name("heading").is_some()
                || before.ends_with(|c: char| c.is_ascii_alphanumeric()) =>
            {
                return None;
            }
            None if undecorated.ends_with(['.', '!', '?', ';', '。', '！', '？', '；']) => {
                (undecorated.len(), Place::SentenceStart)
            }
            None if label == Label::Action => (undecorated.len(), Place::MidSentence),
            None => return None,
        };
        Some((
            start,
            label,
            place,
            if matches!(label, Label::Json | Label::Bare) {
                all.start()
            } else {
                all.end()
            },
        ))
    })
}

/// Removes the template tokens and the thinking from a reply. Unclosed thinking is kept.
pub fn clean(reply: &str) -> String {
    let text = reply.replace("\r\n", "\n");
    let text = TURN_START.replace(dialects::without_reasoning(&text), "");
    dialects::without_reasoning(&text).to_string()
}

/// Whether `text` starts with a thought's or an action's label.
pub fn starts_with_a_label(text: &str) -> bool {
    static OPENING: LazyLock<Regex> =
        LazyLock::new(|| pattern(&format!("^{LEAD}(?:{THOUGHT}|{ACTION}){COLON}")));
    OPENING.is_match(text)
}

/// `text` up to an observation that the model invented.
pub fn before_observation(text: &str) -> &str {
    static INVENTED: LazyLock<Regex> = LazyLock::new(|| {
        pattern(&format!(
            "(?m)(?:^{LEAD}(?:{OBSERVATION})|Observation){COLON}"
        ))
    });
    &text[..INVENTED
        .find(text)
        .map_or(text.len(), |label| label.start())]
}

/// The text before an action, without its label and its fences.
pub fn thought(before: &str) -> String {
    let text = THOUGHT_LABEL.replace(before_observation(before), "");
    let lines: Vec<_> = text
        .lines()
        .filter(|line| !line.trim_start().starts_with("```"))
        .collect();
    lines
        .join("\n")
        .trim()
        .trim_end_matches(['*', '#', '-', '>', ' ', '\n'])
        .to_string()
}

/// What follows an `Action Input:` label, if `rest` starts with one.
pub fn after_input_label(rest: &str) -> Option<&str> {
    INPUT_LABEL.find(rest).map(|label| &rest[label.end()..])
}

/// `rest` up to the next label or the end of the turn, for content that no bracket closes.
pub fn until_next(rest: &str) -> &str {
    until_the_turn_ends(&rest[..next_label(rest).unwrap_or(rest.len())])
}

/// Where the next line with a label starts.
pub fn next_label(rest: &str) -> Option<usize> {
    NEXT_LABEL.find(rest).map(|label| label.start())
}

pub fn until_the_turn_ends(rest: &str) -> &str {
    // An answer may quote such a token as code.
    let end = TURN_END
        .find_iter(rest)
        .find(|token| rest[..token.start()].matches('`').count().is_multiple_of(2));
    &rest[..end.map_or(rest.len(), |token| token.start())]
}

/// Whether nothing but punctuation or another label stands between here and the end of the line.
pub fn ends_the_line(rest: &str) -> bool {
    let line = before_observation(until_next(rest.lines().next().unwrap_or_default()));
    let line = line.trim_start_matches(|c: char| !c.is_alphanumeric());
    line.is_empty() || line.starts_with("Action:")
}
