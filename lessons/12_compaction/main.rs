//! Lesson 12. The history outgrows the window, so the model sums up the old part.

// This lesson needs no tools, so it uses only a part of what it borrows.
#[allow(dead_code)]
#[path = "../10_editing/service.rs"]
mod service;
#[path = "../support/mod.rs"]
mod support;

use serde_json::Value;
use support::{Lesson, Result, message, note, show};

const QUESTIONS: &str = "\
Our server is called Juniper and listens on port 8417. Please remember that.
What is a log file for?
What is a backup for?
What is a firewall for?
Which port does our server listen on?";

const PROMPT: &str = "Answer in one short sentence.";
const SUM_UP: &str = "Sum up this conversation in one short sentence. Keep every name and number.";

/// A real window holds thousands of tokens. We pretend that it is tiny, so that it fills at once.
const WINDOW: usize = 150;

fn main() -> Result<()> {
    let lesson = Lesson::start_openai(QUESTIONS, &["--forget"])?;
    let mut history = vec![message("system", PROMPT)];

    for question in lesson.question.lines() {
        show("You", question);
        history.push(message("user", question));

        // Act before the window is full: the reply needs room too, and so does writing a summary.
        if tokens(&history) > WINDOW * 7 / 10 {
            compact(&lesson, &mut history)?;
        }
        let reply = service::chat(&lesson, &history, &[])?;
        show("Model", service::content(&reply));
        history.push(reply);
    }
    Ok(())
}

/// Replaces everything between the system prompt and the newest question with a summary.
fn compact(lesson: &Lesson, history: &mut Vec<Value>) -> Result<()> {
    let before = tokens(history);
    // Cutting just before a user message never parts a tool call from its result.
    let newest = history
        .iter()
        .rposition(|message| message["role"] == "user")
        .unwrap_or(1);
    let old = 1..newest;
    if old.is_empty() {
        return Ok(());
    }

    if lesson.flag("--forget") {
        history.drain(old);
    } else {
        let text = sum_up(lesson, &history[old.clone()])?;
        let summary = message("user", &format!("Earlier in this conversation: {text}"));
        if tokens(std::slice::from_ref(&summary)) >= tokens(&history[old.clone()]) {
            note("the summary is no shorter, so the history stays as it is");
            return Ok(());
        }
        history.splice(old, [summary]);
    }
    note(&format!(
        "history shortened from {before} to {} tokens, of {WINDOW}",
        tokens(history)
    ));
    Ok(())
}

/// A request of its own.
/// The old turns go in as one text, so that the model reads them and does not join in.
fn sum_up(lesson: &Lesson, old: &[Value]) -> Result<String> {
    let mut text = String::new();
    for turn in old {
        text += &format!(
            "{}: {}\n",
            turn["role"].as_str().unwrap_or_default(),
            service::content(turn)
        );
    }
    let reply = service::chat(
        lesson,
        &[message("user", &format!("{text}\n{SUM_UP}"))],
        &[],
    )?;
    show("Summary", service::content(&reply));
    Ok(service::content(&reply).to_string())
}

/// A rough count: a token is about four bytes of English, and each message has a few around it.
fn tokens(messages: &[Value]) -> usize {
    messages
        .iter()
        .map(|message| 4 + service::content(message).len() / 4)
        .sum()
}
