//! Lesson 2. The model cannot multiply, so let it ask.

mod calculator;
#[path = "../support/mod.rs"]
mod support;

use calculator::calculate;
use serde_json::{Value, json};
use support::{Lesson, Result, message, show};

const QUESTION: &str = "What is 4817 * 263?";

/// The system prompt: standing instructions, sent before the conversation.
const PROMPT: &str = "\
You are bad at arithmetic, but you have a calculator. To use it, reply with only:
Calculator[expression]
You will be given the result. Then answer the question.";

fn main() -> Result<()> {
    let lesson = Lesson::start(QUESTION, &[])?;
    show("Question", &lesson.question);

    let mut history = vec![
        message("system", PROMPT),
        // A small model learns more from one made-up exchange than from any rule.
        message("user", "What is 46 * 58?"),
        message("assistant", "Calculator[46 * 58]"),
        message("user", "Result: 2668"),
        message("assistant", "46 * 58 is 2668."),
        message("user", &lesson.question),
    ];
    let reply = chat(&lesson, &history)?;
    show("Model", &reply);

    // The model has only written some text. It is our program that notices, and does the work.
    if let Some(expression) = wanted_calculation(&reply) {
        let result = calculate(expression);
        show("Result", &result);

        history.push(message("assistant", &reply));
        history.push(message("user", &format!("Result: {result}")));
        show("Model", &chat(&lesson, &history)?);
    }
    Ok(())
}

/// The text between `Calculator[` and `]`, if the reply has any.
fn wanted_calculation(reply: &str) -> Option<&str> {
    let (_, rest) = reply.split_once("Calculator[")?;
    let (expression, _) = rest.split_once(']')?;
    Some(expression)
}

/// Lesson 1's request. `lesson.post` is its HTTP call, with better error messages.
fn chat(lesson: &Lesson, messages: &[Value]) -> Result<String> {
    let request = json!({
        "model": lesson.model,
        "messages": messages,
        "stream": false,
        "think": false,
        "options": {"temperature": 0, "repeat_penalty": 1, "num_predict": 200},
    });
    let response: Value = serde_json::from_reader(lesson.post("/api/chat", &request)?)?;
    Ok(response["message"]["content"]
        .as_str()
        .unwrap_or_default()
        .to_string())
}
