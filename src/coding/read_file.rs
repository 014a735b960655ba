//! `read_file`. Lines are not numbered, because a small model copies the numbers into its edits.

use std::ops::ControlFlow;

use super::lines::Lines;
use super::page::{self, Page};
use super::seen::Version;
use super::{Workspace, list_files};
use crate::tool::{Args, Context, ToolError};
use crate::{Spec, Type};

pub fn spec() -> Spec {
    Spec::new("read_file", "Read a text file.")
        .required("path", Type::String, "the file")
        .optional("start_line", Type::Integer, "first line, from 1")
        .optional("end_line", Type::Integer, "last line")
}

pub fn run(workspace: &Workspace, args: &Args, context: &mut Context) -> Result<String, ToolError> {
    let (start, end) = range(args)?;
    let target = workspace.resolve(args.text("path"))?;
    if target.real.is_dir() || target.real.try_exists().is_ok_and(|exists| !exists) {
        return Err(list_files::not_a_file(workspace, &target, context));
    }
    if target.is_secret {
        workspace
            .permission
            .ask("read_file", &target.name, None, context.cancel)?;
    }
    let lines = Lines::open(&target)?
        .ok_or_else(|| target.error("is binary. Inspect it with a bash command."))?;
    let storage = lines.storage;
    let huge = lines.huge;

    let mut page = Page::new(context.room);
    let mut version = Version::default();
    let mut total = 0;
    let mut counted = true;
    lines.each(context.cancel, |number, line| {
        total = number;
        version.add(line);
        if (start..=end).contains(&number) {
            page.push(line);
        }
        counted = !(huge && (page.full || page.clipped || number > end));
        if counted {
            ControlFlow::Continue(())
        } else {
            ControlFlow::Break(())
        }
    })?;
    if total == 0 {
        return Ok(target.message("is empty."));
    }
    if start > total {
        return Err(target.error(&format!("ends at line {total}. Use a smaller start_line.")));
    }

    let last = start + page.shown() - 1;
    if page.clipped {
        page.note("This line is cut. See the rest with grep or bash.");
    }
    if last < total || !counted {
        page.note(format!("Read on with start_line {}.", last + 1));
    }
    if storage.is_guess() {
        page.note(format!(
            "Not UTF-8. Decoded as {}, which is a guess.",
            storage.encoding.name()
        ));
    } else if storage.encoding != encoding_rs::UTF_8 {
        page.note(format!("Decoded as {}.", storage.encoding.name()));
    }
    let heading = target.message(&match counted {
        true if page.shown() == total => format!("has {}:", page::lines(total)),
        true => format!("has {total} lines. Lines {start}-{last} are:"),
        false => format!("is very long. Lines {start}-{last} are:"),
    });

    if !page.clipped {
        workspace
            .seen()
            .read(&target.real, &version, start..=last, context);
    }
    Ok(page.fenced(&heading))
}

/// The first and last line asked for. Models often write 0 for "the top" and -1 for "the end".
fn range(args: &Args) -> Result<(usize, usize), ToolError> {
    let start = usize::try_from(args.integer("start_line").unwrap_or(1)).map(|start| start.max(1));
    let end = args
        .integer("end_line")
        .filter(|end| !matches!(end, -1 | 0))
        .map_or(Ok(usize::MAX), usize::try_from);
    match (start, end) {
        (Ok(start), Ok(end)) if start <= end => Ok((start, end)),
        _ => Err("Lines count from 1. Give a start_line that is no greater than end_line, or leave both out.".into()),
    }
}
