//! Plan first, and review afterwards. `cargo learn 18` shows the task and checks this file.

use kit::{Model, message, parse};

/// The whole loop of lesson 3. It takes a question and returns an answer: `agent("…")`.
pub type Agent<'a> = &'a mut dyn FnMut(&str) -> String;

/// Asks the model for a plan, and then runs the agent.
///
/// `model.chat(&[message("user", text)])` returns the text of a reply.
pub fn with_plan(model: &mut Model, agent: Agent, question: &str) -> String {
    todo!()
}

/// Runs the agent, and then asks the model to review the answer.
pub fn with_reflection(model: &mut Model, agent: Agent, question: &str) -> String {
    todo!()
}
