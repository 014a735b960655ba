//! The Search tool. It sends one query to its [`Web`](super::Web), opens the first hits, and shows
//! what `passages` chooses from them. Then it lists the other hits.

use std::sync::Arc;

use super::passages::{self, Budget};
use super::rank::Query;
use super::state::SearchState;
use super::{Hit, Page, QUOTES, Results, link, observe, short_title, unquoted};
use crate::tool::{Args, Context, Tool, ToolError};
use crate::{Guard, Message, Source, Spec, Type, text};

/// How many hits show their snippets, with `passages` off.
const SNIPPET_HITS: usize = 4;
const SNIPPET_TOKENS: usize = 50;
/// The size of the line that counts the other hits.
const FOOTER_TOKENS: usize = 12;
/// The room that a large result keeps, to name the other hits.
const LIST_TOKENS: usize = 250;

pub struct Search(pub SearchState);

/// What is shown of one hit.
struct Shown {
    /// The hit's position in the results.
    hit: usize,
    text: String,
    /// The byte of the page at which its best passage starts.
    start: Option<usize>,
}

impl Tool for Search {
    fn spec(&self) -> Spec {
        let description = format!("Searches {} for facts.", self.0.web.scope());
        Spec::new("Search", &description).required("query", Type::String, "a whole question")
    }

    fn run(&self, args: &Args, context: &mut Context) -> Result<String, ToolError> {
        let query = text::one_line(args.text("query"));
        if unquoted(&query).is_empty() {
            return Err("The query is empty. Use Search with a question.".into());
        }
        let mut results = self.0.web.search(&query, context.cancel())?;
        results.hits = without_duplicates(results.hits);
        observe(&*self.0.web, context.room, |room| {
            if results.hits.is_empty() {
                context.found_nothing();
                return Ok("No results.".into());
            }
            let size = context.sizes.search.min(room);
            let reserved = if size > 4 * LIST_TOKENS {
                LIST_TOKENS
            } else {
                FOOTER_TOKENS
            };
            let budget = Budget {
                usual: size.saturating_sub(reserved),
                max: (3 * size).min(room * 9 / 10),
            };
            let mut shown = Vec::new();
            if self.0.passages {
                shown = self.best_passages(&results.hits, &query, budget, context);
            }
            if shown.is_empty() {
                shown = snippets(&results.hits);
            }
            Ok(self.write(&results, &shown, size, context))
        })
    }

    fn read_only(&self) -> bool {
        true
    }

    fn identity(&self, args: &Args) -> String {
        let mut query = args.text("query").to_lowercase();
        query.retain(|c| !c.is_whitespace() && !QUOTES.contains(c));
        query
            .trim_end_matches(|c| ".,;:!?…。，；：！？".contains(c))
            .into()
    }

    fn without(&self, guard: Guard) -> Option<Arc<dyn Tool>> {
        Some(Arc::new(Self(self.0.without(guard)?)))
    }

    fn recall(&self, result: &Message) {
        self.0.handles.recall(result);
    }
}

impl Search {
    fn best_passages(
        &self,
        hits: &[Hit],
        query: &str,
        budget: Budget,
        context: &Context,
    ) -> Vec<Shown> {
        let urls: Vec<_> = hits.iter().map(|hit| hit.url.clone()).collect();
        let mut opened = self.0.web.hit_pages(&urls, context.cancel());
        opened.resize(hits.len(), None);
        let pages: Vec<Page> = hits.iter().zip(opened).map(with_snippet).collect();
        let query = Query::new(query, context.question());
        let header_tokens = |at: usize| text::tokens(&self.header(1, &hits[at], None).0) + 2;
        let chosen = passages::choose(&pages, &query, budget, header_tokens);
        let shown = chosen.into_iter().map(|(hit, passage)| Shown {
            hit,
            text: passage.text(),
            start: Some(passage.start),
        });
        shown.collect()
    }

    /// The line `[number] title (address)`, and the address.
    fn header(&self, number: usize, hit: &Hit, start: Option<usize>) -> (String, String) {
        let place = self.0.web.place(&hit.url, start);
        let address = place.unwrap_or_else(|| link::readable(&hit.url));
        let mut line = format!("{} ({address})", hit.title);
        if self.0.numbers {
            line = format!("[{number}] {line}");
        }
        (line, address)
    }

    /// Writes the observation. It names the other hits while it has fewer than `size` tokens.
    fn write(
        &self,
        results: &Results,
        shown: &[Shown],
        size: usize,
        context: &mut Context,
    ) -> String {
        let mut lines = Vec::from_iter(results.warning.clone());
        let mut sources = Vec::new();
        for Shown { hit, text, start } in shown {
            let hit = &results.hits[*hit];
            let (header, address) = self.header(sources.len() + 1, hit, *start);
            lines.push(match text.lines().count() {
                0 => header,
                1 => format!("{header}: {text}"),
                _ => format!("{header}:\n{text}"),
            });
            sources.push(Source::new(&hit.title, &address, text));
        }

        let more = results.hits.len() + results.omitted - shown.len();
        let last = results.hits.len();
        if self.0.numbers && last > shown.len() {
            lines.push(format!("{more} more matched. ReadWeb opens 1 to {last}."));
        } else if more > 0 {
            lines.push(format!("{more} more matched."));
        }
        for (at, hit) in results.hits.iter().enumerate() {
            if shown.iter().any(|shown| shown.hit == at) {
                continue;
            }
            let (header, address) = self.header(sources.len() + 1, hit, None);
            // Without its number, a hit can only be opened by its address.
            if !self.0.numbers || text::tokens(&lines.join("\n")) + text::tokens(&header) <= size {
                lines.push(header);
            }
            // This source only records the number. With no title or text, no answer will cite it.
            sources.push(Source::new("", &address, ""));
        }

        if self.0.numbers {
            self.0.handles.number(&mut sources);
        }
        for source in sources {
            context.cite(source);
        }
        lines.join("\n")
    }
}

fn snippets(hits: &[Hit]) -> Vec<Shown> {
    let shown = hits
        .iter()
        .take(SNIPPET_HITS)
        .enumerate()
        .map(|(at, hit)| Shown {
            hit: at,
            text: text::shorten(&hit.snippet, SNIPPET_TOKENS),
            start: None,
        });
    shown.collect()
}

/// A hit's page, with its snippet if the page lacks it. A page may fail, or need JavaScript.
fn with_snippet((hit, page): (&Hit, Option<Page>)) -> Page {
    let mut text = page.unwrap_or_default().text;
    // An engine cuts its snippet anywhere, so only the start is compared.
    let start = hit.snippet.split('…').next().unwrap_or_default();
    if !text::letters(&text).contains(&text::letters(text::head(start, 10))) || text.is_empty() {
        text += &format!("\n\n{}", hit.snippet);
    }
    Page::new(&hit.title, text)
}

/// Each page once, with its title and snippet on one line.
fn without_duplicates(hits: Vec<Hit>) -> Vec<Hit> {
    let mut unique: Vec<Hit> = Vec::new();
    for mut hit in hits {
        hit.url.set_fragment(None);
        hit.title = short_title(&hit.title);
        hit.snippet = text::one_line(&hit.snippet);
        if unique.iter().all(|other| other.url != hit.url) {
            unique.push(hit);
        }
    }
    unique
}
