//! Runs one step, such as `price = 43`, `2x + 15 = 65` or `5 km to miles`, and writes its part of
//! the observation. It calls `expression` for each value.

use chrono::{Months, NaiveDate, TimeDelta};

use super::expression::{self, HOW_TO_WRITE_DATES, Names};
use super::fend::{Fend, Value};
use super::{notation, units};
use crate::{Cancel, text};

/// The parsers are recursive, so a longer step could overflow the stack.
const MOST_TOKENS: usize = 300;
pub const UNKNOWNS: [&str; 3] = ["x", "y", "n"];

/// What the steps of one call share.
pub struct Calculation<'a> {
    fend: Fend<'a>,
    names: Names,
    /// The most digits of a result.
    longest: usize,
    /// The units that the steps so far have used.
    units: Vec<&'static str>,
}

impl<'a> Calculation<'a> {
    pub fn new(cancel: &'a Cancel, longest: usize) -> Self {
        Self {
            fend: Fend::new(cancel),
            names: Names::new(),
            longest,
            units: Vec::new(),
        }
    }

    pub fn run(&mut self, step: &[&str]) -> Result<String, String> {
        if step.len() > MOST_TOKENS {
            return Err("The expression is too long. Calculate it in parts.".into());
        }
        let mut label = text::shorten(&notation::show(step), 80);
        if let [start, sign @ ("+" | "-"), count, unit] = step
            && let Some(start) = expression::date(start)
        {
            let date =
                add_to_date(start?, &format!("{sign}{count}"), unit).ok_or(HOW_TO_WRITE_DATES)?;
            return Ok(format!("{label} = {date}"));
        }
        let without_format = step.strip_suffix(&["to", "fraction"]);
        let (name, tokens) = match without_format.unwrap_or(step) {
            // In `x = 2x - 5`, x is an unknown.
            [name, "=", tokens @ ..] if self.can_assign(name, tokens) => (Some(*name), tokens),
            tokens => (None, tokens),
        };
        self.check_units(tokens)?;
        let (name, value) = match tokens.iter().position(|token| *token == "=") {
            Some(at) if name.is_none() => self.solve(&tokens[..at], &tokens[at + 1..])?,
            _ => (name, expression::evaluate(tokens, &self.names, &self.fend)?),
        };

        if let Some(name) = name {
            label = name.into();
            self.names.insert(name.into(), value.clone());
        }
        // The unit is named on the left, so that the observation ends with the number.
        if !value.unit.is_empty()
            && (name.is_some() || self.units.len() > 1 && !tokens.contains(&"to"))
        {
            label += &format!(" in {}", value.unit.replace(" / ", "/"));
        } else if matches!(tokens, [later, "-", _] if expression::date(later).is_some()) {
            label += " in days";
        }
        let has_fraction = !self.fend.is_rounded.get() && value.fraction.len() <= self.longest;
        let number = if without_format.is_some() && has_fraction {
            value.fraction
        } else {
            self.fend.decimal(&value, self.longest)?
        };
        let sign = if number.contains('e') { '≈' } else { '=' };
        Ok(format!("{label} {sign} {number}"))
    }

    fn can_assign(&self, name: &str, tokens: &[&str]) -> bool {
        let is_word = name.starts_with(|c: char| c.is_alphabetic() || c == '_')
            && units::scale(name).is_none();
        is_word
            && (self.names.contains_key(name)
                || !(UNKNOWNS.contains(&name) && tokens.contains(&name)))
    }

