//! Adapts a request to Ollama's renderer for gemma4, which has two faults.
//!
//! 1. It writes a message's words after the results of its calls, and then opens no turn for the
//!    model. It writes `thinking` in the right place, so the words go there.
//! 2. It hides a parameter that is named like a keyword of JSON Schema. So such a parameter gets
//!    another name in the request, and its own name again in the reply.

use serde_json::{Value, json};

use crate::Reply;

const HIDDEN_NAMES: [&str; 5] = ["description", "type", "properties", "required", "nullable"];
const SUFFIX: &str = "__";

pub fn adapt(body: &mut Value) {
    for message in items(body, "messages") {
        if message["tool_calls"].is_null() {
            continue;
        }
        let texts =
            ["thinking", "content"].map(|field| message[field].as_str().unwrap_or_default());
        message["thinking"] = json!(texts.join("\n").trim());
        message["content"] = json!("");
        for call in items(message, "tool_calls") {
            rename_keys(&mut call["function"]["arguments"], visible_name);
        }
    }
    for tool in items(body, "tools") {
        rename_parameters(&mut tool["function"]["parameters"]);
    }
}

pub fn restore(reply: &mut Reply) {
    for call in &mut reply.calls {
        if let Ok(mut arguments) = serde_json::from_str(&call.input) {
            rename_keys(&mut arguments, own_name);
            call.input = arguments.to_string();
        }
    }
}

fn visible_name(name: &str) -> String {
    if HIDDEN_NAMES.contains(&name) {
        format!("{name}{SUFFIX}")
    } else {
        name.into()
    }
}

fn own_name(name: &str) -> String {
    let own = name
        .strip_suffix(SUFFIX)
        .filter(|own| HIDDEN_NAMES.contains(own));
    own.unwrap_or(name).into()
}

fn items<'a>(object: &'a mut Value, key: &str) -> impl Iterator<Item = &'a mut Value> + use<'a> {
    object
        .get_mut(key)
        .and_then(Value::as_array_mut)
        .into_iter()
        .flatten()
}

fn rename_keys(value: &mut Value, rename: fn(&str) -> String) {
    match value {
        Value::Array(list) => list.iter_mut().for_each(|item| rename_keys(item, rename)),
        Value::Object(object) => {
            for (key, mut inner) in std::mem::take(object) {
                rename_keys(&mut inner, rename);
                object.insert(rename(&key), inner);
            }
        }
        _ => {}
    }
}

fn rename_parameters(schema: &mut Value) {
    if let Some(Value::Object(properties)) = schema.get_mut("properties") {
        for (name, mut inner) in std::mem::take(properties) {
            rename_parameters(&mut inner);
            properties.insert(visible_name(&name), inner);
        }
    }
    for name in items(schema, "required") {
        *name = json!(visible_name(name.as_str().unwrap_or_default()));
    }
    items(schema, "anyOf").for_each(rename_parameters);
    if let Some(item) = schema.get_mut("items") {
        rename_parameters(item);
    }
}
