//! A request whose reply is shown while it arrives. Lessons 5 to 7 borrow it.

use std::io::BufRead;

use crate::support::{Lesson, Result, print};
use serde_json::{Value, json};

/// Prints the reply piece by piece, and returns its content. The thinking is shown but not kept.
pub fn chat(lesson: &Lesson, messages: &[Value]) -> Result<String> {
    let think = lesson.flag("--think");
    let most_tokens = if think { 2000 } else { 200 };
    let mut request = json!({
        "model": lesson.model,
        "messages": messages,
        "stream": true,
        "think": think,
        "options": {"temperature": 0, "repeat_penalty": 1, "num_predict": most_tokens},
    });
    // The stop word would also end the thinking, where a model often writes "Observation:".
    if !think {
        request["options"]["stop"] = json!(["Observation:"]);
    }

    let mut content = String::new();
    let mut was_thinking = false;
    // Each line of the body is one JSON object. It arrives as soon as the model has a token.
    for line in lesson.post("/api/chat", &request)?.lines() {
        let chunk: Value = serde_json::from_str(&line?)?;
        if let Some(error) = chunk["error"].as_str() {
            return Err(error.into());
        }
        if let Some(piece) = text(&chunk, "thinking") {
            print(if was_thinking { "" } else { "(thinking) " });
            print(piece);
            was_thinking = true;
        }
        if let Some(piece) = text(&chunk, "content") {
            print(if was_thinking { "\n" } else { "" });
            print(piece);
            was_thinking = false;
            content.push_str(piece);
        }
        if lesson.flag("--chunks") {
            print("|");
        }
        if chunk["done"] == true {
            print("\n");
            return Ok(content);
        }
    }
    // Half a reply can look like a whole one. Only `done` tells them apart.
    Err("The stream ended before the reply did. Run the lesson again.".into())
}

/// The text in one field of a chunk's message, unless it is missing or empty.
fn text<'a>(chunk: &'a Value, field: &str) -> Option<&'a str> {
    chunk["message"][field]
        .as_str()
        .filter(|piece| !piece.is_empty())
}
