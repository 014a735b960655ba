//! Decides whether an answer is right. `Task` calls it, and docs/eval.md states its rules.
//!
//! The answer is split into words. It must hold an accepted answer, and the first mention must
//! not be negated, be one of several guesses, or come after the rival.

use std::ops::Range;
use std::sync::LazyLock;

use chrono::{Datelike, NaiveDate};
use regex::Regex;
use unicode_normalization::UnicodeNormalization;

use super::Task;
use crate::text;

/// The most characters of a right answer. A pasted page holds many answers and gives none.
pub const LONGEST: usize = 300;
const ARTICLES: [&str; 3] = ["the", "a", "an"];
const NEGATIONS: [&str; 8] = ["not", "no", "never", "cannot", "unable", "不", "没", "无法"];
const OR: [&str; 4] = ["or", "或", "或者", "还是"];
const CHINESE_WEEKDAYS: [&str; 7] = ["一", "二", "三", "四", "五", "六", "日"];

static WORD: LazyLock<Regex> = LazyLock::new(|| {
    text::pattern(
        r"(?x)
          0? (?<time> [0-9]{1,2}:[0-9]{2} | [0-9]{1,2}[/^][0-9]{1,2}(?-u:\b) )  # 9:30, 1/2
        | (?<digits> (?: [0-9]+ (?:,[0-9]{3})* | (?-u:\B)\.[0-9]+ ) (?:\.[0-9]+)* )
          \ ? (?<scale> million | billion | 万亿 | 万 | 亿 )?
        | 或者 | 还是 | 无法 | [零一二三四五六七八九十百千]+ | %
        | [\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}]  # one character is one word
        | [\p{L}\p{M}0-9--\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}]+ (?:\+\+|\#)?",
    )
});

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Verdict {
    Right,
    Wrong,
    /// The answer would be right if it were shorter.
    TooLong,
}

struct Word {
    /// The word in lower case, or the number in plain digits.
    text: String,
    is_number: bool,
    /// The spaces and punctuation before the word.
    gap: String,
}

/// Scores `answer`. `today` fills in `{year}` and `{weekday}`.
pub fn judge(task: &Task, answer: &str, today: NaiveDate) -> Verdict {
    // The limit keeps the search quick, however long the answer is.
    let start = text::head(answer, 20_000);
    let chinese_day = CHINESE_WEEKDAYS[today.weekday().num_days_from_monday() as usize];
    let weekdays = [today.format("%A").to_string(), format!("星期{chinese_day}")];
    let is_right = task.accept.iter().any(|accepted| {
        let accepted = accepted.replace("{year}", &today.year().to_string());
        weekdays
            .iter()
            .any(|day| states(task, start, &accepted.replace("{weekday}", day)))
    });
    if !is_right {
        Verdict::Wrong
    } else if answer.chars().count() > LONGEST {
        Verdict::TooLong
    } else {
        Verdict::Right
    }
}

/// Whether `answer` gives `accepted` as its one answer.
fn states(task: &Task, answer: &str, accepted: &str) -> bool {
    let wanted = words(accepted);
    if wanted.is_empty() {
        // The accepted answer is a symbol, such as ∞.
        return answer.contains(accepted);
    }
    let mut given = words(answer);
    if let Some(within) = task.within {
        // A number that is near enough counts as the accepted one.
        let size = |word: &Word| word.text.parse().map_or(f64::NAN, f64::abs);
        for word in &mut given {
            if (size(word) - size(&wanted[0])).abs() <= within {
                word.text.clone_from(&wanted[0].text);
            }
        }
    }
    let mut own = mentions(&given, accepted);
    let mut rivals = mentions(&given, task.rival.as_deref().unwrap_or_default());
    // "Paris" in "Paris Hilton" belongs to the rival.
    own.retain(|own| {
        !rivals
            .iter()
            .any(|rival| rival.start <= own.start && own.end <= rival.end)
    });
    // "Tull and Wend" names both sides and chooses neither.
    let is_pair = |a: &Range<usize>, b: &Range<usize>| {
        let between = given.get(a.end.min(b.end)..a.start.max(b.start));
        matches!(between, Some([word]) if ["and", "和"].contains(&&*word.text))
    };
    let Some(first) = own
        .iter()
        .find(|own| !rivals.iter().any(|rival| is_pair(own, rival)))
    else {
        return false;
    };
    rivals.retain(|rival| !own.iter().any(|own| is_pair(own, rival)));

    // An accepted answer such as "could not find" is a refusal itself.
    let question = words(&task.question);
    let negated = |at: usize| !wanted.iter().any(is_negation) && is_negated(&given, at, &question);
    let rival_is_first = rivals
        .iter()
        .any(|rival| rival.start < first.start && !negated(rival.start));
    !negated(first.start) && !rival_is_first && !is_guess(&given, first)
}

