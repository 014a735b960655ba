//! `thinkloop view`: writes the page that `run/view` draws.

use std::fs::File;
use std::io::IsTerminal;
use std::path::{Path, PathBuf};

use crate::cli::{Failure, console::terminal, settings::Settings};
use crate::run::view::{self, Column};
use crate::{run, text};

pub fn run(
    paths: &[PathBuf],
    mut out: Option<PathBuf>,
    settings: &Settings,
) -> Result<(), Failure> {
    let (mut names, mut columns) = (Vec::new(), Vec::new());
    for (path, number) in paths.iter().zip(1..) {
        columns.extend(run::read_with(path, |bytes| {
            Column::parse(&format!("run{number}"), bytes)
        })?);
        names.resize(columns.len(), name(path, paths));
    }
    let page = text::redact(&view::page(&names, &columns), &settings.secrets());
    if out.is_none() && std::io::stdout().is_terminal() {
        out = paths[0]
            .with_extension("html")
            .file_name()
            .map(PathBuf::from);
    }
    let Some(out) = out.filter(|out| out != "-") else {
        // With `> FILE`, the shell has created the file.
        #[cfg(unix)]
        if let Ok(stdout) = std::os::fd::AsFd::as_fd(&std::io::stdout()).try_clone_to_owned() {
            run::make_private(&stdout.into());
        }
        return terminal::print(&page);
    };
    let name = out.display();
    if out.is_file()
        && File::open(&out).map_or(true, |file| run::holds_other_data(&file, view::START))
    {
        return Err(
            format!("{name} exists and is not such a page. Choose another name with -o.").into(),
        );
    }
    run::write_private(&out, &page)?;
    terminal::plain(&format!("Wrote {name}. Open it in a browser."));
    Ok(())
}

/// People share a page, so it names a file's folder only to tell two files apart.
fn name(path: &Path, all: &[PathBuf]) -> String {
    let is_ambiguous = all
        .iter()
        .any(|other| other != path && other.file_name() == path.file_name());
    let names: Vec<_> = path.iter().map(|name| name.to_string_lossy()).collect();
    let count = if is_ambiguous { 2 } else { 1 };
    names[names.len().saturating_sub(count)..].join("/")
}
