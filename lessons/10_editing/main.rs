//! Lesson 10. A coding agent: lesson 8's loop, with a tool that writes.

mod edit;
mod files;
mod service;
#[path = "../support/mod.rs"]
mod support;

use std::path::Path;

use files::{describe, text};
use serde_json::Value;
use service::Call;
use support::{Lesson, Result, message, scratch_folder, show};

const TASKS: &str = "Create greet.js, which prints Good morning, Ada.\n\
                     Now make it say evening in place of morning.";
const PROMPT: &str =
    "You are a programmer. Do the task with the tools. Read a file that is new to you first.";
const MAX_STEPS: usize = 10;

fn main() -> Result<()> {
    let lesson = Lesson::start_openai(TASKS, &[])?;
    let folder = scratch_folder(&[])?;
    let mut history = vec![message("system", PROMPT)];
    // A small model needs an example. A hosted service may refuse calls that it never made.
    if lesson.url.starts_with("http://") {
        history.extend(serde_json::from_str::<Vec<Value>>(include_str!(
            "example.json"
        ))?);
    }
    // The tasks share one history, so the model knows what it wrote in the first task.
    for task in lesson.question.lines() {
        show("Task", task);
        history.push(message("user", task));
        work(&lesson, &folder, &mut history)?;
    }
    Ok(())
}

fn work(lesson: &Lesson, folder: &Path, history: &mut Vec<Value>) -> Result<()> {
    let tools = [
        describe("list_files", "List the files.", &[]),
        describe("read_file", "Read a file.", &["path"]),
        describe("edit_file", edit::DESCRIPTION, &["path", "old", "new"]),
    ];
    for _ in 0..MAX_STEPS {
        let reply = service::chat(lesson, history, &tools)?;
        // Keep the message unchanged. DeepSeek refuses a message that has lost its reasoning.
        history.push(reply.clone());

        let calls = service::calls(&reply);
        if calls.is_empty() {
            show("Answer", service::content(&reply));
            return Ok(());
        }
        for call in calls {
            show("Call", &format!("{} {}", call.name, call.arguments));
            let answer = service::answer(&call, run(folder, &call));
            show("Result", service::content(&answer));
            history.push(answer);
        }
    }
    Err("Out of steps. The scratch folder holds what was done so far.".into())
}

fn run(folder: &Path, call: &Call) -> Result<String> {
    let argument = |name| text(&call.arguments, name);
    match call.name.as_str() {
        "list_files" => files::list(folder),
        "read_file" => files::read(folder, argument("path")?),
        "edit_file" => edit::edit(
            folder,
            argument("path")?,
            argument("old")?,
            argument("new")?,
        ),
        name => Err(format!("there is no tool called {name}").into()),
    }
}
