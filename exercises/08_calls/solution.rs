//! Answer function calls: one solution.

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
    history.push(reply.clone());
    let calls = reply["tool_calls"].as_array().cloned().unwrap_or_default();
    if calls.is_empty() {
        return Some(reply["content"].as_str().unwrap_or_default().to_string());
    }
    for call in calls {
        let name = call["function"]["name"].as_str().unwrap_or_default();
        let result = run(name, &call["function"]["arguments"]).unwrap_or_else(|error| error);
        history.push(json!({"role": "tool", "tool_call_id": call["id"], "content": result}));
    }
    None
}
