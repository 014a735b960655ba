//! Answer function calls. `cargo learn 08` shows the task and checks this file.

use kit::calculate;
use serde_json::{Value, json};

/// The tools. An `Err` says what is wrong with the call.
fn run(name: &str, arguments: &Value) -> Result<String, String> {
    match name {
        "calculate" => calculate(
            arguments["expression"]
                .as_str()
                .ok_or("The argument `expression` is missing.")?,
        ),
        _ => Err(format!("There is no tool called {name}.")),
    }
}

/// Adds the model's reply to the history, and a result for each of its calls.
/// Returns the final answer, or `None` if the model must be asked again.
pub fn step(history: &mut Vec<Value>, reply: &Value) -> Option<String> {
    todo!()
}
