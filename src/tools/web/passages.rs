//! The `passages` guard: the sentences of a page that bear on the question.
//!
//! A small model seldom goes from a snippet to the page, or from one part to the next. It makes
//! the fact up instead. So the tools bring the likeliest sentences to it.

use std::collections::{BTreeMap, BTreeSet};

use super::terms::{Terms, terms};
use super::{Hit, Page, split};
use crate::text;

/// A word of the title says little within its page, where "it" means the same.
const TITLE_WORD: f64 = 0.25;
/// A passage with less than this share of the best one's score is not worth its tokens.
const WORTH: f64 = 0.45;

/// The share that a passage needs if it is not from the best page.
const RIVAL: f64 = 0.8;

#[derive(Clone, Copy)]
struct Passage<'a> {
    page: usize,
    /// Where it starts in the page's text.
    at: usize,
    text: &'a str,
    score: f64,
    /// Whether it matches a word beyond those of the page's title.
    is_specific: bool,
}

/// The first hit whose title is the very query.
pub fn exact_hit(hits: &[Hit], query: &str) -> Option<usize> {
    let query = terms(query);
    hits.iter().position(|hit| terms(&hit.title) == query)
}

/// For each hit and its page, the sentences to show under it: `budget` tokens in all.
pub fn for_hits(opened: &[(&Hit, &Page)], query: &str, question: &str, budget: usize) -> Vec<String> {
    let pages: Vec<&Page> = opened.iter().map(|(_, page)| *page).collect();
    let mut ranked = score(&pages, &format!("{query} {question}"));
    let fits: Vec<f64> = opened.iter().enumerate().map(|(rank, (hit, _))| fit(hit, rank, query)).collect();
    ranked.iter_mut().for_each(|passage| passage.score *= fits[passage.page]);
    ranked.sort_by(|a, b| b.score.total_cmp(&a.score));
    let best_page = ranked.first().map_or(0, |passage| passage.page);
    let best_score = ranked.first().map_or(0.0, |passage| passage.score);

    // A namesake's page has the same words and other facts, so a second page must match about as well.
    ranked.retain(|passage| passage.page == best_page || passage.score >= best_score * RIVAL);

    let held: Vec<String> = opened.iter().map(|(hit, _)| text::letters(&(hit.title.clone() + &hit.snippet))).collect();
    ranked.retain(|passage| !held[passage.page].contains(&text::letters(passage.text)));
    // The answer may share no word with the question, so a short page is shown whole.
    let (whole, mut others): (Vec<_>, Vec<_>) = ranked.iter().partition(|passage| passage.page == best_page);
    let chosen = if cost(&whole) <= budget {
        others.retain(|passage| passage.is_specific && passage.score >= best_score * WORTH);
        let others = choose(others, budget - cost(&whole));
        [whole, others].concat()
    } else {
        // A sentence that only repeats the title is noise, if any says more.
        if ranked.iter().any(|passage| passage.is_specific) {
            ranked.retain(|passage| passage.is_specific);
        }
        choose(ranked, budget)
    };
    (0..pages.len()).map(|page| join(chosen.iter().filter(|passage| passage.page == page))).collect()
}

/// The sentences of `page` from byte `from` on that match `wanted`, within `budget` tokens.
pub fn further_down(page: &Page, from: usize, wanted: &str, budget: usize) -> String {
    let mut ranked = score(&[page], wanted);
    ranked.retain(|passage| passage.is_specific);
    ranked.sort_by(|a, b| b.score.total_cmp(&a.score));
    let best_score = ranked.first().map_or(0.0, |passage| passage.score);
    ranked.retain(|passage| passage.at >= from && passage.score >= best_score * WORTH);
    join(choose(ranked, budget).iter())
}

/// Every sentence, scored by the words that it shares with `wanted`. A rare word counts for more.
fn score<'a>(pages: &[&'a Page], wanted: &str) -> Vec<Passage<'a>> {
    let wanted = terms(wanted);
    let mut matched: Vec<(Passage, Terms)> = Vec::new();
    for (index, page) in pages.iter().enumerate() {
        let mut at = 0;
        for sentence in split::sentences(&page.text) {
            let passage = Passage { page: index, at, text: sentence, score: 0.0, is_specific: false };
            matched.push((passage, &terms(sentence) & &wanted));
            at += sentence.len();
        }
    }
    let mut counts = BTreeMap::<&String, f64>::new();
    matched.iter().flat_map(|(_, shared)| shared).for_each(|term| *counts.entry(term).or_default() += 1.0);
    let rarity = |term| (1.0 + matched.len() as f64 / counts[term]).ln();

    let titles: Vec<Terms> = pages.iter().map(|page| terms(&page.title)).collect();
    let mut scored: Vec<Passage> = Vec::new();
    for (passage, shared) in &matched {
        let title = &titles[passage.page];
        let weight = |term| rarity(term) * if title.contains(term) { TITLE_WORD } else { 1.0 };
        let mut score = shared.iter().map(weight).fold(0.0, |sum, weight| sum + weight);
        let mut is_specific = !shared.is_subset(title);
        // "It opened in 1902." is about whatever the sentence before it was about.
        if let Some(before) = scored.last().filter(|before| passage.at > 0 && continues(before.text, passage.text)) {
            score += before.score / 2.0;
            is_specific |= before.is_specific;
        }
        scored.push(Passage { score, is_specific, ..*passage });
    }
    scored
}

fn continues(before: &str, sentence: &str) -> bool {
    let pronouns = ["It ", "Its ", "He ", "His ", "She ", "Her ", "They ", "Their ", "This ", "它", "他", "她", "其"];
    !before.ends_with('\n') && pronouns.iter().any(|pronoun| sentence.starts_with(pronoun))
}

/// How far a hit is about what was searched for. The engine's order counts only a little.
fn fit(hit: &Hit, rank: usize, query: &str) -> f64 {
    let (title, query) = (terms(&hit.title), terms(query));
    let overlap = (&title & &query).len() as f64 / (&title | &query).len().max(1) as f64;
    (1.0 + 2.0 * overlap).powi(2) * (1.0 - 0.05 * rank as f64)
}

/// The best of `ranked` that fit in `budget`, none of them twice.
fn choose(ranked: Vec<Passage>, mut budget: usize) -> Vec<Passage> {
    let least = ranked.first().map_or(0.0, |best| best.score * WORTH);
    let (mut chosen, mut seen) = (Vec::new(), BTreeSet::new());
    for passage in ranked.into_iter().take_while(|passage| passage.score > 0.0 && passage.score >= least) {
        if cost(&[passage]) <= budget && seen.insert(text::letters(passage.text)) {
            budget -= cost(&[passage]);
            chosen.push(passage);
        }
    }
    chosen
}

/// Tokens, with one more for each joint.
fn cost(passages: &[Passage]) -> usize {
    passages.iter().map(|passage| text::tokens(passage.text) + 1).sum()
}

/// One line in the page's own order, with an ellipsis where something was left out.
fn join<'a>(passages: impl Iterator<Item = &'a Passage<'a>>) -> String {
    let mut passages: Vec<_> = passages.collect();
    passages.sort_by_key(|passage| passage.at);
    let (mut line, mut end) = (String::new(), 0);
    for passage in passages {
        if !line.is_empty() && passage.at > end {
            line.push_str(" … ");
        }
        line.push_str(passage.text);
        end = passage.at + passage.text.len();
    }
    text::one_line(&line)
}