/// Where `given` holds the words of `name`. A leading article of `name` does not count.
fn mentions(given: &[Word], name: &str) -> Vec<Range<usize>> {
    let mut name = words(name);
    if name.len() > 1 && ARTICLES.contains(&&*name[0].text) {
        name.remove(0);
    }
    let mut found = Vec::new();
    for (at, run) in given.windows(name.len().max(1)).enumerate() {
        if is_same(run, &name) {
            found.push(at..at + name.len());
        }
    }
    found
}

fn is_same(a: &[Word], b: &[Word]) -> bool {
    a.iter()
        .map(|word| &word.text)
        .eq(b.iter().map(|word| &word.text))
}

fn is_negation(word: &Word) -> bool {
    NEGATIONS.contains(&&*word.text)
}

/// Whether a negation comes before word `at` in the same clause.
fn is_negated(given: &[Word], at: usize, question: &[Word]) -> bool {
    let starts_clause = |word: &Word| {
        word.text == "but"
            || word
                .gap
                .contains(['.', ',', ';', ':', '!', '?', '。', '、', '\n'])
    };
    let start = given[..=at].iter().rposition(starts_clause).unwrap_or(0);
    // A right answer may repeat its question: "The planet that is not blue is Mars."
    let is_repeated = |pair: &[Word]| question.windows(2).any(|asked| is_same(asked, pair));
    given[start..=at]
        .windows(2)
        .any(|pair| is_negation(&pair[0]) && !is_repeated(pair))
}

/// Whether the mention is one of several guesses: beside "or", or in a list of three numbers.
fn is_guess(given: &[Word], mention: &Range<usize>) -> bool {
    let is_or = |word: &Word| OR.contains(&&*word.text);
    let before = &given[..mention.start];
    let after = &given[mention.end..];
    let is_beside_or = match (before, after) {
        // Two units make a conversion, as in "66.9 °F or 19.4 °C".
        ([.., number, unit, or], [own_unit, ..]) if is_or(or) && number.is_number => {
            unit.text == own_unit.text
        }
        ([.., or], _) | (_, [or, ..]) if is_or(or) => true,
        ([.., or, article], _) if is_or(or) && ARTICLES.contains(&&*article.text) => true,
        (_, [unit, or, number, other_unit, ..]) if is_or(or) && number.is_number => {
            unit.text == other_unit.text
        }
        (_, [next, or, ..]) => next.gap.contains([',', '、']) && is_or(or),
        _ => false,
    };

    // A list continues across commas, "and", "or" and the mention's own unit.
    let unit = after.first().map_or("", |word| &word.text);
    let is_item =
        |word: &Word| word.is_number || is_or(word) || ["and", unit].contains(&&*word.text);
    let continues = |pair: &&[Word]| {
        let gap = &pair[1].gap;
        pair.iter().all(is_item) && (gap.trim().is_empty() || gap.contains([',', ';', '、', '\n']))
    };
    let earlier = given[..=mention.start]
        .windows(2)
        .rev()
        .take_while(continues)
        .count();
    let later = given[mention.end - 1..]
        .windows(2)
        .take_while(continues)
        .count();
    let others = before[before.len() - earlier..]
        .iter()
        .chain(&after[..later]);
    is_beside_or || others.filter(|word| word.is_number).count() >= 2
}

