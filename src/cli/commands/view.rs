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
    let Some(out) = out.or_else(|| usual().filter(|_| std::io::stdout().is_terminal())).filter(|out| out != "-") else {
        return terminal::print(&page);
    };
    if holds_something_else(&out) {
        return Err(format!("{} exists and is not such a page. Choose another name with -o.", out.display()).into());
    }
    std::fs::write(&out, page)
        .map_err(|error| format!("Cannot write {}: {error}. Choose another place with -o.", out.display()))?;
    terminal::line(terminal::PLAIN, &format!("Wrote {}. Open it in a browser.", out.display()));
    Ok(())
}

/// A page gets shared, so it names a file's folder only to tell two files apart.
fn name(path: &Path, all: &[PathBuf]) -> String {
    let has_twin = all.iter().any(|other| other != path && other.file_name() == path.file_name());
    let names: Vec<_> = path.iter().map(|name| name.to_string_lossy()).collect();
    names[names.len().saturating_sub(if has_twin { 2 } else { 1 })..].join("/")
}

fn holds_something_else(path: &Path) -> bool {
    let mut start = vec![0; view::START.len()];
    let read = |start: &mut [u8]| std::fs::File::open(path)?.read_exact(start);
    path.metadata().is_ok_and(|file| file.is_file() && file.len() > 0)
        && (read(&mut start).is_err() || start != view::START.as_bytes())
}
