//! The Search tool.

use std::sync::Arc;

use super::state::SearchState;
use super::{Hit, Page, evidence, link, observe, split, unquoted};
use crate::text::terms::{bare, name, terms};
use crate::tool::{Args, Context, Tool, ToolError};
use crate::{Guard, Message, Source, Spec, Type, text};

/// How many pages of the query's hits are opened, or listed if `passages` is off.
const HITS: usize = 4;
/// How many more may come from a search for the question.
const QUESTION_HITS: usize = 2;
/// A longer question is no query, and stays away from the search engine.
const QUESTION_TOKENS: usize = 60;
const TITLE_TOKENS: usize = 25;
const SNIPPET_TOKENS: usize = 50;
const HOP_TOKENS: usize = 80;

pub struct Search(pub SearchState);

/// A hit, and what is shown of its page.
struct Found {
    hit: Hit,
    text: String,
    /// The sentence that a file's line number points at.
    best: String,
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
        let hits = tidy(self.0.web.search(&query, context.cancel())?);
        observe(&*self.0.web, context.room, |room| {
            let found = if self.0.passages {
                self.evidence(hits, &query, room, context)
            } else {
                snippets(hits)
            };
            Ok(self.show(found, room, context))
        })
    }

    fn read_only(&self) -> bool {
        true
    }

    fn identity(&self, args: &Args) -> String {
        let counts = |c: &char| !c.is_whitespace() && !"\"'`“”‘’「」".contains(*c);
        let query: String = args
            .text("query")
            .to_lowercase()
            .chars()
            .filter(counts)
            .collect();
        query
            .trim_end_matches(|c| ".,;:!?…。，；：！？".contains(c))
            .to_string()
    }

    fn without(&self, guard: Guard) -> Option<Arc<dyn Tool>> {
        Some(Arc::new(Self(self.0.without(guard)?)))
    }

    fn recall(&self, result: &Message) {
        self.0
            .handles
            .iter()
            .for_each(|handles| handles.recall(result));
    }
}

impl Search {
    /// Opens the likeliest hits, and takes their best sentences.
    fn evidence(&self, hits: Vec<Hit>, query: &str, room: usize, context: &Context) -> Vec<Found> {
        let likeliest = self.worth_opening(hits.clone(), query, context);
        let mut found = self.read(&likeliest, query, context.sizes.search.min(room), context);
        if let Some(next) = next_hop(&hits, &found, context.question()) {
            found.extend(self.read(std::slice::from_ref(next), &next.title, HOP_TOKENS, context));
        }
        found
    }

    fn read(&self, hits: &[Hit], query: &str, budget: usize, context: &Context) -> Vec<Found> {
        let urls: Vec<_> = hits.iter().map(|hit| hit.url.clone()).collect();
        let opened = self.0.web.hit_pages(&urls, context.cancel());
        let pages: Vec<Page> = hits
            .iter()
            .zip(opened)
            .map(|(hit, page)| all_known(hit, page.as_ref()))
            .collect();
        let excerpts = evidence::choose(&pages, query, context.question(), budget);
        let found = |excerpt: evidence::Excerpt| Found {
            hit: hits[excerpt.page].clone(),
            best: excerpt.best.into(),
            text: excerpt.text,
        };
        excerpts.into_iter().map(found).collect()
    }

    /// The first hit, those that the query names, and the next best, all in the engine's order.
    fn worth_opening(&self, hits: Vec<Hit>, query: &str, context: &Context) -> Vec<Hit> {
        let asked = terms(query);
        let is_named = |hit: &Hit| evidence::names(&asked, &hit.title);
        let mut ranked: Vec<(usize, Hit)> = hits.into_iter().enumerate().collect();
        ranked.sort_by_cached_key(|(rank, hit)| *rank > 0 && !is_named(hit));
        ranked.truncate(HITS);
        ranked.sort_by_key(|(rank, _)| *rank);
        let mut hits: Vec<Hit> = ranked.into_iter().map(|(_, hit)| hit).collect();

        // A model's few words may have dropped the point, so if they name no page the question gets a try too.
        let question = text::one_line(text::head(context.question(), QUESTION_TOKENS + 1));
        let says_more =
            text::tokens(&question) <= QUESTION_TOKENS && !terms(&question).is_subset(&asked);
        if says_more && !hits.is_empty() && !hits.iter().any(is_named) {
            // The query has its hits, so this search may fail.
            let more = self
                .0
                .web
                .search(&question, context.cancel())
                .unwrap_or_default();
            hits.extend(more.into_iter().take(QUESTION_HITS));
        }
        tidy(hits)
    }

