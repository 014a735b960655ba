//! The course: every lesson runs with no model, and every page still says what the code does.
//!
//! `UPDATE_LESSONS=1 cargo test --test lessons` rewrites the pages' code blocks and shown output.

// Helpers are not `#[test]` functions, so clippy.toml's allowance for tests does not reach them.
#![allow(clippy::unwrap_used, clippy::panic)]

mod calling;
mod editions;
mod hosted;
mod launcher;
mod links;
mod live;
mod mcp;
mod memory;
mod pages;
mod python;
mod replays;
mod run;
mod typed;

use std::path::{Path, PathBuf};

/// The checkout.
fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

/// A text file with LF line ends, however Git checked it out.
fn read(path: &Path) -> String {
    let text =
        std::fs::read_to_string(path).unwrap_or_else(|error| panic!("{}: {error}", path.display()));
    text.trim_start_matches('\u{feff}').replace("\r\n", "\n")
}

fn entries(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> = folder
        .read_dir()
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .collect();
    paths.sort();
    paths
}

/// The lessons' names, in order.
fn lessons() -> Vec<String> {
    let folders = entries(&root().join("lessons"))
        .into_iter()
        .filter(|folder| folder.join("recordings").exists());
    let names: Vec<String> = folders
        .map(|folder| folder.file_name().unwrap().to_string_lossy().into())
        .collect();
    assert!(names.len() >= 16, "lessons are missing: {names:?}");
    names
}
