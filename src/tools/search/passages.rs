//! Chooses the passages of some pages that best match a query. This is the `passages` guard.
//!
//! A small model seldom goes from a snippet to its page, and makes the fact up instead. So the
//! tools bring the best passages to the model. `split` cuts the passages, and `rank` scores them.

use super::Page;
use super::rank::{self, Entry, Query};
use super::split::{self, Passage};
use crate::text;

/// How much a passage loses for each place that its page is down the list of hits.
const RANK_PENALTY: f64 = 0.15;
/// A passage with less than this share of the best score is not worth its tokens.
const MIN_SHARE: f64 = 0.2;
const SNIPPET_TOKENS: usize = 80;

/// How many tokens the chosen passages may have.
#[derive(Clone, Copy)]
pub struct Budget {
    pub usual: usize,
    /// A list, a table or a code block may take the total up to this, so that it stays whole.
    pub max: usize,
}

/// The pages to show, the best first. Each is its position in `pages`, and its passages joined.
/// `header_tokens` gives the cost of the line that would introduce a page.
pub fn choose<'a>(
    pages: &'a [Page],
    query: &Query,
    budget: Budget,
    header_tokens: impl Fn(usize) -> usize,
) -> Vec<(usize, Passage<'a>)> {
    let mut chosen: Vec<(usize, Passage)> = Vec::new();
    let mut spent = 0;
    for (page, passage) in ranked(pages, query, budget.max * 3 / 4) {
        let known = chosen.iter().position(|(other, _)| *other == page);
        let cost = match known {
            Some(at) => chosen[at].1.cost_of(&passage),
            None => header_tokens(page) + text::tokens(&passage.text()),
        };
        let may_exceed = passage.is_block && spent < budget.usual * 3 / 4;
        let limit = if may_exceed { budget.max } else { budget.usual };
        if spent + cost > limit && !chosen.is_empty() {
            continue;
        }
        spent += cost;
        match known {
            Some(at) => chosen[at].1.add(&passage),
            None => chosen.push((page, passage)),
        }
    }
    chosen
}

/// The passages that match, the best first, each with the position of its page.
fn ranked<'a>(pages: &'a [Page], query: &Query, max_block: usize) -> Vec<(usize, Passage<'a>)> {
    let mut passages = Vec::new();
    let mut entries = Vec::new();
    for (at, page) in pages.iter().enumerate() {
        // A passage often says "it" for the subject of its page.
        let title = rank::with_dates(&page.title);
        for passage in split::passages(&page.text, max_block) {
            entries.push(Entry::new(&format!("{title}\n{}", passage.text())));
            passages.push((at, passage));
        }
    }
    let mut scored: Vec<_> = rank::scores(&entries, query)
        .into_iter()
        .zip(passages)
        .collect();
    for (score, (page, _)) in &mut scored {
        *score /= 1.0 + RANK_PENALTY * *page as f64;
    }
    scored.sort_by(|a, b| b.0.total_cmp(&a.0));
    let best = scored.first().map_or(0.0, |(score, _)| *score);
    scored.retain(|(score, _)| *score > best * MIN_SHARE);
    scored.into_iter().map(|(_, passage)| passage).collect()
}

/// The passages of one page that best match `query`, in about `tokens`.
pub fn best_of<'a>(page: &'a Page, query: &str, tokens: usize) -> Passage<'a> {
    let budget = Budget {
        usual: tokens,
        max: tokens,
    };
    let mut chosen = choose(
        std::slice::from_ref(page),
        &Query::new(query, ""),
        budget,
        |_| 0,
    );
    chosen.pop().unwrap_or_default().1
}

/// What a search engine would show of `page`: the text that matches, or else its start.
pub fn snippet(page: &Page, query: &str) -> String {
    let best = best_of(page, query, SNIPPET_TOKENS).text();
    let snippet = if best.is_empty() { &page.text } else { &best };
    text::one_line(&text::shorten(snippet, 2 * SNIPPET_TOKENS))
}
