//! A small parser and two small tools, so that an exercise can keep to its own idea.

use std::cell::Cell;

/// `Action: Calculator[6 * 7]` has the tool `Calculator` and the input `6 * 7`.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Action {
    pub tool: String,
    pub input: String,
}

impl Action {
    pub fn new(tool: &str, input: &str) -> Self {
        Self {
            tool: tool.into(),
            input: input.into(),
        }
    }
}

/// The action of a reply. Prose with no action counts as `Finish`; exercise 05 does better.
pub fn parse(reply: &str) -> Action {
    let call = reply.lines().find_map(|line| {
        line.strip_prefix("Action:")?
            .strip_suffix(']')?
            .split_once('[')
    });
    let (tool, input) = call.unwrap_or(("Finish", reply));
    Action::new(tool.trim(), input.trim())
}

/// Works out one operation on whole numbers, such as `6 * 7`.
pub fn calculate(expression: &str) -> Result<String, String> {
    let unreadable = || format!("Cannot read {expression:?}. Write it like 6 * 7.");
    let (at, sign) = expression
        .match_indices(['+', '-', '*', '/'])
        .next()
        .ok_or_else(unreadable)?;
    let number = |text: &str| {
        text.trim()
            .parse::<i32>()
            .map(i64::from)
            .map_err(|_| unreadable())
    };
    let (left, right) = (number(&expression[..at])?, number(&expression[at + 1..])?);
    match sign {
        "+" => Ok((left + right).to_string()),
        "-" => Ok((left - right).to_string()),
        "*" => Ok((left * right).to_string()),
        _ if right == 0 => Err("Cannot divide by zero.".into()),
        _ => Ok((left as f64 / right as f64).to_string()),
    }
}

thread_local!(static RUNS: Cell<usize> = const { Cell::new(0) });

/// Runs `Calculator`, or a `Search` that finds nothing. A failure is a result like any other.
pub fn run_tool(action: &Action) -> String {
    RUNS.set(RUNS.get() + 1);
    match action.tool.as_str() {
        "Calculator" => calculate(&action.input).unwrap_or_else(|error| error),
        "Search" => format!("Nothing found for {}.", action.input),
        other => format!("There is no tool {other}. Use Calculator or Search."),
    }
}

/// How often [`run_tool`] has been called in this check.
pub fn tools_run() -> usize {
    RUNS.get()
}
