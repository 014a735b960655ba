//! The only file that knows fend-core. It gets one operation at a time, and never the model's own text: it would
//! take any word for a unit, and it rounds through a float.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use crate::Cancel;
use Number::{Exact, Float};

const LONGEST_WAIT: Duration = Duration::from_secs(5);
const MOST_DIGITS: usize = 10_000;
/// Reducing a fraction is slow, so a power that is a longer one is worked out as a float.
const MOST_FRACTION_DIGITS: f64 = 1000.0;
/// Above this, an `f64` skips whole numbers.
pub const LARGEST_EXACT: f64 = 9_007_199_254_740_991.0;
pub const TOO_LARGE: &str = "A value has too many digits. Use smaller numbers, or pow(a, b, m) for a^b mod m.";

#[derive(Clone, PartialEq)]
pub enum Number {
    /// In lowest terms, as `-12` or `7/12`.
    Exact(String),
    /// What no fraction can be: π, most roots, a logarithm.
    Float(f64),
}

impl Number {
    pub fn whole(n: i64) -> Self {
        Exact(n.to_string())
    }

    pub fn is_zero(&self) -> bool {
        *self == Self::whole(0) || *self == Float(0.0)
    }

    pub fn is_negative(&self) -> bool {
        self.parts().map_or_else(|| self.nearest() < 0.0, |(top, _)| top.starts_with('-'))
    }

    pub fn negated(&self) -> Self {
        match self {
            Exact(_) if self.is_zero() => self.clone(),
            Exact(text) => Exact(text.strip_prefix('-').map_or_else(|| format!("-{text}"), String::from)),
            Float(x) => Float(-x),
        }
    }

    pub fn abs(&self) -> Self {
        if self.is_negative() { self.negated() } else { self.clone() }
    }

    /// The digits above and below the line.
    pub fn parts(&self) -> Option<(&str, &str)> {
        let Exact(text) = self else { return None };
        Some(text.split_once('/').unwrap_or((text, "1")))
    }

    /// The nearest float, which may be infinite.
    pub fn nearest(&self) -> f64 {
        let Some((top, bottom)) = self.parts() else { return if let Float(x) = self { *x } else { 0.0 } };
        // Each part alone may be too large for a float.
        let shift = bottom.len().saturating_sub(200);
        let read = |digits| format!("{digits}e-{shift}").parse().unwrap_or(f64::NAN);
        read(top) / read(bottom)
    }
}

impl std::fmt::Display for Number {
    /// As fend reads it.
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Exact(text) => write!(f, "({text})"),
            Float(x) => write!(f, "({x})"),
        }
    }
}

/// One calculation, with its limit on time.
pub struct Arithmetic<'a> {
    cancel: &'a Cancel,
    deadline: Instant,
    lost_digits: AtomicBool,
}

impl fend_core::Interrupt for Arithmetic<'_> {
    fn should_interrupt(&self) -> bool {
        self.must_stop()
    }
}

impl<'a> Arithmetic<'a> {
    pub fn new(cancel: &'a Cancel) -> Self {
        Self { cancel, deadline: Instant::now() + LONGEST_WAIT, lost_digits: AtomicBool::new(false) }
    }

    pub fn must_stop(&self) -> bool {
        self.cancel.is_cancelled() || Instant::now() > self.deadline
    }

    /// Reads `12`, `.5`, `1.5e3` or `0x10`.
    pub fn read(&self, digits: &str) -> Result<Number, String> {
        if digits.contains(['x', 'b', 'o']) {
            // A sum is written in the base of its first part.
            return self.fend(&format!("0 + {digits}"));
        }
        let (decimal, exponent) = digits.split_once('e').unwrap_or((digits, "0"));
        let (whole, fraction) = decimal.split_once('.').unwrap_or((decimal, ""));
        let exponent = exponent.parse::<i16>().map_err(|_| TOO_LARGE)? as i64 - fraction.len() as i64;
        match format!("{whole}{fraction}").trim_start_matches('0') {
            "" => Ok(Number::whole(0)),
            _ if exponent.unsigned_abs() > MOST_DIGITS as u64 => Err(TOO_LARGE.into()),
            digits => self.fend(&format!("{digits} * 10^({exponent})")),
        }
    }

