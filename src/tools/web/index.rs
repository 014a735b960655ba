//! Full-text search in memory, for a collection of pages and for the user's own files alike.
//!
//! A page is its sorted terms, and a search looks its few terms up in every page. That is quick
//! enough for tens of thousands of pages, and needs no dictionary.

use std::thread;

use super::bm25;
use super::terms::{Bag, terms};

/// As many as a search engine's first page.
const HITS: usize = 8;
/// A word in the title counts as this many in the text.
const TITLE_WEIGHT: usize = 5;

#[derive(Debug, Clone, Default)]
pub struct Index(Vec<Entry>);

#[derive(Debug, Clone)]
pub struct Entry {
    title: Bag,
    text: Bag,
}

impl Entry {
    pub fn new(title: &str, text: &str) -> Self {
        Self { title: Bag::of(title), text: Bag::of(text) }
    }
}

impl Index {
    /// Indexes `pages` on all cores. `entry` says what to index of one.
    pub fn new<P: Sync>(pages: &[P], entry: impl Fn(&P) -> Entry + Sync) -> Self {
        let cores = thread::available_parallelism().map_or(1, usize::from);
        let shares = pages.chunks(pages.len().div_ceil(cores).max(1));
        let index = |share: &[P]| share.iter().map(&entry).collect::<Vec<_>>();
        thread::scope(|scope| {
            let workers: Vec<_> = shares.map(|share| scope.spawn(move || index(share))).collect();
            let done = workers.into_iter().map(|worker| worker.join());
            Self(done.flat_map(|entries| entries.unwrap_or_else(|panic| std::panic::resume_unwind(panic))).collect())
        })
    }

    /// The positions of the pages that match best, the best first.
    pub fn search(&self, query: &str) -> Vec<usize> {
        let pages = &self.0;
        let usual_size = pages.iter().map(|page| page.text.size()).sum::<usize>() as f64 / pages.len().max(1) as f64;
        let mut scores = vec![0.0; pages.len()];
        for term in terms(query) {
            let count = |page: &Entry| TITLE_WEIGHT * page.title.count(term) + page.text.count(term);
            let holding: Vec<_> = pages.iter().map(count).enumerate().filter(|(_, count)| *count > 0).collect();
            let rarity = bm25::rarity(holding.len(), pages.len());
            for (at, count) in holding {
                scores[at] += rarity * bm25::presence(count, pages[at].text.size(), usual_size);
            }
        }
        let mut found: Vec<usize> = (0..pages.len()).filter(|at| scores[*at] > 0.0).collect();
        found.sort_by(|a, b| scores[*b].total_cmp(&scores[*a]));
        found.truncate(HITS);
        found
    }
}
