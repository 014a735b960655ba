//! Which of the pages that the model saw its answer rests on.
//!
//! A model that is asked for its source makes one up. So we look: what the answer adds to the
//! question should be in the text that the model was shown. If it is not, no page is named.

use std::sync::LazyLock;

use regex::Regex;

use crate::guards::Step;
use crate::text::numbers;
use crate::text::terms::{Bag, Terms, name, terms};
use crate::{Source, text};

/// The share of an answer's news that a page must hold.
const HELD: f64 = 0.45;
/// A number is the point of the sentence that it is in, and a Chinese character is half a word.
const NUMBER: f64 = 3.0;
const CHARACTER: f64 = 0.5;
/// A verdict adds few words of its own to the question's, such as "is older". A refusal adds more.
const VERDICT_WORDS: f64 = 2.0;

/// A word of the answer, or one Chinese character.
struct Word {
    /// Its stem, or the pairs that the character is in.
    forms: Terms,
    weight: f64,
    is_number: bool,
}

impl Word {
    fn is_in(&self, text: &Bag) -> bool {
        self.forms.iter().any(|form| text.has(*form))
    }
}

/// The pages that `answer` rests on, of those that `steps` showed.
pub fn sources(question: &str, answer: &str, steps: &[Step]) -> Vec<Source> {
    let seen: Vec<Source> = steps.iter().flat_map(|step| step.sources.clone()).collect();
    let direct = supporting(question, answer, &seen);
    if !direct.is_empty() {
        return direct;
    }
    // A number that a tool worked out is on no page, so follow it back to the numbers that went in.
    let mut wanted: Vec<&str> = numbers::long(answer).collect();
    let mut operands = Vec::new();
    for sum in steps.iter().rev().filter(|step| step.sources.is_empty()) {
        if wanted.iter().any(|number| numbers::gives(&sum.text, number)) {
            operands.extend(numbers::long(&sum.call.input).filter(|number| !numbers::has(question, number)));
            wanted.extend(&operands);
        }
    }
    let mut pages: Vec<Source> = Vec::new();
    for page in operands.iter().filter_map(|number| seen.iter().find(|page| numbers::has(&page.shown, number))) {
        if pages.iter().all(|named| named.url != page.url) {
            pages.push(page.clone());
        }
    }
    pages
}

/// The source that holds `answer`, the two that it compares, or none.
fn supporting(question: &str, answer: &str, sources: &[Source]) -> Vec<Source> {
    let (asked, said) = (Bag::of(&plain(question)), words(&plain(answer)));
    let mut news: Vec<&Word> = said.iter().filter(|word| !word.is_in(&asked)).collect();
    let only_repeats = news.is_empty();
    if only_repeats {
        news = said.iter().collect();
    }
    let shown: Vec<Bag> =
        sources.iter().map(|source| Bag::of(&plain(&format!("{}\n{}", source.title, source.shown)))).collect();
    let weight = |counts: &dyn Fn(&Word) -> bool| news.iter().filter(|word| counts(word)).map(|word| word.weight).sum();
    let held: Vec<f64> = shown.iter().map(|text| weight(&|word| word.is_in(text))).collect();
    let all: f64 = weight(&|_| true);
    // Of two that hold as much, the later is the one that the model went on to look for.
    let Some(best) = (0..sources.len()).max_by(|a, b| held[*a].total_cmp(&held[*b])).filter(|_| all > 0.0) else {
        return Vec::new();
    };

    // The numbers of a comparison may be worked out, and so be on neither page.
    if let Some([one, other]) = two_subjects(&asked, sources) {
        let unshown = |word: &Word| !word.is_in(&shown[one]) && !word.is_in(&shown[other]);
        let own_words: f64 = weight(&|word| !word.is_number && unshown(word));
        let best_words: f64 = weight(&|word| !word.is_number && word.is_in(&shown[best]));
        let is_one_fact = !only_repeats && held[best] >= all && best_words >= VERDICT_WORDS;
        let is_from_elsewhere =
            best != one && best != other && weight(&|word| unshown(word) && word.is_in(&shown[best])) > 0.0;
        if !is_one_fact && !is_from_elsewhere && own_words <= VERDICT_WORDS.max(all / 3.0) {
            return vec![sources[one].clone(), sources[other].clone()];
        }
    }
    if held[best] >= HELD * all { vec![sources[best].clone()] } else { Vec::new() }
}

