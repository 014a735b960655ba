//! Dates, which would otherwise be worked out as subtractions.

use std::cmp::{max, min};
use std::sync::LazyLock;

use chrono::{Months, NaiveDate, TimeDelta};
use regex::{Captures, Regex};

use super::number::Arithmetic;
use super::units::{Quantity, Unit};
use crate::text::pattern;

pub const HOW: &str = "Write dates as 2026-12-25 - 2026-01-01, or 2026-01-01 + 30 days. If no date is meant, put spaces around each sign.";
/// What [`marked`] puts before each date.
pub const MARK: char = '@';

static DATE: LazyLock<Regex> = LazyLock::new(|| {
    let parts = |a: &str, b: &str| format!("([0-9]{{4}}){a}([0-9][0-9]?){b}([0-9][0-9]?)");
    let python = format!(r"(?:datetime\.)?date(?:time)?\({}\)", parts(", *", ", *"));
    let chinese = format!("{} *[日号]", parts(" *年 *", " *月 *"));
    let plain = format!(r#"["']?(?-u:\b)(?:{}|{})(?-u:\b)["']?"#, parts("-", "-"), parts("/", "/"));
    pattern(&[python, chinese, plain].join("|"))
});
/// With the year last, the day and the month cannot be told apart. `01` is part of a date, whatever is around it.
static UNCLEAR: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?-u)\b\d\d[-/]\d\d[-/](19|20)\d\d\b|\d[-/]0\d|(\b\d\d?[-/]\d\d?[-/](19|20)\d\d\b[ -~]*){2}")
});
static BETWEEN: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i)^(?:days?|between|from|从|[ _(])*@([-0-9]{10}) *(?:and|to|until|,|到|至) *@([-0-9]{10})(?:in days|的?天数|[ )?=])*$",
    )
});

/// `text` with each date as `@2026-01-31`.
pub fn marked(text: &str) -> Result<String, String> {
    let has_company = DATE.find_iter(text).count() > 1 || text.contains("day") || text.contains('天');
    let mark = |found: &Captures| {
        let numbers: Vec<u32> = found.iter().skip(1).flatten().filter_map(|part| part.as_str().parse().ok()).collect();
        let (written, [year, month, day]) = (&found[0], numbers.try_into().unwrap_or([0; 3]));
        // 1000/10/5 is a division, and 5000-20-30 a subtraction.
        let is_likely = written.len() >= 10 && month <= 12 && day <= 31 || has_company && (1900..2100).contains(&year);
        if is_likely { format!(" {MARK}{year:04}-{month:02}-{day:02} ") } else { written.into() }
    };
    let text = DATE.replace_all(text, mark);
    let others = text.split(' ').filter(|word| !word.starts_with(MARK)).collect::<Vec<_>>().join(" ");
    if UNCLEAR.is_match(&others) {
        return Err(format!("This looks like a date, but its order is not clear. {HOW}"));
    }
    Ok(match BETWEEN.captures(text.trim()) {
        Some(dates) => format!("{MARK}{} - {MARK}{}", max(&dates[1], &dates[2]), min(&dates[1], &dates[2])),
        None => text.into(),
    })
}

/// The date that is `time` after `date`. Months are the calendar's, and end on the last day that they have.
pub fn after(date: NaiveDate, time: &Quantity, math: &Arithmetic) -> Result<NaiveDate, String> {
    let by_months = [Unit::of("months"), Unit::of("years")].contains(&time.unit);
    let count = time.beside(&Unit::of(if by_months { "months" } else { "days" }), math).map_err(|_| HOW)?;
    let Some((count, "1")) = count.parts() else { return Err("Add only whole days or months to a date.".into()) };
    let later = count.parse::<i32>().ok().and_then(|count| match by_months {
        true if count < 0 => date.checked_sub_months(Months::new(count.unsigned_abs())),
        true => date.checked_add_months(Months::new(count.unsigned_abs())),
        false => date.checked_add_signed(TimeDelta::days(count.into())),
    });
    later.ok_or("That date is too far away. Check the values.".into())
}
