//! Parse a reply, and correct a broken one: one solution.

use kit::{Action, Message, Model, message};

pub const NO_ACTION: &str =
    "Your reply has no action. Write Action: Tool[input] or Action: Finish[answer].";
pub const NO_BRACKETS: &str = "Put the input in square brackets, as in Action: Calculator[6 * 7].";
pub const TRIES: usize = 3;

/// The first action of a reply, as `Action::new(tool, input)`, or else one of the two problems
/// above.
pub fn parse(reply: &str) -> Result<Action, &'static str> {
    let call = reply
        .lines()
        .find_map(|line| line.trim().strip_prefix("Action:"))
        .ok_or(NO_ACTION)?;
    let (tool, rest) = call.split_once('[').ok_or(NO_BRACKETS)?;
    let (input, _) = rest.rsplit_once(']').ok_or(NO_BRACKETS)?;
    Ok(Action::new(tool.trim(), input.trim()))
}

/// Asks the model until a reply parses, at most `TRIES` times.
pub fn next_action(model: &mut Model, history: &mut Vec<Message>) -> Option<Action> {
    for _ in 0..TRIES {
        let reply = model.chat(history);
        history.push(message("assistant", &reply));
        match parse(&reply) {
            Ok(action) => return Some(action),
            Err(problem) => history.push(message("user", problem)),
        }
    }
    None
}
