//! The three tools that reach the web: Search, ReadWeb and GetWeather.
//!
//! The tools only word the observations. The facts come from a [`Web`]: [`Live`] asks the real
//! services, a [`World`] holds pages in memory, and [`Docs`] holds the user's own files.

mod approval;
mod bm25;
mod both;
mod desk;
mod docs;
mod evidence;
mod handles;
mod index;
mod link;
mod live;
mod passages;
mod read;
pub(crate) mod region;
mod search;
mod shelf;
mod split;
#[cfg(test)]
mod tests;
mod weather;
mod world;

use std::sync::Arc;

use url::Url;

pub(crate) use approval::WithApproval;
pub(crate) use both::Both;
pub(crate) use docs::Docs;
pub(crate) use live::{Live, Probe};
pub use live::{Sources, standard_with};
pub(crate) use weather::Weather;
pub(crate) use world::World;

use super::{Tool, ToolError};
use crate::text::terms;
use crate::{Cancel, text};

/// Where the tools get their facts.
pub(crate) trait Web: Send + Sync {
    /// The hits, best first. None means that nothing matches; a search that failed is an error.
    fn search(&self, query: &str, cancel: &Cancel) -> Result<Vec<Hit>, ToolError>;

    /// A page's main text.
    fn page(&self, url: &Url, cancel: &Cancel) -> Result<Page, ToolError>;

    /// The same for a hit that Search opens by itself.
    fn hit_page(&self, url: &Url, cancel: &Cancel) -> Result<Page, ToolError> {
        self.page(url, cancel)
    }

    /// The weather at the place that `city` most likely means.
    fn weather(&self, city: &str, cancel: &Cancel) -> Result<Weather, ToolError>;

    /// The name of the place that `city` most likely means, and its IANA time zone.
    fn zone(&self, city: &str, cancel: &Cancel) -> Result<Option<(String, String)>, ToolError>;

    /// A last line for every observation, if the facts are not from the real web.
    fn label(&self) -> Option<&str> {
        None
    }

    /// What is searched, as the model is told.
    fn scope(&self) -> &str {
        "the web"
    }

    /// Whether a page needs no download.
    fn is_in_memory(&self) -> bool {
        false
    }

    /// Whether it is only the user's files, and so knows no weather.
    fn is_local(&self) -> bool {
        false
    }

    /// The page that a model means by `written`.
    fn address(&self, written: &str) -> Result<Url, ToolError> {
        link::parse(written)
    }

    /// If the page is a file, its path and the line that `sentence` starts on.
    fn place(&self, _url: &Url, _sentence: &str) -> Option<String> {
        None
    }
}

/// One result of a search.
#[derive(Debug, Clone)]
pub(crate) struct Hit {
    pub title: String,
    pub snippet: String,
    pub url: Url,
}

/// A page as text, with a line for each paragraph.
#[derive(Debug, Clone)]
pub(crate) struct Page {
    pub title: String,
    pub text: String,
}

/// Search, ReadWeb and GetWeather over `web`.
pub(crate) fn tools(web: Arc<dyn Web>) -> Vec<Arc<dyn Tool>> {
    let desk = desk::Desk::new(web.clone());
    let mut tools: Vec<Arc<dyn Tool>> = vec![
        Arc::new(search::Search(desk.clone())),
        Arc::new(read::ReadWeb(desk)),
    ];
    if !web.is_local() {
        tools.push(Arc::new(weather::GetWeather { web }));
    }
    tools
}

/// An observation of at most `room` tokens, label included. `write` is told how many are left for it.
fn observe(
    web: &dyn Web,
    room: usize,
    write: impl FnOnce(usize) -> Result<String, ToolError>,
) -> Result<String, ToolError> {
    let label = web
        .label()
        .map(|label| format!("\n{label}"))
        .unwrap_or_default();
    // One token is kept for the ellipsis of a cut.
    let room = room.saturating_sub(text::tokens(&label) + 1);
    Ok(text::shorten(&text::printable(&write(room)?), room) + &label)
}

/// `input` without the quotes that a model may put around it.
fn unquoted(input: &str) -> &str {
    input.trim_matches(|c: char| c.is_whitespace() || "\"'`“”‘’「」".contains(c))
}
