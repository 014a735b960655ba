//! Lesson 1. A model is one HTTP request, and it remembers nothing.

#[path = "../support/mod.rs"]
mod support;

use serde_json::{Value, json};
use support::{Lesson, Result, ask, note, print, show, somebody_types};

const QUESTIONS: &str = "My cat is called Miso. Say hello to her.\nWhich name did I just tell you?";

fn main() -> Result<()> {
    // This finds a model, or a recording of one, and reads your questions from the command line.
    let lesson = Lesson::start(QUESTIONS, &[])?;

    note("each question in a request of its own");
    for question in lesson.question.lines() {
        show("You", question);
        let reply = chat(&lesson, &[json!({"role": "user", "content": question})])?;
        show("Model", &reply);
    }

    if lesson.question.lines().count() > 1 {
        note("again, and now each request carries everything said so far");
        let mut history = Vec::new();
        for question in lesson.question.lines() {
            show("You", question);
            converse(&lesson, &mut history, question)?;
        }
        if somebody_types() {
            note("your turn: go on with this chat, and end it with an empty line");
        }
        while let Some(line) = ask("You: ").filter(|line| !line.is_empty()) {
            converse(&lesson, &mut history, &line)?;
        }
    }
    Ok(())
}

/// One turn of a chat. Both what you said and the reply join the history.
fn converse(lesson: &Lesson, history: &mut Vec<Value>, line: &str) -> Result<()> {
    history.push(json!({"role": "user", "content": line}));
    let reply = chat(lesson, history)?;
    show("Model", &reply);
    history.push(json!({"role": "assistant", "content": reply}));
    Ok(())
}

/// Sends a list of messages, and returns the text that the model adds to it.
fn chat(lesson: &Lesson, messages: &[Value]) -> Result<String> {
    let request = json!({
        "model": lesson.model,
        "messages": messages,
        "stream": false, // the whole reply at once
        "think": false,  // lesson 4 turns both of these on
        "options": {
            "temperature": 0,    // always take the likeliest next token
            "repeat_penalty": 1, // do not punish the model for copying a name or a number
            "num_predict": 200,  // at most this many tokens; a token is a word or a piece of one
        },
    });
    if lesson.flag("--show-request") {
        print(&format!("POST /api/chat {request:#}\n"));
    }

    let url = format!("{}/api/chat", lesson.url);
    let mut http_response = lesson.http.post(url).send(request.to_string())?;
    let body = http_response.body_mut().read_to_string()?;
    let response: Value = serde_json::from_str(&body)?;

    match response["message"]["content"].as_str() {
        Some(text) => Ok(text.to_string()),
        None => Err(response["error"].as_str().unwrap_or(&body).into()),
    }
}
