//! `append_file`. With only `edit_file`, a small model adds a function by writing it over another.

use super::Workspace;
use super::change::Change;
use super::line_ends::View;
use super::review::{self, Draft};
use crate::text::lf;
use crate::tools::{Args, Context, ToolError};
use crate::{Spec, Type};

pub fn spec() -> Spec {
    Spec::new("append_file", "Add lines at the end of a file.").required("path", Type::String, "the file").required(
        "content",
        Type::String,
        "the new lines",
    )
}

pub fn run(workspace: &Workspace, args: &Args, context: &mut Context) -> Result<String, ToolError> {
    let (change, given) = (Change::begin(workspace, args.text("path"))?, lf(args.text("content")));
    let (view, lines) = (View::new(change.old()), given.trim_end_matches('\n'));
    if lines.trim().is_empty() {
        return Err("`content` is empty. Give the lines to add.".into());
    }
    let ends_so =
        format!("\n{}", view.text.trim_end_matches('\n')).ends_with(&format!("\n{}", lines.trim_matches('\n')));
    if ends_so && !workspace.by_hand {
        context.found_nothing();
        return Ok(change.place.says("already ends with these lines."));
    }
    let gap = if view.text.is_empty() || view.text.ends_with('\n') { "" } else { "\n" };
    let end = view.text.len()..view.text.len();
    let text = view.replace(&[end], &format!("{gap}{lines}\n"));
    let notes = review::apply(&change, Draft { tool: "append_file", given: &given, text: &text }, context)?;
    let what = if change.before.is_some() { "was added to." } else { "was created." };
    Ok(change.place.says(what) + &review::changed_lines(change.old(), &text, context.room) + &notes)
}
