//! `edit_file`: replaces a piece of text.
//! It tries an exact match, then one that ignores indentation. `Change` writes the result.

use std::ops::Range;

use super::page::Page;
use super::{Workspace, list_files};
use crate::coding::workspace::change::Change;
use crate::coding::workspace::diff::{compare, similarity};
use crate::coding::workspace::text_file::{LARGEST, TOO_LARGE};
use crate::text::lf;
use crate::tool::{Args, Context, ToolError};
use crate::{Spec, Type, text};

/// The most matches that an error lists.
const LISTED: usize = 8;
/// The most tokens of changed lines that the model is shown.
const SHOWN: usize = 160;

pub fn spec() -> Spec {
    Spec::new("edit_file", "Replace a piece of a file.")
        .required("path", Type::String, "the file")
        .required("old", Type::String, "the exact lines to replace")
        .required(
            "new",
            Type::String,
            "the lines to put there; empty to remove them",
        )
        .optional("all", Type::Boolean, "replace every match")
}

pub fn run(workspace: &Workspace, args: &Args, context: &mut Context) -> Result<String, ToolError> {
    let change = Change::begin(workspace, args.text("path"))?;
    let target = &change.target;
    let old = lf(args.text("old"));
    let new = lf(args.text("new"));
    match (&change.before, old.is_empty()) {
        (Some(_), false) => {
            let (text, what) = replace(&change, &old, &new, args.flag("all"), context.room)?;
            let note = change.commit("edit_file", &text, context)?;
            Ok(target.message(&what) + &changed_lines(&change, &text, context.room) + &note)
        }
        (Some(_), true) => {
            Err(target
                .error("exists, so `old` cannot be empty. To replace all of it, use write_file."))
        }
        (None, false) => Err(list_files::not_a_file(workspace, target)),
        (None, true) => Ok(target.message("was created.")
            + &change.commit("edit_file", args.text("new"), context)?),
    }
}

/// The file's text after the edit, and the words that say where it was made.
fn replace(
    change: &Change,
    old: &str,
    new: &str,
    all: bool,
    room: usize,
) -> Result<(String, String), ToolError> {
    if old == new {
        return Err("`old` and `new` are the same. Put the changed text in `new`.".into());
    }
    let Change {
        old: text, target, ..
    } = change;
    let count = text.matches(old).count();
    // If `new` contains `old`, repeating the edit would add the same text twice.
    let is_repeat = count > 0 && count == text.matches(new).count() * new.matches(old).count();
    if is_repeat && !change.workspace.by_hand {
        return Err(target.error("already has `new` in that place, so it was left as it is."));
    }

    let mut matches = exact_matches(text, old, new);
    if matches.len() > 1 && all {
        if count.saturating_mul(new.len()) > LARGEST {
            return Err(target.error(TOO_LARGE));
        }
        let plural = if count == 1 { "" } else { "s" };
        return Ok((
            text.replace(old, new),
            format!("was edited in {count} place{plural}."),
        ));
    }
    if matches.is_empty() {
        matches = normalised_matches(text, old, new);
    }
    let (range, new) = match &matches[..] {
        [] => return Err(not_found(change, old, room)),
        [only] => only,
        _ if count > 0 => return Err(several(text, &matches, ", or set `all` to true")),
        _ => return Err(several(text, &matches, "")),
    };
    if text[range.clone()] == *new {
        return Err(target
            .error("would stay as it is. Copy `old` exactly, and put the changed text in `new`."));
    }
    Ok((
        [&text[..range.start], new, &text[range.end..]].concat(),
        format!("was edited at line {}.", line_number(text, range.start)),
    ))
}

/// A part of the file, and the text to put there.
type Match = (Range<usize>, String);

/// The first few matches. Overlapping ones count: `aa` in `aaa` could mean either.
fn exact_matches(text: &str, old: &str, new: &str) -> Vec<Match> {
    let mut matches = Vec::new();
    let mut from = 0;
    while let Some(offset) = text[from..].find(old)
        && matches.len() <= LISTED
    {
        let start = from + offset;
        let mut range = start..start + old.len();
        if new.is_empty() {
            range = with_empty_line(text, range);
        }
        matches.push((range, new.into()));
        from = start + old.chars().next().map_or(1, char::len_utf8);
    }
    matches
}

/// Extends `range` to its whole lines, if removing it would leave an empty line.
fn with_empty_line(text: &str, range: Range<usize>) -> Range<usize> {
    let before = text[..range.start].trim_end_matches([' ', '\t']);
    let starts_line = before.is_empty() || before.ends_with('\n');
    let ends_line = text[range.end..].starts_with('\n') && !text[range.clone()].ends_with('\n');
    if starts_line && ends_line {
        before.len()..range.end + 1
    } else {
        range
    }
}

