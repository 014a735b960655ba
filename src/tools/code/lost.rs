//! Asked for all of a file, a small model may give only the part that it changed.

use super::change::{self, Change};
use super::edit_file::likeness;
use super::page::Page;
use crate::guards::change_words::ask_for_a_removal;
use crate::text::lf;
use crate::tools::{Context, ToolError};

/// Refuses a new `text` that leaves lines out, unless the request is to remove some. Told so, the model may insist.
pub fn refuse(change: &Change, text: &str, context: &Context) -> Result<(), ToolError> {
    let (old, new) = (lf(change.old()), lf(text));
    let diff = change::compare(&old, &new);
    let (olds, news): (Vec<_>, Vec<_>) = (old.lines().collect(), new.lines().collect());
    let changed = diff.ops().iter().filter(|op| op.tag() != similar::DiffTag::Equal);
    let added: Vec<_> = changed.clone().flat_map(|op| news.get(op.new_range()).unwrap_or_default()).collect();

    if ask_for_a_removal(context.question) && changed.clone().count() == 1 && olds.len() <= 2 * news.len() {
        return Ok(());
    }

    let mut page = Page::new(context.room);
    for op in changed {
        for line in olds.get(op.old_range()).unwrap_or_default() {
            // A function's body may be written quite anew.
            let is_replaced = !op.new_range().is_empty() && line.starts_with([' ', '\t']);
            let is_kept = || added.iter().any(|other| likeness(line, other) >= 50);
            let in_its_place = news.get(op.new_range()).unwrap_or_default();
            let is_reworded = || in_its_place.iter().any(|other| differ_as_asked(line, other, context.question));
            if line.contains(char::is_alphanumeric) && !is_replaced && !is_kept() && !is_reworded() {
                page.push(line);
            }
        }
    }
    let lost = page.fenced(&change.place.says("was not replaced, since it would lose these lines:"));
    if page.shown() == 0 || context.history.iter().any(|message| message.content.contains(&lost)) {
        return Ok(());
    }
    Err(ToolError::passing(format!("{lost}\nWrite all of it again, with every line that is to stay.")))
}

/// Whether two lines differ only in words of the request, as after a rename. A short line is then unlike its old self.
fn differ_as_asked(old: &str, new: &str, request: &str) -> bool {
    let [old, new, asked]: [Vec<_>; 3] =
        [old, new, request].map(|text| text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').collect());
    let is_asked = |word: &&str| !word.is_empty() && asked.contains(word);
    let differing: Vec<_> = old.iter().zip(&new).filter(|(old, new)| old != new).collect();
    old.len() == new.len() && !differing.is_empty() && differing.iter().all(|(old, new)| is_asked(old) && is_asked(new))
}