    /// Whether some value on the way was beyond what a float holds to the last whole number.
    pub fn lost_digits(&self) -> bool {
        self.lost_digits.load(Ordering::Relaxed)
    }

    /// The number that fend makes of `text`, without its unit.
    pub fn fend(&self, text: &str) -> Result<Number, String> {
        let context = &mut fend_core::Context::new();
        // fend's own year is the astronomers', of 365.2422 days.
        for (name, size) in [("years", "365 days"), ("months", "365/12 days"), ("mu", "2000/3 m^2")] {
            context.define_custom_unit_v1(name, name, size, &fend_core::CustomUnitAttribute::None);
        }
        let result = match fend_core::evaluate_with_interrupt(&format!("({text}) to fraction"), context, self) {
            Ok(result) => result,
            Err(_) if self.cancel.is_cancelled() => return Err("Cancelled.".into()),
            Err(_) if Instant::now() > self.deadline => return Err("This takes too long. Use smaller numbers.".into()),
            Err(cause) => return Err(format!("This cannot be calculated ({cause}). Check the values.")),
        };
        let said = result.get_main_result();
        let number = said.trim_start_matches("approx. ").split(|c: char| !"-/0123456789".contains(c)).next();
        let number = number.map(|digits| if digits == "-0" { "0" } else { digits }).unwrap_or_default();
        if number.len() > MOST_DIGITS {
            return Err(TOO_LARGE.into());
        }
        let number = Exact(number.into());
        if said.starts_with("approx.") { self.float(number.nearest()) } else { Ok(number) }
    }

    /// Every float that is made or used comes through here.
    pub fn float(&self, x: f64) -> Result<Number, String> {
        if x.is_nan() {
            let remedy = "Check the values, such as a root or a logarithm of a negative.";
            return Err(format!("The result is not a real number. {remedy}"));
        }
        if x.is_infinite() {
            return Err("A value is infinite, or too large for a function (beyond 1e308). Check the values.".into());
        }
        self.lost_digits.fetch_or(x.abs() > LARGEST_EXACT, Ordering::Relaxed);
        Ok(Float(x))
    }

    pub fn to_float(&self, number: &Number) -> Result<f64, String> {
        let x = number.nearest();
        self.lost_digits.fetch_or(x == 0.0 && !number.is_zero(), Ordering::Relaxed);
        self.float(x).map(|_| x)
    }

    /// `sign` is one of `+ - * / %`.
    pub fn apply(&self, a: &Number, sign: char, b: &Number) -> Result<Number, String> {
        if "/%".contains(sign) && b.is_zero() {
            return Err("Division by zero. Check the divisor.".into());
        }
        let is_natural = |n: &Number| !n.is_negative() && matches!(n.parts(), Some((_, "1")));
        if sign == '%' && is_natural(a) && is_natural(b) {
            return self.fend(&format!("{a} mod {b}"));
        }
        if sign == '%' {
            // The result has the divisor's sign, as in mathematics and in Python.
            let times = self.floor(&self.apply(a, '/', b)?)?;
            if matches!(times, Float(_)) {
                return Err("The number is too large, and not exact, so it has no remainder. Use whole numbers.".into());
            }
            return self.apply(a, '-', &self.apply(b, '*', &times)?);
        }
        if let (Exact(_), Exact(_)) = (a, b) {
            return self.fend(&format!("{a} {sign} {b}"));
        }
        let (a, b) = (self.to_float(a)?, self.to_float(b)?);
        self.float(match sign {
            '+' => without_noise(a + b, a.abs().max(b.abs())),
            '-' => without_noise(a - b, a.abs().max(b.abs())),
            '*' => a * b,
            _ => a / b,
        })
    }

