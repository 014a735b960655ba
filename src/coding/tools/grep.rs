//! `grep`: finds the lines that match a regular expression.

use std::ops::ControlFlow;

use regex::Regex;

use super::Workspace;
use super::glob::Pattern;
use super::page::Page;
use crate::coding::check_cancelled;
use crate::coding::workspace::lines::{LONGEST, Lines};
use crate::coding::workspace::walk::Walk;
use crate::tool::{Args, Context, ToolError};
use crate::{Spec, Type, text};

/// The most tokens shown of one line, so that a minified file cannot take the whole page.
const WIDTH: usize = 60;

pub fn spec() -> Spec {
    Spec::new("grep", "Search the text of files.")
        .required("pattern", Type::String, "a regular expression")
        .optional("path", Type::String, "a file or folder")
        .optional("glob", Type::String, "such as *.py")
}

pub fn run(workspace: &Workspace, args: &Args, context: &mut Context) -> Result<String, ToolError> {
    let regex = Regex::new(args.text("pattern")).map_err(invalid)?;
    let start = workspace.resolve(args.text("path"))?;
    let glob = Some(args.text("glob"))
        .filter(|glob| !glob.is_empty())
        .unwrap_or("*");
    let glob = Pattern::new(glob, workspace.root(), &start.real)?;
    let mut walk = Walk::new(workspace, &start)?;
    if !start.real.is_dir() && Lines::open(&start)?.is_none() {
        return Err(start.error("is binary. Search it with a bash command."));
    }

    let mut page = Page::new(context.room);
    let mut partly = false;
    let mut secret_files = Vec::new();
    while let Some(entry) = walk.next(context.cancel)?
        && !page.full
    {
        if entry.is_folder || !glob.matches(&entry.path) {
            continue;
        }
        // A link is checked like any path that the model gives.
        let Some(target) = workspace
            .resolve(&entry.path)
            .ok()
            .filter(|target| target.real.is_file())
        else {
            continue;
        };
        let name = workspace.name(&entry.path);
        if target.is_secret || start.is_secret && start.real == target.real {
            secret_files.push(name);
            continue;
        }
        let search = |number, line: &str| {
            partly |= line.len() >= LONGEST;
            if let Some(found) = regex.find(line) {
                page.push(&format!("{name}:{number}:{}", excerpt(line, found.start())));
            }
            if page.full {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        };
        if Lines::open(&target)
            .and_then(|file| file.map_or(Ok(()), |file| file.each(context.cancel, search)))
            .is_err()
        {
            check_cancelled(context.cancel)?;
            walk.unreadable.push(entry.path);
        }
    }
    if page.shown() == 0 {
        page.note("No line matches. Try a shorter pattern; (?i) ignores case.");
    } else if page.full {
        page.note("More lines match. Narrow the pattern, path or glob to see them.");
    }
    if !secret_files.is_empty() {
        let names = text::shorten(&secret_files.join(", "), 20);
        page.note(format!(
            "Left out, as they may hold secrets: {names}. read_file asks the user."
        ));
    }
    if partly {
        page.note("Lines over 1 MiB were searched only in part. Use bash for those.");
    }
    page.note_skipped(&walk);
    Ok(page.finish())
}

/// `line`, or if it is long, the part around the match at `at`.
fn excerpt(line: &str, at: usize) -> String {
    let from = line[..at]
        .char_indices()
        .rev()
        .nth(20)
        .map_or(0, |(from, _)| from);
    if from == 0 || text::head(line, WIDTH).len() == line.len() {
        return text::shorten(line, WIDTH);
    }
    format!("…{}", text::shorten(&line[from..], WIDTH))
}

fn invalid(error: regex::Error) -> ToolError {
    // The lines before the last only repeat the pattern.
    let error = error.to_string();
    let why = text::shorten(
        error
            .lines()
            .last()
            .unwrap_or_default()
            .trim_start_matches("error: "),
        60,
    );
    ToolError::new(format!(
        "Invalid regular expression: {why}. \
         Put \\ before each of ( ) [ {{ * + ? that is plain text."
    ))
}
