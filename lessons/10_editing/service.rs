//! The OpenAI-compatible API, which most services offer. Later lessons borrow this file.

use crate::support::{Lesson, Result};
use serde_json::{Value, json};

/// Sends the conversation, and returns the model's message. `lesson.post` adds the key as a header.
pub fn chat(lesson: &Lesson, messages: &[Value], tools: &[Value]) -> Result<Value> {
    let mut request = json!({"model": lesson.model, "messages": messages});
    if !tools.is_empty() {
        request["tools"] = json!(tools);
    }
    // A small model on your own machine needs limits. A hosted service may refuse these settings.
    if lesson.url.starts_with("http://") {
        request["temperature"] = json!(0);
        request["max_tokens"] = json!(600);
        request["reasoning_effort"] = json!("none");
    }
    let response: Value = serde_json::from_reader(lesson.post("/chat/completions", &request)?)?;
    let choice = &response["choices"][0];
    // A reply that was cut off may end in half a call, or half a file.
    if choice["finish_reason"] == "length" {
        return Err("The reply was cut off by the length limit. Ask for something smaller.".into());
    }
    let message = &choice["message"];
    if calls(message).is_empty() && content(message).is_empty() {
        return Err(format!(
            "The reply has neither text nor a call. Try again, or another model. {response}"
        )
        .into());
    }
    Ok(message.clone())
}

/// A tool call, taken out of its wrapping.
pub struct Call {
    pub id: Value,
    pub name: String,
    pub arguments: Value,
}

pub fn calls(message: &Value) -> Vec<Call> {
    let unwrap = |call: &Value| Call {
        id: call["id"].clone(),
        name: call["function"]["name"]
            .as_str()
            .unwrap_or_default()
            .to_string(),
        // The arguments are JSON inside a string. If it is broken, the tool reports them missing.
        arguments: serde_json::from_str(call["function"]["arguments"].as_str().unwrap_or_default())
            .unwrap_or_default(),
    };
    message["tool_calls"]
        .as_array()
        .into_iter()
        .flatten()
        .map(unwrap)
        .collect()
}

pub fn content(message: &Value) -> &str {
    message["content"].as_str().unwrap_or_default().trim()
}

/// The message that answers a call. A failure is a result like any other.
pub fn answer(call: &Call, result: Result<String>) -> Value {
    let text = result.unwrap_or_else(|error| format!("Error: {error:?}"));
    json!({"role": "tool", "tool_call_id": call.id, "content": text})
}
