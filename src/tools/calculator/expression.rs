//! Evaluates the tokens of one expression. It reads each operand, such as `sqrt(2)^3` or
//! `1.5 hours`, and has `Fend` evaluate the formula that joins the operands.
//!
//! fend cannot take the model's text as it is. It reads `120 km / 1.5 h` as `(120 km / 1.5) h` and
//! `sin(1)^2` as `sin(1^2)`, and its time doubles with each level of brackets.

use std::collections::HashMap;

use chrono::NaiveDate;

use super::fend::{Fend, TOO_LARGE, Value};
use super::{functions, units};

/// A longer formula is evaluated in parts, because it could overflow the stack in fend.
const MOST_TERMS: usize = 16;
const INCOMPLETE: &str = "The expression is incomplete. Write it with a number on both sides of each sign, such as 12 * (3 + 4).";
pub const HOW_TO_WRITE_DATES: &str = "Write dates as 2026-12-25 - 2026-01-01, or 2026-01-01 + 30 days. If no date is meant, put spaces around each sign.";

/// The values of the named steps so far.
pub type Names = HashMap<String, Value>;

pub fn evaluate(tokens: &[&str], names: &Names, fend: &Fend) -> Result<Value, String> {
    let has_units = tokens.iter().any(|token| units::named(token).is_some());
    let mut reader = Reader {
        rest: tokens,
        names,
        fend,
        has_units,
    };
    let value = reader.expression()?;
    match reader.rest {
        [] => Ok(value),
        _ => Err(reader.unexpected()),
    }
}

/// The date that `token` spells, if it has the form of one.
pub fn date(token: &str) -> Option<Result<NaiveDate, String>> {
    let parse = || {
        token
            .parse()
            .map_err(|_| format!("{token} is not a date. {HOW_TO_WRITE_DATES}"))
    };
    (token.matches('-').count() == 2).then(parse)
}

struct Reader<'a> {
    rest: &'a [&'a str],
    names: &'a Names,
    fend: &'a Fend<'a>,
    has_units: bool,
}