    /// A line for each page, as far as `room` goes.
    fn show(&self, found: Vec<Found>, room: usize, context: &mut Context) -> String {
        if found.is_empty() {
            context.found_nothing();
            return "No results.".into();
        }
        let (mut lines, mut sources) = (Vec::new(), Vec::new());
        for (Found { hit, text, best }, number) in found.into_iter().zip(1..) {
            let place = self.0.web.place(&hit.url, &best);
            let address = place.clone().unwrap_or_else(|| link::readable(&hit.url));
            let (title, said) = (
                &hit.title,
                if text.is_empty() {
                    String::new()
                } else {
                    format!(": {text}")
                },
            );
            lines.push(match (&self.0.handles, place) {
                (Some(_), None) => format!("[{number}] {title}{said}"),
                (Some(_), Some(place)) => format!("[{number}] {title} ({place}){said}"),
                (None, _) => format!("{title}{said} ({address})"),
            });
            if number > 1 && text::tokens(&lines.join("\n")) > room {
                lines.pop();
                break;
            }
            let handle = self.0.handles.is_some().then_some(number);
            sources.push(Source {
                handle,
                ..Source::new(title, &address, &text)
            });
        }
        self.0
            .handles
            .iter()
            .for_each(|handles| handles.remember(&sources));
        sources.into_iter().for_each(|source| context.cite(source));
        lines.join("\n")
    }
}

/// A hit that the best page names and the question does not. A small model seldom goes on to it by itself.
fn next_hop<'a>(hits: &'a [Hit], found: &[Found], question: &str) -> Option<&'a Hit> {
    let Found {
        hit: best, text, ..
    } = found.first()?;
    let (asked, told) = (terms(question), terms(&format!("{} {text}", best.title)));
    if asked.is_subset(&told) {
        return None;
    }
    let (known, text) = (&asked | &terms(&best.title), text.to_lowercase());
    let is_new = |hit: &&Hit| {
        found.iter().all(|shown| shown.hit.url != hit.url) && !name(&hit.title).is_subset(&known)
    };
    hits.iter()
        .filter(is_new)
        .find(|hit| text.contains(&bare(&hit.title).trim().to_lowercase()))
}

/// The first hits as the engine gave them.
fn snippets(hits: Vec<Hit>) -> Vec<Found> {
    let found = |hit: Hit| Found {
        text: text::shorten(&hit.snippet, SNIPPET_TOKENS),
        best: hit.snippet.clone(),
        hit,
    };
    hits.into_iter().take(HITS).map(found).collect()
}

/// A hit's page, if it came, and whatever its snippet adds.
fn all_known(hit: &Hit, page: Option<&Page>) -> Page {
    let mut known = page.map_or_else(String::new, |page| format!("{}\n", page.text));
    let held = text::letters(&known);
    for sentence in hit.snippet.split_inclusive('…').flat_map(split::sentences) {
        // An engine cuts its snippet anywhere, so only the start is compared.
        if !held.contains(&text::letters(text::head(sentence, 10))) {
            known.push_str(sentence);
        }
    }
    Page {
        title: hit.title.clone(),
        text: known,
    }
}

/// Each page once, with its title and snippet on one line.
fn tidy(hits: Vec<Hit>) -> Vec<Hit> {
    let line = |words: &str| text::one_line(&text::printable(&text::one_line(words)));
    let mut kept: Vec<Hit> = Vec::new();
    for Hit {
        title,
        snippet,
        mut url,
    } in hits
    {
        url.set_fragment(None);
        if kept.iter().all(|hit| hit.url != url) {
            kept.push(Hit {
                title: text::shorten(&line(&title), TITLE_TOKENS),
                snippet: line(&snippet),
                url,
            });
        }
    }
    kept
}
