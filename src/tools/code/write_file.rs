//! `write_file`: a whole file at once. It never replaces a line that the model has not seen.

use super::Workspace;
use super::change::Change;
use super::line_ends::View;
use super::page::lines;
use super::review::{self, Draft};
use crate::tools::{Args, Context, ToolError};
use crate::{Spec, Type, text};

const UNSEEN: &str = "was not replaced: you had not read all of it as it is now. Use read_file first.";

pub fn spec() -> Spec {
    Spec::new("write_file", "Create a file, or replace all of one.")
        .required("path", Type::String, "the file")
        .required("content", Type::String, "its whole text")
}

pub fn run(workspace: &Workspace, args: &Args, context: &mut Context) -> Result<String, ToolError> {
    let (change, given) = (Change::begin(workspace, args.text("path"))?, args.text("content"));
    let place = &change.place;
    let text = change.before.as_ref().map_or(given.into(), |before| in_the_form_of(&before.text, given));
    if change.before.is_some() && text == change.old() {
        context.found_nothing();
        return Ok(place.says("already has this content."));
    }
    change.spares_keys(&text)?;
    let is_known = workspace.by_hand || change.is_known(context);
    let shown = text::fenced(&place.name, change.old());
    if !is_known && !context.history.iter().any(|message| message.content.contains(&shown)) {
        // After a read, the very same call may be right.
        return Err(ToolError::passing(place.says(UNSEEN)));
    }
    let notes = review::apply(&change, Draft { tool: "write_file", given, text: &text }, context)?;
    workspace.seen().wrote(&place.real, &text, context);

    let (had, has) = (change.old().lines().count(), given.lines().count());
    let what = match change.before {
        None => format!("was created with {}.", lines(has)),
        Some(_) if has < had => format!("was replaced and now has {}. It had {had}.", lines(has)),
        Some(_) => format!("was replaced and now has {}.", lines(has)),
    };
    Ok(place.says(&what) + &notes)
}

/// The model never saw the file's BOM or line ends, so they are kept, unless it spells out its own ends.
fn in_the_form_of(before: &str, given: &str) -> String {
    let (view, given) = (View::new(before), given.trim_start_matches('\u{feff}'));
    let whole = 0..view.text.len();
    if given.contains('\r') { given.into() } else { view.replace(&[whole], given) }
}
