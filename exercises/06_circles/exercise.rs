//! Add guardrails to the loop. `cargo learn 06` shows the task and checks this file.

use kit::{Action, Model, message, parse, run_tool};

pub const REPEAT: &str = "You already did this. Try another input, or finish.";
pub const WRAP_UP: &str =
    "Answer from these notes only. If they lack the answer, say that you could not find it.";

/// The loop of exercise 03, with guardrails.
/// It sends at most `max_steps` requests (1 or more), the wrap-up included.
pub fn run(model: &mut Model, question: &str, max_steps: usize) -> String {
    let mut history = vec![message("user", question)];
    todo!()
}
