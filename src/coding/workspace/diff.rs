//! Compares two versions of a text. Calls the `similar` crate.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use similar::algorithms::{Capture, Replace, myers};

use crate::text::{self, lf};

/// After this time a diff is still correct, but may be longer.
const TIME_LIMIT: Duration = Duration::from_secs(1);

/// A unified diff. `None` is a file that does not exist.
pub fn unified(name: &str, old: Option<&str>, new: Option<&str>) -> String {
    if old == new {
        return String::new();
    }
    let label =
        |side, text: Option<&str>| text.map_or("/dev/null".into(), |_| format!("{side}/{name}"));
    let header = format!("--- {}\n+++ {}\n", label("a", old), label("b", new));
    let old = old.unwrap_or_default();
    let new = new.unwrap_or_default();
    // Show line ends only if nothing else changed.
    let (old, new) = if lf(old) == lf(new) {
        (old.into(), new.into())
    } else {
        (lf(old), lf(new))
    };
    format!("{header}{}", compare(&old, &new).unified_diff())
}

pub fn compare<'a>(old: &'a str, new: &'a str) -> similar::TextDiff<'a, 'a, 'a, str> {
    similar::TextDiff::configure()
        .timeout(TIME_LIMIT)
        .diff_lines(old, new)
}

/// The equal and the changed blocks of lines. [`compare`] moves blocks to make them easier to read,
/// but this does not.
pub fn blocks(old: &[&str], new: &[&str]) -> Vec<similar::DiffOp> {
    let mut found = Replace::new(Capture::new());
    let deadline = Some(Instant::now() + TIME_LIMIT);
    let Ok(()) = myers::diff_deadline(&mut found, old, 0..old.len(), new, 0..new.len(), deadline);
    found.into_inner().into_ops()
}

/// How alike two lines are, from 0 to 100.
pub fn similarity(one: &str, other: &str) -> usize {
    let one = pairs(one);
    let other = pairs(other);
    200 * one.intersection(&other).count() / (one.len() + other.len()).max(1)
}

/// The pairs of neighbouring characters in `line`. Lines that look alike share most of theirs.
fn pairs(line: &str) -> HashSet<(char, char)> {
    let line = text::head(line.trim(), 200);
    line.chars().zip(line.chars().skip(1)).collect()
}
