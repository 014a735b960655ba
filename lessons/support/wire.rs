//! Reading the JSON of a request, where a missing part is an empty one.

use serde_json::Value;

pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

pub fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// Ollama keeps the stop words among its options, and the other services at the top.
pub fn stop_words(request: &Value) -> Vec<&str> {
    let words = list(&request["options"]["stop"])
        .iter()
        .chain(list(&request["stop"]));
    words.map(text).filter(|word| !word.is_empty()).collect()
}

/// Where the first stop word begins.
pub fn stop_at(reply: &str, stop_words: &[&str]) -> Option<usize> {
    stop_words.iter().filter_map(|word| reply.find(word)).min()
}

/// A call's arguments. Ollama sends an object, and the other services JSON inside a string.
pub fn arguments(call: &Value) -> String {
    let arguments = &call["function"]["arguments"];
    arguments
        .as_str()
        .map_or_else(|| arguments.to_string(), String::from)
}
