//! The `passages` guard: the sentences of a page that bear on the question.
//!
//! A small model seldom goes from a snippet to the page, or from one part to the next. It makes
//! the fact up instead. So the tools bring the likeliest sentences to it.

use std::collections::{BTreeMap, BTreeSet};

use super::{Page, bm25, split};
use crate::text;
use crate::text::terms::{Bag, Term, characters, terms};

/// A word that is in the question, but that the model left out of its query.
const QUESTION_WORD: f64 = 0.7;
/// A Chinese character alone, beside the pairs that it is in.
const CHARACTER: f64 = 0.3;
/// A word of the title says little within its page, where "it" means the same.
const TITLE_WORD: f64 = 0.25;
/// "It opened in 1902." is about whatever the sentence before it was about.
const CARRIED: f64 = 0.33;
/// A heading, or a line that ends in a colon, is about what follows.
const INTRODUCED: f64 = 0.6;
/// A sentence with less than this share of the best one's score is not worth its tokens.
pub const WORTH: f64 = 0.3;
const SNIPPET_TOKENS: usize = 80;

/// A sentence, and how well it matches.
pub struct Passage<'a> {
    /// Where it starts in the page's text.
    pub at: usize,
    pub text: &'a str,
    pub terms: Bag,
    pub score: f64,
}

impl Passage<'_> {
    /// Its tokens, and one for the joint.
    pub fn cost(&self) -> usize {
        text::tokens(self.text.trim()) + 1
    }
}

pub struct Ranking<'a> {
    /// Each page's sentences, the best first.
    pub pages: Vec<Vec<Passage<'a>>>,
    /// How rare each wanted term is among all these sentences.
    pub rarity: BTreeMap<Term, f64>,
}

/// Scores every sentence of `pages` with BM25, as if each were a document.
pub fn rank<'a>(pages: &'a [Page], query: &str, question: &str) -> Ranking<'a> {
    let wanted = wanted(query, question);
    let mut sentences: Vec<Vec<Passage>> = pages.iter().map(sentences).collect();
    let all: Vec<&Bag> = sentences
        .iter()
        .flatten()
        .map(|sentence| &sentence.terms)
        .collect();
    let usual_size =
        all.iter().map(|bag| bag.size()).sum::<usize>() as f64 / all.len().max(1) as f64;
    let rarity_of = |term| bm25::rarity(all.iter().filter(|bag| bag.has(term)).count(), all.len());
    let rarity: BTreeMap<Term, f64> = wanted.keys().map(|&term| (term, rarity_of(term))).collect();

    for (page, sentences) in pages.iter().zip(&mut sentences) {
        let title = Bag::of(&page.title);
        let mut carried = 0.0;
        for sentence in sentences.iter_mut() {
            let mut own = 0.0;
            for (&term, &weight) in wanted.iter().filter(|(term, _)| sentence.terms.has(**term)) {
                let weight = if title.has(term) {
                    weight * TITLE_WORD
                } else {
                    weight
                };
                let presence = bm25::presence(
                    sentence.terms.count(term),
                    sentence.terms.size(),
                    usual_size,
                );
                own += weight * rarity[&term] * presence;
            }
            sentence.score = own + carried;
            carried = own * share_passed_on(sentence.text);
        }
        sentences.sort_by(|a, b| b.score.total_cmp(&a.score));
    }
    Ranking {
        pages: sentences,
        rarity,
    }
}

/// The terms to look for, each with its weight.
fn wanted(query: &str, question: &str) -> BTreeMap<Term, f64> {
    // A long question is mostly pasted text.
    let question = text::head(question, 200);
    let mut wanted = BTreeMap::new();
    wanted.extend(
        characters(question)
            .chain(characters(query))
            .map(|term| (term, CHARACTER)),
    );
    wanted.extend(
        terms(question)
            .into_iter()
            .map(|term| (term, QUESTION_WORD)),
    );
    wanted.extend(terms(query).into_iter().map(|term| (term, 1.0)));
    wanted
}

fn sentences(page: &Page) -> Vec<Passage<'_>> {
    let (mut all, mut at) = (Vec::new(), 0);
    for text in split::sentences(&page.text) {
        if text.contains(char::is_alphanumeric) {
            all.push(Passage {
                at,
                text,
                terms: Bag::of(text),
                score: 0.0,
            });
        }
        at += text.len();
    }
    all
}

/// How much of a sentence's score goes to the next one.
fn share_passed_on(sentence: &str) -> f64 {
    let line = sentence.trim_end();
    let is_heading = line.ends_with(char::is_alphanumeric) && text::tokens(line) <= 12;
    match sentence[line.len()..].contains('\n') {
        false => CARRIED,
        true if is_heading || line.ends_with([':', '：']) => INTRODUCED,
        true => 0.0,
    }
}

/// The sentences of `page` from byte `from` on that match `wanted`, within `budget` tokens.
pub fn further_down(page: &Page, from: usize, wanted: &str, mut budget: usize) -> String {
    let ranking = rank(std::slice::from_ref(page), wanted, "");
    // A sentence that only repeats the title is noise.
    let telling = &terms(wanted) - &terms(&page.title);
    let best = ranking.pages[0].first().map_or(0.0, |best| best.score);
    let (mut chosen, mut seen) = (Vec::new(), BTreeSet::new());
    for passage in ranking.pages[0]
        .iter()
        .take_while(|passage| passage.score >= best * WORTH)
    {
        let is_telling = telling.iter().any(|term| passage.terms.has(*term));
        if is_telling
            && passage.at >= from
            && passage.cost() <= budget
            && seen.insert(text::letters(passage.text))
        {
            budget -= passage.cost();
            chosen.push(passage);
        }
    }
    join(chosen)
}

/// What a search engine would show of `page`: the sentences that match, or else its start.
pub fn snippet(page: &Page, query: &str) -> String {
    let matching = further_down(page, 0, query, SNIPPET_TOKENS);
    if matching.is_empty() {
        text::shorten(&page.text, SNIPPET_TOKENS)
    } else {
        matching
    }
}

/// One line in the page's own order, with an ellipsis where something was left out.
pub fn join(mut passages: Vec<&Passage>) -> String {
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