/// The lines that equal `old` except for trailing spaces and their common indentation. Each match
/// comes with `new`, indented to fit there.
fn normalised_matches(text: &str, old: &str, new: &str) -> Vec<Match> {
    let old: Vec<_> = old.trim_matches('\n').lines().collect();
    let lines: Vec<_> = text.split_inclusive('\n').collect();
    let old_indent = common_indent(&old);
    let mut matches = Vec::new();
    let mut start = 0;
    for window in lines.windows(old.len().max(1)) {
        if !old.is_empty()
            && window
                .iter()
                .zip(&old)
                .all(|(line, old)| line.trim() == old.trim())
        {
            let indent = common_indent(window);
            let shift = |line: &str| match line.trim() {
                "" => Some(String::new()),
                _ => line
                    .strip_prefix(old_indent)
                    .map(|rest| format!("{indent}{rest}")),
            };
            let is_same = |(line, old): (&&str, &&str)| {
                shift(old).is_some_and(|old| old.trim_end() == line.trim_end())
            };
            let shifted: Option<Vec<_>> = new.trim_matches('\n').lines().map(shift).collect();
            if let Some(shifted) = shifted
                && window.iter().zip(&old).all(is_same)
            {
                let found = window.concat();
                let line_end = if found.ends_with('\n') && !shifted.is_empty() {
                    "\n"
                } else {
                    ""
                };
                matches.push((start..start + found.len(), shifted.join("\n") + line_end));
            }
        }
        if matches.len() > LISTED {
            break;
        }
        start += window[0].len();
    }
    matches
}

fn common_indent<'a>(lines: &[&'a str]) -> &'a str {
    let lines = lines.iter().filter(|line| !line.trim().is_empty());
    let indents =
        lines.map(|line| &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]);
    indents
        .min_by_key(|indent| indent.len())
        .unwrap_or_default()
}

fn line_number(text: &str, position: usize) -> usize {
    text[..position].matches('\n').count() + 1
}

fn several(text: &str, matches: &[Match], or: &str) -> ToolError {
    let lines: Vec<_> = matches
        .iter()
        .take(LISTED)
        .map(|(range, _)| line_number(text, range.start).to_string())
        .collect();
    let (over, more) = if matches.len() > LISTED {
        ("more than ", ", …")
    } else {
        ("", "")
    };
    ToolError::new(format!(
        "`old` matches {over}{} times, at lines {}{more}. Add the lines around it to `old`{or}.",
        lines.len(),
        lines.join(", ")
    ))
}

/// Shows the part of the file that is most like `old`, for the model to copy.
fn not_found(change: &Change, old: &str, room: usize) -> ToolError {
    if change.target.is_secret {
        return "`old` is not in the file. Use read_file, then copy the text exactly.".into();
    }
    let text = &change.old;
    // The longest line of `old` is the one least likely to resemble another by chance.
    let anchor = old
        .lines()
        .enumerate()
        .max_by_key(|(_, line)| line.trim().len());
    let (offset, anchor) = anchor.unwrap_or_default();
    let scores = text.lines().map(|line| similarity(line, anchor));
    let best = scores
        .enumerate()
        .min_by_key(|(_, similarity)| std::cmp::Reverse(*similarity));
    let Some((at, 1..)) = best else {
        return "`old` is not in the file, nor is anything like it. \
            Use read_file, then copy the text exactly."
            .into();
    };
    let first = at.saturating_sub(offset);
    let mut page = Page::new(room);
    for line in text.lines().skip(first).take(old.lines().count() + 1) {
        page.push(line);
    }
    if page.full || page.clipped {
        page.note("Cut here. Use read_file for the rest.");
    }
    let advice = "`old` is not in the file, so nothing was changed. Copy it exactly.";
    ToolError::new(page.fenced(&format!(
        "{advice} The nearest text, from line {}:",
        first + 1
    )))
}

/// The changed lines of `new`, each group with one line before and after it.
pub fn changed_lines(change: &Change, new: &str, room: usize) -> String {
    if change.target.is_secret {
        return String::new();
    }
    let lines: Vec<_> = new.lines().collect();
    let mut shown = String::new();
    for group in compare(&change.old, new).grouped_ops(1) {
        let (Some(first), Some(last)) = (group.first(), group.last()) else {
            continue;
        };
        let start = first.new_range().start;
        let left = SHOWN.min(room / 2).saturating_sub(text::tokens(&shown));
        let mut page = Page::holding(left.max(20));
        for line in &lines[start..last.new_range().end] {
            page.push(line);
        }
        if left > 0 && page.shown() > 0 {
            shown += &page.fenced(&format!(
                "\nLines {}-{} are now:",
                start + 1,
                start + page.shown()
            ));
        }
        if left == 0 || page.full || page.clipped {
            return shown + "\n[The other changed lines are not shown.]";
        }
    }
    shown
}
