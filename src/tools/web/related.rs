//! Cures: a search engine that answers with results for some other query.
//!
//! A good result may share just one word with the query, or spell it differently. So little is asked
//! for, and only words that any page might hold do not count.

use std::sync::LazyLock;

use regex::Regex;

use crate::text;
use crate::text::terms::terms;
use crate::tools::search::{Hit, link};

/// Words that say nothing of the subject: Chinese has its "what" and "of" too. And a small number, a recent
/// year or a part of a URL is on every page.
static EMPTY_WORDS: LazyLock<Regex> = LazyLock::new(|| {
    text::pattern(concat!(
        "为什么|什么|多少|怎么样|怎么|怎样|如何|哪里|哪个|哪些|请问|一个|可以|最新|[的是了吗呢谁有]|",
        r"\b(?:[a-z]|[0-9]{1,2}|20[0-9]{2}|best|top|latest|site|https?|www|com|org)\b|[0-9]+[年月日]",
    ))
});
/// Scripts whose words have no spaces between them, or have particles joined to them.
static UNSPACED: LazyLock<Regex> =
    LazyLock::new(|| text::pattern(r"[\p{Han}\p{Hiragana}\p{Katakana}ー\p{Hangul}\p{Thai}]+"));
/// A shorter word is too easily one letter away from another.
const LEAST_MISSPELT: usize = 6;

/// Whether `hits` have anything to do with `query`. No hits, or nothing to go by, passes.
pub fn are_related(hits: &[Hit], query: &str) -> bool {
    let words = words(query);
    // A word in the title or the address says more than one in the snippet.
    let score = |hit: &Hit| {
        let heading = format!("{} {}", hit.title, link::readable(&hit.url));
        2 * count(&words, &heading) + count(&words, &hit.snippet)
    };
    let scores: Vec<usize> = hits.iter().map(score).collect();
    let sharing = scores.iter().filter(|score| **score > 0).count();
    words.is_empty() || scores.iter().any(|score| *score >= 2) || 3 * sharing >= hits.len()
}

/// The words of `query` that tell its subject. In a script with no spaces, each pair of characters is one.
fn words(query: &str) -> Vec<String> {
    let query = EMPTY_WORDS
        .replace_all(&query.to_lowercase(), " ")
        .into_owned();
    let spaced = UNSPACED.replace_all(&query, " ");
    let spaced = spaced
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| !terms(word).is_empty());
    let mut words: Vec<String> = spaced.map(String::from).collect();
    for run in UNSPACED.find_iter(&query) {
        let run: Vec<char> = run.as_str().chars().collect();
        words.extend(run.windows(run.len().min(2)).map(String::from_iter));
    }
    words
}

/// How many of `words` are in `text`, in any form.
fn count(words: &[String], text: &str) -> usize {
    let (text, stems) = (text.to_lowercase(), terms(text));
    let own: Vec<&str> = text
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .collect();
    let initials: String = own.iter().filter_map(|word| word.chars().next()).collect();
    let is_there = |word: &&String| {
        if UNSPACED.is_match(word) {
            return text.contains(*word);
        }
        let is_joined = own.windows(2).any(|pair| pair.concat() == **word);
        let is_acronym = word.len() >= 3 && initials.starts_with(*word);
        let is_misspelt = word.len() >= LEAST_MISSPELT
            && !similar::get_close_matches(word.as_str(), &own, 1, 0.82).is_empty();
        terms(word).iter().any(|stem| stems.contains(stem))
            || is_joined
            || is_acronym
            || is_misspelt
    };
    words.iter().filter(is_there).count()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each of `results` is `title: snippet`.
    fn pass(query: &str, results: &[&str]) -> bool {
        let hit = |result: &&str| {
            let (title, snippet) = result.split_once(": ").unwrap();
            Hit {
                title: title.into(),
                snippet: snippet.into(),
                url: "https://www.a.test/".parse().unwrap(),
            }
        };
        are_related(&results.iter().map(hit).collect::<Vec<_>>(), query)
    }

    #[test]
    fn results_for_another_query_do_not_pass() {
        let junk = [
            "How to reset the router: What is the best way in 2026? Here are 10.",
            "如何注册邮箱？有什么技巧: 2026年最新的方法是什么，需要多少时间",
            "Cheap flights: Long trips for less.",
            "Sign in: Your mail.",
        ];
        for query in [
            "How long is the Orlen Bridge?",
            "best 10 novels of 2026",
            "珠穆朗玛峰的高度是多少",
            "2026年春节是什么时候",
            "如何计算地球半径",
            "서울의 인구",
        ] {
            assert!(!pass(query, &junk), "{query}");
        }
    }

    #[test]
    fn one_word_in_common_is_enough_however_it_is_spelt() {
        for (query, result) in [
            (
                "who was the first person to reach the top of Everest",
                "Edmund Hillary: He climbed Everest in 1953.",
            ),
            ("bridges", "Tavy Bridge: A crossing."),
            ("Einstien birthday", "Albert Einstein: A physicist."),
            ("Zurich", "Zürich: A city."),
            ("NYC", "New York City: A city."),
            ("wifi", "Wi-Fi: A network."),
            ("1984 author", "George Orwell: He wrote 1984."),
            ("盐的熔点", "盐: 一种矿物。"),
            ("爱因斯坦是哪一年出生的", "愛因斯坦: 物理學家"),
            ("Python教程", "Learn Python: A course."),
            ("서울의 인구", "서울특별시: 대한민국"),
            ("とうきょうタワーのたかさ", "東京タワー: 電波塔"),
            ("C++", "A language: Compiled."),
        ] {
            assert!(pass(query, &[result, "Sign in: Your mail."]), "{query}");
        }
    }
}
