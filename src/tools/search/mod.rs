//! The Search and ReadWeb tools.
//!
//! The tools only write the observations. They get their pages from a [`Web`], which is the live
//! web, the user's documents or the sample data. Nothing here starts a thread or uses the network.

mod handles;
pub(super) mod link;
pub(super) mod passages;
pub(super) mod rank;
mod read_web;
mod search_tool;
mod split;
mod state;

use std::sync::Arc;

use url::Url;

use super::weather::{GetWeather, Weather};
use super::{Calculator, Clock, Tool, ToolError};
use crate::text::terms::terms;
use crate::{Cancel, text};

const QUOTES: &str = "\"'`“”‘’「」";
const TITLE_TOKENS: usize = 30;
/// How many hits a search gives, as on a search engine's first page.
pub(super) const MAX_HITS: usize = 10;

/// Where the tools get their facts.
pub(crate) trait Web: Send + Sync {
    /// A search with no hits means that nothing matches. A search that failed is an error.
    fn search(&self, query: &str, cancel: &Cancel) -> Result<Results, ToolError>;

    /// A page's main text.
    fn page(&self, url: &Url, cancel: &Cancel) -> Result<Page, ToolError>;

    /// The pages of a search's hits, or of the first few. A page that cannot be read is `None`.
    fn hit_pages(&self, urls: &[Url], cancel: &Cancel) -> Vec<Option<Page>> {
        urls.iter().map(|url| self.page(url, cancel).ok()).collect()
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

    /// Whether it is only the user's files, and so knows no weather.
    fn is_local(&self) -> bool {
        false
    }

    /// The page that a model means by `written`.
    fn address(&self, written: &str) -> Result<Url, ToolError> {
        link::parse(written)
    }

    /// If the page is a file, its path, with the line that has byte `start` of the page's text.
    fn place(&self, _url: &Url, _start: Option<usize>) -> Option<String> {
        None
    }

    /// If `folder` is a folder of documents, a list of its files that have `word`.
    fn list(&self, _folder: &str, _word: &str) -> Option<Page> {
        None
    }
}

/// What a search found.
#[derive(Debug, Default)]
pub(crate) struct Results {
    /// The best is first.
    pub hits: Vec<Hit>,
    /// How many more pages matched.
    pub omitted: usize,
    /// Says which part of the search failed.
    pub warning: Option<String>,
}

/// One result of a search.
#[derive(Debug, Clone)]
pub(crate) struct Hit {
    pub title: String,
    pub snippet: String,
    pub url: Url,
}

/// A page's title and text. The text is plain, or simple Markdown.
#[derive(Debug, Clone, Default)]
pub(crate) struct Page {
    pub title: String,
    pub text: String,
    /// The label and the address of each link.
    pub links: Vec<(String, String)>,
}

impl Page {
    pub fn new(title: &str, text: String) -> Self {
        Self {
            title: title.into(),
            text,
            links: Vec::new(),
        }
    }
}

/// The five bundled tools, over `web`.
pub(crate) fn over(web: Arc<dyn Web>) -> Vec<Arc<dyn Tool>> {
    let mut all: Vec<Arc<dyn Tool>> = vec![Arc::new(Calculator::default())];
    all.extend(tools(web.clone()));
    all.push(Arc::new(Clock {
        find_city: Some(Arc::new(move |city, cancel| web.zone(city, cancel))),
    }));
    all
}

/// Search, ReadWeb and GetWeather over `web`.
pub(crate) fn tools(web: Arc<dyn Web>) -> Vec<Arc<dyn Tool>> {
    let state = state::SearchState::new(web.clone());
    let mut tools: Vec<Arc<dyn Tool>> = vec![
        Arc::new(search_tool::Search(state.clone())),
        Arc::new(read_web::ReadWeb(state)),
    ];
    if !web.is_local() {
        tools.push(Arc::new(GetWeather { web }));
    }
    tools
}

/// An observation of at most `room` tokens, label included. `write` is told how many are left for it.
pub(super) fn observe(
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
pub(super) fn unquoted(input: &str) -> &str {
    input.trim_matches(|c: char| c.is_whitespace() || QUOTES.contains(c))
}

fn short_title(title: &str) -> String {
    text::shorten(&text::one_line(title), TITLE_TOKENS)
}

/// Whether `text` has `word`, which is in lower case, as it is or with another ending.
pub(super) fn contains_word(text: &str, word: &str) -> bool {
    if word.is_empty() {
        return true;
    }
    let text = rank::normalize(text);
    let word = rank::normalize(word);
    // The terms of `C++` would match every `C`.
    let stems = if word.chars().all(char::is_alphabetic) {
        terms(&word)
    } else {
        Default::default()
    };
    text::one_line(&text).to_lowercase().contains(&word)
        || stems.len() == 1 && stems.is_subset(&terms(&text))
}
