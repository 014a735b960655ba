//! Splits what models write (`17% of 8,450`, `3万`, `2π`) into tokens. A word that is not listed is an error.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use chrono::NaiveDate;
use regex::Regex;

use super::{dates, functions, spelling, units};
use crate::text::{is_han, pattern, shorten};
use Token::*;

const LONGEST: usize = 2000;

#[derive(Clone, PartialEq)]
pub enum Token {
    Digits(String),
    /// `million` or `万`, and what it multiplies by.
    Scale(&'static str, i64),
    Unit(&'static str),
    Date(NaiveDate),
    Constant(&'static str),
    /// A function's name, or none, and the bracket after it.
    Open(String),
    /// One of `+ - * / ^ mod of to % ! √ ) ,`, or `fraction`.
    Sign(&'static str),
}

const SCALES: [(&str, i64); 11] = [
    ("dozen", 12),
    ("hundred", 100),
    ("thousand", 1000),
    ("k", 1000),
    ("million", 1_000_000),
    ("billion", 1_000_000_000),
    ("trillion", 1_000_000_000_000),
    ("百", 100),
    ("千", 1000),
    ("万", 10_000),
    ("亿", 100_000_000),
];
const SIGNS: [&str; 14] = ["+", "-", "*", "/", "^", "%", "!", "√", ")", ",", "mod", "of", "to", "fraction"];

static NUMBER: LazyLock<Regex> = LazyLock::new(|| number(r",[0-9]{3}"));
/// No argument is written as 024, so a comma before that is always a grouping.
static ARGUMENT: LazyLock<Regex> = LazyLock::new(|| number(r",0[0-9]{2}"));
static CALL: LazyLock<Regex> = LazyLock::new(|| pattern(r"^([A-Za-z][A-Za-z0-9_]*) *\("));

fn number(group: &str) -> Regex {
    let grouped = format!(r"[1-9][0-9]{{0,2}}(?:{group})+");
    let decimal = format!(r"(?:(?:{grouped}(?:\.[0-9]*|(?-u:\b))|[0-9]+\.?[0-9]*)|\.[0-9]+)(?:e[-+]?[0-9]+)?");
    pattern(&format!(r"(?i)^(?:0x[0-9a-f]+|0b[01]+|0o[0-7]+|{decimal})"))
}

pub fn tokens(written: &str) -> Result<Vec<Token>, String> {
    if written.chars().count() > LONGEST {
        return Err(format!("The expression is longer than {LONGEST} characters. Calculate it in parts."));
    }
    let text = spelling::plain(written)?;
    let (mut rest, mut tokens) = (text.trim(), Vec::new());
    // For each open bracket, whether its commas part arguments. `max(1,200)` has two, and so has `max(1,200, 5)`.
    let (mut parting, mut after_space) = (Vec::new(), false);
    while !rest.is_empty() {
        let number = if parting.last() == Some(&true) { &ARGUMENT } else { &NUMBER };
        let (token, length) = next(rest, number, tokens.last(), after_space)?;
        let after = &rest[length..];
        if let Open(name) = &token {
            let spaced = after.split(')').next().is_some_and(|arguments| arguments.contains(", "));
            parting.push(functions::takes_several(name) && !spaced);
        } else if token == Sign(")") {
            parting.pop().ok_or("A `)` closes nothing. Remove it, or add the missing `(`.")?;
        }
        let multiplies = match (tokens.last(), &token) {
            (Some(Digits(_) | Scale(..) | Unit(_)), Digits(_)) => false,
            (last, Digits(_) | Constant(_) | Open(_) | Sign("√")) => last.is_some_and(ends_value),
            _ => false,
        };
        tokens.extend(multiplies.then_some(Sign("*")).into_iter().chain([token]));
        (rest, after_space) = (after.trim_start(), after.starts_with(' '));
    }
    Ok(tokens)
}

/// The token that `rest` starts with, and how many bytes it takes.
fn next(rest: &str, number: &Regex, last: Option<&Token>, after_space: bool) -> Result<(Token, usize), String> {
    if let Some(found) = number.find(rest) {
        return Ok((Digits(found.as_str().replace(',', "").to_lowercase()), found.end()));
    }
    if let Some(date) = rest.strip_prefix(dates::MARK).and_then(|rest| rest.get(..10)) {
        return Ok((Date(date.parse().map_err(|_| format!("{date} is no date. {}", dates::HOW))?), 11));
    }
    let word = first_word(rest);
    let (lower, after) = (word.to_lowercase(), rest[word.len()..].trim_start());
    let follows_value = last.is_some_and(ends_value);
    let token = match &*lower {
        "(" => Open(String::new()),
        "pi" | "π" => Constant("pi"),
        "e" => Constant("e"),
        // In `2x + 3` and `2x-3` it is an unknown.
        "x" if follows_value && !after.starts_with('+') && (after_space || !after.starts_with('-')) => Sign("*"),
        "%" if is_remainder(after_space, after) => Sign("mod"),
        "in" | "as" if matches!(last, Some(Unit(_) | Date(_) | Sign(")"))) => Sign("to"),
        "in" if after.starts_with("deg") || after.starts_with("rad") => Sign("to"),
        "/" if after.starts_with('/') => return Err("There is no `//`. Write floor(a / b).".into()),
        "=" => return Err("Only a linear equation can be solved. Give the side that is to be calculated.".into()),
        ":" => return Err("There is no `:`. Write a time as 9 hours 30 minutes, and a ratio as 3 / 4.".into()),
        _ => match (SIGNS.iter().find(|sign| **sign == lower), CALL.captures(rest)) {
            (Some(sign), call) if follows_value || call.is_none() => Sign(sign),
            (_, Some(call)) => return Ok((Open(call[1].to_lowercase()), call[0].len())),
            _ => measure(word).filter(|_| last.is_some()).ok_or_else(|| unknown(word, follows_value))?,
        },
    };
    Ok((token, word.len()))
}

/// A run of letters, or one character. Chinese has no spaces, so there it is the longest word that is known.
fn first_word(rest: &str) -> &str {
    let run = |is_part: fn(char) -> bool| &rest[..rest.find(|c| !is_part(c)).unwrap_or(rest.len())];
    let han = run(is_han);
    let known = han.char_indices().take(3).map(|(at, c)| &han[..at + c.len_utf8()]).filter(|w| measure(w).is_some());
    let one = &rest[..rest.chars().next().map_or(0, char::len_utf8)];
    known.last().or([han, run(|c| c.is_ascii_alphabetic())].into_iter().find(|run| !run.is_empty())).unwrap_or(one)
}

fn measure(word: &str) -> Option<Token> {
    let singular = word.strip_suffix('s').unwrap_or(word);
    let scale = SCALES.iter().find(|(name, _)| *name == singular || name.len() > 1 && name.eq_ignore_ascii_case(word));
    scale.map(|(name, factor)| Scale(name, *factor)).or(units::named(word).map(Unit))
}

fn ends_value(token: &Token) -> bool {
    !matches!(token, Open(_) | Sign(_)) || matches!(token, Sign(")" | "!" | "%"))
}

/// `17 % 5` is a remainder. `17% * 5`, `17% - 5` and `17% of 5` are percentages.
fn is_remainder(space_before: bool, next: &str) -> bool {
    let is_value = next.starts_with(|c: char| c.is_ascii_digit() || c == '.' || c == 'π')
        || CALL.is_match(next) && !next.starts_with("of") && !next.starts_with("x ")
        || ["pi", "e"].contains(&first_word(next));
    is_value || space_before && next.starts_with(['(', '√', '-']) && !next.starts_with("- ")
}

fn unknown(word: &str, follows_value: bool) -> String {
    let is_date = word.len() > 2 && word.parse::<chrono::Month>().is_ok() || ["today", "now"].contains(&word);
    let word = shorten(word, 10);
    match follows_value {
        _ if word.starts_with(['一', '二', '两', '三', '四', '五', '六', '七', '八', '九', '十']) => {
            format!("Write `{word}` in digits.")
        }
        _ if is_date => format!("`{word}` is not a number. {}", dates::HOW),
        true => {
            format!("`{word}` is not a number or a known unit. Leave out the words, and send only numbers and signs.")
        }
        false => {
            format!("`{word}` is not a number. Search for its value first, then calculate with only numbers and signs.")
        }
    }
}

pub fn unit_names(tokens: &[Token]) -> BTreeSet<&'static str> {
    tokens.iter().filter_map(|token| if let Unit(name) = token { Some(*name) } else { None }).collect()
}

/// The expression as it was read.
pub fn spelled(tokens: &[Token]) -> String {
    let mut text = String::new();
    for (at, token) in tokens.iter().enumerate() {
        let follows_value = at > 0 && ends_value(&tokens[at - 1]);
        let word = match token {
            Digits(digits) => digits.clone(),
            Date(date) => date.to_string(),
            Open(name) => format!("{name}("),
            Sign(",") => ", ".into(),
            Sign("fraction") => " as a fraction".into(),
            Sign("/") if matches!(tokens.get(at + 1), Some(Unit(_))) => "/".into(),
            Sign(sign) if follows_value && !"^%!)".contains(sign) => format!(" {sign} "),
            Scale(word, _) | Unit(word) | Constant(word) | Sign(word) => word.to_string(),
        };
        let is_apart = follows_value && word.starts_with(|c: char| c.is_ascii_alphanumeric());
        text += &format!("{}{word}", if is_apart { " " } else { "" });
    }
    text
}
