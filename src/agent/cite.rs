//! Chooses the sources of an answer, among the pages that tools showed to the model.
//!
//! A model that is asked for its source may invent one. So we compare the answer with the text that
//! the model saw. What the answer adds to the question decides which rule applies:
//!
//! 1. A number of three digits or more: name the page that has each number. If a tool calculated
//!    the number, name the pages that have the numbers of that calculation.
//! 2. Only words: name the page that has most of them. It must have more than half.
//! 3. Nothing, as when the answer picks one side of a comparison: name the pages whose titles are
//!    in the question.

use crate::Source;
use crate::guards::Step;
use crate::text::terms::{Terms, characters, name, terms};
use crate::text::{is_han, numbers};

/// The pages that `answer` is based on.
pub fn sources(question: &str, answer: &str, steps: &[Step]) -> Vec<Source> {
    let pages: Vec<&Source> = steps.iter().flat_map(|step| &step.sources).collect();
    // Of equal pages, a later step's wins, since the model went on to look for it. Within one
    // search, the better hit wins.
    let preferred_last: Vec<&Source> = steps
        .iter()
        .flat_map(|step| step.sources.iter().rev())
        .collect();
    let answered = words(answer);
    let mut chosen = if numbers::long(answer).any(|number| !numbers::has(question, number)) {
        by_numbers(question, answer, steps, &preferred_last)
    } else if !answered.is_subset(&words(question)) {
        by_words(question, answer, &preferred_last)
    } else if !answered.is_empty() {
        by_titles(&terms(question), &pages)
    } else {
        Vec::new()
    };
    let mut urls = std::collections::BTreeSet::new();
    chosen.retain(|page| urls.insert(&page.url));
    chosen.into_iter().cloned().collect()
}

/// The terms of `text`, with Chinese as single characters, because a pair may span two words.
fn words(text: &str) -> Terms {
    let mut words = terms(&text.replace(is_han, " "));
    words.extend(characters(text));
    words
}

fn by_numbers<'a>(
    question: &str,
    answer: &str,
    steps: &[Step],
    pages: &[&'a Source],
) -> Vec<&'a Source> {
    let page_with = |number: &str| {
        pages
            .iter()
            .copied()
            .rfind(|page| numbers::has(&page.shown, number))
    };
    let mut wanted: Vec<&str> = numbers::long(answer).collect();
    for step in steps.iter().rev().filter(|step| step.sources.is_empty()) {
        let is_result =
            |number: &&str| page_with(number).is_none() && numbers::gives(&step.text, number);
        if wanted.iter().any(is_result) {
            wanted.extend(numbers::long(&step.call.input));
        }
    }
    wanted.retain(|number| !numbers::has(question, number));
    wanted.into_iter().filter_map(page_with).collect()
}

fn by_words<'a>(question: &str, answer: &str, pages: &[&'a Source]) -> Vec<&'a Source> {
    let new_words = &terms(answer) - &terms(question);
    let matches = |page: &Source| {
        terms(&format!("{}\n{}", page.title, page.shown))
            .intersection(&new_words)
            .count()
    };
    let Some(best) = pages.iter().copied().max_by_key(|page| matches(page)) else {
        return Vec::new();
    };
    // A page that has the words but not a short number does not support the answer.
    let has_numbers = numbers::all(answer)
        .all(|number| numbers::has(question, number) || numbers::has(&best.shown, number));
    if has_numbers && 2 * matches(best) > new_words.len() {
        vec![best]
    } else {
        Vec::new()
    }
}

