//! Plan first, and review afterwards: one solution.

use kit::{Model, message, parse};

/// The whole loop of lesson 3. It takes a question and returns an answer: `agent("…")`.
pub type Agent<'a> = &'a mut dyn FnMut(&str) -> String;

/// Asks the model for a plan, and then runs the agent.
///
/// `model.chat(&[message("user", text)])` returns the text of a reply.
pub fn with_plan(model: &mut Model, agent: Agent, question: &str) -> String {
    let plan = model.chat(&[message("user", format!("Write a plan for: {question}"))]);
    agent(&format!("{question}\nFollow this plan:\n{plan}"))
}

/// Runs the agent, and then asks the model to review the answer.
pub fn with_reflection(model: &mut Model, agent: Agent, question: &str) -> String {
    let answer = agent(question);
    let work = format!("Question: {question}\nAnswer: {answer}");
    let format = "Reply with Action: Accept[] or Action: Revise[what to do].";
    let review = model.chat(&[message("user", format!("{work}\n{format}"))]);
    let action = parse(&review);
    if action.tool != "Revise" {
        return answer;
    }
    let advice = action.input;
    agent(&format!("{work}\nThat is not right yet. {advice}"))
}
