//! Parses one value of a setting. Flags, variables and the settings file all use these parsers.

use std::ops::RangeBounds;
use std::str::FromStr;
use std::time::Duration;

use clap::ValueEnum;

/// Reads a value from a flag, a variable or the settings file. The error is the remedy.
pub type Parse<T> = fn(&str) -> Result<T, String>;

pub fn text<T: for<'a> From<&'a str>>(text: &str) -> Result<T, String> {
    Ok(text.trim().into())
}

pub fn boolean(text: &str) -> Result<bool, String> {
    text.parse().map_err(|_| "make it true or false".into())
}

pub fn one_of<T: ValueEnum>(text: &str) -> Result<T, String> {
    T::from_str(text, true).map_err(|_| {
        let values = T::value_variants().iter().filter_map(T::to_possible_value);
        let names: Vec<String> = values.map(|value| value.get_name().into()).collect();
        format!("make it one of {}", names.join(", "))
    })
}

pub fn variable_name(text: &str) -> Result<String, String> {
    let name = text.trim();
    if name.is_empty() || name.contains(['=', ' ']) {
        return Err("give only the name of a variable, such as PGPASSWORD".into());
    }
    Ok(name.into())
}

pub fn count(text: &str) -> Result<usize, String> {
    number(text, 1.., "give a whole number from 1 up")
}

pub fn window(text: &str) -> Result<u32, String> {
    number(text, 256.., "give a whole number of tokens from 256 up")
}

pub fn temperature(text: &str) -> Result<f64, String> {
    number(text, 0.0..=2.0, "give a number from 0 to 2")
}

pub fn seconds(text: &str) -> Result<Duration, String> {
    number(text, 1e-9..1e19, "give a number of seconds above 0").map(Duration::from_secs_f64)
}

pub fn number<T: FromStr + PartialOrd>(
    text: &str,
    range: impl RangeBounds<T>,
    remedy: &str,
) -> Result<T, String> {
    match text.trim().parse() {
        Ok(number) if range.contains(&number) => Ok(number),
        _ => Err(remedy.into()),
    }
}
