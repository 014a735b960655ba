//! `write_file`: a whole file at once. It never replaces a line that the model has not seen.

use super::Workspace;
use crate::coding::workspace::change::Change;
use crate::coding::workspace::text_file::{View, count_lines};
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
    let given = args.text("content");
    let target = &change.target;
    let text = change.before.as_ref().map_or(given.into(), |before| {
        with_line_ends_of(&before.text, given)
    });
    if change.before.is_some() && text == change.old() {
        context.found_nothing();
        return Ok(target.message("already has this content."));
    }
    change.check_keys(&text)?;
    if !workspace.by_hand && !change.is_known(context) {
        // After a read, the same call may be right.
        return Err(ToolError::passing(target.message(UNSEEN)));
    }
    let note = change.commit("write_file", &text, context)?;
    workspace.seen().wrote(&target.real, &text, context);

    let old_count = change.old().lines().count();
    let new_count = given.lines().count();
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

/// The model never sees the file's line ends, so they are kept, unless `given` has a CR.
fn with_line_ends_of(before: &str, given: &str) -> String {
    let view = View::new(before);
    let given = given.trim_start_matches('\u{feff}');
    let whole = 0..view.text.len();
    if given.contains('\r') {
        given.into()
    } else {
        view.replace(&[whole], given)
    }
}
