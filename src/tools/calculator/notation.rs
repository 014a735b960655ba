//! Rewrites what models write (`17% of 8,450`, `5!`, `2π`) in the plain notation that meval reads.

use super::output::{Output, SEVERAL, not_a_number};

const LONGEST: usize = 2000;
const SUPERSCRIPTS: &str = "⁰¹²³⁴⁵⁶⁷⁸⁹";

pub fn rewrite(written: &str) -> Result<String, String> {
    if written.chars().count() > LONGEST {
        return Err(format!("The expression is longer than {LONGEST} characters. Calculate it in parts."));
    }
    let text = plain_signs(&without_lists(written));
    refuse_dates(&text)?;
    let mut rest = text.trim_end_matches(['=', '?', ' ']).trim_start_matches(['=', ' ']);
    let (mut out, tail) = (Output::default(), text.len() - text.trim_end_matches(['=', '?', ' ']).len());
    while let Some(c) = rest.chars().next() {
        let mut length = c.len_utf8();
        let after = &rest[length..];
        match c {
            ' ' => {}
            '0'..='9' | '.' => {
                let number;
                (number, length) =
                    read_number(rest, out.open.last().is_some_and(|bracket| bracket.commas_part_arguments))?;
                out.operand(&number)?;
            }
            'a'..='z' => {
                length = rest.find(|c: char| !c.is_ascii_alphanumeric() && c != '_').unwrap_or(rest.len());
                // In `3x4` the letter is a sign, and the digit is not part of its name.
                length = if c == 'x' && after.starts_with(|c: char| c.is_ascii_digit()) { 1 } else { length };
                out.word(&rest[..length], rest[length..].trim_start().starts_with('('))?;
            }
            '√' if !is_radicand(after.trim_start()) => return Err("Put what follows `√` in brackets.".into()),
            '√' => out.root(),
            '(' => out.open(after),
            ')' => out.close()?,
            '!' => out.wrap("fact(", ")")?,
            '°' if out.open.iter().all(|bracket| !bracket.is_call) => {
                return Err("`°` is for angles, as in sin(30°). Write a temperature as a plain number.".into());
            }
            '°' => out.wrap("(", " * pi / 180)")?,
            '%' if is_remainder(text[..text.len() - rest.len() - tail].ends_with(' '), after) => out.operator("%"),
            '%' => out.percent(after)?,
            ',' if out.open.last().is_some_and(|bracket| bracket.is_call) => out.operator(","),
            ',' => return Err(
                "A comma must be followed by three digits. Write decimals with a point, and one expression at a time."
                    .into(),
            ),
            '/' if after.starts_with('/') => return Err("There is no `//`. Write floor(a / b).".into()),
            '+' | '-' | '*' | '/' | '^' => out.operator(&c.to_string()),
            '=' => return Err("This is an equation. Give only the side that is to be calculated.".into()),
            _ => return Err(not_a_number(&c.to_string())),
        }
        rest = &rest[length..];
    }
    if out.open.is_empty() { Ok(out.text) } else { Err("A bracket is not closed. Add the missing `)`.".into()) }
}

/// One spelling for each sign.
fn plain_signs(written: &str) -> String {
    let mut text = String::new();
    let mut in_exponent = false;
    for c in written.chars() {
        // Full-width forms are ASCII at a fixed distance.
        let c = if ('！'..='～').contains(&c) { char::from_u32(c as u32 - 0xfee0).unwrap_or(c) } else { c };
        let raised =
            SUPERSCRIPTS.chars().position(|digit| digit == c).map(|n| n.to_string()).or((c == '⁻').then(|| "-".into()));
        if raised.is_some() && !in_exponent {
            text.push('^');
        }
        in_exponent = raised.is_some();
        match c {
            '×' | '✕' | '·' | '⋅' | '∗' => text.push('*'),
            '÷' => text.push('/'),
            '−' | '–' | '—' => text.push('-'),
            'π' => text.push_str(" pi "),
            '[' | '{' => text.push('('),
            ']' | '}' => text.push(')'),
            '$' | '€' | '£' | '¥' | '￥' | '`' => {}
            _ if c.is_whitespace() => text.push(' '),
            _ => text.push_str(&raised.unwrap_or(c.to_lowercase().to_string())),
        }
    }
    // In Python and JavaScript, `log` is the natural logarithm.
    let libraries = ["math.", "numpy.", "np."];
    let text = libraries
        .iter()
        .fold(text, |text, library| text.replace(&format!("{library}log("), "ln(").replace(library, ""));
    text.replace("**", "^")
}

/// The number that `text` starts with, ungrouped, and how many bytes it took.
fn read_number(text: &str, commas_part_arguments: bool) -> Result<(String, usize), String> {
    let digits = |from: usize| from + text[from..].bytes().take_while(u8::is_ascii_digit).count();
    let mut end = digits(0);
    let may_group = (1..=3).contains(&end) && !text.starts_with('0');
    // No argument is written as 024, so a comma before that is always a grouping.
    while may_group
        && text[end..].starts_with(',')
        && digits(end + 1) == end + 4
        && (!commas_part_arguments || text[end..].starts_with(",0"))
    {
        end += 4;
    }
    if text[end..].starts_with('.') {
        end = digits(end + 1);
    }
    let exponent =
        ["e-", "e+", "e"].into_iter().find(|mark| text[end..].starts_with(mark)).map(|mark| end + mark.len());
    end = exponent.filter(|start| digits(*start) > *start).map_or(end, digits);
    let number = text[..end].replace(',', "");
    number.parse::<f64>().map_err(|_| not_a_number(&number))?;
    let zero = if number.starts_with('.') { "0" } else { "" };
    Ok((format!("{zero}{}", number.trim_end_matches('.')), end))
}

/// `17 % 5` is a remainder. `17% * 5`, `17% - 5` and `17% of 5` are percentages.
fn is_remainder(space_before: bool, after: &str) -> bool {
    let next = after.trim_start();
    let operand = next.starts_with(|c: char| c.is_ascii_alphanumeric() || c == '.')
        && !next.starts_with("of")
        && !next.starts_with("x ");
    operand || space_before && next.starts_with(['(', '√', '-']) && !next.starts_with("- ")
}

/// `sum([1, 2])` is Python for `sum(1, 2)`.
fn without_lists(written: &str) -> String {
    let mut text = written.to_string();
    for function in SEVERAL {
        while let Some((before, (list, after))) =
            text.split_once(&format!("{function}([")).and_then(|(a, b)| Some((a, b.split_once(']')?)))
        {
            text = format!("{before}{function}({list}{after}");
        }
    }
    text
}

/// `2026-01-31` would be worked out as two subtractions.
fn refuse_dates(text: &str) -> Result<(), String> {
    let is_date = |word: &&str| {
        let formats = ["%Y-%m-%d", "%Y/%m/%d", "%m/%d/%Y", "%d/%m/%Y"];
        word.len() == 10 && formats.iter().any(|format| chrono::NaiveDate::parse_from_str(word, format).is_ok())
    };
    let date = text.split([' ', '(', ')']).find(is_date);
    date.map_or(Ok(()), |date| {
        Err(format!("{date} looks like a date. Calculate with years, months or days as plain numbers."))
    })
}

fn is_radicand(next: &str) -> bool {
    next.starts_with(|c: char| c.is_ascii_digit() || c == '(' || c == '.') || next.starts_with("pi")
}
