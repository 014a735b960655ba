//! `append_file`. With only `edit_file`, a small model adds a function by writing it over another.

use super::Workspace;
use super::edit_file::changed_lines;
use crate::coding::workspace::change::Change;
use crate::text::lf;
use crate::tool::{Args, Context, ToolError};
use crate::{Spec, Type};

pub fn spec() -> Spec {
    Spec::new("append_file", "Add lines at the end of a file.")
        .required("path", Type::String, "the file")
        .required("content", Type::String, "the new lines")
}

pub fn run(workspace: &Workspace, args: &Args, context: &mut Context) -> Result<String, ToolError> {
    let change = Change::begin(workspace, args.text("path"))?;
    let given = lf(args.text("content"));
    let lines = given.trim_end_matches('\n');
    if lines.trim().is_empty() {
        return Err("`content` is empty. Give the lines to add.".into());
    }
    let is_repeat = format!("\n{}", change.old.trim_end_matches('\n'))
        .ends_with(&format!("\n{}", lines.trim_matches('\n')));
    if is_repeat && !workspace.by_hand {
        context.found_nothing();
        return Ok(change.target.message("already ends with these lines."));
    }
    let mut text = change.old.clone();
    if !text.is_empty() && !text.ends_with('\n') {
        text.push('\n');
    }
    text += &format!("{lines}\n");
    let note = change.commit("append_file", &text, context)?;
    let what = if change.before.is_some() {
        "was added to."
    } else {
        "was created."
    };
    Ok(change.target.message(what) + &changed_lines(&change, &text, context.room) + &note)
}
