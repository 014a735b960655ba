//! Told that a test fails, a small model reads the test alone, and then changes it until it passes.

use std::path::Path;

use super::Workspace;
use super::change::Change;
use super::walk::Walk;
use crate::tools::{Context, ToolError};
use crate::{Cancel, Role};

/// The most entries of the folder that are looked at, and the most files that are named.
const SEARCHED: usize = 500;
const NAMED: usize = 3;

const KEEP_THE_TEST: &str = "is a test, so it was left as it is. Read and fix the code that it tests";

/// The files that the test `name`, which holds `text`, is about. None if it is no test.
pub fn subjects(workspace: &Workspace, name: &str, text: &str, cancel: &Cancel) -> Option<String> {
    if !is_test(name) {
        return None;
    }
    let mut walk = Walk::new(workspace, &workspace.place("").ok()?).ok()?;
    let entries = std::iter::from_fn(|| walk.next(cancel).ok()?).take(SEARCHED);
    let is_named = |path: &Path| path.file_stem().is_some_and(|stem| words(text).any(|word| stem == word));
    let alike = entries.filter(|entry| entry.path.extension() == Path::new(name).extension() && is_named(&entry.path));
    let names: Vec<_> = alike.map(|entry| workspace.name(&entry.path)).filter(|name| !is_test(name)).collect();
    (!names.is_empty()).then(|| names[..names.len().min(NAMED)].join(", "))
}

/// Refuses to take lines out of a test before the model has looked at any of the code that it tests.
pub fn spare(change: &Change, text: &str, context: &Context) -> Result<(), ToolError> {
    let only_adds = change.old().lines().all(|line| text.contains(line));
    let subjects = subjects(change.workspace, &change.place.name, change.old(), context.cancel);
    let Some(subjects) = subjects.filter(|_| !only_adds) else { return Ok(()) };
    let turns = context.history.iter().filter(|message| message.role == Role::Assistant);
    let mut said = turns.flat_map(|turn| turn.calls.iter().map(|call| &call.input).chain([&turn.content]));
    if said.any(|input| subjects.split(", ").any(|name| stands_in(name, input))) {
        return Ok(());
    }
    // After that look, the very same call may be right.
    Err(ToolError::passing(change.place.says(&format!("{KEEP_THE_TEST}: {subjects}."))))
}

fn is_test(name: &str) -> bool {
    name.split(['/', '\\', '.', '_', '-']).any(|part| ["test", "tests", "spec"].contains(&part))
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_')
}

/// `stats.py` does not stand in `test_stats.py`.
fn stands_in(name: &str, text: &str) -> bool {
    text.match_indices(name).any(|(at, _)| !text[..at].ends_with(|c: char| c.is_alphanumeric() || c == '_'))
}
