//! Inspects a streaming ReAct reply: which text can be shown already, and whether the stream can be
//! closed. The thought is shown, and the action is held back until it is parsed.

use std::sync::LazyLock;

use regex::Regex;

use super::tolerant;
use crate::model::Flow;
use crate::protocol::Preview;

/// How many bytes after an action we wait for, in case they change its meaning.
const TRAILING: usize = 400;

/// Whatever may begin an action or an invented observation.
static HOLD_BACK: LazyLock<Regex> = LazyLock::new(|| {
    crate::text::pattern(
        r"(?i-u:\b(?:action|observation|final[ _]answer|answer[* ]*:))|行动|动作|操作|观察|最[终后]|答案|回答[* ]*[:：]|[<{]|\S*[\[(【［（]|[A-Za-z0-9_*`]+「",
    )
});

pub fn preview(partial: &str) -> Preview {
    // A word is complete only if a space follows it, so keep the trailing whitespace.
    let text = tolerant::clean(partial) + &partial[partial.trim_end().len()..];
    let safe = match HOLD_BACK.find(&text) {
        Some(label) => label.start(),
        // The last word may become a label. Chinese has no spaces, so hold back three characters.
        None if text.ends_with(|c: char| !c.is_ascii()) => {
            text.char_indices().rev().nth(2).map_or(0, |(at, _)| at)
        }
        None => text
            .trim_end_matches(|c: char| c.is_ascii() && !c.is_whitespace())
            .len(),
    };
    let safe = text[..safe].trim_end();
    // "Final" may become a label too. "Thought" is a label only once its colon arrives.
    let safe = safe.strip_suffix("Final").unwrap_or(safe);
    let undecided = safe.chars().count() < 12 && !safe.contains([':', '：']);
    Preview {
        thought: if undecided {
            String::new()
        } else {
            tolerant::thought(safe)
        },
        flow: flow(&text),
    }
}

/// Whether the rest of the reply is needed.
fn flow(text: &str) -> Flow {
    let Ok(action) = tolerant::find_action(text, &[]) else {
        return if tolerant::starts_with_a_label(text) && is_repeating(text) {
            Flow::Enough
        } else {
            Flow::More
        };
    };
    let is_answer = action.name == "Finish";
    if !is_answer && tolerant::before_observation(text).len() < text.len() {
        // The model is inventing an observation.
        return Flow::Enough;
    }
    // A reply that starts with prose may be reasoning. Its action is then only a draft, and a
    // `</think>` will follow.
    if !tolerant::starts_with_a_label(text) {
        return Flow::More;
    }
    let Some(end) = action.end else {
        return Flow::More;
    };
    let rest = &text[end..];
    if tolerant::next_label(rest).is_some() {
        return Flow::Enough;
    }
    // A bracket in the middle of a line, or in an answer of several, may turn out to be part of the
    // text.
    let ends_its_line = rest.lines().next().unwrap_or_default().trim().is_empty();
    if !ends_its_line || is_answer && action.input.contains('\n') {
        return Flow::More;
    }
    if rest.len() > TRAILING {
        Flow::Enough
    } else {
        Flow::UnlessMore
    }
}

/// Whether a thought has repeated its last words many times. At a low temperature it will never
/// stop.
fn is_repeating(text: &str) -> bool {
    let last_words = text.char_indices().rev().nth(80).map(|(at, _)| &text[at..]);
    !text.contains("Action") && last_words.is_some_and(|words| text.matches(words).count() >= 5)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_thought_only_grows_and_stops_before_the_action() {
        for (reply, thought) in [
            (
                "Thought: I need the depth of it.\nAction: Search[depth]\nObservation: 5",
                "I need the depth of it.",
            ),
            (
                "**Thought:** That is all there is.\n\n**Final Answer:** 12",
                "That is all there is.",
            ),
            (
                "Thought: I need the depth of it.\nSearch「the depth」",
                "I need the depth of it.",
            ),
            (
                "思考：我需要知道这座山的海拔。\n行动：Search[海拔]",
                "我需要知道这座山的海拔。",
            ),
        ] {
            let mut shown = String::new();
            for (at, _) in reply.char_indices() {
                let now = preview(&reply[..at]).thought;
                assert!(thought.starts_with(&now), "{now:?}");
                shown = shown.max(now);
            }
            assert_eq!(shown, thought);
        }
    }

    #[test]
    fn an_action_is_whole_only_when_nothing_more_can_change_it() {
        for (partial, expected) in [
            ("Action: Search[tides]", Flow::UnlessMore),
            ("Action: Finish[4]\nI hope", Flow::UnlessMore),
            ("Action: Finish[4]\nQuestion:", Flow::Enough),
            (
                &format!("Action: Search[tides]\n{}", "and so on ".repeat(50)),
                Flow::Enough,
            ),
            (
                &format!("Thought: {}", "I need to think about it again. ".repeat(20)),
                Flow::Enough,
            ),
            (
                "Action: Search\nAction Input: tides\nObservation:",
                Flow::Enough,
            ),
            ("Action: Finish[See [1]", Flow::More),
            ("Action: Finish[Use (0, 1] for", Flow::More),
            ("Action: Finish[a) x\nb) y :]", Flow::More),
            (
                "Action: Finish[It is:\nAction: Search[x]\nObservation:",
                Flow::More,
            ),
            ("Final Answer: one\nObservation:", Flow::More),
            ("I could write\nAction: Finish[draft]\n", Flow::More),
        ] {
            assert_eq!(preview(partial).flow, expected, "{partial}");
        }
    }
}
