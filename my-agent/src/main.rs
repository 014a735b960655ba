//! An agent of your own. This one answers questions about a timetable.
//! README.md says how to make it yours.

mod check;
mod model;
mod no_model;
#[cfg(test)]
mod tests;
mod tool;

use std::process::ExitCode;

use thinkloop::eval::{self, Tasks};
use thinkloop::model::Model;
use thinkloop::run::Recorder;
use thinkloop::{Agent, Event};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const TASKS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tasks.jsonl");
const LAST_RUN: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/last-run.jsonl");
const USAGE: &str =
    "Give a question, such as \"In which room is chemistry?\", or --score and perhaps a task file.";

/// The whole agent. Asking, scoring and the tests all use this one.
fn agent(model: impl Model + 'static) -> Agent {
    Agent::new(model)
        .tool(tool::Timetable)
        .check(check::RealRooms)
        .max_steps(4)
}

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let words: Vec<&str> = arguments.iter().map(|word| word.trim()).collect();
    let result = match words[..] {
        ["--score"] => score(TASKS),
        ["--score", file] => score(file),
        [first, ..] if !first.is_empty() && !first.starts_with('-') => ask(&words.join(" ")),
        _ => Err(USAGE.into()),
    };
    let Err(error) = result else {
        return ExitCode::SUCCESS;
    };
    eprintln!("{error}");
    ExitCode::FAILURE
}

/// Asks one question, shows each step, and keeps the run for `thinkloop view`.
fn ask(question: &str) -> Result<()> {
    let mut agent = agent(model::connect()?);
    let mut recorder = Recorder::create(LAST_RUN, &agent)?;
    let outcome = agent.ask(question, |event| {
        recorder.record(event);
        match event {
            Event::Action { tool, input, .. } => show("Action", &format!("{tool}[{input}]")),
            Event::Observation { text, .. } => show("Observation", text),
            Event::Guard { text, .. } | Event::Note { text, .. } => show("Check", text),
            _ => {}
        }
    })?;
    recorder.finish()?;
    show(
        "Answer",
        outcome
            .answer()
            .ok_or(format!("There is no answer. The run is in {LAST_RUN}"))?,
    );
    Ok(())
}

/// Gives each task to a fresh agent, so that one answer cannot help with the next.
fn score(file: &str) -> Result<()> {
    let tasks = Tasks::read(file)?;
    let model = model::connect()?;
    let report = eval::score(&tasks, |task| {
        show("Task", &task.question);
        agent(model.clone())
    })?;
    println!("\n{report}");
    for mistake in report.mistakes() {
        show("Wrong", &mistake);
    }
    Ok(())
}

fn show(label: &str, text: &str) {
    // A terminal would obey control codes in a model's text.
    let text = text.replace(|c: char| c.is_control() && c != '\n', " ");
    println!("{label}: {text}");
}
