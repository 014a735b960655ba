//! Numbers of several words, such as "23 million", "twenty-three" and 二十三, are one number.
//! Otherwise each would pass for its parts.

use super::words::Word;
use crate::text::is_han;

const SMALL: &str = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen \
                     sixteen seventeen eighteen nineteen";
const TENS: &str = "twenty thirty forty fifty sixty seventy eighty ninety";
const CHINESE: [&str; 10] = ["零〇", "一", "二两兩", "三", "四", "五", "六", "七", "八", "九"];
/// What a lone Chinese digit may count. Before other characters it is part of a word, as in 四川.
const MEASURES: &str = "个個只隻枚颗条本册张次种位名人岁年月日天米元倍度件块辆座";
/// 千 before these is "kilo".
const METRIC: &str = "米克瓦卡焦帕赫";

#[derive(Clone, Copy, PartialEq)]
enum Part {
    Value(f64),
    Scale(f64),
}

/// `words`, with each number made one word.
pub fn join(words: &[Word]) -> Vec<Word> {
    let (mut joined, mut rest) = (Vec::new(), words);
    while let [first, ..] = rest {
        let mut word = first.clone();
        let (value, length) = digit_by_digit(rest).or_else(|| number(rest)).unwrap_or((0.0, 0));
        rest = &rest[length.max(1)..];
        // Fifteen digits are exact, so 2.3 billion has no tail.
        let digits = format!("{value:.14e}").parse().unwrap_or(value).to_string();
        if length > 1 {
            word.text.clone_from(&digits);
        }
        if length > 1 || length == 1 && word.number.is_none() && counts(&word, rest.first()) {
            word.number = Some(digits);
        }
        if word.number.is_some() && take_minus(&mut joined, &word) {
            word.text = format!("-{}", word.number.unwrap_or_default());
            word.number = Some(word.text.clone());
        }
        joined.push(word);
    }
    joined
}

/// Whether a lone numeral is meant as a number. "One" and 一 are mostly articles.
fn counts(word: &Word, next: Option<&Word>) -> bool {
    let next = next.filter(|next| next.joined).map(|next| &next.text);
    match next {
        Some(_) if ["one", "一"].contains(&&*word.text) => false,
        Some(next) if word.text.starts_with(is_han) && next.starts_with(is_han) => MEASURES.contains(next),
        _ => true,
    }
}

/// Takes "minus", 负 or 零下 off the end of `before`. After a number it is a subtraction.
fn take_minus(before: &mut Vec<Word>, number: &Word) -> bool {
    let length = match &before[..] {
        [.., zero, below] if zero.text == "零" && below.text == "下" => 2,
        [.., left, _] if left.number.is_some() => 0,
        [.., sign] if ["minus", "negative", "负", "負"].contains(&&*sign.text) => 1,
        _ => 0,
    };
    if number.joined {
        before.truncate(before.len() - length);
    }
    number.joined && length > 0
}

/// A year as in 一九八五.
fn digit_by_digit(words: &[Word]) -> Option<(f64, usize)> {
    let digits: Vec<_> = run(words).iter().map_while(|word| chinese_digit(&word.text)).collect();
    (digits.len() >= 3).then(|| (digits.iter().fold(0.0, |sum, digit| sum * 10.0 + digit), digits.len()))
}

/// The number that `words` start with, and how many words it takes.
fn number(words: &[Word]) -> Option<(f64, usize)> {
    let words = run(words);
    let in_digits = words[0].number.is_some();
    // In 3万5千2 these are 30000, 5000 and 2.
    let (mut total, mut group, mut units) = (0.0, 0.0, 0.0);
    let (mut last, mut length, mut after_zero) = (None, 0, false);
    for (at, word) in words.iter().enumerate() {
        let is_filler = ["and", "零"].contains(&&*word.text);
        if is_filler && matches!(last, Some(Part::Scale(_))) {
            after_zero = true;
            continue;
        }
        let Some(part) = part(word, words.get(at + 1)) else { break };
        let same_script = word.number.is_some() == in_digits;
        match (last, part) {
            (None, Part::Value(value)) => units = value,
            (Some(Part::Scale(scale)), Part::Value(value)) if same_script && (0.0..scale).contains(&value) => {
                // "1 million and 2 million" are two numbers, and 三千五 is 3500.
                let chinese = words[at - 1].text.starts_with(is_han);
                let is_last = words.get(at + 1).and_then(|next| self::part(next, None)).is_none();
                if in_digits && !chinese {
                    break;
                }
                units = if chinese && is_last && !after_zero && value < 10.0 { value * scale / 10.0 } else { value };
            }
            (Some(Part::Value(_)), Part::Value(value)) if is_tens(&words[at - 1]) && same_script && value < 10.0 => {
                units += value;
            }
            (None | Some(Part::Scale(_)), Part::Scale(10.0)) => group += 10.0,
            (Some(Part::Value(_)), Part::Scale(scale)) if scale < 1000.0 || word.text == "千" => {
                (group, units) = (group + units * scale, 0.0);
            }
            // 万亿 multiplies all that is before it.
            (Some(_), Part::Scale(scale)) if scale > total => {
                (total, group, units) = ((total + group + units) * scale, 0.0, 0.0);
            }
            (Some(_), Part::Scale(scale)) => (total, group, units) = (total + (group + units) * scale, 0.0, 0.0),
            _ => break,
        }
        (last, length, after_zero) = (Some(part), at + 1, false);
    }
    last.map(|_| (total + group + units, length))
}

/// The words up to the first punctuation, and no more than a number can have.
fn run(words: &[Word]) -> &[Word] {
    &words[..1 + words[1..].iter().take(24).take_while(|word| word.joined).count()]
}

fn part(word: &Word, next: Option<&Word>) -> Option<Part> {
    let before = |signs: &str| next.is_some_and(|next| signs.contains(&next.text));
    let scale = match &*word.text {
        "千" if before(METRIC) => return None,
        "百" if before("分") => return None,
        "十" => 1e1,
        "dozen" => 12.0,
        "hundred" | "百" => 1e2,
        "thousand" | "千" => 1e3,
        "万" | "萬" | "만" => 1e4,
        "million" => 1e6,
        "亿" | "億" | "억" => 1e8,
        "billion" | "bn" => 1e9,
        "trillion" => 1e12,
        _ => return value(word).map(Part::Value),
    };
    Some(Part::Scale(scale))
}

fn value(word: &Word) -> Option<f64> {
    let place = |names: &str| names.split(' ').position(|name| name == word.text).map(|at| at as f64);
    match &word.number {
        Some(digits) => digits.parse().ok(),
        None => place(SMALL).or(place(TENS).map(|at| (at + 2.0) * 10.0)).or(chinese_digit(&word.text)),
    }
}

fn is_tens(word: &Word) -> bool {
    TENS.split(' ').any(|name| name == word.text)
}

fn chinese_digit(text: &str) -> Option<f64> {
    CHINESE.iter().position(|signs| signs.contains(text)).map(|digit| digit as f64)
}
