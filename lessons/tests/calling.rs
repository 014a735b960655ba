//! A mock model that makes the calls that a test names.

use serde_json::{Value, json};

use crate::run::{Run, Server, lesson};

/// Has the model make these calls in one reply, and returns what it is told of each.
pub fn results(
    name: &str,
    calls: &[(&str, Value)],
    typed: &str,
    variables: &[(&str, &str)],
) -> (Run, Vec<String>) {
    let call = |(name, input): &(&str, Value)| json!({"id": "c", "function": {"name": name, "arguments": input.to_string()}});
    let messages = [
        json!({"tool_calls": calls.iter().map(call).collect::<Value>()}),
        json!({"content": "Done."}),
    ];
    let server = Server::new(
        &[],
        messages
            .map(|said| (200, json!({"choices": [{"message": said}]}).to_string()))
            .into(),
    );
    let hosted = [
        ("OPENAI_BASE_URL", &*server.url),
        ("OPENAI_API_KEY", "sk-test"),
        ("THINKLOOP_MODEL", "big"),
    ];
    let run = lesson(
        name,
        &["A new task."],
        typed,
        &[&hosted, variables].concat(),
    );

    let messages = server
        .requests()
        .pop()
        .map(|(_, request)| request["messages"].clone())
        .unwrap_or_default();
    let told = messages
        .as_array()
        .into_iter()
        .flatten()
        .filter(|message| message["tool_call_id"] == "c");
    (
        run,
        told.map(|message| message["content"].as_str().unwrap().into())
            .collect(),
    )
}

/// Each text must hold its part.
pub fn hold(told: &[String], parts: &[&str]) {
    assert!(
        told.len() == parts.len()
            && told
                .iter()
                .zip(parts)
                .all(|(told, part)| told.contains(part)),
        "{told:?}"
    );
}
