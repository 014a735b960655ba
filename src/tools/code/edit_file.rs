//! `edit_file`: replace a piece of text. It forgives a careless copy, but never guesses which piece was meant.

use std::collections::HashSet;

use super::change::{Change, LARGEST, TOO_LARGE};
use super::line_ends::View;
use super::loose::{self, Edit, Found};
use super::page::Page;
use super::parses::Syntax;
use super::review::{self, Draft};
use super::{Workspace, joined, list_files};
use crate::text::lf;
use crate::tools::{Args, Context, ToolError};
use crate::{Spec, Type, text};

/// The most matches that an error points out.
const LISTED: usize = 8;

pub fn spec() -> Spec {
    Spec::new("edit_file", "Replace a piece of a file.")
        .required("path", Type::String, "the file")
        .required("old", Type::String, "the exact lines to replace")
        .required("new", Type::String, "the lines to put there; empty to remove them")
        .optional("all", Type::Boolean, "replace every match")
}

pub fn run(workspace: &Workspace, args: &Args, context: &mut Context) -> Result<String, ToolError> {
    let change = Change::begin(workspace, args.text("path"))?;
    let (place, old, new) = (&change.place, lf(args.text("old")), lf(args.text("new")));
    let (text, what) = match (&change.before, old.is_empty()) {
        (Some(_), false) => edited(&change, &old, &new, args.flag("all"), context)?,
        (Some(_), true) => {
            return Err(place.error("exists, so `old` cannot be empty. To replace all of it, use write_file."));
        }
        (None, false) => {
            list_files::point_the_way(workspace, place, context)?;
            return Err(place.error("does not exist."));
        }
        (None, true) => (args.text("new").into(), "was created.".into()),
    };
    let notes = review::apply(&change, Draft { tool: "edit_file", given: &new, text: &text }, context)?;
    let shown = change.before.as_ref().map(|before| review::changed_lines(&before.text, &text, context.room));
    Ok(place.says(&what) + &shown.unwrap_or_default() + &notes)
}

/// The file's text after the edit, and the words that say where it was made.
fn edited(
    change: &Change,
    old: &str,
    new: &str,
    all: bool,
    context: &mut Context,
) -> Result<(String, String), ToolError> {
    if old == new {
        return Err("`old` and `new` are the same. Put the changed text in `new`.".into());
    }
    let view = View::new(change.old());
    // Made twice, an edit that adds to `old` would add twice.
    let (olds, news) = (view.text.matches(old).count(), view.text.matches(new).count());
    if !change.workspace.by_hand && olds > 0 && olds == news * new.matches(old).count() {
        return Err(change.place.error("already has `new` in that place, so it was left as it is."));
    }
    let one = |edit: Edit| {
        let what = format!("was edited at line {}.", view.line(edit.place.start) + 1);
        (view.replace(&[edit.place], &edit.new), what)
    };
    let starts = starts(&view.text, old);
    let (text, what) = match (&starts[..], loose::find(&view.text, old, new)) {
        ([], Found::One(edit)) => one(edit),
        ([], Found::Several(starts)) => return Err(several(&view, &starts, "")),
        ([], Found::Nothing) => {
            one(joined::find(&view.text, old, new).ok_or_else(|| missing(&view.text, old, context.room))?)
        }
        ([start], found) => {
            let exact = Edit { place: *start..start + old.len(), new: new.into() };
            match found {
                Found::One(lines) if is_meant(&lines, &exact, &view, change, context) => one(lines),
                _ => one(exact),
            }
        }
        _ if !all => return Err(several(&view, &starts, ", or set `all` to true")),
        _ if olds.saturating_mul(new.len()) > LARGEST => return Err(change.place.error(TOO_LARGE)),
        _ => {
            let places: Vec<_> = view.text.match_indices(old).map(|(at, _)| at..at + old.len()).collect();
            (view.replace(&places, new), format!("was edited in {olds} place{}.", if olds == 1 { "" } else { "s" }))
        }
    };
    if text == change.old() {
        return Err(change.place.error("would stay as it is. Copy `old` exactly, and put the changed text in `new`."));
    }
    Ok((text, what))
}

