//! What the model has seen of each file. A small model reads one line, or none, and then writes the
//! whole file from its imagination.

use std::collections::{HashMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use crate::text;

/// Stands for a file's text, whatever its encoding and line ends.
#[derive(Default)]
pub struct Version {
    hasher: DefaultHasher,
    lines: usize,
}

impl Version {
    pub fn of(text: &str) -> Self {
        let mut version = Self::default();
        text::lf(text).lines().for_each(|line| version.add(line));
        version
    }

    pub fn add(&mut self, line: &str) {
        line.hash(&mut self.hasher);
        self.lines += 1;
    }

    fn key(&self, path: &Path) -> (PathBuf, u64) {
        (path.into(), self.hasher.finish())
    }
}

/// Some lines, and the reply that asked to read them. Lines that the model wrote itself have none.
struct Look {
    lines: RangeInclusive<usize>,
    turn: Option<u64>,
}

#[derive(Default)]
pub struct Seen {
    looks: HashMap<(PathBuf, u64), Vec<Look>>,
    /// What we have said beside a file's text, which a model may take for a part of it.
    pub remarks: HashSet<String>,
}

impl Seen {
    pub fn read(&mut self, path: &Path, version: &Version, lines: RangeInclusive<usize>, turn: u64) {
        self.looks.entry(version.key(path)).or_default().push(Look { lines, turn: Some(turn) });
    }

    pub fn wrote(&mut self, path: &Path, version: &Version) {
        self.looks.insert(version.key(path), vec![Look { lines: 1..=version.lines, turn: None }]);
    }

    /// Whether the model had seen every line when it wrote the reply `turn`. A read in that same reply came too late.
    pub fn knows(&self, path: &Path, version: &Version, turn: u64) -> bool {
        let looks = self.looks.get(&version.key(path)).into_iter().flatten();
        let mut earlier: Vec<_> = looks.filter(|look| look.turn != Some(turn)).map(|look| &look.lines).collect();
        earlier.sort_by_key(|lines| lines.start());
        let mut next = 1;
        for lines in earlier {
            if *lines.start() <= next {
                next = next.max(lines.end() + 1);
            }
        }
        next > version.lines
    }
}
