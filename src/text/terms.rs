//! Splits text into search terms. Words are stemmed, so that `founded` matches `founder`.

use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap};

use rust_stemmers::{Algorithm, Stemmer};

use crate::text::is_han;

/// The hash of a word's stem, or of a pair of Chinese characters. Hashes keep an index small and
/// fast.
pub type Term = u32;
pub type Terms = BTreeSet<Term>;

const STOP_WORDS: &str = "a about an and are as at be been by can did do does for from had has have he her his how i in \
    is it its many me much of on or s she tell than that the their there they this to was were what when where \
    which who whom whose why with you";
/// Particles and question words. A pair that contains one would match by accident.
const HAN_STOP_WORDS: [char; 9] = ['的', '是', '了', '吗', '呢', '哪', '谁', '什', '么'];
/// The most stems in a thread's cache.
const CACHE_SIZE: usize = 200_000;

/// The distinct terms of `text`.
pub fn terms(text: &str) -> Terms {
    words_and_pairs(text).into_iter().collect()
}

/// A term for each Chinese character, so that 出生 matches 生于, and a word of one character is
/// found.
pub fn characters(text: &str) -> impl Iterator<Item = Term> {
    text.chars()
        .filter(|c| is_content_han(*c))
        .map(|c| hash([c]))
}

/// A title without a remark or a site's name: `Mercury (planet) - Wikipedia` gives `Mercury`.
pub fn bare(title: &str) -> &str {
    let ends = ["(", "（", " - ", " – ", " — ", "|", "_"]
        .iter()
        .filter_map(|mark| title.find(mark));
    &title[..ends.min().unwrap_or(title.len())]
}

/// The terms of the [`bare`] title.
pub fn name(title: &str) -> Terms {
    terms(bare(title))
}

/// A bag of words: all the terms of a text, sorted, with duplicates.
#[derive(Debug, Clone, Default)]
pub struct Bag(Box<[Term]>);

impl Bag {
    pub fn of(text: &str) -> Self {
        let mut all = words_and_pairs(text);
        all.extend(characters(text));
        all.sort_unstable();
        Self(all.into())
    }

    pub fn has(&self, term: Term) -> bool {
        self.0.binary_search(&term).is_ok()
    }

    pub fn count(&self, term: Term) -> usize {
        // Hashes are spread evenly, so a term's value predicts its position. A scan from there
        // reads adjacent memory, which over thousands of pages is faster than a binary search.
        let guess = ((u64::from(term) * self.0.len() as u64) >> Term::BITS) as usize;
        let (below, above) = self.0.split_at(guess);
        let before = below.iter().rev().take_while(|other| **other >= term);
        let after = above.iter().take_while(|other| **other <= term);
        before.chain(after).filter(|other| **other == term).count()
    }

    pub fn size(&self) -> usize {
        self.0.len()
    }
}

fn words_and_pairs(text: &str) -> Vec<Term> {
    let words = text.split(|c: char| is_han(c) || !c.is_alphanumeric());
    let mut all: Vec<Term> = words
        .filter(|word| !word.is_empty())
        .filter_map(cached_term)
        .collect();
    if text.is_ascii() {
        return all;
    }
    // Chinese has no spaces, and most of its words are two characters long.
    for run in text
        .split(|c| !is_content_han(c))
        .filter(|run| !run.is_empty())
    {
        let run: Vec<char> = run.chars().collect();
        all.extend(
            run.windows(run.len().min(2))
                .map(|pair| hash(pair.iter().copied())),
        );
    }
    all
}

fn is_content_han(c: char) -> bool {
    is_han(c) && !HAN_STOP_WORDS.contains(&c)
}

/// The term of `word`, or `None` for a stop word. Stemming is slow, so the result is cached.
fn cached_term(word: &str) -> Option<Term> {
    thread_local!(static CACHE: RefCell<HashMap<String, Option<Term>>> = RefCell::default());
    CACHE.with_borrow_mut(|seen| {
        if let Some(term) = seen.get(word) {
            return *term;
        }
        if seen.len() >= CACHE_SIZE {
            seen.clear();
        }
        let lower = word.to_lowercase();
        let is_stop_word =
            lower.len() <= 5 && STOP_WORDS.split(' ').any(|stop_word| stop_word == lower);
        let term = (!is_stop_word).then(|| hash(stem(&lower).chars()));
        seen.insert(word.to_string(), term);
        term
    })
}

fn stem(word: &str) -> String {
    // The stemmer knows only English, and is slow on long data that is not a word.
    if word.len() > 30 || !word.bytes().all(|byte| byte.is_ascii_lowercase()) {
        return word.to_string();
    }
    let stem = Stemmer::create(Algorithm::English).stem(regular(word));
    // Remove -er and -or too, so that "founder" matches "founded".
    let root = stem
        .strip_suffix("er")
        .or(stem.strip_suffix("or"))
        .filter(|root| root.len() >= 4);
    root.unwrap_or(&stem).to_string()
}

/// Maps common irregular English words to a form that the stemmer can match.
fn regular(word: &str) -> &str {
    match word {
        "born" => "birth",
        "death" => "die",
        "built" => "build",
        "wrote" | "written" | "writer" => "write",
        "began" | "begun" => "begin",
        "made" | "maker" => "make",
        "sold" => "sell",
        "won" | "winner" => "win",
        "height" | "tall" => "high",
        "length" => "long",
        "depth" => "deep",
        "width" => "wide",
        "weight" => "weigh",
        other => other,
    }
}

/// FNV-1a, over the bytes of each code point.
fn hash(characters: impl IntoIterator<Item = char>) -> Term {
    let mut hash: u32 = 0x811c_9dc5;
    for c in characters {
        for byte in u32::from(c).to_le_bytes() {
            hash = (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193);
        }
    }
    hash
}
