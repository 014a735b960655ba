//! Let the model ask for a calculator. `cargo learn 02` shows the task and checks this file.

use kit::{Model, calculate, message};

pub const PROMPT: &str = "To calculate, reply with Calculator[expression].";

/// The expression in `Calculator[…]`, if the reply asks for one.
pub fn wanted_calculation(reply: &str) -> Option<&str> {
    // 1. Find the text after `Calculator[`.
    // 2. Return the part of that text before the first `]`.
    // If the reply lacks either of the two, return `None`.
    todo!()
}

/// Answers a question, with at most one use of the calculator.
///
/// `model.chat(&history)` returns the reply, a `String`.
/// `message(role, text)` makes a message. The roles are "system", "user" and "assistant".
/// `calculate("6 * 7")` returns `Ok("42")`, or an `Err` that says what is wrong.
pub fn answer(model: &mut Model, question: &str) -> String {
    let mut history = vec![message("system", PROMPT), message("user", question)];
    // 1. Send the history to the model.
    // 2. If the reply asks for no calculation, return the reply.
    // 3. Run the calculator. If the calculator fails, its error is the result.
    // 4. Add two messages to the history: the model's reply, and then the result.
    // 5. Send the history again, and return the second reply.
    todo!()
}