impl<'a> Reader<'a> {
    /// Consumes the next token if it is one of `signs`.
    fn take(&mut self, signs: &[&str]) -> Option<&'a str> {
        if !signs.contains(self.rest.first()?) {
            return None;
        }
        self.rest.split_off_first().copied()
    }

    /// Operands with signs between them, and perhaps a conversion.
    fn expression(&mut self) -> Result<Value, String> {
        let first = match self.days_between()? {
            Some(days) => days,
            None => self.quantity()?,
        };
        let mut terms = vec![("+", first)];
        while let Some(sign) = self.take(&["+", "-", "*", "of", "/", "mod"]) {
            let value = self.quantity()?;
            let product_start = terms
                .iter()
                .rposition(|(sign, _)| ["+", "-"].contains(sign))
                .unwrap_or(0);
            if sign == "mod" {
                // fend's own `mod` takes only whole numbers that are not negative.
                let product = terms.split_off(product_start);
                let left = self.join(&product, "")?;
                terms.push((
                    product[0].0,
                    functions::call(self.fend, "mod", &[left, value])?,
                ));
                continue;
            }
            if terms.len() > MOST_TERMS {
                let part = terms.split_off(if ["+", "-"].contains(&sign) {
                    0
                } else {
                    product_start
                });
                terms.push((part[0].0, self.join(&part, "")?));
            }
            terms.push((if sign == "of" { "*" } else { sign }, value));
        }
        if self.take(&["to"]).is_none() {
            return self.join(&terms, "");
        }
        let unit = self.unit(true);
        // What follows could belong to the unit or to the result.
        if unit.is_empty() || !matches!(self.rest, [] | [")" | ",", ..]) {
            return Err(
                "A unit must follow `to` and end the expression, as in 5 km to miles.".into(),
            );
        }
        self.join(&terms, &format!(" to 1 {unit}"))
    }

    /// Has fend evaluate the terms, each after its sign. The first sign is left out.
    fn join(&self, terms: &[(&str, Value)], conversion: &str) -> Result<Value, String> {
        let mut formula = String::from("v0");
        for (index, (sign, _)) in terms.iter().enumerate().skip(1) {
            formula += &format!("{sign}v{index}");
        }
        let values: Vec<_> = terms.iter().map(|(_, value)| value).collect();
        self.fend.evaluate(&(formula + conversion), &values)
    }

    /// `2026-12-25 - 2026-01-01`.
    fn days_between(&mut self) -> Result<Option<Value>, String> {
        let [later, "-", earlier, rest @ ..] = self.rest else {
            return Ok(None);
        };
        let (Some(later), Some(earlier), [] | [")" | "+" | "-" | "to", ..]) =
            (date(later), date(earlier), rest)
        else {
            return Ok(None);
        };
        self.rest = rest;
        // Without a unit, a plain 1 can be added to count both ends.
        let unit = if self.has_units { "days" } else { "" };
        Ok(Some(Value {
            fraction: (later? - earlier?).num_days().to_string(),
            unit: unit.into(),
        }))
    }

    /// A number with its unit. A smaller part after it is added: `5 feet 10 inches`, `1亿2000万`.
    fn quantity(&mut self) -> Result<Value, String> {
        if self.take(&["-"]).is_some() {
            return self.fend.evaluate("-v0", &[&self.quantity()?]);
        }
        let mut value = self.power()?;
        let mut has_word = false;
        while let Some(factor) = self.rest.first().and_then(|word| units::scale(word)) {
            self.rest = &self.rest[1..];
            value = self
                .fend
                .evaluate("v0 * v1", &[&value, &Value::plain(factor)])?;
            has_word = true;
        }
        let unit = self.unit(false);
        if value.unit.is_empty() || unit.is_empty() || unit.starts_with('/') {
            value.unit += &unit;
        } else {
            // `(2 km + 3 km) km` only repeats the unit.
            value = self.fend.evaluate(&format!("v0 to {unit}"), &[&value])?;
        }
        if let [number, word, ..] = self.rest
            && (has_word || !unit.is_empty())
            && number.starts_with(|c: char| c.is_ascii_digit())
            && units::scale(word).or(units::named(word)).is_some()
        {
            let part = self.quantity()?;
            if value.fraction != "0"
                && self
                    .fend
                    .evaluate("v0 - v1", &[&value, &part])?
                    .is_negative()
            {
                return Err(
                    "A larger part follows a smaller one. Write the number in digits alone.".into(),
                );
            }
            value = self.fend.evaluate("v0 + v1", &[&value, &part])?;
        }
        Ok(value)
    }

    /// `km`, `m^2`, `km/h`, `/hour` or nothing. A named step hides a unit, except after `to`.
    fn unit(&mut self, is_target: bool) -> String {
        let mut unit = String::new();
        loop {
            let (sign, word, rest) = match self.rest {
                // `15/hour` is a rate, but in `total / hours` the model means a number.
                ["/", word, ..] if unit.is_empty() && word.len() > 2 && word.ends_with('s') => {
                    return unit;
                }
                ["/", word, rest @ ..] => ("/", word, rest),
                [word, rest @ ..] if unit.is_empty() => ("", word, rest),
                _ => return unit,
            };
            let Some(name) = units::named(word) else {
                return unit;
            };
            if !is_target && self.names.contains_key(*word) {
                return unit;
            }
            unit += &format!("{sign}{name}");
            self.rest = rest;
            if let ["^", exponent @ ("2" | "3"), rest @ ..] = rest {
                unit += &format!("^{exponent}");
                self.rest = rest;
            }
        }
    }

    fn power(&mut self) -> Result<Value, String> {
        if let Some(sign) = self.take(&["+", "-"]) {
            return self.fend.evaluate(&format!("{sign}v0"), &[&self.power()?]);
        }
        let mut value = self.single()?;
        while let Some(sign) = self.take(&["!", "%"]) {
            value = match sign {
                "!" => functions::call(self.fend, "factorial", &[value])?,
                _ => self.fend.evaluate("v0 / 100", &[&value])?,
            };
        }
        if self.take(&["^"]).is_some() {
            value = functions::power(self.fend, &value, &self.power()?)?;
        }
        Ok(value)
    }

    /// A number, a name, brackets or a call.
    fn single(&mut self) -> Result<Value, String> {
        let token = *self.rest.split_off_first().ok_or(INCOMPLETE)?;
        let is_word = token.starts_with(|c: char| c.is_alphabetic() || c == '_');
        if token == "(" {
            let value = self.expression()?;
            self.take(&[")"]).ok_or_else(|| self.unexpected())?;
            Ok(value)
        } else if token == "√" {
            functions::call(self.fend, "sqrt", &[self.single()?])
        } else if is_word && self.take(&["("]).is_some() {
            let mut values = vec![self.expression()?];
            while self.take(&[","]).is_some() {
                values.push(self.expression()?);
            }
            self.take(&[")"]).ok_or_else(|| self.unexpected())?;
            functions::call(self.fend, &token.to_lowercase(), &values)
        } else if let Some(value) = self.names.get(token) {
            Ok(value.clone())
        } else if ["pi", "e"].contains(&&*token.to_lowercase()) {
            self.fend.evaluate(&token.to_lowercase(), &[])
        } else if is_word {
            Err(format!(
                "`{token}` is not a number. Names from earlier calls are not kept, so write its value. \
                 If you do not know the value, search for it first."
            ))
        } else if let Some(date) = date(token) {
            Err(format!("{} looks like a date. {HOW_TO_WRITE_DATES}", date?))
        } else if token.contains(|c: char| c.is_ascii_digit()) {
            self.number(&token.to_lowercase())
        } else {
            Err(INCOMPLETE.into())
        }
    }

    fn number(&self, digits: &str) -> Result<Value, String> {
        if digits.contains(['x', 'b', 'o']) {
            // fend writes a sum in the base of its first part.
            return self.fend.evaluate(&format!("0 + {digits}"), &[]);
        }
        // `03/15` and `2024-03` are parts of dates.
        if digits.starts_with('0') && digits[1..].starts_with(|c: char| c.is_ascii_digit()) {
            return Err(format!(
                "`{digits}` starts with a zero. Leave the zero out. {HOW_TO_WRITE_DATES}"
            ));
        }
        let (decimal, exponent) = digits.split_once('e').unwrap_or((digits, "0"));
        let Some(exponent @ -3000..=3000) = exponent.parse::<i32>().ok() else {
            return Err(TOO_LARGE.into());
        };
        self.fend.evaluate(
            &format!("{} * 10^({exponent})", decimal.trim_end_matches('.')),
            &[],
        )
    }

    /// The error for a token that cannot follow a value.
    fn unexpected(&self) -> String {
        match self.rest {
            [] => "A bracket is not closed. Add the missing `)`.".into(),
            [")", ..] => "A `)` closes nothing. Remove it, or add the missing `(`.".into(),
            [",", ..] => {
                "A comma must be followed by three digits. Write decimals with a point, and `;` between steps.".into()
            }
            [":", ..] => "There is no `:`. Write a time as 9 hours 30 minutes, and a ratio as 3 / 4.".into(),
            [word, ..] if word.starts_with(char::is_alphabetic) && !self.names.contains_key(*word) => {
                format!(
                    "`{word}` is not a number or a known unit. Leave out the words, and send only numbers and signs."
                )
            }
            [token, ..] => format!(
                "A sign is missing before `{token}`. Write numbers without spaces, and + - * / or ^ between each two."
            ),
        }
    }
}
