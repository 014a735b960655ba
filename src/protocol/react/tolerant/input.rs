//! Unwraps an input that is written as a quoted string, as keyword arguments or as JSON.

use serde_json::{Map, Value};

use super::brackets::quoted;
use crate::protocol::Problem;
use crate::{Spec, text};

/// Converts an input to the form that `grammar.rs` expects. `is_code` says that it was in round
/// brackets.
pub fn plain(written: &str, spec: Option<&Spec>, is_code: bool) -> Result<String, Problem> {
    let written = written.trim();
    refuse_placeholder(written, spec)?;
    // An answer may itself be JSON or code. Unwrap it only if its key is "answer".
    let finishes = spec.is_some_and(|spec| spec.name == "Finish");
    let is_answer = |fields: &Map<String, Value>| {
        fields.len() == 1
            && fields
                .keys()
                .all(|key| text::letters(key).ends_with("answer"))
    };
    let json = serde_json::from_str::<Map<_, _>>(written).ok();
    if let Some(fields) = json.clone().or_else(|| keywords(written, spec, is_code))
        && (!finishes || is_code || is_answer(&fields))
    {
        return Ok(match only_value(&fields, spec) {
            Some(value) => value,
            None if json.is_some() => written.into(),
            None => Value::Object(fields).to_string(),
        });
    }
    if quoted(written, true) == Some(written.len()) && !(finishes && written.starts_with('`')) {
        return Ok(unquote(written, is_code));
    }
    // `Search[query: tides]` repeats the argument's name from the prompt.
    if let Some((key, value)) = written.split_once(['=', ':'])
        && spec
            .and_then(Spec::bare)
            .is_some_and(|param| param.name == key.trim())
    {
        return Ok(value.trim().into());
    }
    Ok(written.into())
}

/// Unwraps the arguments of a call that was written entirely as JSON.
pub fn json_input(arguments: &str, spec: Option<&Spec>) -> String {
    serde_json::from_str(arguments)
        .ok()
        .and_then(|fields| only_value(&fields, spec))
        .unwrap_or(arguments.into())
}

/// Refuses the words of the prompt's own template, such as `Finish[answer]`.
pub fn refuse_placeholder(written: &str, spec: Option<&Spec>) -> Result<(), Problem> {
    let written = written.trim().to_lowercase();
    let word = written
        .trim_matches(['<', '>', '[', ']', '{', '}'])
        .trim_start_matches("your ")
        .trim_end_matches(" here");
    let own = spec
        .and_then(Spec::bare)
        .is_some_and(|param| word == param.name && param.required);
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
    // `grep[input]` is a plausible search in code, but `Search[input]` is the template.
    let unnamed =
        word == "input" && spec.is_some_and(|spec| spec.name.starts_with(char::is_uppercase));
    if own || generic || unnamed {
        Err(Problem::Placeholder)
    } else {
        Ok(())
    }
}

/// The only value in `fields`, if that value alone would mean the same.
fn only_value(fields: &Map<String, Value>, spec: Option<&Spec>) -> Option<String> {
    let mut fields = fields.iter();
    let Some((key, value)) = fields.next() else {
        return Some(String::new());
    };
    if let Some(spec) = spec {
        let main = spec.bare();
        let is_other_argument = spec.has_param(key)
            && !main
                .as_ref()
                .is_some_and(|main| main.name.eq_ignore_ascii_case(key));
        // An imported schema may distinguish 5 from "5", and null from a missing value.
        let needs_exact_json = spec.is_imported && (spec.has_param(key) || main.is_none());
        if is_other_argument || needs_exact_json {
            return None;
        }
    }
    match value {
        _ if fields.next().is_some() => None,
        Value::String(text) if !text.trim_start().starts_with("{\"") => Some(text.clone()),
        Value::Number(number) => Some(number.to_string()),
        Value::Null => Some(String::new()),
        _ => None,
    }
}

/// `city="Oslo", days=2`, or Python's `{'city': 'Oslo'}`.
fn keywords(written: &str, spec: Option<&Spec>, is_code: bool) -> Option<Map<String, Value>> {
    let braced = written
        .strip_prefix('{')
        .and_then(|rest| rest.strip_suffix('}'));
    let mut rest = braced.unwrap_or(written).trim();
    let mut fields = Map::new();
    while !rest.is_empty() {
        let (key, after) = rest.split_once(['=', ':'])?;
        let key = key.trim().trim_matches(['"', '\'']);
        let after = after.trim_start();
        // In square brackets, `site="a.org"` or `DEBUG="1"` is the input itself.
        let is_argument = spec.is_none_or(|spec| {
            is_code || braced.is_some() || spec.params().is_empty() || spec.has_param(key)
        });
        if key.is_empty()
            || !key.chars().all(|c| c.is_ascii_lowercase() || c == '_')
            || !is_argument
        {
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
        rest = if rest.is_empty() {
            rest
        } else {
            rest.strip_prefix([',', '，'])?.trim_start()
        };
    }
    (!fields.is_empty()).then_some(fields)
}

/// A quoted string's content. Outside code, a backslash is usually literal, as in `"C:\new"`.
fn unquote(string: &str, is_code: bool) -> String {
    let mut chars = string.chars();
    chars.next();
    let close = chars.next_back();
    let mut text = String::new();
    while let Some(c) = chars.next() {
        let escaped = match (c, chars.clone().next()) {
            ('\\', Some('n')) if is_code => '\n',
            ('\\', Some('t')) if is_code => '\t',
            ('\\', Some('\\')) if is_code => '\\',
            ('\\', Some(quote)) if Some(quote) == close => quote,
            _ => {
                text.push(c);
                continue;
            }
        };
        chars.next();
        text.push(escaped);
    }
    text
}
