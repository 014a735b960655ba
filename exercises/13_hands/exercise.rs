//! Run parallel calls and a sub-agent. `cargo learn 13` shows the task and checks this file.

use std::thread;

use kit::{Call, Files, Message, Model, message, parse, run_tool};

pub const PROMPT: &str = "Do the task with the tools. Answer briefly.";
const MAX_STEPS: usize = 5;

/// Runs the calls of one reply, and returns their results.
///
/// `files.run(call)` returns a call's result, slowly. `call.is_read()` says whether it only reads.
pub fn run_all(files: &Files, calls: &[Call]) -> Vec<String> {
    todo!()
}

/// The loop of exercise 03. It works on the history that it is given, and returns the answer.
fn work(model: &mut Model, history: &mut Vec<Message>) -> String {
    for _ in 0..MAX_STEPS {
        let reply = model.chat(history);
        history.push(message("assistant", &reply));
        let action = parse(&reply);
        if action.tool == "Finish" {
            return action.input;
        }
        history.push(message(
            "user",
            format!("Observation: {}", run_tool(&action)),
        ));
    }
    "Out of steps, with no answer.".into()
}

/// The tool with which the main agent, whose history is `main`, hands a task to a sub-agent.
pub fn delegate(model: &mut Model, main: &mut Vec<Message>, task: &str) {
    todo!()
}
