//! Parse a reply, and correct a broken one. `cargo learn 05` shows the task and checks this file.

use kit::{Action, Message, Model, message};

pub const NO_ACTION: &str =
    "Your reply has no action. Write Action: Tool[input] or Action: Finish[answer].";
pub const NO_BRACKETS: &str = "Put the input in square brackets, as in Action: Calculator[6 * 7].";
pub const TRIES: usize = 3;

/// The first action of a reply, as `Action::new(tool, input)`, or else one of the two problems
/// above.
pub fn parse(reply: &str) -> Result<Action, &'static str> {
    todo!()
}

/// Asks the model until a reply parses, at most `TRIES` times.
pub fn next_action(model: &mut Model, history: &mut Vec<Message>) -> Option<Action> {
    todo!()
}
