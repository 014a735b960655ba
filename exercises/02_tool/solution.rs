//! Let the model ask for a calculator: one solution.

use kit::{Model, calculate, message};

pub const PROMPT: &str = "To calculate, reply with Calculator[expression].";

/// The expression in `Calculator[…]`, if the reply asks for one.
pub fn wanted_calculation(reply: &str) -> Option<&str> {
    let (_, rest) = reply.split_once("Calculator[")?;
    let (expression, _) = rest.split_once(']')?;
    Some(expression)
}

/// Answers a question, with at most one use of the calculator.
///
/// `model.chat(&history)` returns the reply, a `String`.
/// `message(role, text)` makes a message. The roles are "system", "user" and "assistant".
/// `calculate("6 * 7")` returns `Ok("42")`, or an `Err` that says what is wrong.
pub fn answer(model: &mut Model, question: &str) -> String {
    let mut history = vec![message("system", PROMPT), message("user", question)];
    let reply = model.chat(&history);
    let Some(expression) = wanted_calculation(&reply) else {
        return reply;
    };
    // An error is for the model to read too: it may be able to explain it.
    let result = calculate(expression).unwrap_or_else(|error| error);
    history.push(message("assistant", &reply));
    history.push(message("user", format!("Result: {result}")));
    model.chat(&history)
}
