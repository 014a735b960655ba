//! What the model has seen of each file. A small model reads one line, or none, and then writes the
//! whole file from its imagination.

use std::collections::{HashMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use super::page::FENCE;
use crate::tools::Context;
use crate::{Message, text};

/// Stands for a file's text, whatever its encoding and line ends.
#[derive(Default)]
pub struct Version {
    hasher: DefaultHasher,
    lines: usize,
}

impl Version {
    fn of(text: &str) -> Self {
        let mut version = Self::default();
        text::lf(text).lines().for_each(|line| version.add(line));
        version
    }

    pub fn add(&mut self, line: &str) {
        line.hash(&mut self.hasher);
        self.lines += 1;
    }

    fn key(&self, path: &Path, context: &Context) -> Key {
        (path.into(), self.hasher.finish(), context.memory)
    }
}

/// A file, its version, and the stretch of the conversation in which it was seen.
type Key = (PathBuf, u64, u64);

/// Some lines, and the reply that asked to read them. Lines that the model wrote itself have none.
struct Look {
    lines: RangeInclusive<usize>,
    turn: Option<u64>,
}

#[derive(Default)]
pub struct Seen {
    looks: HashMap<Key, Vec<Look>>,
    /// What we have said beside a file's text, which a model may take for a part of it.
    pub remarks: HashSet<String>,
}

impl Seen {
    pub fn read(&mut self, path: &Path, version: &Version, lines: RangeInclusive<usize>, context: &Context) {
        self.looks.entry(version.key(path, context)).or_default().push(Look { lines, turn: Some(context.turn) });
    }

    pub fn wrote(&mut self, path: &Path, text: &str, context: &Context) {
        let version = Version::of(text);
        self.looks.insert(version.key(path, context), vec![Look { lines: 1..=version.lines, turn: None }]);
    }

    /// Whether the model had seen every line of `text` when it wrote this reply. A read in the same reply came too late.
    pub fn knows(&self, path: &Path, text: &str, context: &Context) -> bool {
        let version = Version::of(text);
        let looks = self.looks.get(&version.key(path, context)).into_iter().flatten();
        let mut earlier: Vec<_> =
            looks.filter(|look| look.turn != Some(context.turn)).map(|look| &look.lines).collect();
        earlier.sort_by_key(|lines| lines.start());
        let mut next = 1;
        for lines in earlier {
            if *lines.start() <= next {
                next = next.max(lines.end() + 1);
            }
        }
        next > version.lines || stands_whole_in(context.history, &text::lf(text))
    }
}

/// Whether an earlier question, even of an earlier run, left all of `text` in view: as it was read, or written.
fn stands_whole_in(history: &[Message], text: &str) -> bool {
    let read = format!("{FENCE}\n{}\n{FENCE}", text.strip_suffix('\n').unwrap_or(text));
    let written = serde_json::Value::from(text).to_string();
    let holds = |part: &String| part.contains(&read) || part.contains(&written);
    history.iter().any(|message| holds(&message.content) || message.calls.iter().any(|call| holds(&call.input)))
}
