//! A model's text is looked over on its way into a file, and the model is shown what came of it.
//! Left to guess, a small model says that all is well.

use std::sync::LazyLock;

use regex::Regex;

use super::change::{self, Change};
use super::page::{self, Page};
use super::parses::{self, Syntax};
use super::renamed;
use crate::text::{self, lf};
use crate::tools::{Context, ToolError};

/// The most tokens of changed lines that are shown back.
const SHOWN: usize = 160;

const ESCAPED: &str = "The text has a backslash and an n (\\n) where a line break belongs.";

/// What the model asked for.
pub struct Draft<'a> {
    pub tool: &'a str,
    /// The text that it gave.
    pub given: &'a str,
    /// The whole file, with that text in it.
    pub text: &'a str,
}

/// Makes the change, unless it is plainly a slip. Gives what the model should know of it, a line for each thing.
pub fn apply(change: &Change, draft: Draft, context: &mut Context) -> Result<String, ToolError> {
    let syntax = syntax(change, draft.text, context);
    let suspect = matches!(syntax, Syntax::Broken(_)) || !draft.given.contains('\n');
    let escaped = suspect && escapes(draft.given) > 0 && escapes(draft.text) > escapes(change.old());
    if !change.workspace.by_hand {
        refuse_our_own_words(change, &draft)?;
        // Where nothing can be lost, or the file parses all the same, a note is enough.
        let harmless = syntax == Syntax::Sound || syntax == Syntax::Unknown && change.before.is_none();
        if escaped && !harmless && !draft.given.contains('\n') {
            let remedy = "Send it with real line breaks. If \\n is meant, include one real line break too.";
            return Err(format!("{ESCAPED} Nothing was written. {remedy}").into());
        }
    }
    change.commit(draft.tool, draft.text, context)?;

    let mut notes = Vec::new();
    if escaped {
        notes.push(format!("{ESCAPED} Unless that is meant, write it again."));
    }
    if let Syntax::Broken(error) = syntax {
        notes.push(format!("Syntax error: the file does not parse now. Fix it. {error}"));
    }
    notes.extend(renamed::still_used(change, draft.text, context.cancel));
    Ok(notes.iter().map(|note| format!("\n[{note}]")).collect())
}

/// The syntax that the file would have with `text` in it.
pub fn syntax(change: &Change, text: &str, context: &Context) -> Syntax {
    let original = change.workspace.original(&change.place.name);
    let original = original.map_or_else(|| change.old().into(), Option::unwrap_or_default);
    parses::check(&change.place.name, &original, text, context.cancel)
}

/// How often `\n` stands outside quotes, as it does when a model escapes its text twice.
pub fn escapes(text: &str) -> usize {
    static PIECES: LazyLock<Regex> =
        LazyLock::new(|| text::pattern(r#"\\.|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|`(?:\\.|[^`\\\n])*`"#));
    PIECES.find_iter(text).filter(|piece| piece.as_str() == "\\n").count()
}

/// Refuses the fence around a file's text, and our remarks beside it.
fn refuse_our_own_words(change: &Change, draft: &Draft) -> Result<(), ToolError> {
    let is_new = |line: &&str| !change.old().contains(*line);
    let seen = change.workspace.seen();
    let remark = draft.given.lines().filter(|line| seen.remarks.contains(*line)).find(is_new);

    let name = change.place.name.to_lowercase();
    let is_prose = [".md", ".mdx", ".markdown", ".qmd", ".rmd", ".txt"].iter().any(|kind| name.ends_with(kind));
    let given = draft.given.trim();
    let is_fenced = !is_prose && given.starts_with(page::FENCE) && given.ends_with(page::FENCE);
    match remark.or(Some(page::FENCE).filter(|_| is_fenced).filter(is_new)) {
        Some(line) => Err(format!("{line} is no part of a file's text, so nothing was written. Leave it out.").into()),
        None => Ok(()),
    }
}

/// The changed lines as they now stand, each group with a line on either side.
pub fn changed_lines(old: &str, new: &str, room: usize) -> String {
    let (old, new) = (lf(old), lf(new));
    let lines: Vec<_> = new.lines().collect();
    let (mut said, mut left) = (String::new(), SHOWN.min(room / 2));
    for group in change::compare(&old, &new).grouped_ops(1) {
        let (Some(first), Some(last)) = (group.first(), group.last()) else { continue };
        let (start, end) = (first.new_range().start, last.new_range().end.min(lines.len()));
        if start >= end {
            continue;
        }
        let mut page = Page::holding(left.max(20));
        lines[start..end].iter().for_each(|line| page.push(line));
        let cut = page.full || page.clipped;
        let shown = page.fenced(&format!("\nLines {}-{} are now:", start + 1, start + page.shown()));
        let fits = left > 0;
        if fits {
            left = left.saturating_sub(text::tokens(&shown));
            said += &shown;
        }
        if cut || !fits {
            return said + "\n[The other changed lines are not shown.]";
        }
    }
    said
}
