//! `list_files`: the whole tree if it fits, and otherwise its top level.

use super::Workspace;
use super::page::Page;
use super::walk::Walk;
use super::workspace::CheckedPath;
use crate::tool::{Args, Context, ToolError};
use crate::{Cancel, Spec, Type, text};

/// The most entries and tokens of a list in the prompt or in an error.
const FEW: usize = 50;
const FEW_TOKENS: usize = 120;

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
        walk.note_skipped(&mut page);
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

/// Every file of the working folder on one line, if there are few. That saves the model a step.
pub fn few(workspace: &Workspace, cancel: &Cancel) -> Option<String> {
    let mut walk = Walk::of_root(workspace).ok()?;
    let mut names = Vec::new();
    for _ in 0..FEW {
        match walk.next(cancel).ok()? {
            Some(entry) if entry.is_folder => {}
            Some(entry) => {
                names.push(text::escaped(&workspace.name(&entry.path)).replace('\n', "\\n"))
            }
            None if names.is_empty() => return Some("none".into()),
            None => return Some(names.join(", ")).filter(|list| text::tokens(list) <= FEW_TOKENS),
        }
    }
    None
}

/// The top level of the working folder on one line, for a folder that has too many files to list.
pub fn top_level(workspace: &Workspace, cancel: &Cancel) -> Option<String> {
    let mut walk = Walk::of_root(workspace).ok()?;
    walk.deep = false;
    let mut names = Vec::new();
    while let Some(entry) = walk.next(cancel).ok()? {
        let name = text::escaped(&workspace.name(&entry.path)).replace('\n', "\\n");
        names.push(name + if entry.is_folder { "/" } else { "" });
    }
    Some(text::shorten(&names.join(", "), FEW_TOKENS))
}

/// The error for a path that is a folder or is missing. It lists the files, if they are few.
pub fn not_a_file(workspace: &Workspace, target: &CheckedPath, context: &Context) -> ToolError {
    let what = if target.real.is_dir() {
        "is a folder"
    } else {
        "does not exist"
    };
    target.error(&match few(workspace, context.cancel) {
        Some(files) => format!("{what}. The files are: {files}"),
        None => format!("{what}. Use list_files to find the right path."),
    })
}
