//! The Search tool.

use std::sync::Arc;
use std::time::Duration;

use super::handles::Handles;
use super::shelf::Shelf;
use super::{Hit, Web, link, observe, passages, unquoted};
use crate::tools::{Args, Context, Example, NO_RESULTS, Tool, ToolError};
use crate::{Spec, Type, text};

const HITS: usize = 4;
const TITLE_TOKENS: usize = 25;
const SNIPPET_TOKENS: usize = 50;
/// A longer URL is cut, if a handle can stand for it.
const URL_TOKENS: usize = 50;
const OPENED: usize = 3;
const OPENING_TIME: Duration = Duration::from_secs(2);
const PASSAGE_TOKENS: usize = 150;

pub struct Search {
    pub web: Arc<dyn Web>,
    pub shelf: Arc<Shelf>,
    pub handles: Option<Arc<Handles>>,
    pub passages: bool,
}

impl Tool for Search {
    fn spec(&self) -> Spec {
        Spec::new("Search", "Searches the web for facts.").required("query", Type::String, "a few key words")
    }

    fn run(&self, args: &Args, context: &mut Context) -> Result<String, ToolError> {
        let query = text::one_line(args.text("query"));
        if unquoted(&query).is_empty() {
            return Err("The query is empty. Use Search with a few key words.".into());
        }
        let hits = tidy(self.web.search(&query, context.cancel())?);
        observe(&*self.web, context.room, |room| Ok(self.show(hits, &query, room, context)))
    }

    fn read_only(&self) -> bool {
        true
    }

    fn identity(&self, args: &Args) -> String {
        let counts = |c: &char| !c.is_whitespace() && !"\"'`“”‘’「」".contains(*c);
        let query: String = args.text("query").to_lowercase().chars().filter(counts).collect();
        query.trim_end_matches(|c| ".,;:!?…。，；：！？".contains(c)).to_string()
    }

    fn examples(&self) -> Vec<Example> {
        crate::tools::examples::search()
    }
}

impl Search {
    fn show(&self, mut hits: Vec<Hit>, query: &str, room: usize, context: &Context) -> String {
        if hits.is_empty() {
            return format!("{NO_RESULTS} You can try other words, or say that you could not find it.");
        }
        let mut lines: Vec<String> = hits.iter().enumerate().map(|(index, hit)| self.line(index, hit)).collect();
        // In a small room, the last hits make way for the passages.
        let kept_free = if self.passages { PASSAGE_TOKENS.min(room / 3) } else { 0 };
        while lines.len() > 1 && text::tokens(&lines.join("\n")) + kept_free > room {
            lines.pop();
        }
        hits.truncate(lines.len());
        if let Some(handles) = &self.handles {
            handles.remember(&hits);
        }
        if self.passages {
            let left = room.saturating_sub(text::tokens(&lines.join("\n")) + 2 * OPENED);
            for (index, passage) in self.passages(&hits, query, PASSAGE_TOKENS.min(left), context) {
                lines[index] += &format!("\n  {passage}");
            }
            // A small model reads little but the first hit. The numbers stay the engine's.
            if let Some(best) = passages::exact_hit(&hits, query) {
                lines[..=best].rotate_right(1);
            }
        }
        lines.join("\n")
    }

    fn line(&self, index: usize, hit: &Hit) -> String {
        let url = link::readable(&hit.url);
        let (number, url) = match self.handles {
            Some(_) => (format!("[{}] ", index + 1), text::shorten(&url, URL_TOKENS)),
            None => (String::new(), url),
        };
        let colon = if hit.snippet.is_empty() { "" } else { ": " };
        format!("{number}{}{colon}{} ({url})", hit.title, hit.snippet)
    }

    /// What the first hits' pages add, each with the index of its hit.
    fn passages(&self, hits: &[Hit], query: &str, budget: usize, context: &Context) -> Vec<(usize, String)> {
        let urls: Vec<_> = hits.iter().take(OPENED).map(|hit| hit.url.clone()).collect();
        let pages = self.shelf.open_all(&urls, OPENING_TIME, context.cancel());
        let opened = pages.iter().enumerate().filter_map(|(at, page)| Some((at, (&hits[at], page.as_deref()?))));
        let (indexes, opened): (Vec<_>, Vec<_>) = opened.unzip();
        let found = passages::for_hits(&opened, query, context.question(), budget);
        indexes.into_iter().zip(found).filter(|(_, passage)| !passage.is_empty()).collect()
    }
}

/// The first few hits, each page once, cut to the length that the model will see.
fn tidy(hits: Vec<Hit>) -> Vec<Hit> {
    let cut = |words: &str, limit| text::shorten(&text::one_line(words), limit);
    let mut kept: Vec<Hit> = Vec::new();
    for Hit { title, snippet, mut url } in hits {
        url.set_fragment(None);
        if kept.len() < HITS && kept.iter().all(|hit| hit.url != url) {
            kept.push(Hit { title: cut(&title, TITLE_TOKENS), snippet: cut(&snippet, SNIPPET_TOKENS), url });
        }
    }
    kept
}