fn by_titles<'a>(asked: &Terms, pages: &[&'a Source]) -> Vec<&'a Source> {
    let in_question = |page: &Source| &name(&page.title) & asked;
    let is_named = |page: &&Source| {
        let words = in_question(page);
        // Half a title is enough: "Newton" names "Isaac Newton". But "Harl Tower" does not name
        // "Moss Tower", because another title has more of its words.
        let is_beaten = pages
            .iter()
            .map(|other| in_question(other))
            .any(|other| other.is_superset(&words) && other != words);
        !words.is_empty() && 2 * words.len() >= name(&page.title).len() && !is_beaten
    };
    pages.iter().copied().filter(is_named).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Call;
    use crate::guards::{Progress, Status};

    fn cited(question: &str, answer: &str) -> String {
        let pages = [
            (
                "Harl Tower",
                "Harl Tower is 1,204 metres tall. Una Brack designed it in 1911.",
            ),
            (
                "Moss Tower (Graz)",
                "Moss Tower is 310 metres tall. It was built in 1850.",
            ),
            ("Una Brack", "Una Brack was an architect, born in Lowfield."),
            ("青岚桥", "青岚桥全长820米，由白云舟设计，1957年通车。"),
            ("约翰·石川", "石川是工程师，出生于1901年。"),
            ("玛丽·林德", "林德是画家，出生于1930年。"),
        ];
        let step = |input, text| {
            Progress::default().step_of(&Call::new("Tool", input), Status::Found, text)
        };
        let mut search = step("", "");
        search.sources = pages
            .map(|(title, shown)| Source::new(title, title, shown))
            .into();
        let steps = [search, step("1204 - 310", "894")];
        let titles: Vec<_> = sources(question, answer, &steps)
            .into_iter()
            .map(|source| source.title)
            .collect();
        titles.join(" + ")
    }

    #[test]
    fn an_answer_names_the_page_that_has_what_it_adds_to_the_question() {
        for (question, answer, page) in [
            (
                "How tall is Harl Tower?",
                "Harl Tower is 1204 metres high.",
                "Harl Tower",
            ),
            ("How tall is Moss Tower?", "310", "Moss Tower (Graz)"),
            (
                "Who designed Harl Tower?",
                "It was Una Brack, in 1911.",
                "Harl Tower",
            ),
            (
                "Where was the designer of Harl Tower born?",
                "Una Brack was born in Lowfield.",
                "Una Brack",
            ),
            ("青岚桥是谁设计的？", "青岚桥是白云舟设计的。", "青岚桥"),
            ("青岚桥是哪一年建成的？", "青岚桥于1957年建成。", "青岚桥"),
            (
                "Which is older, Harl Tower or Moss Tower?",
                "Moss Tower: it is from 1850.",
                "Moss Tower (Graz)",
            ),
            ("哈尔塔有多高？", "哈尔塔高1204米。", "Harl Tower"),
        ] {
            assert_eq!(cited(question, answer), page, "{answer}");
        }
    }

    #[test]
    fn a_comparison_names_both_sides() {
        let towers = "Harl Tower + Moss Tower (Graz)";
        for (question, answer, pages) in [
            (
                "Which was built first, Harl Tower or Moss Tower?",
                "Moss Tower",
                towers,
            ),
            (
                "Which was built first, Harl Tower or Moss Tower?",
                "Not the one of 1911, but that of 1850.",
                towers,
            ),
            (
                "How much taller is Harl Tower than Moss Tower?",
                "It is 894 metres taller.",
                towers,
            ),
            (
                "石川和林德谁先出生？",
                "石川先出生。",
                "约翰·石川 + 玛丽·林德",
            ),
        ] {
            assert_eq!(cited(question, answer), pages, "{answer}");
        }
    }

    #[test]
    fn an_answer_from_nowhere_names_no_page() {
        for (question, answer) in [
            ("How tall is Harl Tower?", "Harl Tower is 700 metres tall."),
            (
                "How tall is Harl Tower?",
                "Una Brack designed it 90 metres tall.",
            ),
            ("Who designed Harl Tower and Moss Tower?", "Ivo Brandt"),
            (
                "Who designed Moss Tower?",
                "Moss Tower was designed by Ivo Brandt.",
            ),
            (
                "Who owns Harl Tower?",
                "I could not find who owns Harl Tower.",
            ),
            (
                "Which is wider, Harl Tower or Moss Tower?",
                "I could not find that.",
            ),
            ("青岚桥是谁设计的？", "青岚桥是王大明设计的。"),
            ("青岚桥有多宽？", "没有找到青岚桥的宽度。"),
            ("How tall is Harl Tower?", ""),
        ] {
            assert_eq!(cited(question, answer), "", "{answer}");
        }
    }
}
