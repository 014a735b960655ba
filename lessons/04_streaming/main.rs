//! Lesson 4. The same loop, but the reply is shown while it arrives. What is new is in stream.rs.

#[path = "../03_loop/shop.rs"]
mod shop;
mod stream;
#[path = "../support/mod.rs"]
mod support;

use support::{Lesson, Result, message, show};

const QUESTION: &str = "What do 37 lamps cost?";
const MAX_STEPS: usize = 5;

fn main() -> Result<()> {
    let lesson = Lesson::start(QUESTION, &["--chunks", "--think"])?;
    show("Question", &lesson.question);
    let mut history = shop::opening(&lesson.question);
    if lesson.flag("--think") {
        // A small model copies the example. If that has no thinking, it does not think either.
        history[2]["thinking"] = "I was not told what a mug costs, but a tool can tell me.".into();
        history[4]["thinking"] = "One mug is 7 euros. The question is about 12.".into();
        history[6]["thinking"] = "That is all that was asked.".into();
    }

    for _ in 0..MAX_STEPS {
        let reply = stream::chat(&lesson, &history)?;
        history.push(message("assistant", &reply));

        // Act only on the whole reply: `Calculator[37 * 4` is not `Calculator[37 * 43]`.
        let (tool, input) =
            parse(&reply).ok_or("The reply has no action. Lesson 5 deals with that.")?;
        if tool == "Finish" {
            show("Answer", input);
            return Ok(());
        }

        let observation = shop::run(&lesson, tool, input)?;
        show("Observation", &observation);
        history.push(message("user", &format!("Observation: {observation}")));
    }
    Err("Out of steps, with no answer. Lesson 6 deals with that.".into())
}

/// As in lesson 3.
fn parse(reply: &str) -> Option<(&str, &str)> {
    let (_, action) = reply.split_once("Action:")?;
    let (tool, rest) = action.split_once('[')?;
    let (input, _) = rest.split_once(']')?;
    Some((tool.trim(), input.trim()))
}