    pub fn power(&self, base: &Number, exponent: &Number) -> Result<Number, String> {
        if base.is_zero() && exponent.is_negative() {
            return self.apply(&Number::whole(1), '/', base);
        }
        if let (Some((top, bottom)), Some((_, root))) = (base.parts(), exponent.parts()) {
            // The logarithm of a number that may be too large for a float.
            let size = |digits: &str| {
                let digits = digits.trim_start_matches('-');
                (format!("0.{digits}").parse().map_or(0.0, f64::log10) + digits.len() as f64).max(0.0)
            };
            let digits = (size(top) + size(bottom)) * exponent.nearest().abs();
            let is_whole = bottom == "1" && root == "1" && !exponent.is_negative();
            let most = if is_whole { MOST_DIGITS as f64 } else { MOST_FRACTION_DIGITS };
            // 1 and -1 stay short whatever the exponent, which fend holds in 64 bits.
            if root == "1" && base.abs() == Number::whole(1) {
                return self.fend(&format!("{base}^({} mod 2)", exponent.abs()));
            }
            if is_whole && digits > most {
                return Err(TOO_LARGE.into());
            }
            let may_be_exact = root == "1" || root.len() == 1 && !base.is_negative() && digits < 50.0;
            if may_be_exact && digits <= most && !base.is_zero() {
                // fend's own roots are right to 15 places, which is not enough for a small number.
                if let exact @ Exact(_) = self.fend(&format!("{base}^{exponent}"))? {
                    return Ok(exact);
                }
            }
        }
        let (x, y) = (self.to_float(base)?, self.to_float(exponent)?);
        // As a float, 1 + 1/n has lost the digits that (1 + 1/n)^n depends on.
        let over_one = self.apply(base, '-', &Number::whole(1))?.nearest();
        let result = if over_one.abs() < 0.001 { (y * over_one.ln_1p()).exp() } else { x.powf(y) };
        self.lost_digits.fetch_or(result == 0.0 && x != 0.0, Ordering::Relaxed);
        self.float(result)
    }

    /// The result is exact, unless `number` is a float that is too large for that.
    pub fn floor(&self, number: &Number) -> Result<Number, String> {
        match number.parts() {
            Some((_, "1")) => Ok(number.clone()),
            Some((top, bottom)) => match top.strip_prefix('-') {
                Some(top) => self.fend(&format!("-1 - ({top} - ({top} mod {bottom})) / {bottom}")),
                None => self.fend(&format!("({top} - ({top} mod {bottom})) / {bottom}")),
            },
            None if number.nearest().abs() > LARGEST_EXACT => Ok(number.clone()),
            // log(1000, 10) is a hair under 3.
            None => Ok(Number::whole(without_noise(number.nearest(), number.nearest().abs()).floor() as i64)),
        }
    }

    /// The nearest whole number to `number` × 10^`places`. A half goes away from zero.
    pub fn scaled(&self, number: &Number, places: i64) -> Result<Number, String> {
        let scale = self.power(&Number::whole(10), &Number::whole(places.abs()))?;
        let scaled = self.apply(&number.abs(), if places < 0 { '/' } else { '*' }, &scale)?;
        let rounded = self.floor(&self.apply(&scaled, '+', &Exact("1/2".into()))?)?;
        Ok(if number.is_negative() { rounded.negated() } else { rounded })
    }
}

/// Binary fractions are right to 15 digits of `scale`. What a subtraction leaves below that is noise.
pub fn without_noise(number: f64, scale: f64) -> f64 {
    let places = 14.0 - scale.log10().floor();
    if (1.0..300.0).contains(&places) {
        format!("{number:.*}", places as usize).parse().unwrap_or(number)
    } else {
        number
    }
}
