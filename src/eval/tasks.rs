//! Reads a task file, and checks every task before any runs.
//!
//! A million parsed tasks would fill the memory. So we keep the text, and parse a task again when
//! it runs.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;
use std::path::Path;

use serde_json::value::RawValue;

use super::Error;
use super::task::Task;
use crate::text;

const FORMAT: &str =
    r#"Write each task on one line, like {"question": "What is 2+2?", "accept": ["4"]}"#;
const PROBLEMS_SHOWN: usize = 5;

/// The tasks of a file.
pub struct Tasks {
    text: String,
    /// Where each task is in the text.
    places: Vec<Range<usize>>,
    /// Which of them to run.
    chosen: Range<usize>,
    pub(crate) are_coding: bool,
    /// A hash of the questions and the files that an agent gets.
    pub(crate) fingerprint: u64,
}

impl Tasks {
    /// The size limit of a task file, in bytes.
    pub(crate) const MAX_BYTES: usize = 64 << 20;

    /// Reads a file with one JSON object on each line, or one JSON list of them.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        let text = text::read(path, Self::MAX_BYTES).map_err(Error::Tasks)?;
        Self::parse(text).map_err(|problem| Error::Tasks(format!("{}: {problem}", path.display())))
    }

    /// Leaves out `skip` tasks, and keeps at most `first` of the rest.
    pub fn slice(mut self, skip: usize, first: usize) -> Self {
        let start = self.chosen.start.saturating_add(skip).min(self.chosen.end);
        self.chosen = start..start.saturating_add(first).min(self.chosen.end);
        self
    }

    /// The tasks, in order.
    pub fn iter(&self) -> impl Iterator<Item = Task> {
        self.numbered().map(|(_, task)| task)
    }

    /// Each task with its number in the file, from 1.
    pub(crate) fn numbered(&self) -> impl Iterator<Item = (usize, Task)> {
        let task = |at: usize| {
            Some((
                at + 1,
                Task::parse(&self.text[self.places[at].clone()]).ok()?,
            ))
        };
        self.chosen.clone().filter_map(task)
    }

    #[cfg(feature = "cli")]
    pub(crate) fn count(&self) -> usize {
        self.chosen.len()
    }

    /// Parses a task file, or a world that has `tasks`.
    pub(crate) fn parse(text: String) -> Result<Self, String> {
        let (unit, items) = split(&text).map_err(|error| format!("it is not JSON ({error})."))?;
        let (mut places, mut problems) = (Vec::new(), Vec::new());
        let mut are_coding = None;
        let mut hasher = DefaultHasher::new();
        for (json, number) in items.into_iter().zip(1..) {
            match Task::parse(json) {
                _ if json.trim().is_empty() => {}
                Ok(task)
                    if *are_coding.get_or_insert(task.coding.is_some())
                        == task.coding.is_some() =>
                {
                    (task.question, task.coding).hash(&mut hasher);
                    let start = json.as_ptr().addr() - text.as_ptr().addr();
                    places.push(start..start + json.len());
                }
                _ if problems.len() == PROBLEMS_SHOWN => {
                    problems.push("and more".into());
                    break;
                }
                Ok(_) => problems.push(format!(
                    "{unit} {number}: questions and coding tasks need a file each"
                )),
                Err(problem) => problems.push(format!("{unit} {number}: {problem}")),
            }
        }
        if !problems.is_empty() {
            return Err(format!("{}. {FORMAT}", problems.join("; ")));
        }
        Ok(Self {
            are_coding: are_coding.ok_or(format!("there are no tasks. {FORMAT}"))?,
            chosen: 0..places.len(),
            text,
            places,
            fingerprint: hasher.finish(),
        })
    }
}

/// Splits `text` into its lines, or into the items of its JSON list. Also returns what an error
/// calls one of them.
fn split(text: &str) -> serde_json::Result<(&str, Vec<&str>)> {
    #[derive(serde::Deserialize)]
    struct World<'a> {
        #[serde(borrow)]
        tasks: &'a RawValue,
    }

    let world = serde_json::from_str::<World>(text);
    let list = world.map_or(text, |world| world.tasks.get());
    if !list.trim_start().starts_with('[') {
        return Ok(("line", text.lines().collect()));
    }
    let items: Vec<&RawValue> = serde_json::from_str(list)?;
    Ok(("task", items.into_iter().map(RawValue::get).collect()))
}
