//! The tool. The model never sees this code: only the spec, the example and what `run` returns.

use thinkloop::tools::{Args, Context, Example, Tool, ToolError};
use thinkloop::{Spec, Type};

const TIMETABLE: &str = include_str!("../timetable.txt");

pub struct Timetable;

impl Tool for Timetable {
    fn spec(&self) -> Spec {
        let description =
            "Gives the day, time and room of classes. Look up one day or one subject, in English.";
        Spec::new("Timetable", description).required("word", Type::String, "a day or a subject")
    }

    fn run(&self, args: &Args, _: &mut Context) -> Result<String, ToolError> {
        let word = args.text("word").to_lowercase();
        let found: Vec<&str> = TIMETABLE
            .lines()
            .filter(|line| line.to_lowercase().contains(&word))
            .collect();
        if found.is_empty() {
            // The model reads this, so it says what to try next.
            return Err(
                "No class matches. Give one English word: a day such as Sunday, or a subject."
                    .into(),
            );
        }
        Ok(found.join("\n"))
    }

    /// A small model copies an example better than it follows a rule.
    /// Keep your tasks' answers out of the example.
    fn examples(&self) -> Vec<Example> {
        let example = Example::new("Where is art?")
            .step(
                "I will look it up.",
                "Timetable",
                "art",
                "Saturday 16:00, art, room E501",
            )
            .finish("I know the room.", "In room E501.");
        vec![example]
    }
}