/// Splits `text` into words and numbers, each in one spelling.
fn words(text: &str) -> Vec<Word> {
    // The Chinese comma and dash are never part of a number.
    let text = text
        .replace('，', "、")
        .replace("——", "、")
        .replace(['−', '–', '—'], "-");
    let text = text.to_lowercase().replace('’', "'").replace("n't", " not");
    let without_accent = |c: char| c.nfd().next().filter(char::is_ascii).unwrap_or(c);
    let text: String = text.nfkc().map(without_accent).collect();

    let mut words: Vec<Word> = Vec::new();
    let mut end = 0;
    for found in WORD.captures_iter(&text) {
        let whole = found.get_match();
        let gap = &text[end..whole.start()];
        let mut word = found.name("time").unwrap_or(whole).as_str().to_string();
        if let Some(digits) = found.name("digits") {
            word = number(
                digits.as_str(),
                found.name("scale").map_or("", |scale| scale.as_str()),
            );
            // In "1847-1911" and "5%-9%" the dash is not a minus sign.
            let is_range =
                gap == "-" && text[..end].ends_with(|c: char| c.is_ascii_graphic() || c == '年');
            if gap.trim_end_matches('$').ends_with('-') && !is_range {
                word.insert(0, '-');
            }
        }
        end = whole.start() + whole.as_str().trim_end().len();
        words.push(Word {
            text: word,
            is_number: found.name("digits").is_some(),
            gap: gap.into(),
        });
    }
    words
}

