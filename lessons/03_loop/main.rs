//! Lesson 3. Put the tool call in a loop, and you have an agent.

mod shop;
#[path = "../support/mod.rs"]
mod support;

use serde_json::{Value, json};
use support::{Lesson, Result, message, print, show};

const QUESTION: &str = "What do 37 lamps cost?";
const MAX_STEPS: usize = 5;

fn main() -> Result<()> {
    let lesson = Lesson::start(QUESTION, &[])?;
    show("Question", &lesson.question);
    let mut history = shop::opening(&lesson.question);

    for _ in 0..MAX_STEPS {
        // Think: the model reads everything so far, and writes its next move.
        let reply = chat(&lesson, &history)?;
        print(&format!("{}\n", reply.trim()));
        history.push(message("assistant", &reply));

        // Act: it is either done, or it wants a tool.
        let (tool, input) =
            parse(&reply).ok_or("The reply has no action. Lesson 5 deals with that.")?;
        if tool == "Finish" {
            show("Answer", input);
            return Ok(());
        }

        // Observe: the result joins the history, and the model gets another turn.
        let observation = shop::run(&lesson, tool, input)?;
        show("Observation", &observation);
        history.push(message("user", &format!("Observation: {observation}")));
    }
    Err("Out of steps, with no answer. Lesson 6 deals with that.".into())
}

/// Finds `Action: Price[lamp]` in a reply, and returns `("Price", "lamp")`.
fn parse(reply: &str) -> Option<(&str, &str)> {
    let (_, action) = reply.split_once("Action:")?;
    let (tool, rest) = action.split_once('[')?;
    let (input, _) = rest.split_once(']')?;
    Some((tool.trim(), input.trim()))
}

fn chat(lesson: &Lesson, messages: &[Value]) -> Result<String> {
    let request = json!({
        "model": lesson.model,
        "messages": messages,
        "stream": false,
        "think": false,
        "options": {
            "temperature": 0, "repeat_penalty": 1, "num_predict": 200,
            // A model may go on and invent the tool's result. The server ends the reply here.
            "stop": ["Observation:"],
        },
    });
    let response: Value = serde_json::from_reader(lesson.post("/api/chat", &request)?)?;
    Ok(response["message"]["content"]
        .as_str()
        .unwrap_or_default()
        .to_string())
}
