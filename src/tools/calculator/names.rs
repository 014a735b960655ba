//! Lets a step's name have several words, such as `cost per liter` or `2019 shares`. Each such name
//! becomes one word, before `notation` can read its parts as numbers, signs or units.

use std::sync::LazyLock;

use regex::Regex;

use super::step::UNKNOWNS;
use crate::text;

/// Words with no sign between them, at the start of a step, and then `=` and a value.
static NAMED: LazyLock<Regex> = LazyLock::new(|| {
    text::pattern(r"(?m)(?:^|[;；]) *([A-Za-z0-9_']+(?:[ _]+[A-Za-z0-9_']+)+) *= *[^\s?=]")
});

/// `2 times 3` and `1 mile` are not names, because `has_value` finds a value for each.
pub fn join(written: &str, has_value: impl Fn(&str) -> bool) -> String {
    let mut names: Vec<&str> = NAMED
        .captures_iter(written)
        .filter_map(|found| Some(found.get(1)?.as_str()))
        .filter(|name| name.contains(char::is_alphabetic) && !has_unknown(name))
        .filter(|name| !has_value(name))
        .collect();
    // The longest goes first, since `old cost` may be a part of `old cost of tea`.
    names.sort_by_key(|name| std::cmp::Reverse(name.len()));
    names.into_iter().fold(written.into(), |text, name| {
        let start = if name.starts_with(char::is_numeric) {
            "_"
        } else {
            ""
        };
        let word = format!("{start}{}", name.replace(' ', "_").replace('\'', ""));
        let whole_name = text::pattern(&format!(r"(?-u:\b){name}(?-u:\b)"));
        whole_name.replace_all(&text, word).into()
    })
}

/// With a word such as `x` or `2x`, the step is an equation.
fn has_unknown(name: &str) -> bool {
    name.split(' ')
        .any(|word| UNKNOWNS.contains(&word.trim_start_matches(char::is_numeric)))
}