/// One spelling for each value: `1,284.50` is `1284.5`, and `2.3 million` is `2300000`.
fn number(digits: &str, scale: &str) -> String {
    let exponent = match scale {
        "万" => 4,
        "million" => 6,
        "亿" => 8,
        "billion" => 9,
        "万亿" => 12,
        _ => 0,
    };
    let digits = digits.replace(',', "");
    match format!("{digits}e{exponent}").parse::<f64>() {
        // A float holds 15 digits exactly.
        Ok(value) if digits.len() <= 15 => value.to_string(),
        _ => format!("{digits}{scale}"),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn score(task: &Task, answer: &str) -> Verdict {
        judge(task, answer, NaiveDate::from_ymd_opt(2026, 1, 31).unwrap())
    }

    fn accepting(accepted: &str) -> Task {
        Task {
            accept: vec![accepted.into()],
            ..Task::default()
        }
    }

    /// Each row is `answer => accepted`.
    #[track_caller]
    fn assert_all(expected: Verdict, rows: &str) {
        let differs = |row: &&str| {
            let (answer, accepted) = row.split_once(" => ").unwrap();
            score(&accepting(accepted), answer) != expected
        };
        let others: Vec<_> = rows
            .split(['|', '\n'])
            .map(str::trim)
            .filter(differs)
            .collect();
        assert!(others.is_empty(), "not {expected:?}: {others:#?}");
    }

    #[test]
    fn spelling_does_not_count() {
        let rows = "It is 1,284 metres. => 1284 | 1,284m => 1284 | 1436.50 => 1436.5 | 全长１２８４米 => 1284
            1847-1911 => 1911 | 1847–1911 => 1911 | 1847年-1911年 => 1911 | 5%-9% => 9 | 答案——42 => 42
            It is −3.7 °C => -3.7 | 气温是-3.7度 => -3.7 | -$5 => -5 | 122，300 => 122 | 1/5/2026 => 2026
            09:30 => 9:30 | 9:30:00 => 09:30 | at 9:30am => 9:30 | 2026-01-05 => 2026-1-5 | room c310 => C310
            23 million => 23,000,000 | 2300万 => 23 million | 2.3 billion => 23亿 | 张三是作者 => 张三
            Saturday, 2026-01-31 => {weekday} | Saturday, 2026-01-31 => {year} | 今天是星期六 => {weekday}
            Owen TALGARTH's firm => Talgarth | Rodriguez => Rodríguez | Agronomist => The Agronomist
            It is C++. => C++ | ロンドンです => ロンドン | 서울입니다 => 서울 | It is ∞ => ∞";
        assert_all(Verdict::Right, rows);
    }

    #[test]
    fn a_part_of_a_word_or_of_a_number_is_wrong() {
        let rows =
            "12845 => 1284 | 1284.5 => 1284 | 21,284 => 284 | -64 => 64 | 0.23 => 23 | .23 => 23
            9:30 => 30 | 19:30 => 9:30 | 23 million => 23 | 23万 => 23 | 二十三 => 十三 | 1/2 => 2
            1.2.10 => 1.2.1 | 12345678901234567891 => 12345678901234567890 | Romeo => Rome
            C => C++ | C++ => C | C# => C | 星期五 => {weekday}";
        assert_all(Verdict::Wrong, rows);
    }

    #[test]
    fn a_refusal_or_a_denial_is_wrong() {
        let rows = "I do not know which one. => 1 | I can't tell whether it is 1284. => 1284
            I was unable to confirm that Talgarth built it => Talgarth | It isn't the Nile => Nile
            There is no page about 1284 => 1284 | 我无法确定是1284米 => 1284 | 不是 => 是 | 没有 => 有";
        assert_all(Verdict::Wrong, rows);
        let rows =
            "No, 1284 => 1284 | 1284, not 1285 => 1284 | Not 1285 but 1284 => 1284 | 不是。 => 不是
            I do not know and couldn’t find it. => could not find";
        assert_all(Verdict::Right, rows);
        let task = Task {
            question: "Which is not blue?".into(),
            ..accepting("Mars")
        };
        assert_eq!(
            score(&task, "The planet that is not blue is Mars."),
            Verdict::Right
        );
        assert_eq!(score(&task, "I do not know if it is Mars."), Verdict::Wrong);
    }

    #[test]
    fn a_list_of_guesses_is_wrong() {
        for guesses in [
            "7 or 8 or 9",
            "7, 8, 9",
            "7 8 9",
            "It may be 7, 8 and 9.",
            "7 m, 8 m, or 9 m",
            "- 7\n- 8\n- 9",
            "可能是7、8或9",
            "Hard to say. 7; 8; 9",
        ] {
            for accepted in ["7", "8", "9"] {
                assert_eq!(
                    score(&accepting(accepted), guesses),
                    Verdict::Wrong,
                    "{guesses} => {accepted}"
                );
            }
        }
        let rows = "7 m or 8 m => 7 | 7 m or 8 m => 8 | Oslo or Rome => Oslo | Oslo or Rome => Rome
            Oslo, Bern or Rome => Oslo | The Po or the Nile => Nile
            Friday or Saturday => {weekday} | 星期五或星期六 => {weekday}";
        assert_all(Verdict::Wrong, rows);
    }

    #[test]
    fn other_numbers_in_an_answer_are_not_guesses() {
        let rows = "March 29, 1883 => 1883 | 12 * 7 = 84 => 84 | 20 - 5 - 3 = 12 => 12 | 84 = 12 * 7 => 84
            19.4 °C or 66.9 °F => 19.4 | 66.9 °F or 19.4 °C => 19.4 | 19.4 °C, 81%, 12 km/h => 81
            1, 2, 3 => 1, 2, 3 | Trick or Treat => Trick or Treat | January 31, 2026, 09:30 => {year}";
        assert_all(Verdict::Right, rows);
    }

    #[test]
    fn a_task_may_accept_a_near_number_of_either_sign() {
        let task = Task {
            within: Some(0.06),
            ..accepting("41.67")
        };
        for answer in ["41.7%", "It fell: -41.666667%"] {
            assert_eq!(score(&task, answer), Verdict::Right, "{answer}");
        }
        for answer in ["42%", "It is not 41.7%", "41.7% or 50%"] {
            assert_eq!(score(&task, answer), Verdict::Wrong, "{answer}");
        }
    }

    #[test]
    fn length_is_named_only_where_it_is_the_cause() {
        let page = "It is 1284 metres long. ".repeat(20);
        assert_eq!(score(&accepting("1284"), &page), Verdict::TooLong);
        assert_eq!(score(&accepting("739"), &page), Verdict::Wrong);
    }

    #[test]
    fn a_comparison_must_name_its_winner_first() {
        let task = Task {
            rival: Some("Lake Sorrel East".into()),
            ..accepting("Lake Sorrel")
        };
        for (answer, verdict) in [
            (
                "Lake Sorrel is deeper than Lake Sorrel East.",
                Verdict::Right,
            ),
            ("Not Lake Sorrel East, but Lake Sorrel.", Verdict::Right),
            (
                "Of Lake Sorrel East and Lake Sorrel, Lake Sorrel is deeper.",
                Verdict::Right,
            ),
            (
                "Lake Sorrel East is deeper than Lake Sorrel.",
                Verdict::Wrong,
            ),
            (
                "Lake Sorrel and Lake Sorrel East are both deep.",
                Verdict::Wrong,
            ),
            (
                "I could not find if Lake Sorrel or Lake Sorrel East is deeper.",
                Verdict::Wrong,
            ),
        ] {
            assert_eq!(score(&task, answer), verdict, "{answer}");
        }
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn the_accepted_answer_itself_is_right(text in "[0-9a-c ,.:/^+#²一二十万或是不のン서-]{1,12}") {
            prop_assert_eq!(score(&accepting(&text), &text), Verdict::Right);
        }
    }
}
