//! A task file. All of it is checked before anything runs.
//!
//! A million parsed tasks would fill the memory, so the text is kept, and a task is parsed again when its turn comes.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;
use std::path::Path;

use serde::de::{Deserializer, SeqAccess, Visitor};
use serde_json::value::RawValue;

use super::Error;
use super::task::Task;
use crate::text;

const FORM: &str =
    r#"Write each task on one line, like {"question": "What is 2+2?", "accept": ["4"]}"#;
const PROBLEMS_SHOWN: usize = 5;

/// The tasks of a file.
pub struct Tasks {
    text: String,
    /// Where each task is in the text.
    places: Vec<Range<usize>>,
    /// The part of them that is to be run.
    chosen: Range<usize>,
    coding: bool,
    /// Changes with whatever an agent is given.
    pub(crate) fingerprint: u64,
}

impl Tasks {
    /// The most bytes of a task file.
    pub(crate) const LARGEST: usize = 64 << 20;

    /// Reads a file with one JSON object on each line, or one JSON list of them.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        let text = text::read(path, Self::LARGEST).map_err(Error::Tasks)?;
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

    /// Each task with its place in the file, from 1.
    pub(crate) fn numbered(&self) -> impl Iterator<Item = (usize, Task)> {
        let task = |at: usize| {
            Some((
                at + 1,
                Task::parse(&self.text[self.places[at].clone()]).ok()?,
            ))
        };
        self.chosen.clone().filter_map(task)
    }

    pub(crate) fn count(&self) -> usize {
        self.chosen.len()
    }

    pub(crate) fn are_coding(&self) -> bool {
        self.coding
    }

    /// The text of a task file, or of a world with its `tasks`.
    pub(crate) fn parse(text: String) -> Result<Self, String> {
        #[derive(serde::Deserialize)]
        struct World<'a> {
            #[serde(borrow)]
            tasks: &'a RawValue,
        }

        let mut found = Found {
            text: &text,
            places: Vec::new(),
            problems: Vec::new(),
            coding: None,
            hash: <_>::default(),
        };
        let world = serde_json::from_str::<World>(&text).ok();
        let list = world.map_or(&*text, |world| world.tasks.get());
        if list.trim_start().starts_with('[') {
            let mut json = serde_json::Deserializer::from_str(list);
            let read = json.deserialize_seq(&mut found).and_then(|()| json.end());
            read.map_err(|error| format!("it is not JSON ({error})."))?;
        } else {
            let lines = text
                .lines()
                .enumerate()
                .filter(|(_, line)| !line.trim().is_empty());
            lines.for_each(|(index, line)| found.add("line", index + 1, line));
        }

        let Found {
            places,
            mut problems,
            coding,
            hash,
            ..
        } = found;
        if problems.len() > PROBLEMS_SHOWN {
            problems[PROBLEMS_SHOWN] = "and more".into();
        }
        if !problems.is_empty() {
            return Err(format!("{}. {FORM}", problems.join("; ")));
        }
        let coding = coding.ok_or(format!("there are no tasks. {FORM}"))?;
        Ok(Self {
            chosen: 0..places.len(),
            text,
            places,
            coding,
            fingerprint: hash.finish(),
        })
    }
}

/// What the reading has found so far.
struct Found<'a> {
    text: &'a str,
    places: Vec<Range<usize>>,
    problems: Vec<String>,
    /// Whether the first task is a coding task.
    coding: Option<bool>,
    hash: DefaultHasher,
}

impl Found<'_> {
    /// `json` is a part of the text.
    fn add(&mut self, unit: &str, number: usize, json: &str) {
        if self.problems.len() > PROBLEMS_SHOWN {
            return;
        }
        match Task::parse(json) {
            Ok(task) if *self.coding.get_or_insert(task.job.is_some()) != task.job.is_some() => {
                self.problems.push(format!(
                    "{unit} {number}: questions and coding tasks need a file each"
                ));
            }
            Ok(task) => {
                (task.question, task.job).hash(&mut self.hash);
                let start = json.as_ptr().addr() - self.text.as_ptr().addr();
                self.places.push(start..start + json.len());
            }
            Err(problem) => self.problems.push(format!("{unit} {number}: {problem}")),
        }
    }
}

/// Takes a list's items one by one.
impl<'de> Visitor<'de> for &mut Found<'_> {
    type Value = ();

    fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("a list of tasks")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<(), A::Error> {
        let mut number = 0;
        while let Some(item) = list.next_element::<&RawValue>()? {
            number += 1;
            self.add("task", number, item.get());
        }
        Ok(())
    }
}
