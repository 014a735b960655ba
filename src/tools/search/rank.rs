//! Ranks texts with BM25, the usual formula of keyword search. The texts are pages or passages.
//!
//! A text's score is a sum over the query's terms. A term counts for more if few texts have it, if
//! this text has it often, and if this text is short. `text::terms` makes the terms.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use chrono::NaiveDate;
use regex::Regex;
use unicode_normalization::UnicodeNormalization;

use crate::text;
use crate::text::terms::{Bag, Term, characters, terms};

/// BM25's k1: how soon more of the same term stops counting.
const SATURATION: f64 = 1.2;
/// BM25's b: how much a long text loses for having more chances to match.
const LENGTH_PENALTY: f64 = 0.75;
/// The weight of a Chinese character alone, beside the pairs that it is in.
const CHARACTER_WEIGHT: f64 = 0.3;
/// The weight of a word that is in the user's question, but not in the model's query.
const QUESTION_WEIGHT: f64 = 0.5;
/// A word in a page's title counts this many times.
const TITLE_WEIGHT: usize = 5;
/// A longer query or question is mostly pasted text.
const MAX_QUERY_TOKENS: usize = 150;

/// The terms to look for, each with its weight.
pub struct Query(BTreeMap<Term, f64>);

impl Query {
    pub fn new(query: &str, question: &str) -> Self {
        let mut weights = BTreeMap::new();
        for (words, weight) in [(question, QUESTION_WEIGHT), (query, 1.0)] {
            let words = with_dates(text::head(words, MAX_QUERY_TOKENS));
            weights.extend(characters(&words).map(|term| (term, weight * CHARACTER_WEIGHT)));
            weights.extend(terms(&words).into_iter().map(|term| (term, weight)));
        }
        Self(weights)
    }
}

/// The terms of one text.
#[derive(Debug, Clone)]
pub struct Entry(Bag);

impl Entry {
    pub fn new(text: &str) -> Self {
        Self(Bag::of(&normalize(text)))
    }

    /// A whole page.
    pub fn of_page(title: &str, text: &str) -> Self {
        Self::new(&(format!("{}\n", with_dates(title)).repeat(TITLE_WEIGHT) + text))
    }
}

/// The score of each of `entries`. It is zero for a text that has no term of the query.
pub fn scores(entries: &[Entry], query: &Query) -> Vec<f64> {
    let total: usize = entries.iter().map(|entry| entry.0.size()).sum();
    let mean_size = total.max(1) as f64 / entries.len() as f64;
    let mut scores = vec![0.0; entries.len()];
    for (&term, weight) in &query.0 {
        let rarity = rarity(entries, term);
        for (Entry(bag), score) in entries.iter().zip(&mut scores) {
            let count = bag.count(term) as f64;
            let length = 1.0 - LENGTH_PENALTY + LENGTH_PENALTY * bag.size() as f64 / mean_size;
            *score += weight * rarity * count / (count + SATURATION * length);
        }
    }
    scores
}

fn rarity(entries: &[Entry], term: Term) -> f64 {
    let having = entries.iter().filter(|entry| entry.0.has(term)).count();
    idf(having, entries.len())
}

/// The inverse document frequency of a term that `having` of `all` texts have.
fn idf(having: usize, all: usize) -> f64 {
    ((all as f64 + 1.0) / (having as f64 + 0.5)).ln()
}

/// The positions of the pages that match `query`, the best first. A page must have `min_share` of
/// the query, where a rare word is a larger share, or have one of its words as often as a title.
pub fn search(pages: &[Entry], query: &str, min_share: f64) -> Vec<usize> {
    let mut query = Query::new(query, "");
    // Nearly every Chinese page has one of the query's characters.
    query.0.retain(|_, weight| *weight > CHARACTER_WEIGHT);
    let rarities: Vec<_> = query
        .0
        .keys()
        .map(|&term| (term, rarity(pages, term)))
        .collect();
    let total: f64 = rarities.iter().map(|(_, rarity)| rarity).sum();
    // A word that only one page has is always enough.
    let needed = f64::min(min_share * total, idf(1, pages.len()));
    let matches = |Entry(bag): &Entry| {
        let shared: f64 = rarities
            .iter()
            .filter(|(term, _)| bag.has(*term))
            .map(|(_, rarity)| rarity)
            .sum();
        shared > 0.0 && shared >= needed
            || query.0.keys().any(|&term| bag.count(term) >= TITLE_WEIGHT)
    };
    let scores = scores(pages, &query);
    let mut found: Vec<usize> = (0..pages.len()).filter(|&at| matches(&pages[at])).collect();
    found.sort_by(|&a, &b| scores[b].total_cmp(&scores[a]));
    found
}

/// `text` with one spelling for composed, decomposed and full-width characters.
pub fn normalize(text: &str) -> String {
    if text.is_ascii() {
        return text.into();
    }
    text.nfkc().collect()
}

/// `text`, and each date in it again as one word. So `March 7, 2025` matches `2025-03-07`.
pub fn with_dates(text: &str) -> String {
    static DATE: LazyLock<Regex> = LazyLock::new(|| {
        text::pattern(
            r"(?x) [0-9]{4} [-年] [0-9]{1,2} [-月] [0-9]{1,2}
            | [A-Za-z]{3,9} \  [0-9]{1,2} ,? \  [0-9]{4}
            | [0-9]{1,2} \  [A-Za-z]{3,9} \  [0-9]{4}",
        )
    });
    let text = normalize(text);
    let mut words = text.clone();
    for found in DATE.find_iter(&text) {
        for format in ["%Y-%m-%d", "%Y年%m月%d", "%B %d %Y", "%d %B %Y"] {
            if let Ok(date) = NaiveDate::parse_from_str(&found.as_str().replace(',', ""), format) {
                words += &date.format(" %Y%m%d").to_string();
            }
        }
    }
    words
}
