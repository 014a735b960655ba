//! Streaming the thought while holding the action back until it is parsed.

use std::sync::LazyLock;

use regex::Regex;

use super::tolerant;
use crate::protocol::Preview;

/// Whatever may begin an action or an invented observation.
static HOLD: LazyLock<Regex> = LazyLock::new(|| {
    crate::text::pattern(
        r"(?i-u:\b(?:action|observation|final[ _]answer|answer[* ]*:))|行动|动作|操作|观察|最[终后]|答案|回答[* ]*[:：]|[<{]|\S*[\[(【［（]|[A-Za-z0-9_*`]+「",
    )
});

pub fn preview(partial: &str) -> Preview {
    let text = tolerant::clean(partial);
    let safe = match HOLD.find(&text) {
        Some(label) => label.start(),
        // The last word may yet grow into a label. Chinese has no spaces, so there it is three characters.
        None if text.ends_with(|c: char| !c.is_ascii()) => text.char_indices().rev().nth(2).map_or(0, |(at, _)| at),
        None => text.trim_end_matches(|c: char| c.is_ascii() && !c.is_whitespace()).len(),
    };
    let safe = text[..safe].trim_end();
    // So may "Final", and "Thought" is not known to be a label until its colon comes.
    let safe = safe.strip_suffix("Final").unwrap_or(safe);
    let undecided = safe.chars().count() < 12 && !safe.contains([':', '：']);
    Preview { thought: if undecided { String::new() } else { tolerant::thought(safe) }, whole: is_whole(&text) }
}

/// Whether a plain action has closed at the end of its line, or a result is being invented for one.
fn is_whole(text: &str) -> bool {
    let (Ok(plain), Ok(tolerant)) = (super::grammar::find_action(text), tolerant::find_action(text, &[])) else {
        return tolerant::own_words(text).len() < text.len() && tolerant::find_action(text, &[]).is_ok();
    };
    let rest = plain.end.filter(|_| plain.end == tolerant.end).map(|end| &text[end..]);
    rest.is_some_and(|rest| rest.contains('\n') || rest.is_empty() && plain.input.matches('"').count() % 2 == 0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_thought_only_grows_and_stops_before_the_action() {
        for (reply, thought) in [
            ("Thought: I need the depth of it.\nAction: Search[depth]\nObservation: 5", "I need the depth of it."),
            ("**Thought:** That is all there is.\n\n**Final Answer:** 12", "That is all there is."),
            ("Thought: I need the depth of it.\nSearch「the depth」", "I need the depth of it."),
            ("思考：我需要知道这座山的海拔。\n行动：Search[海拔]", "我需要知道这座山的海拔。"),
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
        assert!(preview("Action: Search[tides]").whole);
        assert!(preview("Action: Finish[4]\nI hope").whole);
        assert!(preview("Action: Search\nAction Input: tides\nObservation:").whole);
        assert!(!preview("Action: Finish[See [1]").whole);
        assert!(!preview("Action: Finish[Use (0, 1] for").whole);
        assert!(!preview("Action: bash[grep \"]").whole);
        assert!(!preview("Final Answer: one\n").whole);
    }
}
