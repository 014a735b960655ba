//! Unwrapping an input that is dressed as a quoted string, keyword arguments or JSON.

use serde_json::{Map, Value};

use super::brackets::quoted;
use crate::protocol::Problem;
use crate::{Spec, text};

/// The input as the plain grammar would have it. `as_code` says that it stood in round brackets.
pub fn plain(written: &str, spec: Option<&Spec>, as_code: bool) -> Result<String, Problem> {
    let written = written.trim();
    refuse_placeholder(written, spec)?;
    // An answer may well be JSON or code. It is unwrapped only from under the name of an answer.
    let finishes = spec.is_some_and(|spec| spec.name == "Finish");
    let is_answer = |fields: &Map<String, Value>| {
        fields.len() == 1 && fields.keys().all(|key| text::letters(key).ends_with("answer"))
    };
    let json = serde_json::from_str::<Map<_, _>>(written).ok();
    if let Some(fields) =
        json.clone().or_else(|| keywords(written, spec, as_code)).filter(|f| !finishes || as_code || is_answer(f))
    {
        let several = || if json.is_some() { written.to_string() } else { Value::Object(fields.clone()).to_string() };
        return Ok(only_value(&fields, spec).unwrap_or_else(several));
    }
    if quoted(written, true) == Some(written.len()) && !(finishes && written.starts_with('`')) {
        return Ok(unquote(written, as_code));
    }
    // `Search[query: tides]` repeats the argument's name from the prompt.
    let labelled = written
        .split_once(['=', ':'])
        .filter(|(key, _)| spec.and_then(Spec::bare).is_some_and(|p| p.name == key.trim()));
    Ok(labelled.map_or(written, |(_, value)| value.trim()).to_string())
}

/// The same for the arguments of a call that was JSON throughout.
pub fn json_input(arguments: &str, spec: Option<&Spec>) -> String {
    serde_json::from_str(arguments).ok().and_then(|fields| only_value(&fields, spec)).unwrap_or(arguments.into())
}

/// Refuses the words of the prompt's own template, such as `Finish[answer]`.
pub fn refuse_placeholder(written: &str, spec: Option<&Spec>) -> Result<(), Problem> {
    let written = written.trim().to_lowercase();
    let word =
        written.trim_matches(['<', '>', '[', ']', '{', '}']).trim_start_matches("your ").trim_end_matches(" here");
    let own = spec.and_then(Spec::bare).is_some_and(|param| word == param.name && param.required);
    let generic = [
        "...",
        "…",
        "final answer",
        "the final answer to the original input question",
        "tool input",
        "答案",
        "最终答案",
        "你的答案",
    ]
    .contains(&word);
    // `grep[input]` is a fair thing to look for, and `Search[input]` is not.
    let unnamed = word == "input" && spec.is_some_and(|spec| spec.name.starts_with(char::is_uppercase));
    if own || generic || unnamed { Err(Problem::Placeholder) } else { Ok(()) }
}

/// The one value of `fields`, if giving it bare would mean the same.
fn only_value(fields: &Map<String, Value>, spec: Option<&Spec>) -> Option<String> {
    let mut fields = fields.iter();
    let Some((key, value)) = fields.next() else { return Some(String::new()) };
    let names_another = spec.is_some_and(|spec| spec.find(key).is_some() && spec.find(key) != spec.bare());
    // A JSON Schema may tell 5 from "5", and null from nothing.
    let is_exact = spec.is_some_and(|spec| spec.given.is_some() && (spec.find(key).is_some() || spec.bare().is_none()));
    match value {
        _ if fields.next().is_some() || names_another || is_exact => None,
        Value::String(text) if !text.trim_start().starts_with("{\"") => Some(text.clone()),
        Value::Number(number) => Some(number.to_string()),
        Value::Null => Some(String::new()),
        _ => None,
    }
}

/// `city="Oslo", days=2`, or Python's `{'city': 'Oslo'}`.
fn keywords(written: &str, spec: Option<&Spec>, as_code: bool) -> Option<Map<String, Value>> {
    let braced = written.strip_prefix('{').and_then(|rest| rest.strip_suffix('}'));
    let (mut rest, mut fields) = (braced.unwrap_or(written).trim(), Map::new());
    while !rest.is_empty() {
        let (key, after) = rest.split_once(['=', ':'])?;
        let (key, after) = (key.trim().trim_matches(['"', '\'']), after.trim_start());
        // In square brackets, `site="a.org"` or `DEBUG="1"` is the input itself.
        let is_argument =
            spec.is_none_or(|spec| as_code || braced.is_some() || spec.params.is_empty() || spec.find(key).is_some());
        if key.is_empty() || !key.chars().all(|c| c.is_ascii_lowercase() || c == '_') || !is_argument {
            return None;
        }
        let (value, length) = match quoted(after, true) {
            Some(length) => (Value::String(unquote(&after[..length], true)), length),
            None => {
                let word = after.split(',').next()?;
                (serde_json::from_str(&word.to_lowercase()).ok()?, word.len())
            }
        };
        fields.insert(key.into(), value);
        rest = after[length..].trim_start();
        rest = if rest.is_empty() { rest } else { rest.strip_prefix([',', '，'])?.trim_start() };
    }
    Some(fields).filter(|fields| !fields.is_empty())
}

/// A quoted string's content. Outside code a backslash is usually itself, as in `"C:\new"`.
fn unquote(string: &str, as_code: bool) -> String {
    let mut chars = string.chars();
    let (_, close) = (chars.next(), chars.next_back());
    let mut text = String::new();
    while let Some(c) = chars.next() {
        let escaped = match chars.clone().next().filter(|_| c == '\\') {
            Some('n') if as_code => Some('\n'),
            Some('t') if as_code => Some('\t'),
            Some('\\') if as_code => Some('\\'),
            next => next.filter(|_| next == close),
        };
        if escaped.is_some() {
            chars.next();
        }
        text.push(escaped.unwrap_or(c));
    }
    text
}