    /// Notes the units of `tokens`, and refuses the uses that fend would get wrong.
    fn check_units(&mut self, tokens: &[&str]) -> Result<(), String> {
        let unit = |word: &str| {
            if self.names.contains_key(word) {
                None
            } else {
                units::named(word)
            }
        };
        let own: Vec<_> = tokens.iter().filter_map(|token| unit(token)).collect();
        let mut factors = Vec::new();
        for (at, token) in tokens.iter().enumerate() {
            let next = tokens.get(at + 1).unwrap_or(&"");
            let previous = tokens[..at].last().unwrap_or(&"");
            if let (Some(above), "/", Some(below)) = (unit(previous), *token, unit(next))
                && self
                    .fend
                    .evaluate(&format!("1 {above} to {below}"), &[])
                    .is_ok()
            {
                self.fend.base_units.push(below);
            } else if (["*", "/"].contains(previous) || *next == "*") && unit(next).is_none() {
                factors.extend(token.parse::<f64>());
            }
        }
        self.units.extend(&own);
        self.units.sort_unstable();
        self.units.dedup();

        // A difference of 10 °C is 18 °F, but a temperature of 10 °C is 50 °F.
        let scales = ["celsius", "fahrenheit", "kelvin"]
            .iter()
            .filter(|scale| self.units.contains(scale));
        let is_alone = own.len() == 2 && matches!(tokens, [_, _, "to", _] | ["-", _, _, "to", _]);
        if scales.count() > 1 && !is_alone {
            return Err("Convert a temperature by itself, as in 20 celsius to fahrenheit.".into());
        }
        // In `2 hours * 60 + 30 minutes` the model has converted already, and fend would do it
        // again.
        for (from, to) in self
            .units
            .iter()
            .flat_map(|from| self.units.iter().map(move |to| (from, to)))
        {
            if from != to
                && !factors.is_empty()
                && let Ok(size) = self.fend.evaluate(&format!("1 {from} to {to}"), &[])
                && factors
                    .iter()
                    .any(|factor| (factor / size.float() - 1.0).abs() < 0.02)
            {
                return Err(format!(
                    "This may convert {from} to {to} twice. Leave out all units and use plain numbers."
                ));
            }
        }
        Ok(())
    }

    /// The unknown of a linear equation, and its value.
    fn solve(
        &self,
        left: &[&str],
        right: &[&str],
    ) -> Result<(Option<&'static str>, Value), String> {
        let refusal = "The left of `=` must be a name, as in price = 5 * 3, or a linear equation in x, y or n. Or leave out `=`, and send only what is to be calculated.";
        let is_unknown = |name: &&str| {
            !self.names.contains_key(*name) && (left.contains(name) || right.contains(name))
        };
        let unknown = UNKNOWNS.into_iter().find(is_unknown).ok_or(refusal)?;
        let difference_at = |x: i64| {
            let mut names = self.names.clone();
            names.insert(unknown.into(), Value::plain(x));
            let left = expression::evaluate(left, &names, &self.fend)?;
            let right = expression::evaluate(right, &names, &self.fend)?;
            self.fend.evaluate("v0 - v1", &[&left, &right])
        };
        let start = difference_at(0).map_err(|_| refusal)?;
        let slope = self
            .fend
            .evaluate("v0 - v1", &[&difference_at(1)?, &start])?;
        // Two points fix a line. Three more show whether the equation stays on it.
        for x in [3, -1_000_003, 1_000_003] {
            let formula = format!("v0 + v1 * {x} - v2");
            let error = difference_at(x)
                .and_then(|actual| self.fend.evaluate(&formula, &[&start, &slope, &actual]));
            if slope.fraction == "0" || !error.is_ok_and(|error| error.fraction == "0") {
                return Err(refusal.into());
            }
        }
        Ok((
            Some(unknown),
            self.fend.evaluate("-v0 / v1", &[&start, &slope])?,
        ))
    }
}

/// Months are the calendar's: one month after 31 January is the last day of February.
fn add_to_date(date: NaiveDate, count: &str, unit: &str) -> Option<NaiveDate> {
    let count: i32 = count.parse().ok()?;
    let months = match units::named(unit)? {
        "days" => return date.checked_add_signed(TimeDelta::days(count.into())),
        "weeks" => return date.checked_add_signed(TimeDelta::weeks(count.into())),
        "months" => Months::new(count.unsigned_abs()),
        "years" => Months::new(count.unsigned_abs().checked_mul(12)?),
        _ => return None,
    };
    if count < 0 {
        date.checked_sub_months(months)
    } else {
        date.checked_add_months(months)
    }
}
