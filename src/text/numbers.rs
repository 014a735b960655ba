//! Finds the same number in two texts, however each writes it.

use std::sync::LazyLock;

use regex::Regex;

use crate::text;

/// Counts and list numbers are everywhere, so a match of theirs says nothing.
const FEWEST_DIGITS: usize = 3;

/// Digits, with the marks that any language puts between them.
static NUMBER: LazyLock<Regex> = LazyLock::new(|| text::pattern(r"[0-9]+(?:[.,][0-9]+|[ \u{a0}\u{202f}][0-9]{3}\b)*"));

/// The numbers in `text` that are long enough to tell apart.
pub fn long(text: &str) -> impl Iterator<Item = &str> {
    let all = NUMBER.find_iter(text).map(|number| number.as_str());
    all.filter(|number| number.matches(|c: char| c.is_ascii_digit()).count() >= FEWEST_DIGITS)
}

/// Whether `text` has `number`, however rounded, grouped or scaled.
pub fn gives(text: &str, number: &str) -> bool {
    readings(text).any(|known| rounds_to(&figures(known), &figures(number)))
}

/// Whether `text` has the very digits of `number`, however grouped.
pub fn has(text: &str, number: &str) -> bool {
    readings(text).any(|known| digits(known) == digits(number))
}

/// A space may group one number or part two, so both readings count.
fn readings(text: &str) -> impl Iterator<Item = &str> {
    NUMBER.find_iter(text).flat_map(|number| number.as_str().split(' ').chain([number.as_str()]))
}

fn digits(number: &str) -> String {
    number.replace(|c: char| !c.is_ascii_digit(), "")
}

/// The digits that count: `0.0510` and `510,000` are both `51`.
fn figures(number: &str) -> String {
    digits(number).trim_matches('0').into()
}

fn rounds_to(known: &str, wanted: &str) -> bool {
    let start = known.get(..wanted.len()).filter(|_| known.len() > wanted.len());
    let rounded_up = start.and_then(|start| start.parse::<u64>().ok()?.checked_add(1));
    known.starts_with(wanted) || rounded_up.is_some_and(|up| figures(&up.to_string()) == wanted)
}
