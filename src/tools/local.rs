//! The bundled tools with no network: over sample data, or over the user's own files.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::web::{Docs, World};
use super::{Tool, over};

/// The five bundled tools, over the sample data of `--offline`.
///
/// ```
/// let tools = thinkloop::tools::offline();
/// assert!(tools.iter().any(|tool| tool.spec().name() == "GetWeather"));
/// ```
pub fn offline() -> Vec<Arc<dyn Tool>> {
    over(Arc::new(World::sample()))
}

/// What [`docs`] made of some folders.
#[non_exhaustive]
pub struct Documents {
    /// Search and ReadWeb over the files, Calculator and GetCurrentTime. None of them reaches the web.
    pub tools: Vec<Arc<dyn Tool>>,
    /// A line for each kind of file that was left out, and why.
    pub skipped: Vec<String>,
}

/// Reads the Markdown, text and HTML files in `folders`, as `--docs` does.
///
/// It fails if a folder cannot be read, if there is no such file, or if there are too many.
///
/// ```
/// let notes = tempfile::tempdir()?;
/// std::fs::write(notes.path().join("garden.md"), "The shed key is under the blue pot.")?;
/// std::fs::write(notes.path().join("plan.pdf"), "%PDF-1.7")?;
///
/// let documents = thinkloop::tools::docs([notes.path()])?;
/// assert!(documents.tools.iter().any(|tool| tool.spec().name() == "Search"));
/// assert!(documents.skipped[0].contains("plan.pdf"));
/// # Ok::<(), std::io::Error>(())
/// ```
pub fn docs(folders: impl IntoIterator<Item = impl AsRef<Path>>) -> io::Result<Documents> {
    let folders: Vec<PathBuf> = folders
        .into_iter()
        .map(|folder| folder.as_ref().into())
        .collect();
    let docs = Docs::open(&folders).map_err(io::Error::other)?;
    Ok(Documents {
        skipped: docs.skipped.clone(),
        tools: over(Arc::new(docs)),
    })
}
