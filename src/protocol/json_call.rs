//! Parses a tool call that a model wrote as JSON in its text. Many models are trained on that form.

use std::collections::HashMap;

use serde_json::value::RawValue;

use crate::Call;

pub const TAG: &str = "<tool_call>";

/// The calls that `text` starts with (an object or a list, perhaps in tags), and what follows them.
pub fn read(text: &str) -> Option<(Vec<Call>, &str)> {
    let text = text.trim_start();
    let tagged = text.starts_with(TAG);
    let text = text.strip_prefix(TAG).unwrap_or(text).trim_start();
    let json: &RawValue = serde_json::Deserializer::from_str(text)
        .into_iter()
        .next()?
        .ok()?;
    let objects: Vec<&RawValue> = serde_json::from_str(json.get()).unwrap_or(vec![json]);
    let calls = objects
        .into_iter()
        .map(|object| call(object, tagged))
        .collect::<Option<Vec<_>>>()?;
    let rest = &text[json.get().len()..];
    let rest = rest
        .trim_start()
        .strip_prefix("</tool_call>")
        .unwrap_or(rest);
    (!calls.is_empty()).then_some((calls, rest))
}

/// The length of the JSON object that `text` starts with.
pub fn object_length(text: &str) -> Option<usize> {
    let json: &RawValue = serde_json::Deserializer::from_str(text)
        .into_iter()
        .next()?
        .ok()?;
    text.starts_with('{').then(|| json.get().len())
}

fn call(object: &RawValue, tagged: bool) -> Option<Call> {
    let fields: HashMap<String, &RawValue> = serde_json::from_str(object.get()).ok()?;
    let field = |names: &[&str]| names.iter().find_map(|name| fields.get(*name).copied());
    let name = field(&["action", "tool", "tool_name", "name", "function"])?;
    let Ok(name) = serde_json::from_str::<String>(name.get()) else {
        return call(name, tagged);
    };
    let input = match field(&[
        "action_input",
        "arguments",
        "parameters",
        "args",
        "input",
        "tool_input",
    ]) {
        Some(input) if input.get() == "null" => String::new(),
        Some(input) => serde_json::from_str(input.get()).unwrap_or(input.get().to_string()),
        // Any JSON record may have a "name". Without arguments, it is a call only in tags or as
        // "action".
        None if tagged || fields.contains_key("action") => String::new(),
        None => return None,
    };
    Some(Call::new(name, input))
}
