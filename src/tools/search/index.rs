//! Full-text search in memory, for a collection of pages and for the user's own files alike.
//!
//! A page is its sorted terms, and a search looks its few terms up in every page. That is quick
//! enough for tens of thousands of pages, and needs no dictionary.

use super::bm25;
use crate::text;
use crate::text::terms::{Bag, Term, terms};

/// As many as a search engine's first page.
const HITS: usize = 8;
/// A longer query is cut, as an engine would.
const QUERY_TOKENS: usize = 150;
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
        Self {
            title: Bag::of(title),
            text: Bag::of(text),
        }
    }

    fn count(&self, term: Term) -> usize {
        TITLE_WEIGHT * self.title.count(term) + self.text.count(term)
    }
}

impl Index {
    pub fn new<P>(pages: &[P], entry: impl Fn(&P) -> Entry) -> Self {
        Self(pages.iter().map(entry).collect())
    }

    /// The positions of the pages that match best, the best first. One whose title has no word of the query
    /// must hold `least_share` of it, where a rare word is a larger share.
    pub fn search(&self, query: &str, least_share: f64) -> Vec<usize> {
        let (pages, asked) = (&self.0, terms(text::head(query, QUERY_TOKENS)));
        // A row for each page and a column for each term. Page by page is kinder to the processor's cache.
        let row = |page: &Entry| asked.iter().map(|term| page.count(*term)).collect();
        let counts: Vec<Vec<usize>> = pages.iter().map(row).collect();
        let holding = |column: usize| counts.iter().filter(|row| row[column] > 0).count();
        let rarities: Vec<f64> = (0..asked.len())
            .map(|column| bm25::rarity(holding(column), pages.len()))
            .collect();
        let enough = least_share * rarities.iter().sum::<f64>();
        // A word that one page alone has is always enough, however many are found nowhere.
        let enough = enough.min(bm25::rarity(1, pages.len()));
        let usual_size = pages.iter().map(|page| page.text.size()).sum::<usize>() as f64
            / pages.len().max(1) as f64;

        let mut found = Vec::new();
        for (at, page) in pages.iter().enumerate() {
            let (mut score, mut held) = (0.0, 0.0);
            for (&count, rarity) in counts[at]
                .iter()
                .zip(&rarities)
                .filter(|(count, _)| **count > 0)
            {
                score += rarity * bm25::presence(count, page.text.size(), usual_size);
                held += rarity;
            }
            if held > 0.0 && held >= enough || asked.iter().any(|term| page.title.has(*term)) {
                found.push((score, at));
            }
        }
        found.sort_by(|a, b| b.0.total_cmp(&a.0));
        found.into_iter().take(HITS).map(|(_, at)| at).collect()
    }
}
