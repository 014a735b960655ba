//! Lesson 6. Guardrails: detect a repeated action, limit the steps, and force a final answer.

#[path = "../05_format/parse.rs"]
mod parse;
#[path = "../03_loop/shop.rs"]
mod shop;
#[path = "../04_streaming/stream.rs"]
mod stream;
#[path = "../support/mod.rs"]
mod support;

use std::collections::BTreeMap;

use parse::{Decision, correction, parse};
use support::{Lesson, Result, message, print, show};

const QUESTION: &str = "What does a sofa cost?";
const MAX_STEPS: usize = 5;

const REPEAT: &str =
    "You already did that, and the result would be the same. Do something else, or Finish.";
const WRAP_UP: &str = "Answer in one sentence from these notes only. \
                       If they lack the answer, say that you could not find it.";

#[allow(clippy::map_entry)] // `contains_key` is easier to read than `entry`
fn main() -> Result<()> {
    let lesson = Lesson::start(QUESTION, &[])?;
    show("Question", &lesson.question);
    let mut history = shop::opening(&lesson.question);
    // Every action so far, with its result.
    let mut results = BTreeMap::new();

    // One step fewer than the limit: the last is kept for the wrap-up.
    for _ in 1..MAX_STEPS {
        let reply = stream::chat(&lesson, &history)?;
        history.push(message("assistant", &reply));

        let (label, feedback) = match parse(&reply) {
            Decision::Finish(answer) => {
                show("Answer", answer);
                return Ok(());
            }
            Decision::Act(tool, input) => {
                let action = format!("{tool}[{}]", input.to_lowercase());
                if results.contains_key(&action) {
                    ("Repeat", REPEAT.to_string())
                } else {
                    let result = shop::run(&lesson, tool, input)?;
                    results.insert(action, result.clone());
                    ("Observation", result)
                }
            }
            Decision::Malformed(problem) => ("Correction", correction(problem, &reply)),
        };
        show(label, &feedback);
        history.push(message("user", &format!("{label}: {feedback}")));
    }
    wrap_up(&lesson, &results)
}

/// Asks for the best answer so far, in a new history that has no tools and no circle to copy.
fn wrap_up(lesson: &Lesson, results: &BTreeMap<String, String>) -> Result<()> {
    let mut request = format!("Question: {}\nNotes:\n", lesson.question);
    for (action, result) in results {
        request += &format!("- {action}: {result}\n");
    }
    request += WRAP_UP;
    show("Wrap-up", &request);

    print("Best answer: ");
    stream::chat(lesson, &[message("user", &request)])?;
    Ok(())
}
