//! `read_file`. Lines are not numbered, because a small model copies the numbers into its edits.

use std::ops::ControlFlow;

use encoding_rs::UTF_8;

use super::page::Page;
use super::{Workspace, list_files};
use crate::coding::workspace::lines::Lines;
use crate::coding::workspace::seen::Version;
use crate::coding::workspace::text_file::{TextFile, count_lines};
use crate::coding::workspace::walk;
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
        return Err(list_files::not_a_file(workspace, &target));
    }
    if target.is_secret {
        workspace
            .permission
            .ask("read_file", &target.name, None, context.cancel)?;
    }
    let lines = Lines::open(&target)?
        .ok_or_else(|| target.error("is binary. Inspect it with a bash command."))?;
    let encoding = lines.encoding;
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
    if encoding.output_encoding() != UTF_8 {
        page.note(format!(
            "Not UTF-8. Decoded as {}, which is a guess.",
            encoding.name()
        ));
    } else if encoding != UTF_8 {
        page.note(format!("Decoded as {}.", encoding.name()));
    }
    let heading = target.message(&match counted {
        true if page.shown() == total => format!("has {}:", count_lines(total)),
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
        _ => Err(
            "Lines count from 1. Give a start_line that is no greater than end_line, \
            or leave both out."
                .into(),
        ),
    }
}

/// The name and text of each file that `request` names, for the guard `named-files`.
pub fn named_files(workspace: &Workspace, request: &str) -> Vec<(String, String)> {
    let words = request.split(|c: char| !c.is_ascii_alphanumeric() && !"._-/".contains(c));
    words
        .map(|word| word.trim_end_matches('.'))
        .filter(|word| word.contains('.'))
        .take(200)
        .filter_map(|path| named_file(workspace, path))
        .collect()
}

fn named_file(workspace: &Workspace, path: &str) -> Option<(String, String)> {
    let target = workspace.resolve(path).ok()?;
    // No profile attaches a longer file.
    let is_long = target.real.metadata().ok()?.len() > 256 << 10;
    // A private file is not sent only because its name was mentioned.
    let is_hidden = target.name.split('/').any(|part| part.starts_with('.'));
    if is_long || is_hidden || target.is_secret || walk::is_ignored(workspace.root(), &target.real)
    {
        return None;
    }
    let file = TextFile::load(&target).ok()??;
    Some((target.name, file.text))
}
