//! Give the model a memory: one solution.

use kit::Server;
use serde_json::{Value, json};

pub const MODEL: &str = "smollm2:1.7b";

/// Asks one question of a conversation, and returns the text of the answer.
/// `history` holds the messages so far, each like {"role": "user", "content": "Hi"}.
pub fn ask(server: &mut Server, history: &mut Vec<Value>, question: &str) -> String {
    history.push(json!({"role": "user", "content": question}));
    let response = server.post(&json!({"model": MODEL, "messages": history, "stream": false}));
    let answer = response["message"]["content"]
        .as_str()
        .unwrap_or_default()
        .to_string();
    // The model keeps nothing, not even its own words.
    history.push(json!({"role": "assistant", "content": answer}));
    answer
}
