//! Finds the same number in two texts, even if they write it differently.

use std::sync::LazyLock;

use regex::Regex;

use crate::text;

/// Short numbers, such as counts and list numbers, often match by accident.
const MIN_DIGITS: usize = 3;

/// Digits with their thousands separators and decimal marks.
static NUMBER: LazyLock<Regex> =
    LazyLock::new(|| text::pattern(r"[0-9]+(?:[.,][0-9]+|[ \u{a0}\u{202f}][0-9]{3}\b)*"));

/// The numbers in `text`.
pub fn all(text: &str) -> impl Iterator<Item = &str> {
    NUMBER.find_iter(text).map(|number| number.as_str())
}

/// The numbers in `text` that have at least [`MIN_DIGITS`] digits.
pub fn long(text: &str) -> impl Iterator<Item = &str> {
    all(text).filter(|number| digits(number).len() >= MIN_DIGITS)
}

/// Whether `text` contains `number`. Rounding, separators and powers of ten are ignored.
pub fn gives(text: &str, number: &str) -> bool {
    readings(text).any(|known| rounds_to(&figures(known), &figures(number)))
}

/// Whether `text` contains a number with exactly the digits of `number`.
pub fn has(text: &str, number: &str) -> bool {
    readings(text).any(|known| digits(known) == digits(number))
}

/// A space may be a thousands separator or stand between two numbers. Returns both readings.
fn readings(text: &str) -> impl Iterator<Item = &str> {
    all(text).flat_map(|number| number.split(' ').chain([number]))
}

fn digits(number: &str) -> String {
    number.replace(|c: char| !c.is_ascii_digit(), "")
}

/// The significant digits: `0.0510` and `510,000` are both `51`.
fn figures(number: &str) -> String {
    digits(number).trim_matches('0').into()
}

fn rounds_to(known: &str, wanted: &str) -> bool {
    if known.len() <= wanted.len() {
        return known == wanted;
    }
    let prefix = &known[..wanted.len()];
    let rounded_up = prefix
        .parse::<u64>()
        .map(|prefix| figures(&prefix.saturating_add(1).to_string()));
    prefix == wanted || rounded_up.is_ok_and(|rounded_up| rounded_up == wanted)
}
