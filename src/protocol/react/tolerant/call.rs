//! Parses one action, given the position where it starts. The caller sets `Action::start`.

use std::sync::LazyLock;

use regex::Regex;

use super::labels::{
    after_input_label, before_observation, ends_the_line, until_next, until_the_turn_ends,
};
use super::{answer, brackets, input};
use crate::protocol::react::grammar::Action;
use crate::protocol::{Problem, json_call};
use crate::text::pattern;
use crate::{Spec, Type, text};

/// Emphasis, bullets and fences between a label and what it labels.
static DECORATION: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"^(?:```[a-z_]*\n|[0-9]+[.)] |[\s*`>•\u{200b}-]|__|(?i-u:use|call) )*")
});
/// Up to three words, perhaps in quotes or brackets.
static NAME: LazyLock<Regex> = LazyLock::new(|| {
    let word = "[A-Za-z_\u{3400}-\u{9fff}][A-Za-z0-9_.\\\\\u{3400}-\u{9fff}-]*";
    pattern(&format!(r#"^["'\[]?({word})(?: ({word}))?(?: ({word}))?"#))
});

/// An arithmetic operator and its operand.
static CONTINUATION: LazyLock<Regex> = LazyLock::new(|| pattern(r"^ ?(?:[-+*/^×÷]|\*\*) ?[0-9(]"));

/// What follows `Action:`.
pub fn labelled(text: &str, at: usize, specs: &[Spec]) -> Result<Action, Problem> {
    let rest = &text[at..][DECORATION.find(&text[at..]).map_or(0, |lead| lead.end())..];
    if rest.starts_with(['{', '<']) || rest.starts_with("[{") {
        return json(text, text.len() - rest.len(), specs).map_err(|problem| match problem {
            Problem::NoAction => Problem::NotACall,
            other => other,
        });
    }
    if let Some(action) = printed(text, rest, specs) {
        return Ok(action);
    }
    let words = NAME.captures(rest).ok_or(Problem::NotACall)?;
    let first = words.get(1).map_or(0, |word| word.start());
    // Try one word as the name, then two, then three, until an input follows.
    let ends: Vec<_> = words
        .iter()
        .skip(1)
        .flatten()
        .map(|word| word.end())
        .collect();
    let mut attempts = ends
        .iter()
        .map(|end| named(text, &rest[first..*end], &rest[*end..], specs));
    attempts
        .find(|attempt| *attempt != Err(Problem::NotACall))
        .unwrap_or(Err(Problem::NotACall))
}

/// `Name[input]` with no label. This is an action only if the tool exists.
pub fn bare(text: &str, at: usize, specs: &[Spec]) -> Result<Action, Problem> {
    if let Some(action) = printed(text, &text[at..], specs) {
        return Ok(action);
    }
    let name = text[at..]
        .split(|c: char| !c.is_ascii_alphanumeric() && c != '_')
        .next()
        .unwrap_or_default();
    spec_of(name, specs).ok_or(Problem::NoAction)?;
    let rest = &text[at + name.len()..];
    let action = named(text, name, rest, specs);
    // Corner brackets are also ordinary quotation marks, so without a label they must end the line.
    if rest.trim_start_matches(['*', '`']).starts_with('「')
        && !action.as_ref().is_ok_and(|a| a.end.is_some())
    {
        return Err(Problem::NoAction);
    }
    action
}

/// `print(Search("tides"))`, from a model that was trained to call tools in Python.
fn printed(text: &str, rest: &str, specs: &[Spec]) -> Option<Action> {
    let rest = rest.strip_prefix("print")?;
    if !rest.starts_with('(') || spec_of("print", specs).is_some() {
        return None;
    }
    let (inside, after) = brackets::split(rest)?;
    let inside = inside.trim();
    let (name, input) =
        inside.split_at(inside.find(|c: char| !c.is_ascii_alphanumeric() && !"_.".contains(c))?);
    if spec_of(name, specs).is_none() || !input.starts_with(brackets::opens) {
        return None;
    }
    // In `print(Search("tides")[0])` the model wants more than the call.
    let action = named(inside, name, input, specs)
        .ok()
        .filter(|action| action.end == Some(inside.len()))?;
    Some(Action {
        end: Some(text.len() - after.len()),
        ..action
    })
}

/// What follows `Final Answer:`.
pub fn answer(text: &str, start: usize, at: usize) -> Result<Action, Problem> {
    let mut answer = until_the_turn_ends(answer::labelled(&text[at..]));
    // The label's emphasis closes after the colon, or else after the answer.
    for mark in ["**", "__", "`"] {
        if text[start..at].matches(mark).count() % 2 == 1 {
            answer = answer
                .strip_prefix(mark)
                .or(answer.trim_end().strip_suffix(mark))
                .unwrap_or(answer);
        }
    }
    if text[..start].matches("```").count() % 2 == 1 {
        answer = answer.rfind("```").map_or(answer, |fence| &answer[..fence]);
    }
    let wrapped = answer
        .trim()
        .strip_prefix("Finish[")
        .and_then(|rest| rest.strip_suffix(']'));
    let answer = wrapped.unwrap_or(answer);
    input::refuse_placeholder(answer, Some(&finish()))?;
    Ok(Action {
        start,
        end: None,
        name: "Finish".into(),
        input: answer.trim().into(),
    })
}

/// A call written as a JSON object.
pub fn json(text: &str, at: usize, specs: &[Spec]) -> Result<Action, Problem> {
    let Some((calls, rest)) = json_call::read(&text[at..]) else {
        let inside = text[at..]
            .strip_prefix(json_call::TAG)
            .ok_or(Problem::NoAction)?
            .trim_start();
        return bare(text, text.len() - inside.len(), specs);
    };
    let call = calls.into_iter().next().ok_or(Problem::NoAction)?;
    // `{"action": "Search[tides]"}`
    if call.input.is_empty() && call.tool.contains('[') {
        return labelled(&call.tool, 0, specs).map(|action| Action {
            end: Some(text.len() - rest.len()),
            ..action
        });
    }
    let spec = spec_of(&call.tool, specs);
    let input = input::json_input(&call.input, spec.as_ref());
    Ok(Action {
        start: at,
        end: Some(text.len() - rest.len()),
        name: spec.map_or(call.tool, |spec| spec.name),
        input,
    })
}

/// Parses the action of the tool `name`. Its input is at the start of `rest`.
fn named(text: &str, name: &str, rest: &str, specs: &[Spec]) -> Result<Action, Problem> {
    let spec = spec_of(name, specs);
    let spec = spec.as_ref();
    if spec.is_none()
        && ["tool", "toolname", "工具", "工具名", "工具名称"].contains(&&*text::letters(name))
    {
        return Err(Problem::Placeholder);
    }
    let name = spec.map_or(name, Spec::name);
    let needs_input = spec.is_some_and(Spec::needs_input);
    let has_space = rest.starts_with(' ');
    let rest = rest
        .strip_prefix([']', '"', '\''])
        .unwrap_or(rest)
        .trim_start_matches(['*', '`', ' ']);
    let action = |input, after: Option<&str>| {
        Ok(Action {
            start: 0,
            end: after.map(|after| text.len() - after.len()),
            name: name.into(),
            input,
        })
    };

    // `Action Input: tides`, or after a known tool `Search: tides`.
    let mut unenclosed = after_input_label(rest);
    if spec.is_some() {
        unenclosed = unenclosed.or(rest.strip_prefix([':', '：']));
    }
    if name == "Finish"
        && let Some(rest) = unenclosed
    {
        let at = text.len() - rest.len();
        return action(
            input::plain(&answer(text, at, at)?.input, spec, false)?,
            None,
        );
    }
    // `Search "tides"`
    if spec.is_some() && rest.starts_with(['{', '"', '「']) {
        unenclosed = unenclosed.or(Some(rest));
    }
    if let Some(rest) = unenclosed {
        let (written, after) = unbracketed(rest)?;
        if written.is_empty() && needs_input {
            return Err(Problem::NoInput(name.into()));
        }
        let is_nothing = ["none", "null", "n/a", "无"].contains(&&*written.trim().to_lowercase());
        return action(
            if is_nothing {
                String::new()
            } else {
                input::plain(written, spec, false)?
            },
            after,
        );
    }

    // "None (no tool is needed)" is a remark. `Search (tides)` is a call.
    if rest.starts_with(brackets::opens) && (spec.is_some() || text::letters(name) != "none") {
        let (inside, after) = match rest.strip_prefix('[') {
            Some(inside) if name == "Finish" => answer::bracketed(inside),
            _ => brackets::split(rest).map(|(inside, after)| (inside, Some(after))),
        }
        .ok_or(Problem::Unclosed)?;
        let following = after.unwrap_or_default();
        // In `Calculator(1 + 2) / 3` the brackets belong to the input.
        if rest.starts_with('(') && CONTINUATION.is_match(following) {
            return action(
                before_observation(rest)
                    .lines()
                    .next()
                    .unwrap_or_default()
                    .trim()
                    .into(),
                None,
            );
        }
        // With a space before it, `(no input needed)` is a remark.
        if has_space && rest.starts_with("(no ") && spec.is_some() && !needs_input {
            return action(String::new(), after);
        }
        // `Search[]`, with `Action Input:` after it.
        if inside.trim().is_empty() && after_input_label(following).is_some() {
            return named(text, name, following, specs);
        }
        return action(
            input::plain(inside, spec, rest.starts_with(['(', '（']))?,
            after,
        );
    }

    // `Action: Finish`, with the answer on the next line.
    if name == "Finish" && rest.starts_with('\n') && !until_next(rest).trim().is_empty() {
        return action(until_next(rest).trim().into(), None);
    }
    if name == "Finish" || spec.is_none() || !ends_the_line(rest) {
        return Err(Problem::NotACall);
    }
    if needs_input {
        Err(Problem::NoInput(name.into()))
    } else {
        action(String::new(), None)
    }
}

/// An input that no bracket encloses: a JSON object, a fenced block, a quoted string, or else one
/// line.
fn unbracketed(rest: &str) -> Result<(&str, Option<&str>), Problem> {
    if until_next(rest).trim().is_empty() {
        return Ok(("", None));
    }
    let rest = rest.trim_start();
    if let Some((_, block)) = rest
        .strip_prefix("```")
        .and_then(|fence| fence.split_once('\n'))
    {
        return block
            .split_once("```")
            .map(|(block, after)| (block, Some(after)))
            .ok_or(Problem::Unclosed);
    }
    let line = before_observation(until_next(rest))
        .lines()
        .next()
        .unwrap_or_default()
        .trim_end();
    let closed = json_call::object_length(rest)
        .or(brackets::quoted(rest, true).filter(|length| *length >= line.len()));
    match closed {
        Some(length) => Ok((&rest[..length], Some(&rest[length..]))),
        None if line.starts_with('{') && !line.ends_with('}') => Err(Problem::Unclosed),
        None if line.starts_with('"') && line.matches('"').count() == 1 => Err(Problem::Unclosed),
        None => Ok((line, None)),
    }
}

fn finish() -> Spec {
    Spec::new("Finish", "").required("answer", Type::String, "")
}

pub fn spec_of(name: &str, specs: &[Spec]) -> Option<Spec> {
    // OpenAI's models put a namespace first: `functions.Search`.
    let name = name
        .trim_end_matches('.')
        .rsplit('.')
        .next()
        .unwrap_or(name);
    let finishes =
        ["finish", "finalanswer", "最终答案", "完成", "结束"].contains(&&*text::letters(name));
    Spec::named(name, specs)
        .cloned()
        .or_else(|| finishes.then(finish))
}
