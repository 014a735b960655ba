//! A small model renames a function where it is defined, and forgets where it is used.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::Regex;

use super::change::{self, Change};
use super::walk::Walk;
use crate::{Cancel, text};

/// The most entries of the folder that are looked at, and the most uses that are named.
const SEARCHED: usize = 500;
const NAMED: usize = 4;

/// A note, if the change to `text` took away a definition that files of the same kind still use.
pub fn still_used(change: &Change, text: &str, cancel: &Cancel) -> Option<String> {
    let (before, after) = (definitions(change.old()), definitions(text));
    let gone = before.difference(&after).next()?;
    let word = Regex::new(&format!(r"\b{gone}\b")).ok()?;

    let workspace = change.workspace;
    let mut walk = Walk::new(workspace, &workspace.place("").ok()?).ok()?;
    let entries = std::iter::from_fn(|| walk.next(cancel).ok()?).take(SEARCHED);
    let mut uses = Vec::new();
    for entry in entries.filter(|entry| entry.path.extension() == change.place.real.extension()) {
        let Ok(Some(file)) = workspace.place(&entry.path).and_then(|place| change::load(&place)) else { continue };
        // It has moved, or this file has one of its own.
        if file.text.contains(gone) && !definitions(&file.text).contains(gone) {
            let lines = file.text.lines().zip(1..).filter(|(line, _)| word.is_match(line));
            uses.extend(lines.take(NAMED).map(|(_, number)| format!("{}:{number}", workspace.name(&entry.path))));
        }
    }
    uses.truncate(NAMED);
    let (gone, places) = (text::shorten(gone, 15), text::shorten(&uses.join(", "), 50));
    (!uses.is_empty()).then(|| format!("`{gone}` is no longer defined here, but is still named at {places}."))
}

fn definitions(text: &str) -> BTreeSet<&str> {
    static DEFINITION: LazyLock<Regex> = LazyLock::new(|| {
        text::pattern(r"(?m)^[ \t]*(?:(?:pub|export|async) )*(?:def|function|fn|func|class|struct) (\w+)")
    });
    DEFINITION.captures_iter(text).filter_map(|found| Some(found.get(1)?.as_str())).collect()
}
