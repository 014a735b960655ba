//! The other ways in which models write an action. You can skip this folder on a first reading.
//!
//! The rule throughout: accept what can mean only one thing, and refuse the rest.

mod answer;
mod brackets;
mod call;
mod input;
mod labels;

pub use labels::{clean, next_label, own_words, starts_with_a_label, thought};

use super::grammar::{Action, Parsed};
use crate::protocol::{Problem, dialects, json_call};
use crate::text::is_in_a_fence;
use crate::{Reply, Spec};
use labels::{Label, Place};

/// Whether the plain parser has read all of `reply`, and nothing in it could mean something else.
pub fn is_plain(found: &Parsed, reply: &Reply, specs: &[Spec]) -> bool {
    let (Ok(action), text) = (&found.action, reply.content.trim()) else { return false };
    let spec = call::spec_of(&action.name, specs).filter(|spec| spec.name == action.name);
    let thought_is_plain =
        action.start == 0 || text.starts_with("Thought:") && labels::find(&found.thought).count() == 0;
    let input_is_plain = spec.is_some()
        && !action.input.contains(['[', '"', '\\'])
        && input::plain(&action.input, spec.as_ref(), false).as_ref() == Ok(&action.input);
    found.text == text && thought_is_plain && input_is_plain && clean(text) == text
}

pub fn parse(reply: &Reply, specs: &[Spec]) -> Parsed {
    let text = clean(&reply.content);
    let written = if text.is_empty() { Err(Problem::Empty) } else { find_action(&text, specs) };
    let action = match written {
        // An input with no closing bracket may have lost its end to the length limit.
        Ok(Action { end: None, .. }) | Err(_) if reply.cut_off => Err(Problem::CutOff),
        Ok(action) => Ok(action),
        Err(problem) => function_call(reply, &text, specs).ok_or(match problem {
            _ if reply.broken_call || dialects::has_broken_call(&text) => Problem::BrokenCall,
            Problem::NoAction if starts_with_a_label(&text) => Problem::OnlyThought,
            problem => problem,
        }),
    };
    let (start, end) = action.as_ref().map_or((0, None), |action| (action.start, action.end));
    let said = own_words(&text[..end.unwrap_or(text.len())]).trim();
    Parsed { thought: thought(&text[..start]), text: said.into(), action }
}

/// A model that was trained on function calling may do that, although no function was offered.
fn function_call(reply: &Reply, text: &str, specs: &[Spec]) -> Option<Action> {
    let (start, call) = match reply.calls.first() {
        Some(call) => (text.len(), call.clone()),
        None => {
            let (before, calls) = dialects::calls(reply)?;
            (if text.starts_with(&before) { before.len() } else { 0 }, calls.into_iter().next()?)
        }
    };
    let input = input::json_input(&call.input, Spec::named(&call.tool, specs));
    Some(Action { start, end: Some(text.len()), name: call.tool, input })
}

/// Whether `reply` is an answer that nothing has closed, and whose next line could have been `Observation:`.
pub fn is_open_answer(reply: &Reply, specs: &[Spec]) -> bool {
    let text = clean(&reply.content);
    !reply.cut_off
        && match find_action(&text, specs) {
            Ok(Action { name, input, end: None, .. }) if name == "Finish" => {
                text.ends_with(']') || answer::invites_a_label(&input)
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

/// The first action that the model meant, as against one that it only mentions.
pub fn find_action(text: &str, specs: &[Spec]) -> Result<Action, Problem> {
    if text.starts_with("<think>") {
        return Err(Problem::StillThinking);
    }
    // Used if nothing better comes: a doubtful action, or else the first line that tried to be one.
    let (mut doubtful, mut problem) = (None, None);
    // A reply with more labels than this is rambling, and reading them all would be quadratic.
    for (start, label, place, after) in labels::find(text).take(200) {
        if is_quoted(text, start) {
            continue;
        }
        let found = match label {
            // From here on the model is answering a result that it made up.
            Label::Observation if doubtful.is_some() || problem.is_some() => break,
            Label::Observation => continue,
            Label::Action => call::labelled(text, after, specs),
            Label::Bare => call::bare(text, after, specs),
            Label::Json => call::json(text, after, specs),
            Label::FinalAnswer | Label::Answer => call::answer(text, start, after),
        };
        let action = match found {
            Ok(action) => Action { start, ..action },
            Err(wrong) if place == Place::MidSentence => {
                problem = problem.or(Some(wrong).filter(|wrong| *wrong == Problem::Placeholder));
                continue;
            }
            Err(Problem::NoAction) => continue,
            Err(wrong @ (Problem::NotACall | Problem::Placeholder)) => {
                problem.get_or_insert(wrong);
                continue;
            }
            Err(wrong) => return Err(wrong),
        };
        let alone = action.end.is_none_or(|end| labels::ends_the_line(&text[end..]));
        match (label, place) {
            (Label::Action | Label::FinalAnswer | Label::Json, Place::LineStart) => return Ok(action),
            (Label::Action | Label::FinalAnswer | Label::Json, Place::SentenceStart) if alone => return Ok(action),
            (Label::Bare, Place::LineStart) if alone && action.name == "Finish" => return Ok(action),
            (Label::Action, Place::SentenceStart) => doubtful = doubtful.or(Some(action)),
            (_, Place::MidSentence) if action.end.is_none() => {}
            _ if alone => doubtful = doubtful.or(Some(action)),
            _ => {}
        }
    }
    let broken = || if text.contains(json_call::TAG) { Problem::BrokenCall } else { Problem::NoAction };
    doubtful.ok_or_else(|| problem.unwrap_or_else(broken))
}
