//! `list_files`: the whole tree if it fits, and otherwise its top level.

use super::Workspace;
use super::page::Page;
use crate::coding::workspace::facts;
use crate::coding::workspace::paths::CheckedPath;
use crate::coding::workspace::walk::Walk;
use crate::tool::{Args, Context, ToolError};
use crate::{Spec, Type};

pub fn spec() -> Spec {
    Spec::new("list_files", "List the files in a folder.").optional(
        "path",
        Type::String,
        "the folder",
    )
}

pub fn run(workspace: &Workspace, args: &Args, context: &mut Context) -> Result<String, ToolError> {
    let target = workspace.resolve(args.text("path"))?;
    let list = |deep| -> Result<Page, ToolError> {
        let mut walk = Walk::new(workspace, &target)?;
        let mut page = Page::new(context.room);
        walk.deep = deep;
        while let Some(entry) = walk.next(context.cancel)?
            && !page.full
        {
            page.push(&(workspace.name(&entry.path) + if entry.is_folder { "/" } else { "" }));
        }
        if page.shown() == 0 {
            page.note("No files.");
        }
        page.note_skipped(&walk);
        Ok(page)
    };
    let tree = list(true)?;
    if !tree.full {
        return Ok(tree.finish());
    }
    let mut top = list(false)?;
    top.note(if top.full {
        "More files are not shown. Find them with glob."
    } else {
        "Only the top level is shown. Give a folder as path to see inside it."
    });
    Ok(top.finish())
}

/// The error for a path that is a folder or is missing. It lists the files, if they are few.
pub fn not_a_file(workspace: &Workspace, target: &CheckedPath) -> ToolError {
    let what = if target.real.is_dir() {
        "is a folder"
    } else {
        "does not exist"
    };
    target.error(&match facts::all_files(workspace) {
        Some(files) => format!("{what}. The files are: {files}"),
        None => format!("{what}. Use list_files to find the right path."),
    })
}
