//! Write the loop: one solution.

use kit::{Model, message, parse, run_tool};

pub const PROMPT: &str = "Reply with one Thought line and one Action line.";
pub const MAX_STEPS: usize = 5;

/// Works on a question, and returns the model's answer. `None` means that it ran out of steps.
///
/// `model.chat(&history)` returns the reply, a `String`.
/// `parse(&reply)` returns its action, which has a `tool` and an `input`.
/// `run_tool(&action)` returns the tool's result, a `String`.
pub fn run(model: &mut Model, question: &str) -> Option<String> {
    let mut history = vec![message("system", PROMPT), message("user", question)];
    for _ in 0..MAX_STEPS {
        let reply = model.chat(&history);
        let action = parse(&reply);
        if action.tool == "Finish" {
            return Some(action.input);
        }
        let result = run_tool(&action);
        history.push(message("assistant", &reply));
        history.push(message("user", format!("Observation: {result}")));
    }
    None
}
