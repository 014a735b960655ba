//! `thinkloop view`: run files or lessons' recordings in, one HTML page out.

use std::io::{IsTerminal, Read};
use std::path::{Path, PathBuf};

use crate::cli::Failure;
use crate::cli::console::terminal;
use crate::cli::settings::Settings;
use crate::run::{self, view};
use crate::text;

pub fn run(paths: &[PathBuf], out: Option<PathBuf>, settings: &Settings) -> Result<(), Failure> {
    let open = |path: &PathBuf| Ok((name(path, paths), run::open_any(path)?));
    let runs = paths.iter().map(open).collect::<Result<Vec<_>, String>>()?;
    let page = text::redact(&view::page(&runs), &settings.secrets());
    let usual = || Some(Path::new(paths.first()?.file_name()?).with_extension("html"));
    let out = if std::io::stdout().is_terminal() {
        out.or_else(usual)
    } else {
        out
    };
    let Some(out) = out.filter(|out| out != "-") else {
        // With `> FILE`, the shell has created the file.
        #[cfg(unix)]
        if let Ok(stdout) = std::os::fd::AsFd::as_fd(&std::io::stdout()).try_clone_to_owned() {
            run::make_private(&stdout.into());
        }
        return terminal::print(&page);
    };
    if holds_something_else(&out) {
        return Err(format!(
            "{} exists and is not such a page. Choose another name with -o.",
            out.display()
        )
        .into());
    }
    run::write_private(&out, &page).map_err(|error| {
        format!(
            "Cannot write {}: {error}. Choose another place with -o.",
            out.display()
        )
    })?;
    terminal::line(
        terminal::PLAIN,
        &format!("Wrote {}. Open it in a browser.", out.display()),
    );
    Ok(())
}

/// A page gets shared, so it names a file's folder only to tell two files apart.
fn name(path: &Path, all: &[PathBuf]) -> String {
    let has_same_name = all
        .iter()
        .any(|other| other != path && other.file_name() == path.file_name());
    let names: Vec<_> = path.iter().map(|name| name.to_string_lossy()).collect();
    names[names
        .len()
        .saturating_sub(if has_same_name { 2 } else { 1 })..]
        .join("/")
}

fn holds_something_else(path: &Path) -> bool {
    let mut start = vec![0; view::START.len()];
    let read = |start: &mut [u8]| std::fs::File::open(path)?.read_exact(start);
    path.metadata()
        .is_ok_and(|file| file.is_file() && file.len() > 0)
        && (read(&mut start).is_err() || start != view::START.as_bytes())
}
