//! Write the loop. `cargo learn 03` shows the task and checks this file.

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
    // Repeat these steps, at most `MAX_STEPS` times:
    // 1. Send the history to the model.
    // 2. Parse the reply, to get the action.
    // 3. If the action's tool is "Finish", return the action's input as the answer.
    // 4. Otherwise, run the tool.
    // 5. Add two messages to the history: the model's reply, and then the observation.
    // If the model has not finished by then, there is no answer.
    todo!()
}
