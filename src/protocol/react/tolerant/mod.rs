//! Parses the other ways in which models write an action. You can skip this folder on a first
//! reading.
//!
//! `react/mod.rs` calls this when `grammar.rs` is not enough. The rule is to accept what can have
//! only one meaning, and to refuse the rest.

mod answer;
mod brackets;
mod call;
mod input;
mod labels;

pub use labels::{before_observation, clean, next_label, starts_with_a_label, thought};

use super::grammar::{Action, Parsed};
use crate::protocol::{Problem, dialects, json_call};
use crate::text::is_in_a_fence;
use crate::{Reply, Spec};
use labels::{Label, Place};

/// Whether `grammar.rs` parsed all of `reply`, and nothing in it is ambiguous.
pub fn is_plain(found: &Parsed, reply: &Reply, specs: &[Spec]) -> bool {
    let Ok(action) = &found.action else {
        return false;
    };
    let text = reply.content.trim();
    let spec = call::spec_of(&action.name, specs).filter(|spec| spec.name == action.name);
    let thought_is_plain = action.start == 0
        || text.starts_with("Thought:") && labels::find(&found.thought).count() == 0;
    let input_is_plain = spec.is_some()
        && !action.input.contains(['[', '"', '\\'])
        && input::plain(&action.input, spec.as_ref(), false).as_ref() == Ok(&action.input);
    found.text == text && thought_is_plain && input_is_plain && clean(text) == text
}

pub fn parse(reply: &Reply, specs: &[Spec]) -> Parsed {
    let text = clean(&reply.content);
    let written = if text.is_empty() {
        Err(Problem::Empty)
    } else {
        find_action(&text, specs)
    };
    let action = match written {
        // The length limit may have cut an input that has no closing bracket.
        Ok(Action { end: None, .. }) | Err(_) if reply.cut_off => Err(Problem::CutOff),
        Ok(action) => Ok(action),
        Err(problem) => function_call(reply, &text, specs).ok_or(match problem {
            _ if reply.broken_call || dialects::has_broken_call(&text) => Problem::BrokenCall,
            Problem::NoAction if starts_with_a_label(&text) => Problem::OnlyThought,
            problem => problem,
        }),
    };
    let (start, end) = action
        .as_ref()
        .map_or((0, None), |action| (action.start, action.end));
    let said = before_observation(&text[..end.unwrap_or(text.len())]).trim();
    Parsed {
        thought: thought(&text[..start]),
        text: said.into(),
        action,
    }
}

/// A model that was trained on function calling may write such a call, even if no function was
/// offered.
fn function_call(reply: &Reply, text: &str, specs: &[Spec]) -> Option<Action> {
    let (start, call) = match reply.calls.first() {
        Some(call) => (text.len(), call.clone()),
        None => {
            let (before, calls) = dialects::calls(reply)?;
            (
                if text.starts_with(&before) {
                    before.len()
                } else {
                    0
                },
                calls.into_iter().next()?,
            )
        }
    };
    let input = input::json_input(&call.input, Spec::named(&call.tool, specs));
    Some(Action {
        start,
        end: Some(text.len()),
        name: call.tool,
        input,
    })
}

/// Whether `reply` is an unclosed answer whose next line could have been `Observation:`.
pub fn is_open_answer(reply: &Reply, specs: &[Spec]) -> bool {
    let text = clean(&reply.content);
    !reply.cut_off
        && match find_action(&text, specs) {
            Ok(Action {
                name,
                input,
                end: None,
                ..
            }) if name == "Finish" => {
                text.ends_with(']') || answer::may_continue_with_label(&input)
            }
            Err(Problem::Unclosed) => text.contains("Finish["),
            _ => false,
        }
}

/// Whether position `at` is in a code block that prose introduces. The model is showing that text.
/// A reply that keeps to the format, or is one code block, may still put its action in a fence.
fn is_quoted(text: &str, at: usize) -> bool {
    !starts_with_a_label(text) && !text.starts_with("```") && is_in_a_fence(text, at)
}

/// Finds the first real action. An action that the model only mentions is skipped.
pub fn find_action(text: &str, specs: &[Spec]) -> Result<Action, Problem> {
    if text.starts_with("<think>") {
        return Err(Problem::StillThinking);
    }
    // Fallbacks: an ambiguous action, or else the problem of the first invalid action.
    let mut ambiguous = None;
    let mut problem = None;
    // The limit keeps the cost linear for a reply that is full of labels.
    for (start, label, place, after) in labels::find(text).take(200) {
        if is_quoted(text, start) {
            continue;
        }
        let found = match label {
            // The text after this label responds to an invented result.
            Label::Observation if ambiguous.is_some() || problem.is_some() => break,
            Label::Observation => continue,
            Label::Action => call::labelled(text, after, specs),
            Label::Bare => call::bare(text, after, specs),
            Label::Json => call::json(text, after, specs),
            Label::FinalAnswer | Label::Answer => call::answer(text, start, after),
        };
        let action = match found {
            Ok(action) => Action { start, ..action },
            Err(Problem::NoAction) => continue,
            Err(wrong) if place == Place::MidSentence && wrong != Problem::Placeholder => continue,
            Err(wrong @ (Problem::NotACall | Problem::Placeholder)) => {
                problem.get_or_insert(wrong);
                continue;
            }
            Err(wrong) => return Err(wrong),
        };
        let alone = action
            .end
            .is_none_or(|end| labels::ends_the_line(&text[end..]));
        match (label, place) {
            (Label::Action | Label::FinalAnswer | Label::Json, Place::LineStart) => {
                return Ok(action);
            }
            (Label::Action | Label::FinalAnswer | Label::Json, Place::SentenceStart) if alone => {
                return Ok(action);
            }
            (Label::Bare, Place::LineStart) if alone && action.name == "Finish" => {
                return Ok(action);
            }
            (Label::Action, Place::SentenceStart) => ambiguous = ambiguous.or(Some(action)),
            (_, Place::MidSentence) if action.end.is_none() => {}
            _ if alone => ambiguous = ambiguous.or(Some(action)),
            _ => {}
        }
    }
    let broken = || {
        if text.contains(json_call::TAG) {
            Problem::BrokenCall
        } else {
            Problem::NoAction
        }
    };
    ambiguous.ok_or_else(|| problem.unwrap_or_else(broken))
}
