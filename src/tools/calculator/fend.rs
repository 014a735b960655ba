//! Calls fend-core, which does all arithmetic on exact fractions and converts the units.
//! This file limits the work, so that no input hangs, and writes a result as decimal digits.

use std::cell::Cell;

use super::units;
use crate::Cancel;

/// The most digits in one formula, and in a whole calculation. They bound the time without a clock.
pub const MOST_DIGITS: usize = 10_000;
const MOST_DIGITS_IN_ALL: usize = 100_000;
pub const TOO_LARGE: &str = "A value has too many digits. Use smaller numbers.";
/// A result that does not come out even is shown to this many digits.
const SIGNIFICANT: i64 = 12;

/// A fraction in lowest terms, such as `-12` or `7/12`, and its unit, which may be empty.
#[derive(Clone)]
pub struct Value {
    pub fraction: String,
    pub unit: String,
}

impl Value {
    pub fn plain(fraction: impl ToString) -> Self {
        Self {
            fraction: fraction.to_string(),
            unit: String::new(),
        }
    }

    pub fn is_negative(&self) -> bool {
        self.fraction.starts_with('-')
    }

    /// The numerator without its sign, and the denominator.
    pub fn parts(&self) -> (&str, &str) {
        let unsigned = self.fraction.trim_start_matches('-');
        unsigned.split_once('/').unwrap_or((unsigned, "1"))
    }

    /// The nearest float. It is infinite if the value is too large.
    pub fn float(&self) -> f64 {
        let (numerator, denominator) = self.parts();
        // Each part alone may be too large for a float.
        let shift = denominator.len().saturating_sub(200);
        let read = |digits| format!("{digits}e-{shift}").parse().unwrap_or(f64::NAN);
        let size: f64 = read(numerator) / read(denominator);
        if self.is_negative() { -size } else { size }
    }
}

/// The state of one calculation.
pub struct Fend<'a> {
    cancel: &'a Cancel,
    digits_used: Cell<usize>,
    /// Whether a value so far was rounded, as π and most roots are.
    pub is_rounded: Cell<bool>,
    /// Units that are not converted. In `8 hours/day`, a day is not 24 hours.
    pub base_units: Vec<&'static str>,
}

struct Interrupt<'a>(&'a Cancel);

impl fend_core::Interrupt for Interrupt<'_> {
    fn should_interrupt(&self) -> bool {
        self.0.is_cancelled()
    }
}

impl<'a> Fend<'a> {
    pub fn new(cancel: &'a Cancel) -> Self {
        Self {
            cancel,
            digits_used: Cell::new(0),
            is_rounded: Cell::new(false),
            base_units: Vec::new(),
        }
    }

    /// Evaluates `formula`, in which `v0`, `v1` and so on stand for `values`.
    pub fn evaluate(&self, formula: &str, values: &[&Value]) -> Result<Value, String> {
        let digits: usize = values
            .iter()
            .map(|value| value.fraction.len() + value.unit.len())
            .sum();
        self.digits_used
            .set(self.digits_used.get() + digits + formula.len());
        if digits > MOST_DIGITS || self.digits_used.get() > MOST_DIGITS_IN_ALL {
            return Err(TOO_LARGE.into());
        }
        let mut context = fend_core::Context::new();
        let base_units = self.base_units.iter().map(|name| (*name, "!"));
        for (name, definition) in base_units.chain(units::DEFINITIONS) {
            let singular = name.strip_suffix('s').unwrap_or(name);
            context.define_custom_unit_v1(
                singular,
                name,
                definition,
                &fend_core::CustomUnitAttribute::None,
            );
        }
        let mut run = |input: String| {
            let result =
                fend_core::evaluate_with_interrupt(&input, &mut context, &Interrupt(self.cancel));
            result.map_err(|cause| self.explain(&cause))
        };
        for (index, value) in values.iter().enumerate() {
            run(format!("v{index} = ({}) {}; 0", value.fraction, value.unit))?;
        }
        let result = run(format!("({formula}) to fraction"))?;
        let mut output = result.get_main_result();
        if let Some(rest) = output.strip_prefix("approx. ") {
            self.is_rounded.set(true);
            output = rest;
        }
        let (fraction, unit) = output.split_once(' ').unwrap_or((output, ""));
        // Converting km^1000 takes long, and means nothing.
        if unit
            .split(|c: char| !c.is_ascii_digit())
            .any(|exponent| exponent.len() > 1)
        {
            return Err("The power of a unit is too high. Leave out the units.".into());
        }
        Ok(Value {
            fraction: fraction.into(),
            unit: unit.into(),
        })
    }

