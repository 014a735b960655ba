//! What the model has seen of each file. `write_file` asks here, so that the model cannot replace
//! lines that it never read.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use crate::tool::Context;
use crate::{Message, text};

/// A hash of a file's text, whatever its encoding and line ends.
#[derive(Default)]
pub struct Version {
    hasher: DefaultHasher,
    lines: usize,
}

impl Version {
    fn of(text: &str) -> Self {
        let mut version = Self::default();
        for line in text::lf(text).lines() {
            version.add(line);
        }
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

/// A file, its version, and the part of the conversation in which it was seen.
type Key = (PathBuf, u64, u64);

/// Some lines, and the reply that asked to read them. Lines that the model wrote itself have none.
struct Reading {
    lines: RangeInclusive<usize>,
    turn: Option<u64>,
}

#[derive(Default)]
pub struct Seen {
    readings: HashMap<Key, Vec<Reading>>,
}

impl Seen {
    pub fn read(
        &mut self,
        path: &Path,
        version: &Version,
        lines: RangeInclusive<usize>,
        context: &Context,
    ) {
        self.readings
            .entry(version.key(path, context))
            .or_default()
            .push(Reading {
                lines,
                turn: Some(context.turn),
            });
    }

    pub fn wrote(&mut self, path: &Path, text: &str, context: &Context) {
        let version = Version::of(text);
        self.readings.insert(
            version.key(path, context),
            vec![Reading {
                lines: 1..=version.lines,
                turn: None,
            }],
        );
    }

    /// Whether the model had seen all of `text` before this reply.
    /// A read in the same reply is too late.
    pub fn knows(&self, path: &Path, text: &str, context: &Context) -> bool {
        let version = Version::of(text);
        let readings = self
            .readings
            .get(&version.key(path, context))
            .into_iter()
            .flatten();
        let mut earlier: Vec<_> = readings
            .filter(|reading| reading.turn != Some(context.turn))
            .map(|reading| &reading.lines)
            .collect();
        earlier.sort_by_key(|lines| lines.start());
        let mut next = 1;
        for lines in earlier {
            if *lines.start() <= next {
                next = next.max(lines.end() + 1);
            }
        }
        next > version.lines || is_in_history(context.history, path, text)
    }
}

/// Whether the history holds all of `text`: from a read, an attachment or a write.
fn is_in_history(history: &[Message], path: &Path, text: &str) -> bool {
    let forms = [
        format!("```\n{}\n```", text.strip_suffix('\n').unwrap_or(text)),
        text::fenced(&path.to_string_lossy(), text),
        serde_json::Value::from(text).to_string(),
    ];
    let holds = |part: &String| forms.iter().any(|form| part.contains(form));
    history.iter().any(|message| {
        holds(&message.content) || message.calls.iter().any(|call| holds(&call.input))
    })
}
