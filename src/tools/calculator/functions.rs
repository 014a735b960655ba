//! Functions, by the names that Python gives them. Most are a formula for `Fend`, because fend has
//! no function of two values. Logarithms, trigonometry and most powers use floats.

use super::fend::{Fend, MOST_DIGITS, TOO_LARGE, Value};

/// The factorial of a larger number has too many digits.
const LARGEST_FACTORIAL: f64 = 3000.0;

pub fn call(fend: &Fend, name: &str, values: &[Value]) -> Result<Value, String> {
    let negated = |x: &Value| fend.evaluate("-v0", &[x]);
    match (name, values) {
        ("abs", [x]) => fend.evaluate("abs(v0)", &[x]),
        ("floor", [x]) => fend.floor(x),
        ("ceil", [x]) => negated(&fend.floor(&negated(x)?)?),
        ("round", [x]) => round(fend, x, &Value::plain(0)),
        ("round", [x, places]) => round(fend, x, places),
        ("sqrt", [x]) => power(fend, x, &Value::plain("1/2")),
        ("cbrt", [x]) if x.is_negative() => negated(&call(fend, name, &[negated(x)?])?),
        ("cbrt", [x]) => power(fend, x, &Value::plain("1/3")),
        ("pow", [x, y]) => power(fend, x, y),
        ("exp", [x]) => power(fend, &fend.evaluate("e", &[])?, x),
        ("hypot", [x, y]) => call(fend, "sqrt", &[fend.evaluate("v0^2 + v1^2", &[x, y])?]),
        ("mod", [x, y]) => {
            let quotient = fend.floor(&fend.evaluate("v0 / v1", &[x, y])?)?;
            fend.evaluate("v0 - v1 * v2", &[x, y, &quotient])
        }
        ("factorial", [n]) if n.float() > LARGEST_FACTORIAL => Err(TOO_LARGE.into()),
        ("factorial", [n]) => fend.evaluate("v0!", &[n]),
        ("comb", [n, k]) => combinations(fend, n, k),
        ("perm", [n, k]) => fend.evaluate(
            "v0 * v1",
            &[
                &combinations(fend, n, k)?,
                &call(fend, "factorial", &values[1..])?,
            ],
        ),
        ("mean" | "average", _) => fend.evaluate(
            "v0 / v1",
            &[&call(fend, "sum", values)?, &Value::plain(values.len())],
        ),
        ("sum" | "min" | "max" | "gcd" | "lcm", [first, rest @ ..]) => rest
            .iter()
            .try_fold(first.clone(), |a, b| combine(fend, name, &a, b)),
        ("sin" | "cos" | "tan", [angle]) if !angle.unit.is_empty() => call(
            fend,
            name,
            &[fend.evaluate("v0 / (180 degrees) * pi", &[angle])?],
        ),
        _ if values.iter().any(|value| !value.unit.is_empty()) => {
            Err(format!("Leave out the units in `{name}`."))
        }
        _ => fend.rounded(float_function(
            name,
            &values.iter().map(Value::float).collect::<Vec<_>>(),
        )?),
    }
}

fn float_function(name: &str, values: &[f64]) -> Result<f64, String> {
    // π is rounded, so sin(π) comes out as 1e-16.
    let without_noise = |x: f64, result: f64| {
        if x.abs() > 1.0 && result.abs() < 1e-14 {
            0.0
        } else {
            result
        }
    };
    Ok(match (name, values) {
        ("ln", [x]) => x.ln(),
        ("log" | "log10", [x]) => x.log10(),
        ("log2", [x]) => x.log2(),
        ("log" | "ln", [x, base]) => x.log(*base),
        ("radians", [x]) => x.to_radians(),
        ("degrees", [x]) => x.to_degrees(),
        // A float holds too few digits of such an angle.
        ("sin" | "cos" | "tan", [x]) if x.abs() > 1e6 => f64::NAN,
        ("sin", [x]) => without_noise(*x, x.sin()),
        ("cos", [x]) => without_noise(*x, x.cos()),
        ("tan", [x]) => without_noise(*x, x.sin()) / without_noise(*x, x.cos()),
        ("asin" | "arcsin", [x]) => x.asin(),
        ("acos" | "arccos", [x]) => x.acos(),
        ("atan" | "arctan", [x]) => x.atan(),
        ("atan2", [y, x]) => y.atan2(*x),
        ("sinh", [x]) => x.sinh(),
        ("cosh", [x]) => x.cosh(),
        ("tanh", [x]) => x.tanh(),
        _ => {
            let known = "sqrt, pow, log, ln, exp, sin, cos, tan, abs, round, floor, ceil, min, max, gcd, lcm or comb";
            return Err(format!(
                "There is no function `{name}` of {} value(s). Use {known}.",
                values.len()
            ));
        }
    })
}