    fn explain(&self, cause: &str) -> String {
        if self.cancel.is_cancelled() {
            "Cancelled.".into()
        } else if cause.contains("by zero") {
            "Division by zero. Check the divisor.".into()
        } else if let Some((units, _)) = cause.split_once(": units") {
            format!(
                "The units do not fit: {units}. Check them, or leave out all units and use plain numbers."
            )
        } else {
            format!("This cannot be calculated: {cause}. Check the values and units.")
        }
    }

    /// Takes 15 digits of a float. The rest is noise: ln(1000) / ln(10) is 2.9999999999999996.
    pub fn rounded(&self, float: f64) -> Result<Value, String> {
        if !float.is_finite() {
            return Err(
                "The result is not a real number, or is too large. Check the values.".into(),
            );
        }
        self.evaluate(&format!("approx. ({float:.14e})"), &[])
    }

    /// The largest whole number that is not above `value`. fend's own `floor` uses a float.
    pub fn floor(&self, value: &Value) -> Result<Value, String> {
        let (numerator, denominator) = value.parts();
        let formula = if value.is_negative() {
            "-(v0 + (v1 - v0 mod v1) mod v1) / v1"
        } else {
            "(v0 - v0 mod v1) / v1"
        };
        let whole = self.evaluate(
            formula,
            &[&Value::plain(numerator), &Value::plain(denominator)],
        )?;
        Ok(Value {
            unit: value.unit.clone(),
            ..whole
        })
    }

    /// `value * 10^places`, rounded to a whole number. A half is rounded away from zero.
    pub fn shifted(&self, value: &Value, places: i64) -> Result<Value, String> {
        let formula = format!("abs(v0) * 10^({places}) + 1/2");
        let whole = self.floor(&self.evaluate(&formula, &[&Value::plain(&value.fraction)])?)?;
        self.evaluate(if value.is_negative() { "-v0" } else { "v0" }, &[&whole])
    }

    /// `value` in decimal digits. It has an exponent, as `4.02387260077e2567`, if it would be
    /// longer than `longest` or if its last digits would be noise.
    pub fn decimal(&self, value: &Value, longest: usize) -> Result<String, String> {
        let (numerator, denominator) = value.parts();
        // The power of ten of the first digit.
        let starts_lower = numerator != "0" && numerator < denominator.trim_end_matches('0');
        let magnitude = numerator.len() as i64 - denominator.len() as i64 - i64::from(starts_lower);
        let is_noisy = self.is_rounded.get() && !(-12..15).contains(&magnitude);
        if is_noisy || magnitude.unsigned_abs() >= longest as u64 {
            let leading = |digits| format!("0.{digits}").parse().unwrap_or(f64::NAN);
            let ratio: f64 = leading(numerator) / leading(denominator);
            let mantissa = format!("{:.11}", if starts_lower { ratio * 10.0 } else { ratio });
            let sign = if value.is_negative() { "-" } else { "" };
            return Ok(format!(
                "{sign}{}e{magnitude}",
                without_trailing_zeros(&mantissa)
            ));
        }
        if denominator == "1" {
            return Ok(value.fraction.clone());
        }
        let comes_out_even = denominator
            .parse()
            .is_ok_and(|divisor: u64| 10_u64.pow(15).is_multiple_of(divisor));
        // A large amount keeps its cents.
        let places = if comes_out_even && !self.is_rounded.get() {
            15
        } else {
            (SIGNIFICANT - 1 - magnitude).max(2)
        };
        let shifted = self.shifted(value, places)?;
        let digits = format!(
            "{:0>width$}",
            shifted.parts().0,
            width = places as usize + 1
        );
        let (whole, decimals) = digits.split_at(digits.len() - places as usize);
        let sign = if shifted.is_negative() { "-" } else { "" };
        Ok(without_trailing_zeros(&format!("{sign}{whole}.{decimals}")).into())
    }
}

fn without_trailing_zeros(decimal: &str) -> &str {
    decimal.trim_end_matches('0').trim_end_matches('.')
}