/// Two sources, in the order shown, whose titles name different things in the question.
fn two_subjects(asked: &Bag, sources: &[Source]) -> Option<[usize; 2]> {
    let mut subjects: Vec<(usize, Terms)> = Vec::new();
    for (at, source) in sources.iter().enumerate() {
        // People are asked about by one of their names, which Chinese sets apart with a dot.
        for name in source.title.split('·').map(name) {
            let named: Terms = name.iter().copied().filter(|term| asked.has(*term)).collect();
            if !named.is_empty() && 2 * named.len() >= name.len() {
                subjects.push((at, named));
            }
        }
    }
    subjects.sort_by_key(|(_, named)| std::cmp::Reverse(named.len()));
    let (one, first) = subjects.first()?;
    let (other, _) =
        subjects.iter().find(|(at, named)| sources[*at].url != sources[*one].url && !named.is_subset(first))?;
    Some([*one.min(other), *one.max(other)])
}

fn words(text: &str) -> Vec<Word> {
    let mut words = Vec::new();
    for word in text.split(|c: char| text::is_han(c) || !c.is_alphanumeric()) {
        let is_number = word.starts_with(|c: char| c.is_ascii_digit());
        words.push(Word { forms: terms(word), weight: if is_number { NUMBER } else { 1.0 }, is_number });
    }
    for run in text.split(|c| !text::is_han(c)) {
        let run: Vec<char> = run.chars().collect();
        for at in (0..run.len()).filter(|at| !terms(&run[*at].to_string()).is_empty()) {
            let around: String = run[at.saturating_sub(1)..run.len().min(at + 2)].iter().collect();
            words.push(Word { forms: terms(&around), weight: CHARACTER, is_number: false });
        }
    }
    words.retain(|word| !word.forms.is_empty());
    words
}

/// `text` with 1,284 written as 1284.
fn plain(text: &str) -> String {
    static THOUSANDS: LazyLock<Regex> = LazyLock::new(|| text::pattern(r"\b,([0-9]{3})"));
    THOUSANDS.replace_all(text, "$1").into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cited(question: &str, answer: &str) -> String {
        let pages = [
            ("Harl Tower", "Harl Tower is 1,204 metres tall. Una Brack designed it in 1911."),
            ("Moss Tower (Graz)", "Moss Tower is 310 metres tall. It was built in 1850."),
            ("Una Brack", "Una Brack was an architect, born in Lowfield."),
            ("青岚桥", "青岚桥全长820米，由白云舟设计，1957年通车。"),
            ("约翰·石川", "石川是工程师，出生于1901年。"),
            ("玛丽·林德", "林德是画家，出生于1930年。"),
        ];
        let sources = pages.map(|(title, shown)| Source::new(title, title, shown));
        let titles: Vec<_> = supporting(question, answer, &sources).into_iter().map(|source| source.title).collect();
        titles.join(" + ")
    }

    #[test]
    fn an_answer_names_the_page_that_holds_its_news() {
        for (question, answer, page) in [
            ("How tall is Harl Tower?", "Harl Tower is 1204 metres high.", "Harl Tower"),
            ("How tall is Moss Tower?", "310", "Moss Tower (Graz)"),
            ("Who designed Harl Tower?", "It was Una Brack, in 1911.", "Harl Tower"),
            ("Where was the designer of Harl Tower born?", "Una Brack was born in Lowfield.", "Una Brack"),
            ("青岚桥是谁设计的？", "青岚桥是白云舟设计的。", "青岚桥"),
            ("青岚桥是哪一年建成的？", "青岚桥于1957年建成。", "青岚桥"),
            ("哈尔塔有多高？", "哈尔塔高1204米。", "Harl Tower"),
        ] {
            assert_eq!(cited(question, answer), page, "{answer}");
        }
    }

    #[test]
    fn a_comparison_names_both_sides() {
        let towers = "Harl Tower + Moss Tower (Graz)";
        for (question, answer, pages) in [
            ("Which was built first, Harl Tower or Moss Tower?", "Moss Tower", towers),
            ("Which was built first, Harl Tower or Moss Tower?", "Moss Tower is older: it is from 1850.", towers),
            ("How much taller is Harl Tower than Moss Tower?", "It is 894 metres taller.", towers),
            ("石川和林德谁先出生？", "石川比林德早出生29年。", "约翰·石川 + 玛丽·林德"),
        ] {
            assert_eq!(cited(question, answer), pages, "{answer}");
        }
    }

    #[test]
    fn an_answer_from_nowhere_names_no_page() {
        for (question, answer) in [
            ("How tall is Harl Tower?", "Harl Tower is 900 metres tall."),
            ("Who designed Moss Tower?", "Moss Tower was designed by Ivo Brandt."),
            ("Who owns Harl Tower?", "I could not find who owns Harl Tower."),
            ("Which is wider, Harl Tower or Moss Tower?", "I could not find that."),
            ("青岚桥是谁设计的？", "青岚桥是王大明设计的。"),
            ("青岚桥有多宽？", "没有找到青岚桥的宽度。"),
            ("How tall is Harl Tower?", ""),
        ] {
            assert_eq!(cited(question, answer), "", "{answer}");
        }
    }
}