/// Whether the edit of whole `lines` is the one meant, although `old` matches exactly. It can do that and yet
/// lack some of its indentation.
fn is_meant(lines: &Edit, exact: &Edit, view: &View, change: &Change, context: &Context) -> bool {
    if exact.place.start < lines.place.start || exact.place.end > lines.place.end {
        return false;
    }
    let [by_lines, by_letters] = [lines, exact].map(|edit| view.replace(std::slice::from_ref(&edit.place), &edit.new));
    if by_lines == by_letters || by_lines == change.old() {
        return false;
    }
    let (lacking, old) = (&view.text[lines.place.start..exact.place.start], &view.text[exact.place.clone()]);
    let is_misindented = !lacking.is_empty() && (old.starts_with([' ', '\t']) || exact.new.starts_with(lacking));
    let syntax = |text| review::syntax(change, text, context);
    // Whoever removes all of a line's text means the line.
    exact.new.is_empty()
        || is_misindented
        || matches!(syntax(&by_letters), Syntax::Broken(_)) && syntax(&by_lines) == Syntax::Sound
}

/// Where the first few matches start. Overlapping ones count: `aa` in `aaa` could mean either.
fn starts(text: &str, old: &str) -> Vec<usize> {
    let step = old.chars().next().map_or(1, char::len_utf8);
    let next = |at: &usize| text[at + step..].find(old).map(|further| at + step + further);
    std::iter::successors(text.find(old), next).take(LISTED + 1).collect()
}

fn several(view: &View, starts: &[usize], or: &str) -> ToolError {
    let lines: Vec<_> = starts.iter().take(LISTED).map(|at| (view.line(*at) + 1).to_string()).collect();
    let (over, more) = if starts.len() > LISTED { ("more than ", ", …") } else { ("", "") };
    ToolError::new(format!(
        "`old` matches {over}{} times, at lines {}{more}. Add the lines around it to `old`{or}.",
        lines.len(),
        lines.join(", ")
    ))
}

/// Says why `old` was not found.
fn missing(text: &str, old: &str, room: usize) -> ToolError {
    let unescaped = old.replace("\\n", "\n").replace("\\\"", "\"");
    if old.contains("\\n") && !matches!(loose::find(text, &unescaped, ""), Found::Nothing) {
        return "`old` has a backslash and an n (\\n) where the file has a line break. Send real line breaks.".into();
    }
    nearest(text, old, room)
}

/// Shows the part of `text` that is most like `old`, for the model to copy.
fn nearest(text: &str, old: &str, room: usize) -> ToolError {
    // The longest line of `old` is the one least likely to resemble another by chance.
    let anchor = old.lines().enumerate().max_by_key(|(_, line)| line.trim().len());
    let (offset, anchor) = anchor.unwrap_or_default();
    let likenesses = text.lines().map(|line| likeness(line, anchor));
    let best = likenesses.enumerate().min_by_key(|(_, likeness)| std::cmp::Reverse(*likeness));
    let Some((at, 1..)) = best else {
        return "`old` is not in the file, nor is anything like it. Use read_file, then copy the text exactly.".into();
    };
    let (first, mut page) = (at.saturating_sub(offset), Page::new(room));
    text.lines().skip(first).take(old.lines().count() + 1).for_each(|line| page.push(line));
    if page.full || page.clipped {
        page.note("Cut here. Use read_file for the rest.");
    }
    let advice = "`old` is not in the file, so nothing was changed. Copy it exactly.";
    ToolError::new(page.fenced(&format!("{advice} The nearest text, from line {}:", first + 1)))
}

/// How alike two lines are, from 0 to 100.
pub fn likeness(one: &str, other: &str) -> usize {
    let (one, other) = (pairs(one), pairs(other));
    200 * one.intersection(&other).count() / (one.len() + other.len()).max(1)
}

/// The pairs of neighbouring characters in `line`. Lines that look alike share most of theirs.
fn pairs(line: &str) -> HashSet<(char, char)> {
    let line = text::head(line.trim(), 200);
    line.chars().zip(line.chars().skip(1)).collect()
}
