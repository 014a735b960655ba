//! What people and models mean in two ways is refused, with the way to say each.

use super::notation::Token::{Digits, Open, Scale, Sign, Unit};
use super::notation::{self, Token};
use super::number::Arithmetic;
use super::units::{self, TEMPERATURES};

pub fn refuse(tokens: &[Token], math: &Arithmetic) -> Result<(), String> {
    if let Some(doubt) = (0..tokens.len()).find_map(|at| doubt(&tokens[..at], &tokens[at..])) {
        return Err(doubt.into());
    }
    // A difference of 10 °C is 18 °F, and a temperature of 10 °C is 50 °F.
    let scales = TEMPERATURES.iter().filter(|name| tokens.contains(&Unit(name))).count();
    let unsigned = tokens.strip_prefix(&[Sign("-")]).unwrap_or(tokens);
    if scales > 1 && !matches!(unsigned, [Digits(_), Unit(_), Sign("to"), Unit(_)]) {
        return Err("Convert a temperature by itself, as in 20 celsius to fahrenheit.".into());
    }
    if tokens.ends_with(&[Sign("to"), Unit("radians")]) && !tokens.contains(&Unit("degrees")) {
        return Err("Say what the angle is in, as in 30 degrees to radians.".into());
    }
    refuse_double_conversion(tokens, math)
}

/// In `2 hours * 60 + 30 minutes` the writer has converted already, and we would do it again.
fn refuse_double_conversion(tokens: &[Token], math: &Arithmetic) -> Result<(), String> {
    let factor = |at: usize| match &tokens[at..] {
        [Sign("*" | "/"), Digits(_), Unit(_), ..] => None,
        [Sign("*" | "/"), Digits(digits), ..] | [Digits(digits), Sign("*"), ..] => digits.parse::<f64>().ok(),
        _ => None,
    };
    let factors: Vec<f64> = (0..tokens.len()).filter_map(factor).collect();
    let names = notation::unit_names(tokens);
    for (from, to) in names.iter().flat_map(|from| names.iter().map(move |to| (from, to))) {
        let is_written = |size: f64| factors.iter().any(|factor| (factor / size - 1.0).abs() < 0.02);
        if from != to && !factors.is_empty() && units::size(from, to, math).is_some_and(is_written) {
            return Err(format!("This may convert {from} to {to} twice. Leave out all units and use plain numbers."));
        }
    }
    Ok(())
}

fn doubt(before: &[Token], rest: &[Token]) -> Option<&'static str> {
    match (before, rest) {
        // A pocket calculator makes 200 + 10% into 220, and algebra makes it 200.1.
        ([.., Sign("+" | "-")], [Digits(_) | Open(_), ..]) if is_bare_percentage(rest) => match before {
            [_] | [.., Sign("%"), _] | [.., Open(_), _] => None,
            [.., Sign(sign), _] if !")!".contains(sign) => None,
            [.., Digits(one), _] if one == "1" => None,
            _ => Some("A percentage of what? Write 200 + 10% of 200, or 200 * 1.1."),
        },
        (_, [Sign("/"), Digits(_), Sign("%"), Sign("of"), ..]) => {
            Some("This has two readings. Put the percentage and what it is of in brackets.")
        }
        ([.., Unit(_), Sign("^")], _) => None,
        (_, [Digits(_), Sign("/"), Digits(_), Unit(_), ..]) => {
            Some("This has two readings. Write a fraction as (1/2) hour, or leave out all units and use plain numbers.")
        }
        (_, [Sign("^"), Digits(_), Scale(..), ..]) => Some("This has two readings. Put the power in brackets."),
        (_, [Sign("!"), Sign("!"), ..]) => Some("`!!` has two readings. Write the product out."),
        _ => None,
    }
}

/// Whether `tokens` start with `10%` or `(5 + 5)%`, and nothing says what of.
fn is_bare_percentage(tokens: &[Token]) -> bool {
    let mut depth = 0;
    let last = tokens.iter().position(|token| {
        depth += i32::from(matches!(token, Open(_))) - i32::from(*token == Sign(")"));
        depth == 0
    });
    match last.map(|last| &tokens[last + 1..]) {
        Some([Sign("%"), Sign("*" | "of"), ..]) => false,
        after => matches!(after, Some([Sign("%"), ..])),
    }
}
