//! Cutting an answer into words and numbers, each in one spelling.

use std::sync::LazyLock;

use regex::{Captures, Regex};
use unicode_normalization::UnicodeNormalization;

use crate::text::{is_han, pattern};

pub const WEEKDAYS: [&str; 7] = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];
/// The sign of each weekday in Chinese, Japanese and Korean.
const DAY_SIGNS: [&str; 7] = ["一月월", "二火화", "三水수", "四木목", "五金금", "六土토", "日天일"];

static WEEKDAY: LazyLock<Regex> = LazyLock::new(|| {
    pattern("(?:星期|礼拜|禮拜|周|週)([一二三四五六日天])(次?)|([月火水木金土日])曜日?|([월화수목금토일])요일")
});

/// Scripts that have no spaces are cut into characters, and meet other scripts at a word's end.
static PIECE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?x)
        (?<clock> [0-9]{1,2} (?: :[0-9]{2} ){1,2} (?-u:\b|[ap]m) )
      | (?<date> [0-9]{1,2}/[0-9]{1,2}/[0-9]+ )
      | (?<formula> [0-9]+ \^ -?[0-9]+ | [0-9]{1,2}/[0-9]{1,2} (?-u:\b) )
      | (?<digits> [0-9]+ (?:\.[0-9]+)* (?:e[-+]?[0-9]{1,2})? | (?-u:\B)\.[0-9]+ )
      | [\p{Han}\p{Hiragana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]
      | [\p{Katakana}ー]+
      | \p{Hangul}+
      | [\p{L}\p{M}0-9--\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}ー]+ (?: \+\+ | [+\#](?-u:\B) )?",
    )
});

/// A number whose thousands are set apart, as in `1,284` and `1 284`.
static GROUPED: LazyLock<Regex> = LazyLock::new(|| pattern(r"([0-9.]+)([, '])([0-9]{3}(?:[, '][0-9]{3})*)([0-9]*)"));

#[derive(Debug, Clone, Default)]
pub struct Word {
    pub text: String,
    /// Its value in plain digits, if it stands for a number.
    pub number: Option<String>,
    /// Whether it follows the word before with no punctuation between.
    pub joined: bool,
}

/// The words of `text`. A Chinese character is a word.
pub fn words(text: &str) -> Vec<Word> {
    let text = plain(text);
    let (mut words, mut end) = (Vec::new(), 0);
    for piece in PIECE.captures_iter(&text) {
        let found = piece.get_match();
        let gap = &text[end..found.start()];
        end = found.end();
        let joined = matches!(gap, "" | " " | "-" | "'");
        let word = |text: &str| Word { text: text.into(), number: None, joined };
        if piece.name("clock").is_some() {
            let clock = found.as_str().trim_end_matches(['a', 'p', 'm']);
            words.push(word(&time(clock)));
            words.extend(Some(&found.as_str()[clock.len()..]).filter(|half| !half.is_empty()).map(word));
        } else if piece.name("date").is_some() {
            words.extend(found.as_str().split('/').map(|part| Word { joined: false, ..number(part, false) }));
        } else if piece.name("digits").is_some() {
            words.push(Word { joined, ..number(found.as_str(), ends_in_minus(&text[..found.start()])) });
        } else {
            words.push(word(found.as_str()));
        }
    }
    words
}

/// `text` in lower case, with one form for each letter, digit, dash and weekday.
fn plain(text: &str) -> String {
    let mut plain = String::new();
    // The Chinese comma and dash are never part of a number, and 10² is not 102.
    let text = text.replace('，', "、").replace("——", "、").to_lowercase();
    let mut before = ' ';
    for c in text.chars() {
        if "⁰¹²³⁴⁵⁶⁷⁸⁹".contains(c) && before.is_ascii_digit() {
            plain.push('^');
        }
        before = c;
        plain.push(c);
    }
    let simple = |c: char| match c {
        '\u{2010}'..='\u{2015}' | '−' => '-',
        '’' => '\'',
        '⁄' => '/',
        _ => c.nfd().next().filter(char::is_ascii_alphabetic).unwrap_or(c),
    };
    let plain: String = plain.nfkc().map(simple).collect();
    let plain = GROUPED.replace_all(&plain, ungrouped);
    WEEKDAY.replace_all(&plain, weekday).into()
}

fn ungrouped(found: &Captures) -> String {
    let (first, mark, groups, more) = (&found[1], &found[2], &found[3], &found[4]);
    // "In 1968 300 came" has two numbers.
    let is_one_number = more.is_empty() && (mark == "," || first.len() <= 3 && !first.contains('.'));
    if !is_one_number {
        return found[0].into();
    }
    format!("{first}{}", groups.replace(mark, ""))
}

fn weekday(found: &Captures) -> String {
    // 每周三次 is three times a week.
    let counts = found.get(2).is_some_and(|after| !after.is_empty());
    let sign = [1, 3, 4].iter().find_map(|group| found.get(*group)).map_or("", |sign| sign.as_str());
    match DAY_SIGNS.iter().position(|signs| signs.contains(sign)) {
        Some(day) if !counts => format!(" {} ", WEEKDAYS[day]),
        _ => found[0].into(),
    }
}

/// `09:30` and `9:30:00` are `9:30`.
fn time(clock: &str) -> String {
    let mut parts: Vec<&str> = clock.split(':').collect();
    if parts.get(2) == Some(&"00") {
        parts.pop();
    }
    if let Some(hour) = parts[0].strip_prefix('0').filter(|hour| !hour.is_empty()) {
        parts[0] = hour;
    }
    parts.join(":")
}

/// Whether a number that follows `before` is negative. In `1847-1911` and `5%-9%` the dash is a range.
fn ends_in_minus(before: &str) -> bool {
    let Some(before) = before.trim_end_matches(['$', '€', '£', '¥']).strip_suffix('-') else { return false };
    let mut backwards = before.chars().rev();
    match backwards.next() {
        Some(c) if is_han(c) => !backwards.next().is_some_and(|c| c.is_ascii_digit()),
        Some(c) => !c.is_ascii_alphanumeric() && !"%°)-".contains(c),
        None => true,
    }
}

/// A number without the zeros that say nothing.
fn number(digits: &str, negative: bool) -> Word {
    let digits = match digits.parse::<f64>() {
        Ok(value) if digits.contains('e') => value.to_string(),
        _ => digits.into(),
    };
    let (whole, decimals) = digits.split_once('.').unwrap_or((&digits, ""));
    let whole = Some(whole.trim_start_matches('0')).filter(|whole| !whole.is_empty()).unwrap_or("0");
    // A version such as 1.2.10 keeps its zeros.
    let decimals = if decimals.contains('.') { decimals } else { decimals.trim_end_matches('0') };
    let (sign, point) = (if negative { "-" } else { "" }, if decimals.is_empty() { "" } else { "." });
    let text = format!("{sign}{whole}{point}{decimals}");
    Word { number: Some(text.clone()), text, joined: false }
}
