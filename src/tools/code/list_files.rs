//! `list_files`: the whole tree if it fits, and otherwise its top level.

use super::Workspace;
use super::page::Page;
use super::walk::Walk;
use super::workspace::Place;
use crate::tools::{Args, Context, ToolError};
use crate::{Cancel, Spec, Type, text};

/// The most entries and tokens of a list that is given unasked.
const FEW: usize = 50;
const FEW_TOKENS: usize = 120;

pub fn spec() -> Spec {
    Spec::new("list_files", "List the files in a folder.").optional("path", Type::String, "the folder")
}

pub fn run(workspace: &Workspace, args: &Args, context: &mut Context) -> Result<String, ToolError> {
    let place = workspace.place(args.text("path"))?;
    let list = |deep| -> Result<Page, ToolError> {
        let (mut walk, mut page) = (Walk::new(workspace, &place)?, Page::new(context.room));
        walk.deep = deep;
        while let Some(entry) = walk.next(context.cancel)?.filter(|_| !page.full) {
            page.push(&(workspace.name(&entry.path) + if entry.is_folder { "/" } else { "" }));
        }
        if page.shown() == 0 {
            page.note("No files.");
        }
        walk.confess(&mut page);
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
    let mut walk = Walk::new(workspace, &workspace.place("").ok()?).ok()?;
    let mut names = Vec::new();
    for _ in 0..FEW {
        match walk.next(cancel).ok()? {
            Some(entry) if entry.is_folder => {}
            Some(entry) => names.push(text::escaped(&workspace.name(&entry.path)).replace('\n', "\\n")),
            None if names.is_empty() => return Some("none".into()),
            None => return Some(names.join(", ")).filter(|list| text::tokens(list) <= FEW_TOKENS),
        }
    }
    None
}

/// The top level of the working folder on one line, for a folder that has too many files to list.
pub fn top_level(workspace: &Workspace, cancel: &Cancel) -> Option<String> {
    let mut walk = Walk::new(workspace, &workspace.place("").ok()?).ok()?;
    walk.deep = false;
    let mut names = Vec::new();
    while let Some(entry) = walk.next(cancel).ok()? {
        let name = text::escaped(&workspace.name(&entry.path)).replace('\n', "\\n");
        names.push(name + if entry.is_folder { "/" } else { "" });
    }
    Some(text::shorten(&names.join(", "), FEW_TOKENS))
}

/// Fails if `place` is a folder or is missing, with the files that there are.
pub fn point_the_way(workspace: &Workspace, place: &Place, context: &Context) -> Result<(), ToolError> {
    let what = match place.real.try_exists() {
        Ok(false) => "does not exist",
        Ok(true) if place.real.is_dir() => "is a folder",
        _ => return Ok(()),
    };
    Err(place.error(&match few(workspace, context.cancel) {
        Some(files) => format!("{what}. The files are: {files}"),
        None => format!("{what}. Use list_files to find the right path."),
    }))
}
