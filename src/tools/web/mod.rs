//! The three tools that reach the web: Search, ReadWeb and GetWeather.
//!
//! The tools only word the observations. The facts come from a [`Web`]: [`Live`] asks the real
//! services, and a [`World`] holds a few pages in memory.

mod handles;
mod link;
mod live;
mod passages;
mod read;
mod search;
mod shelf;
mod split;
mod terms;
#[cfg(test)]
mod tests;
mod weather;
mod world;

use std::sync::Arc;

use url::Url;

pub(crate) use live::{Live, Probe, Sources};
pub(crate) use weather::Weather;
pub(crate) use world::World;

use super::{Tool, ToolError};
use crate::guard::Guards;
use crate::{Cancel, Guard, text};

/// Where the tools get their facts.
pub(crate) trait Web: Send + Sync {
    /// The hits, best first. None means that nothing matches; a search that failed is an error.
    fn search(&self, query: &str, cancel: &Cancel) -> Result<Vec<Hit>, ToolError>;

    /// A page's main text.
    fn page(&self, url: &Url, cancel: &Cancel) -> Result<Page, ToolError>;

    /// The weather at the place that `city` most likely means.
    fn weather(&self, city: &str, cancel: &Cancel) -> Result<Weather, ToolError>;

    /// The name of the place that `city` most likely means, and its IANA time zone.
    fn zone(&self, city: &str, cancel: &Cancel) -> Result<Option<(String, String)>, ToolError>;

    /// A last line for every observation, if the facts are not from the real web.
    fn label(&self) -> Option<&str> {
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
pub(crate) fn tools(web: Arc<dyn Web>, guards: &Guards) -> Vec<Arc<dyn Tool>> {
    let shelf = Arc::new(shelf::Shelf::new(web.clone()));
    let handles = guards.on(Guard::Handles).then(Arc::<handles::Handles>::default);
    let passages = guards.on(Guard::Passages);
    vec![
        Arc::new(search::Search { web: web.clone(), shelf: shelf.clone(), handles: handles.clone(), passages }),
        Arc::new(read::ReadWeb { web: web.clone(), shelf, handles, passages }),
        Arc::new(weather::GetWeather { web }),
    ]
}

/// An observation of at most `room` tokens, label included. `write` is told how many are left for it.
fn observe(
    web: &dyn Web,
    room: usize,
    write: impl FnOnce(usize) -> Result<String, ToolError>,
) -> Result<String, ToolError> {
    let label = web.label().map(|label| format!("\n{label}")).unwrap_or_default();
    // One token is kept for the ellipsis of a cut.
    let room = room.saturating_sub(text::tokens(&label) + 1);
    Ok(text::shorten(&text::printable(&write(room)?), room) + &label)
}

/// `input` without the quotes that a model may put around it.
fn unquoted(input: &str) -> &str {
    input.trim_matches(|c: char| c.is_whitespace() || "\"'`“”‘’「」".contains(c))
}
