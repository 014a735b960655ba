//! Functions, by the names that Python and textbooks give them. fend has few, and none of two values.

use super::number::{Arithmetic, Number, TOO_LARGE, without_noise};
use super::units::{Quantity, Unit};

/// The factorial of a larger number has too many digits.
const LARGEST_FACTORIAL: f64 = 3000.0;

/// Whether the commas after `name(` may part its values, and not thousands.
pub fn takes_several(name: &str) -> bool {
    let names = "pow max min atan2 hypot sum mean average log gcd lcm comb c ncr choose binomial perm npr mod";
    names.split(' ').any(|known| known == name)
}

pub fn call(name: &str, values: &[Quantity], math: &Arithmetic) -> Result<Quantity, String> {
    let first = values.first().map(|value| value.unit.clone()).unwrap_or_default();
    let keeps_unit = ["abs", "round", "floor", "ceil", "min", "max", "sum", "mean", "average", "hypot"].contains(&name);
    let unit = if keeps_unit { first } else { Unit::default() };
    let mut numbers = Vec::new();
    for value in values {
        numbers.push(match name {
            "sin" | "cos" | "tan" | "radians" | "degrees" if !value.unit.is_plain() => {
                value.to(&Unit::of(if name == "radians" { "degrees" } else { "radians" }), math)?
            }
            "round" if value.unit.is_plain() => value.number.clone(),
            _ => value.beside(&unit, math)?,
        });
    }
    Ok(Quantity { number: exact(name, &numbers, math)?, unit })
}

/// The functions that give an exact result for exact values.
fn exact(name: &str, all: &[Number], math: &Arithmetic) -> Result<Number, String> {
    let fraction = |text: &str| Number::Exact(text.into());
    let whole = |number| whole(name, number, math);
    match (name, all) {
        ("abs", [x]) => Ok(x.abs()),
        ("signum", [x]) => Ok(Number::whole(if x.is_zero() { 0 } else { 1 - 2 * i64::from(x.is_negative()) })),
        ("floor", [x]) => math.floor(x),
        ("ceil", [x]) => Ok(math.floor(&x.negated())?.negated()),
        ("round", [x]) => math.scaled(x, 0),
        ("round", [x, places]) => {
            let places = whole(places)?;
            let scaled = math.scaled(x, places.nearest().clamp(-1e9, 1e9) as i64)?;
            math.apply(&scaled, '/', &math.power(&Number::whole(10), &places)?)
        }
        ("sqrt", [x]) => math.power(x, &fraction("1/2")),
        ("cbrt", [x]) if x.is_negative() => Ok(math.power(&x.abs(), &fraction("1/3"))?.negated()),
        ("cbrt", [x]) => math.power(x, &fraction("1/3")),
        ("pow", [x, y]) => math.power(x, y),
        ("pow", [x, y, modulus]) => power_mod(whole(x)?, natural(name, y, math)?, &whole(modulus)?, math),
        ("mod", [x, y]) => math.apply(x, '%', y),
        ("sum", [first, rest @ ..]) => rest.iter().try_fold(first.clone(), |sum, x| math.apply(&sum, '+', x)),
        ("mean" | "average", [_, ..]) => math.apply(&exact("sum", all, math)?, '/', &Number::whole(all.len() as i64)),
        ("min" | "max", [first, rest @ ..]) => rest.iter().try_fold(first.clone(), |best, x| {
            let is_less = math.apply(x, '-', &best)?.is_negative();
            Ok(if is_less == (name == "min") { x.clone() } else { best })
        }),
        ("gcd" | "lcm", [first, rest @ ..]) => rest.iter().try_fold(whole(first)?.abs(), |a, b| {
            let b = whole(b)?.abs();
            if b.is_zero() {
                return Ok(if name == "gcd" { a } else { b });
            }
            // Reducing a / b divides both by their greatest common divisor.
            let reduced = math.apply(&a, '/', &b)?;
            let bottom = fraction(reduced.parts().map_or("1", |(_, bottom)| bottom));
            if name == "gcd" { math.apply(&b, '/', &bottom) } else { math.apply(&a, '*', &bottom) }
        }),
        ("fact" | "factorial", [n]) => match natural("factorial", n, math)? {
            n if n.nearest() > LARGEST_FACTORIAL => Err(TOO_LARGE.into()),
            n => math.fend(&format!("{n}!")),
        },
        ("comb" | "c" | "ncr" | "choose" | "binomial", [n, k]) => ways(name, n, k, false, math),
        ("perm" | "npr", [n, k]) => ways(name, n, k, true, math),
        _ => {
            let floats = all.iter().map(|x| math.to_float(x)).collect::<Result<Vec<_>, _>>()?;
            math.float(inexact(name, &floats)?)
        }
    }
}

