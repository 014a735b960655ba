//! A shop assistant's prompt and tools. Lessons 4 to 6 and 8 borrow them.

#[path = "../02_tool/calculator.rs"]
mod calculator;

use crate::support::{Lesson, Result, message};
use serde_json::Value;

const PROMPT: &str = "\
Answer the question. Use tools, and never guess.
- Price[item]: the price of one item
- Calculator[expression]: arithmetic
- Today[]: the date
- Finish[answer]: your final answer
Reply with one Thought line and one Action line.";

/// How every conversation opens: the prompt, one made-up example, and the real question.
pub fn opening(question: &str) -> Vec<Value> {
    vec![
        message("system", PROMPT),
        message("user", "What do 12 mugs cost?"),
        message(
            "assistant",
            "Thought: I need the price.\nAction: Price[mug]",
        ),
        message("user", "Observation: 7 euros"),
        message(
            "assistant",
            "Thought: Now I multiply.\nAction: Calculator[12 * 7]",
        ),
        message("user", "Observation: 84"),
        message(
            "assistant",
            "Thought: I know the answer.\nAction: Finish[12 mugs cost 84 euros.]",
        ),
        message("user", question),
    ]
}

/// Runs the tool that the model named, and returns what the model should be told.
pub fn run(lesson: &Lesson, tool: &str, input: &str) -> Result<String> {
    Ok(match tool {
        "Price" => price(input),
        "Calculator" => calculator::calculate(input),
        // A replay must give the date of its recording, so it does not read the clock.
        "Today" => lesson.recorded("Today", || {
            Ok(chrono::Local::now().format("%A, %Y-%m-%d").to_string())
        })?,
        _ => format!(
            "Error: there is no tool called {tool}. Use Price, Calculator, Today or Finish."
        ),
    })
}

fn price(item: &str) -> String {
    match item.to_lowercase().trim_end_matches('s') {
        "mug" | "杯子" => "7 euros".to_string(),
        "lamp" | "台灯" => "43 euros".to_string(),
        "chair" | "椅子" => "129 euros".to_string(),
        // Poor advice, on purpose: lesson 6 shows what it leads to.
        _ => "Nothing found. Try Price again.".to_string(),
    }
}
