//! Lesson 11. The agent may run commands, if you say so each time.

#[path = "../10_editing/edit.rs"]
mod edit;
#[path = "../10_editing/files.rs"]
mod files;
#[path = "../10_editing/service.rs"]
mod service;
mod shell;
#[path = "../support/mod.rs"]
mod support;

use std::path::Path;

use files::{describe, text};
use serde_json::Value;
use service::Call;
use support::{Lesson, Result, message, read_line, scratch_folder, show};

const TASK: &str = "Run node test.js, and fix what fails.";
const PROMPT: &str =
    "You are a programmer. Do the task with the tools. Check your work by running it.";
const MAX_STEPS: usize = 10;

const MATH_JS: &str = "\
exports.multiply = (a, b) => a * b;
exports.add = (a, b) => a - b;
";
const TEST_JS: &str = "\
console.log('Testing the function add in the file math.js');
const sum = require('./math.js').add(4, 2);
console.log(sum === 6 ? 'PASSED' : `FAILED: add(4, 2) should give 6, but it gave ${sum}.`);
process.exitCode = sum === 6 ? 0 : 1;
";

fn main() -> Result<()> {
    let lesson = Lesson::start_openai(TASK, &[])?;
    let folder = scratch_folder(&[("math.js", MATH_JS), ("test.js", TEST_JS)])?;
    show("Task", &lesson.question);

    let mut history = vec![message("system", PROMPT)];
    if lesson.url.starts_with("http://") {
        history.extend(serde_json::from_str::<Vec<Value>>(include_str!(
            "example.json"
        ))?);
    }
    history.push(message("user", &lesson.question));
    let tools = [
        describe("list_files", "List the files.", &[]),
        describe("read_file", "Read a file.", &["path"]),
        describe("edit_file", edit::DESCRIPTION, &["path", "old", "new"]),
        describe(
            "run_command",
            "Run a shell command, if the user allows it.",
            &["command"],
        ),
    ];
    // Lesson 10's loop.
    for _ in 0..MAX_STEPS {
        let reply = service::chat(&lesson, &history, &tools)?;
        history.push(reply.clone());

        let calls = service::calls(&reply);
        if calls.is_empty() {
            show("Answer", service::content(&reply));
            return Ok(());
        }
        for call in calls {
            show("Call", &format!("{} {}", call.name, call.arguments));
            let answer = service::answer(&call, run(&lesson, &folder, &call));
            show("Result", service::content(&answer));
            history.push(answer);
        }
    }
    Err("Out of steps. The scratch folder holds what was done so far.".into())
}

fn run(lesson: &Lesson, folder: &Path, call: &Call) -> Result<String> {
    let argument = |name| text(&call.arguments, name);
    match call.name.as_str() {
        "list_files" => files::list(folder),
        // A small model needs to be told what a result is, and what can be done next.
        "read_file" => {
            let (path, text) = (argument("path")?, files::read(folder, argument("path")?)?);
            Ok(format!(
                "{path} holds this text:\n\n{text}\nTo change it, call edit_file."
            ))
        }
        "edit_file" => {
            let edited = edit::edit(
                folder,
                argument("path")?,
                argument("old")?,
                argument("new")?,
            )?;
            Ok(format!(
                "{edited}\nThis has not been run yet. To check it, call run_command."
            ))
        }
        "run_command" => ask_and_run(lesson, folder, argument("command")?),
        name => Err(format!("there is no tool called {name}").into()),
    }
}

/// The question is asked here, in code. A rule in the prompt would be only a request.
fn ask_and_run(lesson: &Lesson, folder: &Path, command: &str) -> Result<String> {
    // `{:?}` spells out line breaks and hidden characters, so what you see is what would run.
    let answer = read_line(&format!("Run {command:?}? [y/N] "));
    if !matches!(answer.to_lowercase().as_str(), "y" | "yes") {
        return Err("the user did not allow this command. Do not try it another way.".into());
    }
    lesson.recorded(command, || shell::run(folder, command))
}