fn inexact(name: &str, all: &[f64]) -> Result<f64, String> {
    // π is rounded, so tan(π/2) comes out huge and sin(π) tiny.
    let tidy = |x: f64, result: f64| match result {
        _ if x.abs() <= 1.0 => result,
        huge if huge.abs() > 1e14 => f64::INFINITY,
        _ => without_noise(result, x.abs().min(10.0)),
    };
    Ok(match (name, all) {
        ("exp", [x]) => x.exp(),
        ("ln", [x]) => x.ln(),
        ("log" | "log10" | "lg", [x]) => x.log10(),
        ("log2", [x]) => x.log2(),
        ("log" | "ln", [x, base]) => x.log(*base),
        ("hypot", [x, y]) => x.hypot(*y),
        ("radians", [x]) => x.to_radians(),
        ("degrees", [x]) => x.to_degrees(),
        ("sin", [x]) => tidy(*x, x.sin()),
        ("cos", [x]) => tidy(*x, x.cos()),
        ("tan", [x]) => tidy(*x, x.tan()),
        ("asin" | "arcsin", [x]) => x.asin(),
        ("acos" | "arccos", [x]) => x.acos(),
        ("atan" | "arctan", [x]) => x.atan(),
        ("atan2", [y, x]) => y.atan2(*x),
        ("sinh", [x]) => x.sinh(),
        ("cosh", [x]) => x.cosh(),
        ("tanh", [x]) => x.tanh(),
        ("asinh", [x]) => x.asinh(),
        ("acosh", [x]) => x.acosh(),
        ("atanh", [x]) => x.atanh(),
        _ => {
            let (name, count) = (crate::text::shorten(name, 10), all.len());
            let known = "sqrt, pow, log, ln, exp, sin, cos, tan, abs, round, floor, ceil, min, max, gcd, lcm or comb";
            return Err(format!("There is no function `{name}` of {count} value(s). Use {known}."));
        }
    })
}

fn whole(function: &str, number: &Number, math: &Arithmetic) -> Result<Number, String> {
    let floor = math.floor(number)?;
    let is_whole = floor.parts().is_some() && math.apply(number, '-', &floor)?.is_zero();
    if is_whole { Ok(floor) } else { Err(format!("`{function}` needs whole numbers. Check the values.")) }
}

fn natural(function: &str, number: &Number, math: &Arithmetic) -> Result<Number, String> {
    if number.is_negative() {
        return Err(format!("`{function}` needs whole numbers that are not negative. Check the values."));
    }
    whole(function, number, math)
}

/// In how many ways `k` things can be taken from `n`.
fn ways(name: &str, n: &Number, k: &Number, in_order: bool, math: &Arithmetic) -> Result<Number, String> {
    let (n, k) = (natural(name, n, math)?, natural(name, k, math)?);
    let left = math.apply(&n, '-', &k)?;
    if left.is_negative() {
        return Ok(Number::whole(0));
    }
    if n.nearest() <= LARGEST_FACTORIAL {
        return math.fend(&format!("{n} {} {k}", if in_order { "nPr" } else { "nCr" }));
    }
    // fend would work out n! first.
    let steps = if in_order { k.nearest() } else { k.nearest().min(left.nearest()) };
    (0..steps as u64).try_fold(Number::whole(1), |ways, step| {
        math.fend(&format!("{ways} * ({n} - {step}) / {}", if in_order { 1 } else { step + 1 }))
    })
}

/// `base^exponent mod modulus`, by squaring, so that no value is much longer than the modulus.
fn power_mod(mut base: Number, mut exponent: Number, modulus: &Number, math: &Arithmetic) -> Result<Number, String> {
    let reduced = |a: &Number, b: &Number| math.apply(&math.apply(a, '*', b)?, '%', modulus);
    let mut result = math.apply(&Number::whole(1), '%', modulus)?;
    while !exponent.is_zero() {
        let half = math.apply(&exponent, '/', &Number::whole(2))?;
        exponent = math.floor(&half)?;
        if exponent != half {
            result = reduced(&result, &base)?;
        }
        base = reduced(&base, &base)?;
    }
    Ok(result)
}
