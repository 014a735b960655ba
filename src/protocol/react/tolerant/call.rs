//! Reading one action from the place where it starts. The caller fills in `start`.

use std::sync::LazyLock;

use regex::Regex;

use super::labels::{after_input_label, ends_the_line, own_words, until_next, until_the_turn_ends};
use super::{answer, brackets, input};
use crate::protocol::react::grammar::Action;
use crate::protocol::{Problem, json_call};
use crate::text::pattern;
use crate::{Spec, Type, text};

/// Emphasis, bullets and fences between a label and what it labels.
static DECORATION: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^(?:```[a-z_]*\n|[0-9]+[.)] |[\s*`>•\u{200b}-]|__|(?i-u:use|call) )*"));
/// Up to three words, perhaps in quotes or brackets.
static NAME: LazyLock<Regex> = LazyLock::new(|| {
    let word = "[A-Za-z_\u{3400}-\u{9fff}][A-Za-z0-9_.\\\\\u{3400}-\u{9fff}-]*";
    pattern(&format!(r#"^["'\[]?({word})(?: ({word}))?(?: ({word}))?"#))
});

static GOES_ON: LazyLock<Regex> = LazyLock::new(|| pattern(r"^ ?(?:[-+*/^×÷]|\*\*) ?[0-9(]"));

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
    // The name is as many of the words as an input follows.
    let ends: Vec<_> = words.iter().skip(1).flatten().map(|word| word.end()).collect();
    let mut attempts = ends.iter().map(|end| named(text, &rest[first..*end], &rest[*end..], specs));
    attempts.find(|attempt| *attempt != Err(Problem::NotACall)).unwrap_or(Err(Problem::NotACall))
}

/// `Name[input]` with no label, which counts only for a name that we know.
pub fn bare(text: &str, at: usize, specs: &[Spec]) -> Result<Action, Problem> {
    if let Some(action) = printed(text, &text[at..], specs) {
        return Ok(action);
    }
    let name = text[at..].split(|c: char| !c.is_ascii_alphanumeric() && c != '_').next().unwrap_or_default();
    spec_of(name, specs).ok_or(Problem::NoAction)?;
    let rest = &text[at + name.len()..];
    let action = named(text, name, rest, specs);
    // Corner brackets are also the quotes of ordinary prose, so with no label they must end the line.
    if rest.trim_start_matches(['*', '`']).starts_with('「') && !action.as_ref().is_ok_and(|a| a.end.is_some()) {
        return Err(Problem::NoAction);
    }
    action
}

/// `print(Search("tides"))`, from a model that was trained to call tools in Python.
fn printed(text: &str, rest: &str, specs: &[Spec]) -> Option<Action> {
    let rest = rest.strip_prefix("print").filter(|rest| rest.starts_with('(') && spec_of("print", specs).is_none())?;
    let (inside, after) = brackets::split(rest)?;
    let inside = inside.trim();
    let (name, input) = inside.split_at(inside.find(|c: char| !c.is_ascii_alphanumeric() && !"_.".contains(c))?);
    spec_of(name, specs).filter(|_| input.starts_with(brackets::opens))?;
    // In `print(Search("tides")[0])` the model wants more than the call.
    let action = named(inside, name, input, specs).ok().filter(|action| action.end == Some(inside.len()))?;
    Some(Action { end: Some(text.len() - after.len()), ..action })
}

/// What follows `Final Answer:`.
pub fn answer(text: &str, start: usize, at: usize) -> Result<Action, Problem> {
    let mut answer = until_the_turn_ends(answer::labelled(&text[at..]));
    // The label's emphasis closes after the colon, or else after the answer.
    for mark in ["**", "__", "`"] {
        if text[start..at].matches(mark).count() % 2 == 1 {
            answer = answer.strip_prefix(mark).or(answer.trim_end().strip_suffix(mark)).unwrap_or(answer);
        }
    }
    if text[..start].matches("```").count() % 2 == 1 {
        answer = answer.rfind("```").map_or(answer, |fence| &answer[..fence]);
    }
    let wrapped = answer.trim().strip_prefix("Finish[").and_then(|rest| rest.strip_suffix(']'));
    let answer = wrapped.unwrap_or(answer);
    input::refuse_placeholder(answer, Some(&finish()))?;
    Ok(Action { start, end: None, name: "Finish".into(), input: answer.trim().into() })
}

/// A call written as a JSON object.
pub fn json(text: &str, at: usize, specs: &[Spec]) -> Result<Action, Problem> {
    let Some((calls, rest)) = json_call::read(&text[at..]) else {
        let inside = text[at..].strip_prefix(json_call::TAG).ok_or(Problem::NoAction)?.trim_start();
        return bare(text, text.len() - inside.len(), specs);
    };
    let call = calls.into_iter().next().ok_or(Problem::NoAction)?;
    // `{"action": "Search[tides]"}`
    if call.input.is_empty() && call.tool.contains('[') {
        return labelled(&call.tool, 0, specs).map(|action| Action { end: Some(text.len() - rest.len()), ..action });
    }
    let spec = spec_of(&call.tool, specs);
    let input = input::json_input(&call.input, spec.as_ref());
    Ok(Action { start: at, end: Some(text.len() - rest.len()), name: spec.map_or(call.tool, |spec| spec.name), input })
}

/// The action of `name`, whose input is somewhere at the start of `rest`.
fn named(text: &str, name: &str, rest: &str, specs: &[Spec]) -> Result<Action, Problem> {
    let spec = spec_of(name, specs);
    let finishes = spec.as_ref().is_some_and(|spec| spec.name == "Finish");
    let spaced = rest.starts_with(' ');
    let rest = rest.strip_prefix([']', '"', '\'']).unwrap_or(rest).trim_start_matches(['*', '`', ' ']);
    let labelled = after_input_label(rest).or(rest.strip_prefix([':', '：']).filter(|_| spec.is_some()));
    let action = |input, after: Option<&str>| {
        let name = spec.as_ref().map_or(name, |spec| &spec.name).into();
        Ok(Action { start: 0, end: after.map(|after| text.len() - after.len()), name, input })
    };
    if spec.is_none() && ["tool", "toolname", "工具", "工具名", "工具名称"].contains(&&*text::letters(name)) {
        return Err(Problem::Placeholder);
    }
    if let Some(rest) = labelled.filter(|_| finishes) {
        let answer = answer(text, text.len() - rest.len(), text.len() - rest.len())?.input;
        return action(input::plain(&answer, spec.as_ref(), false)?, None);
    }
    if let Some(rest) = labelled.or(Some(rest).filter(|rest| spec.is_some() && rest.starts_with(['{', '"', '「']))) {
        let (written, after) = unbracketed(rest)?;
        let nothing = ["none", "null", "n/a", "无"].contains(&&*written.trim().to_lowercase());
        if let Some(spec) = spec.as_ref().filter(|spec| written.is_empty() && spec.params.iter().any(|p| p.required)) {
            return Err(Problem::NoInput(spec.name.clone()));
        }
        return action(if nothing { String::new() } else { input::plain(written, spec.as_ref(), false)? }, after);
    }
    if let Some(inside) = rest.strip_prefix('[').filter(|_| finishes) {
        let (answer, after) = answer::bracketed(inside).ok_or(Problem::Unclosed)?;
        return match after.filter(|after| answer.trim().is_empty() && after_input_label(after).is_some()) {
            Some(labelled) => named(text, name, labelled, specs),
            None => action(input::plain(answer, spec.as_ref(), false)?, after),
        };
    }
    // "None (no tool is needed)" is a remark. `Search (tides)` is a call.
    if rest.starts_with(brackets::opens) && (spec.is_some() || text::letters(name) != "none") {
        let (inside, after) = brackets::split(rest).ok_or(Problem::Unclosed)?;
        // In `Calculator(1 + 2) / 3` the brackets belong to the input.
        if rest.starts_with('(') && GOES_ON.is_match(after) {
            return action(own_words(rest).lines().next().unwrap_or_default().trim().into(), None);
        }
        // With a space before it, `(no input needed)` is a remark.
        if spaced
            && rest.starts_with('(')
            && inside.starts_with("no ")
            && spec.as_ref().is_some_and(|s| s.params.iter().all(|p| !p.required))
        {
            return action(String::new(), Some(after));
        }
        if inside.trim().is_empty() && after_input_label(after).is_some() {
            return named(text, name, after, specs);
        }
        return action(input::plain(inside, spec.as_ref(), rest.starts_with(['(', '（']))?, Some(after));
    }
    match &spec {
        // `Action: Finish`, with the answer on the next line, or else under a label of its own.
        Some(_) if finishes && rest.starts_with('\n') && !until_next(rest).trim().is_empty() => {
            action(until_next(rest).trim().into(), None)
        }
        Some(_) if finishes => Err(Problem::NotACall),
        Some(spec) if ends_the_line(rest) && spec.params.iter().any(|p| p.required) => {
            Err(Problem::NoInput(spec.name.clone()))
        }
        Some(_) if ends_the_line(rest) => action(String::new(), None),
        _ => Err(Problem::NotACall),
    }
}

/// An input that no bracket encloses: a JSON object, a fenced block, a quoted string, or else one line.
fn unbracketed(rest: &str) -> Result<(&str, Option<&str>), Problem> {
    if until_next(rest).trim().is_empty() {
        return Ok(("", None));
    }
    let rest = rest.trim_start();
    if let Some((_, block)) = rest.strip_prefix("```").and_then(|fence| fence.split_once('\n')) {
        return block.split_once("```").map(|(block, after)| (block, Some(after))).ok_or(Problem::Unclosed);
    }
    let line = own_words(until_next(rest)).lines().next().unwrap_or_default().trim_end();
    let closed = json_call::object_length(rest).or(brackets::quoted(rest, true).filter(|length| *length >= line.len()));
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
    let name = name.trim_end_matches('.').rsplit('.').next().unwrap_or(name);
    let finishes = ["finish", "finalanswer", "最终答案", "完成", "结束"].contains(&&*text::letters(name));
    Spec::named(name, specs).cloned().or_else(|| finishes.then(finish))
}
