//! Lesson 8. The same agent with function calling: the service writes the prompt and parses the reply.

#[path = "../02_tool/calculator.rs"]
mod calculator;
#[path = "../10_editing/files.rs"]
mod files;
#[path = "../support/mod.rs"]
mod support;

use std::path::Path;

use files::{describe, text};
use serde_json::{Value, json};
use support::{Lesson, Result, message, scratch_folder, show};

const QUESTION: &str = "Read order.txt. How many lamps were ordered?";
const MAX_STEPS: usize = 5;
const FILES: [(&str, &str); 2] = [("order.txt", "37 lamps at 43 euros each"), ("hours.txt", "Open from 9 to 5")];

fn main() -> Result<()> {
    let lesson = Lesson::start(QUESTION, &[])?;
    let folder = scratch_folder(&FILES)?;
    show("Question", &lesson.question);

    // The prompt says nothing about a format, and there is no example. The tools travel as data.
    let mut history = vec![message("system", "Use tools, and never guess."), message("user", &lesson.question)];
    let tools = [
        describe("calculate", "Do arithmetic.", &["expression"]),
        describe("list_files", "List the files.", &[]),
        describe("read_file", "Read a file.", &["path"]),
    ];

    for _ in 0..MAX_STEPS {
        let reply = chat(&lesson, &history, &tools)?;
        history.push(reply.clone());

        // There is no Finish. A reply that calls nothing is the answer.
        let calls = reply["tool_calls"].as_array().cloned().unwrap_or_default();
        if calls.is_empty() {
            let answer = reply["content"].as_str().filter(|text| !text.trim().is_empty());
            show("Answer", answer.ok_or("The reply is empty. Ollama drops a call to a tool that does not exist.")?);
            return Ok(());
        }
        for call in calls {
            let name = call["function"]["name"].as_str().unwrap_or_default();
            let arguments = &call["function"]["arguments"];
            show("Call", &format!("{name} {arguments}"));

            let result = run(&folder, name, arguments).unwrap_or_else(|error| format!("Error: {error:?}"));
            show("Result", &result);
            // A result has a role of its own, and says which call it answers.
            history.push(json!({"role": "tool", "tool_name": name, "tool_call_id": call["id"], "content": result}));
        }
    }
    Err("Out of steps, with no answer.".into())
}

fn run(folder: &Path, name: &str, arguments: &Value) -> Result<String> {
    match name {
        "calculate" => Ok(calculator::calculate(text(arguments, "expression")?)),
        "list_files" => files::list(folder),
        "read_file" => files::read(folder, text(arguments, "path")?),
        _ => Err(format!("there is no tool called {name}").into()),
    }
}

/// Returns the whole message this time, since the calls are beside its text.
fn chat(lesson: &Lesson, messages: &[Value], tools: &[Value]) -> Result<Value> {
    let request = json!({
        "model": lesson.model,
        "messages": messages,
        "tools": tools,
        "stream": false,
        "think": false,
        "options": {"temperature": 0, "repeat_penalty": 1, "num_predict": 200},
    });
    let response: Value = serde_json::from_reader(lesson.post("/api/chat", &request)?)?;
    Ok(response["message"].clone())
}
