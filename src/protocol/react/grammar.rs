//! Parses a ReAct reply that follows the format exactly:
//!
//! ```text
//! Thought: any text, or no such line at all
//! Action: Name[input]
//! ```
//!
//! The model writes free text, so a reply may have no valid action. That is not an error of the
//! program. The parser returns a `Problem`, and the loop tells the model about it.

use crate::Reply;
use crate::protocol::Problem;

/// The parts of a reply.
#[derive(Debug, PartialEq)]
pub struct Parsed {
    /// The text before the action, without the label `Thought:`.
    pub thought: String,
    /// The reply up to the end of the first action. Later text is dropped, because the model wrote
    /// it without knowing the result.
    pub text: String,
    pub action: Result<Action, Problem>,
}

/// An action as the model wrote it. Nothing has checked yet that the tool exists.
#[derive(Debug, PartialEq)]
pub struct Action {
    /// Where in the reply it starts.
    pub start: usize,
    /// Where it ends, if a closing bracket shows that it is complete.
    pub end: Option<usize>,
    pub name: String,
    pub input: String,
}

pub fn parse(reply: &Reply) -> Parsed {
    let text = reply.content.trim();
    let action = match find_action(text) {
        // If there is no action, name the most useful cause.
        Err(_) if reply.cut_off => Err(Problem::CutOff),
        Err(_) if text.is_empty() => Err(Problem::Empty),
        Err(Problem::NoAction) if text.starts_with("Thought:") => Err(Problem::OnlyThought),
        found => found,
    };
    let (start, end) = action
        .as_ref()
        .map_or((0, None), |action| (action.start, action.end));
    let thought = text[..start].trim_start_matches("Thought:").trim();
    Parsed {
        thought: thought.into(),
        text: text[..end.unwrap_or(text.len())].into(),
        action,
    }
}

fn find_action(text: &str) -> Result<Action, Problem> {
    // `Action:` counts only at the start of a line. Elsewhere it is part of a sentence.
    let starts_a_line = |at: &usize| *at == 0 || text[..*at].ends_with('\n');
    let start = text
        .match_indices("Action:")
        .map(|(at, _)| at)
        .find(starts_a_line)
        .ok_or(Problem::NoAction)?;

    let after_label = &text[start + "Action:".len()..];
    let (name, inside) = after_label
        .split_once('[')
        .filter(|(name, _)| !name.contains('\n'))
        .ok_or(Problem::NotACall)?;
    let length = closing_bracket(inside).ok_or(Problem::Unclosed)?;
    let end = text.len() - inside.len() + length + 1;
    Ok(Action {
        start,
        end: Some(end),
        name: name.trim().into(),
        input: inside[..length].trim().into(),
    })
}

/// The position of the `]` that closes the input. The input may contain pairs of brackets.
fn closing_bracket(inside: &str) -> Option<usize> {
    let mut depth = 1;
    for (at, c) in inside.char_indices() {
        match c {
            '[' => depth += 1,
            ']' if depth == 1 => return Some(at),
            ']' => depth -= 1,
            _ => {}
        }
    }
    None
}
