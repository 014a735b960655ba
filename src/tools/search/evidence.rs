//! Which pages a search shows, and how much of each.
//!
//! A small model takes any number that it sees for the answer, and each token is a wait. So one
//! page is shown, and another only for a reason. The query alone chooses the pages: the question
//! would pull every search back to the page of its first step. It helps to choose the sentences.

use std::collections::BTreeSet;

use super::Page;
use super::passages::{self, Passage, Ranking, WORTH};
use crate::text;
use crate::text::terms::{Bag, Terms, name, terms};

const MOST_PAGES: usize = 3;
/// A page accounts for the words of its title and of this many of its best sentences.
const TELLING_SENTENCES: usize = 3;
/// What a page gains if the query names it.
const NAMED: f64 = 1.5;
/// What is left to a page that does not mention the name in the query.
const STRANGER: f64 = 0.5;
/// What a page loses for each place further down the engine's list.
const RANK_STEP: f64 = 0.08;
/// The share of the query that a further page must add.
const ADDS: f64 = 0.2;
/// A page that fits this nearly as well as the best may be the right one.
const RIVAL: f64 = 0.85;
/// A page's first sentence says what it is about.
const FIRST_SENTENCE: f64 = 0.25;
/// What the sentences of a page that is shown only in case are worth.
const IN_CASE: f64 = 0.8;
/// The answer may share no word with the question, so all of a page this short is worth showing.
const SHORT_PAGE_TOKENS: usize = 500;

/// What a search shows of one page.
pub struct Excerpt<'a> {
    /// The page's position among those that were given.
    pub page: usize,
    pub text: String,
    /// The sentence that matches best.
    pub best: &'a str,
}

/// How one page answers to the query.
struct Candidate {
    page: usize,
    name: Terms,
    is_named: bool,
    /// The terms of the query that are in its title.
    subject: Terms,
    /// The terms of the query that it accounts for.
    covered: Terms,
    fit: f64,
}

/// Whether `query` holds the whole name in `title`.
pub fn names(query: &Terms, title: &str) -> bool {
    let name = name(title);
    !name.is_empty() && name.is_subset(query)
}

/// The best of `pages`, which are in the engine's order, within `budget` tokens. The best page is first.
pub fn choose<'a>(
    pages: &'a [Page],
    query: &str,
    question: &str,
    budget: usize,
) -> Vec<Excerpt<'a>> {
    let ranking = passages::rank(pages, query, question);
    let mut shown = worth_showing(candidates(pages, &ranking, &terms(query)), &ranking);
    shown.truncate(MOST_PAGES.min(1 + budget / 70));

    let mut offers: Vec<(f64, usize, &Passage)> = Vec::new();
    for (place, candidate) in shown.iter().enumerate() {
        let worths = worths(
            &ranking.pages[candidate.page],
            place == 0 || candidate.is_named,
        );
        offers.extend(worths.map(|(worth, passage)| (worth, candidate.page, passage)));
    }
    offers.sort_by(|a, b| b.0.total_cmp(&a.0));

    let titles: usize = shown
        .iter()
        .map(|candidate| text::tokens(&pages[candidate.page].title) + 4)
        .sum();
    let mut left = budget.saturating_sub(titles);
    let (mut chosen, mut seen) = (vec![Vec::new(); pages.len()], BTreeSet::new());
    for (_, page, passage) in offers.into_iter().filter(|(worth, ..)| *worth >= WORTH) {
        if (passage.cost() <= left || seen.is_empty()) && seen.insert(text::letters(passage.text)) {
            left = left.saturating_sub(passage.cost());
            chosen[page].push(passage);
        }
    }

    let mut excerpts = Vec::new();
    for Candidate { page, .. } in shown {
        let best = chosen[page].first().map_or("", |passage| passage.text);
        if excerpts.is_empty() || !best.is_empty() {
            excerpts.push(Excerpt {
                page,
                best,
                text: passages::join(std::mem::take(&mut chosen[page])),
            });
        }
    }
    excerpts
}