/// fend works with exact fractions, which is too slow for `9^9^9` or `2^0.1234`. Those use floats.
pub fn power(fend: &Fend, base: &Value, exponent: &Value) -> Result<Value, String> {
    if !exponent.unit.is_empty() {
        return Err("An exponent has no unit. Leave it out.".into());
    }
    let (x, y) = (base.float(), exponent.float());
    let digits = base.fraction.len() as f64 * y.abs();
    // fend is slow to reduce a long fraction.
    let most_digits = if base.parts().1 == "1" {
        MOST_DIGITS
    } else {
        MOST_DIGITS / 10
    };
    let is_root =
        ["1/2", "1/3"].contains(&&*exponent.fraction) && !base.is_negative() && digits < 100.0;
    let is_small = digits <= most_digits as f64 && (base.unit.is_empty() || y.abs() < 10.0);
    if is_root || exponent.parts().1 == "1" && is_small {
        return fend.evaluate("v0^v1", &[base, exponent]);
    }
    if !base.unit.is_empty() {
        return Err("Leave out the units in this power.".into());
    }
    // A float cannot hold the digits of 1.000000000001, but it can hold the part after the 1.
    let growth = fend.evaluate("v0 - 1", &[base])?.float();
    let result = if growth.abs() < 0.5 {
        (growth.ln_1p() * y).exp()
    } else {
        x.powf(y)
    };
    let is_beyond_floats =
        result.is_infinite() || y.abs() > 1e15 || result.abs() < 1e-300 && base.fraction != "0";
    if is_beyond_floats {
        Err(TOO_LARGE.into())
    } else {
        fend.rounded(result)
    }
}

fn round(fend: &Fend, x: &Value, places: &Value) -> Result<Value, String> {
    let places: i8 = places
        .fraction
        .parse()
        .map_err(|_| "`round` needs a small whole number of places.")?;
    let rounded = fend.evaluate(
        &format!("v0 / 10^({places})"),
        &[&fend.shifted(x, places.into())?],
    )?;
    Ok(Value {
        unit: x.unit.clone(),
        ..rounded
    })
}

fn combinations(fend: &Fend, n: &Value, k: &Value) -> Result<Value, String> {
    let (Ok(n), Ok(k)) = (n.fraction.parse::<u64>(), k.fraction.parse::<u64>()) else {
        return Err(
            "`comb` and `perm` need whole numbers that are not negative. Check the values.".into(),
        );
    };
    if k <= n && n as f64 <= LARGEST_FACTORIAL {
        return fend.evaluate(&format!("{n} nCr {k}"), &[]);
    }
    // fend would calculate n! first.
    let mut count = Value::plain(u8::from(k <= n));
    for taken in 0..k.min(n.saturating_sub(k)) {
        count = fend.evaluate(&format!("v0 * {} / {}", n - taken, taken + 1), &[&count])?;
    }
    Ok(count)
}

/// One step of a function that takes any number of values.
fn combine(fend: &Fend, name: &str, a: &Value, b: &Value) -> Result<Value, String> {
    match name {
        "sum" => fend.evaluate("v0 + v1", &[a, b]),
        "min" | "max" => {
            let a_is_less = fend.evaluate("v0 - v1", &[a, b])?.is_negative();
            Ok(if a_is_less == (name == "min") {
                a.clone()
            } else {
                b.clone()
            })
        }
        _ if a.parts().1 != "1" || b.parts().1 != "1" => {
            Err(format!("`{name}` needs whole numbers. Check the values."))
        }
        _ if b.fraction == "0" => fend.evaluate("abs(v0)", &[if name == "gcd" { a } else { b }]),
        _ => {
            // fend reduces a / b, which divides both by their greatest common divisor.
            let reduced = Value::plain(fend.evaluate("v0 / v1", &[a, b])?.parts().1);
            fend.evaluate(
                if name == "gcd" {
                    "abs(v1 / v2)"
                } else {
                    "abs(v0 * v2)"
                },
                &[a, b, &reduced],
            )
        }
    }
}
