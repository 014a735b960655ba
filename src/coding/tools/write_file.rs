//! `write_file`: a whole file at once. It never replaces a line that the model has not seen.

use super::Workspace;
use crate::coding::workspace::change::Change;
use crate::coding::workspace::text_file::count_lines;
use crate::tool::{Args, Context, ToolError};
use crate::{Spec, Type};

const UNSEEN: &str =
    "was not replaced: you had not read all of it as it is now. Use read_file first.";

pub fn spec() -> Spec {
    Spec::new("write_file", "Create a file, or replace all of one.")
        .required("path", Type::String, "the file")
        .required("content", Type::String, "its whole text")
}

pub fn run(workspace: &Workspace, args: &Args, context: &mut Context) -> Result<String, ToolError> {
    let change = Change::begin(workspace, args.text("path"))?;
    let target = &change.target;
    let mut text = args.text("content");
    if change.before.is_some() {
        // An existing file keeps its own BOM, or stays without one.
        text = text.trim_start_matches('\u{feff}');
    }
    if change
        .before
        .as_ref()
        .is_some_and(|file| text == file.text || text == change.old)
    {
        context.found_nothing();
        return Ok(target.message("already has this content."));
    }
    change.check_keys(text)?;
    if !workspace.by_hand && !change.is_known(context) {
        // After a read, the same call may be right.
        return Err(ToolError::passing(target.message(UNSEEN)));
    }
    let note = change.commit("write_file", text, context)?;
    workspace.seen().wrote(&target.real, text, context);

    let old_count = change.old.lines().count();
    let new_count = text.lines().count();
    let what = match change.before {
        None => format!("was created with {}.", count_lines(new_count)),
        Some(_) if new_count < old_count => {
            format!(
                "was replaced and now has {}. It had {old_count}.",
                count_lines(new_count)
            )
        }
        Some(_) => format!("was replaced and now has {}.", count_lines(new_count)),
    };
    Ok(target.message(&what) + &note)
}