/// Every page, the one that fits best first.
fn candidates(pages: &[Page], ranking: &Ranking, query: &Terms) -> Vec<Candidate> {
    let named: Vec<Terms> = pages
        .iter()
        .filter(|page| names(query, &page.title))
        .map(|page| name(&page.title))
        .collect();
    // A title of one word may be in the query by chance.
    let has_full_name = named.iter().any(|name| name.len() > 1);
    let mut all = Vec::new();
    for (at, page) in pages.iter().enumerate() {
        let (name, title) = (name(&page.title), Bag::of(&page.title));
        // Who asks for New York City does not mean York.
        let is_outdone = named
            .iter()
            .any(|longer| longer.len() > name.len() && longer.is_superset(&name));
        // Nor does Paris mean "Paris (film)", if there is a plain "Paris".
        let has_unasked_remark = !terms(&page.title).is_subset(query);
        let is_namesake =
            has_unasked_remark && pages.iter().any(|other| terms(&other.title) == name);
        let is_named = named.contains(&name) && !is_outdone && !is_namesake;
        let subject: Terms = query
            .iter()
            .copied()
            .filter(|term| title.has(*term))
            .collect();
        let mut covered = subject.clone();
        for passage in ranking.pages[at].iter().take(TELLING_SENTENCES) {
            covered.extend(query.iter().filter(|term| passage.terms.has(**term)));
        }
        let mut fit = weight(&covered, ranking) * (1.0 - RANK_STEP * at as f64);
        if is_named {
            fit *= NAMED;
        } else if has_full_name && !named.iter().any(|name| name.is_subset(&covered)) {
            fit *= STRANGER;
        }
        all.push(Candidate {
            page: at,
            name,
            is_named,
            subject,
            covered,
            fit,
        });
    }
    all.sort_by(|a, b| b.fit.total_cmp(&a.fit));
    all
}

/// The best candidate, and each other that has a reason to be shown.
fn worth_showing(candidates: Vec<Candidate>, ranking: &Ranking) -> Vec<Candidate> {
    let findable: Terms = candidates
        .iter()
        .flat_map(|candidate| &candidate.covered)
        .copied()
        .collect();
    let enough = ADDS * weight(&findable, ranking);
    let mut shown: Vec<Candidate> = Vec::new();
    let (mut covered, mut subjects) = (Terms::new(), Terms::new());
    for candidate in candidates {
        let adds = |terms: &Terms| weight(&(terms - &covered), ranking) > enough;
        let has_reason = shown.first().is_none_or(|best| {
            // The other side of a comparison.
            let is_other_subject = candidate.is_named && !candidate.name.is_subset(&subjects)
                || adds(&candidate.subject);
            // A page with the right words that never mentions the subject is about a neighbour.
            let mentions_subject = best.subject.is_subset(&candidate.covered);
            is_other_subject
                || mentions_subject
                    && (adds(&candidate.covered) || candidate.fit > RIVAL * best.fit)
        });
        if has_reason {
            covered.extend(&candidate.covered);
            subjects.extend(&candidate.subject);
            shown.push(candidate);
        }
    }
    shown
}

fn weight(terms: &Terms, ranking: &Ranking) -> f64 {
    terms
        .iter()
        .filter_map(|term| ranking.rarity.get(term))
        .fold(0.0, |sum, rarity| sum + rarity)
}

/// What each of a page's sentences is worth, on a scale that all pages share, so that both sides of a comparison show.
fn worths<'a, 'p>(
    sentences: &'a [Passage<'p>],
    is_subject: bool,
) -> impl Iterator<Item = (f64, &'a Passage<'p>)> {
    let top = sentences
        .first()
        .map_or(0.0, |best| best.score)
        .max(f64::MIN_POSITIVE);
    let start = sentences.iter().map(|passage| passage.at).min();
    let is_short = sentences.iter().map(Passage::cost).sum::<usize>() <= SHORT_PAGE_TOKENS;
    sentences.iter().enumerate().map(move |(place, passage)| {
        let mut worth = passage.score / top;
        if Some(passage.at) == start {
            worth += FIRST_SENTENCE;
        }
        if !is_subject {
            worth *= IN_CASE;
        } else if is_short {
            worth += WORTH;
        }
        // Each page gets its best sentence before any gets a second.
        (if place == 0 { f64::MAX } else { worth }, passage)
    })
}
