//! Finding the lines that a model meant, when it has changed their indentation or copied line numbers.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use crate::text;

/// A line number as `grep`, `cat -n` and editors put it before a line.
static NUMBER: LazyLock<Regex> =
    LazyLock::new(|| text::pattern(r"^(?:[^\s:]+:| *)([0-9]{1,7})(?: ?[|│→] ?|[:.] ?|\t| |$)"));

/// Whole lines of a text, and what takes their place.
pub struct Edit {
    pub place: Range<usize>,
    pub new: String,
}

pub enum Found {
    One(Edit),
    /// Where each starts.
    Several(Vec<usize>),
    Nothing,
}

/// Looks for the lines of `old` in `text`, whatever spaces stand around them.
pub fn find(text: &str, old: &str, new: &str) -> Found {
    let (mut old, mut new): (Vec<_>, Vec<_>) = (old.lines().collect(), new.lines().collect());
    let (found, given) = (by_lines(text, &old, &new, false), new.clone());
    if matches!(found, Found::Nothing) && drop_numbers(&mut old, &mut new) {
        // The space after a number may have been indentation, so `old` says little of a `new` with no numbers.
        return by_lines(text, &old, &new, new == given);
    }
    found
}

/// Only if the lines of `old` are numbered one after another, so that a number of the text's own is kept.
fn drop_numbers<'a>(old: &mut [&'a str], new: &mut [&'a str]) -> bool {
    let number = |line: &str| NUMBER.captures(line).and_then(|found| Some((found[1].parse().ok()?, found[0].len())));
    let numbers: Option<Vec<(usize, usize)>> =
        old.iter().filter(|line| !is_blank(line)).map(|line| number(line)).collect();
    let numbers = numbers.unwrap_or_default();
    let Some(&(first, _)) = numbers.first() else { return false };
    if numbers.windows(2).any(|pair| pair[1].0 != pair[0].0 + 1) {
        return false;
    }
    let likely = first..=first + old.len() + new.len();
    for line in old.iter_mut().chain(new) {
        if let Some((_, length)) = number(line).filter(|(number, _)| likely.contains(number)) {
            *line = &line[length..];
        }
    }
    true
}

fn by_lines<'a>(text: &str, mut old: &'a [&'a str], mut new: &'a [&'a str], trust_new: bool) -> Found {
    // Blank lines around `old` are no part of the match, so their twins in `new` are no part of the change.
    while old.first().is_some_and(|line| is_blank(line)) {
        old = &old[1..];
        new = if new.first().is_some_and(|line| is_blank(line)) { &new[1..] } else { new };
    }
    while old.last().is_some_and(|line| is_blank(line)) {
        old = &old[..old.len() - 1];
        new = if new.last().is_some_and(|line| is_blank(line)) { &new[..new.len() - 1] } else { new };
    }
    if old.is_empty() {
        return Found::Nothing;
    }
    let lines: Vec<_> = text.split_inclusive('\n').collect();
    let size = |lines: &[&str]| lines.iter().map(|line| line.len()).sum::<usize>();
    let fits = |lines: &[&str]| lines.iter().zip(old).all(|(line, old)| line.trim() == old.trim());
    let firsts = lines.windows(old.len()).enumerate().filter(|(_, lines)| fits(lines)).map(|(first, _)| first);
    let first = match firsts.take(9).collect::<Vec<_>>()[..] {
        [] => return Found::Nothing,
        [first] => first,
        ref several => return Found::Several(several.iter().map(|first| size(&lines[..*first])).collect()),
    };
    let found = &lines[first..first + old.len()];
    let Some(new) = indented(found, old, new, trust_new) else { return Found::Nothing };
    let place = size(&lines[..first])..size(&lines[..first + old.len()]);
    let end = if !new.is_empty() && text[..place.end].ends_with('\n') { "\n" } else { "" };
    Found::One(Edit { place, new: new.join("\n") + end })
}

/// `new`, moved as `old` must be moved to become `found`. `None` means that there is no telling.
fn indented(found: &[&str], old: &[&str], new: &[&str], trust_new: bool) -> Option<Vec<String>> {
    let pairs = old.iter().zip(found).filter(|(old, _)| !is_blank(old));
    let mut moves: Vec<_> = pairs.map(|(old, found)| (indent(old), indent(found))).collect();
    let start = new.iter().find(|line| !is_blank(line)).map(|line| indent(line));
    // The model got it wrong only in `old`.
    if start == Some(moves[0].1) && (trust_new || start != Some(moves[0].0)) {
        return Some(new.iter().map(|line| line.to_string()).collect());
    }
    // It left the indentation out of `new` altogether.
    if start == Some("") && !moves[0].0.is_empty() && moves[0].0 != moves[0].1 {
        moves = vec![("", moves[0].1)];
    }
    // Line for line, each stays as deep as it was.
    let is_twin = |(old, new): (&&str, &&str)| indent(old) == indent(new) && is_blank(old) == is_blank(new);
    if old.len() == new.len() && old.iter().zip(new).all(is_twin) {
        let moved = |(found, new): (&&str, &&str)| format!("{}{}", indent(found), new.trim_start_matches([' ', '\t']));
        return Some(found.iter().zip(new).map(moved).collect());
    }
    new.iter().map(|line| if is_blank(line) { Some(String::new()) } else { moved(line, &moves) }).collect()
}

/// `line`, moved like the old line whose indentation is nearest to its own.
fn moved(line: &str, moves: &[(&str, &str)]) -> Option<String> {
    let (own, rest) = line.split_at(indent(line).len());
    let above = moves.iter().filter(|(from, _)| own.starts_with(from)).max_by_key(|(from, _)| from.len());
    let Some(&(from, to)) = above else {
        let (from, to) = moves.iter().min_by_key(|(from, _)| from.len())?;
        return Some(format!("{}{rest}", to.strip_suffix(from.strip_prefix(own)?)?));
    };
    if moves.iter().any(|other| other.0 == from && other.1 != to) {
        return None;
    }
    let deeper = &own[from.len()..];
    let tabs = moves.iter().any(|(_, to)| to.contains('\t')) && !deeper.contains('\t');
    let deeper = if tabs { "\t".repeat(deeper.len().div_ceil(4)) } else { deeper.into() };
    Some(format!("{to}{deeper}{rest}"))
}

fn indent(line: &str) -> &str {
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

fn is_blank(line: &str) -> bool {
    line.trim().is_empty()
}
