//! Add guardrails to the loop: one solution.

use kit::{Action, Model, message, parse, run_tool};

pub const REPEAT: &str = "You already did this. Try another input, or finish.";
pub const WRAP_UP: &str =
    "Answer from these notes only. If they lack the answer, say that you could not find it.";

/// The loop of exercise 03, with guardrails.
/// It sends at most `max_steps` requests (1 or more), the wrap-up included.
pub fn run(model: &mut Model, question: &str, max_steps: usize) -> String {
    let mut history = vec![message("user", question)];
    let mut done: Vec<Action> = Vec::new();
    let mut notes = String::new();
    // One step fewer than the limit: the last is kept for the wrap-up.
    for _ in 1..max_steps {
        let reply = model.chat(&history);
        let action = parse(&reply);
        if action.tool == "Finish" {
            return action.input;
        }
        history.push(message("assistant", &reply));
        if done.contains(&action) {
            history.push(message("user", REPEAT));
        } else {
            let result = run_tool(&action);
            history.push(message("user", format!("Observation: {result}")));
            notes += &format!("- {}[{}]: {result}\n", action.tool, action.input);
            done.push(action);
        }
    }
    // A new history, with no circle in it to copy.
    let wrap_up = message(
        "user",
        format!("Question: {question}\nNotes:\n{notes}{WRAP_UP}"),
    );
    model.chat(&[wrap_up])
}
