//! `--docs`: the user's own files in place of the web.
//!
//! `folder` reads the files once, and `search::rank` ranks them. So a model can reach only what was
//! in the folders at the start, whatever path it writes.

mod both;
mod document;
mod folder;
mod pdf;

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use url::Url;

use super::search::rank::{self, Entry};
use super::search::{Hit, MAX_HITS, Page, Results, Web, contains_word, over, passages, unquoted};
use super::weather::Weather;
use crate::tool::{Tool, ToolError};
use crate::{Cancel, text};
pub(crate) use both::Both;
use document::Document;

/// What [`docs`] made of some folders.
#[non_exhaustive]
pub struct Documents {
    /// Search and ReadWeb over the files, Calculator and GetCurrentTime. None of them reaches the web.
    pub tools: Vec<Arc<dyn Tool>>,
    /// A line for each kind of file that was left out, and why, and for each guessed encoding.
    pub skipped: Vec<String>,
}

/// Reads the Markdown, text, HTML and PDF files in `folders`, as `--docs` does.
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

pub(crate) struct Docs {
    documents: Vec<Document>,
    index: Vec<Entry>,
    /// A line for each kind of file that was left out, and why, and for each guessed encoding.
    pub skipped: Vec<String>,
}

impl Docs {
    pub fn open(folders: &[PathBuf]) -> Result<Self, String> {
        let (documents, skipped) = folder::read_all(folders)?;
        Ok(Self {
            index: documents
                .iter()
                .map(|file| Entry::of_page(&file.names(), &file.whole.text))
                .collect(),
            documents,
            skipped,
        })
    }

    fn document(&self, url: &Url) -> Option<&Document> {
        self.documents.iter().find(|document| document.url == *url)
    }
}

impl Web for Docs {
    fn search(&self, query: &str, _: &Cancel) -> Result<Results, ToolError> {
        let hit = |at: usize| {
            let page = self.documents[at].page();
            Hit {
                snippet: passages::snippet(page, query),
                title: page.title.clone(),
                url: self.documents[at].url.clone(),
            }
        };
        // Notes are few and in the user's own words, so one shared word is enough.
        let found = rank::search(&self.index, query, 0.0);
        Ok(Results {
            omitted: found.len().saturating_sub(MAX_HITS),
            hits: found.into_iter().take(MAX_HITS).map(hit).collect(),
            warning: None,
        })
    }

    fn page(&self, url: &Url, _: &Cancel) -> Result<Page, ToolError> {
        Ok(self
            .document(url)
            .ok_or_else(|| unknown(url.as_str()))?
            .page()
            .clone())
    }

    fn weather(&self, _: &str, _: &Cancel) -> Result<Weather, ToolError> {
        Err("The documents hold no weather.".into())
    }

    fn zone(&self, _: &str, _: &Cancel) -> Result<Option<(String, String)>, ToolError> {
        Ok(None)
    }

    fn scope(&self) -> &str {
        "the user's documents"
    }

    fn is_local(&self) -> bool {
        true
    }

    /// Takes a path as a hit shows it, with or without its line, or an end of it that only one file has.
    fn address(&self, written: &str) -> Result<Url, ToolError> {
        let written = unquoted(written);
        let bare = written
            .strip_prefix('(')
            .and_then(|rest| rest.strip_suffix(')'))
            .unwrap_or(written);
        let line = bare
            .rsplit_once(':')
            .filter(|(_, line)| line.parse::<usize>().is_ok());
        let path = line.map_or(bare, |(path, _)| path).trim_start_matches("./");
        let mut found: Vec<_> = self
            .documents
            .iter()
            .filter(|file| Path::new(&file.name).ends_with(path))
            .collect();
        if found.iter().any(|file| file.name == path) {
            found.retain(|file| file.name == path);
        }
        match found[..] {
            [] => Err(unknown(written)),
            [file] => Ok(file.url.clone()),
            [file, ..] => Err(format!(
                "Several documents match. Give a whole path, such as {}.",
                file.name
            )
            .into()),
        }
    }

    fn place(&self, url: &Url, start: Option<usize>) -> Option<String> {
        let document = self.document(url)?;
        Some(match start.and_then(|start| document.line_at(start)) {
            Some(line) => format!("{}:{line}", document.name),
            None => document.name.clone(),
        })
    }

    fn list(&self, folder: &str, word: &str) -> Option<Page> {
        let path = folder.trim_start_matches("./");
        let is_inside = |file: &&Document| {
            let mut folders = Path::new(&file.name).ancestors().skip(1);
            path == "." || folders.any(|folder| folder.ends_with(path))
        };
        let mut files: Vec<&Document> = self.documents.iter().filter(is_inside).collect();
        // A number is a search result, even if a folder has the same name.
        if files.is_empty() || folder.parse::<u8>().is_ok() {
            return None;
        }
        files.retain(|file| {
            contains_word(&file.names(), word) || contains_word(&file.whole.text, word)
        });
        let title = match word {
            "" => format!("Files: {}", files.len()),
            word => format!("Files that have `{word}`: {}", files.len()),
        };
        let lines = files.iter().map(|file| format!("- {}\n", file.name));
        Some(Page::new(&title, lines.collect()))
    }
}

fn unknown(written: &str) -> ToolError {
    format!(
        "`{}` is not among the documents. Use Search, or ReadWeb with . to list them.",
        text::shorten(written, 20)
    )
    .into()
}
