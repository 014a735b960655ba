//! Arithmetic, which a model gets wrong with confidence.
//!
//! The text goes through `spelling`, `notation` and `evaluate`. `number` has fend-core do each operation exactly.

mod dates;
mod digits;
mod doubts;
mod equation;
mod evaluate;
mod functions;
mod notation;
mod number;
mod spelling;
#[cfg(test)]
mod tests;
mod units;

use evaluate::Value;
use notation::Token;
use number::{Arithmetic, Number};

use super::{Args, Context, Tool, ToolError};
use crate::{Spec, Type};

/// `Calculator`: evaluates an expression, in the many ways that models write one.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Calculator {}

impl Tool for Calculator {
    fn spec(&self) -> Spec {
        Spec::new("Calculator", "Does arithmetic. Use it for all large numbers.").required(
            "expression",
            Type::String,
            "such as 2*(3+4), sqrt(81) or 5 km to miles",
        )
    }

    fn run(&self, args: &Args, context: &mut Context) -> Result<String, ToolError> {
        let math = Arithmetic::new(context.cancel());
        // Each digit is a token, and the loop would cut a longer observation in the middle.
        let longest = context.room.saturating_sub(150).clamp(40, 1000);
        let all = match notation::tokens(args.text("expression")) {
            Ok(tokens) => tokens,
            Err(error) => {
                let (unknown, root) = equation::solve(args.text("expression"), &math).ok_or(error)?;
                return Ok(format!("{unknown} = {}", digits::of(&root, longest, &math)?));
            }
        };
        let tokens = all.strip_suffix(&[Token::Sign("fraction")]).unwrap_or(&all);
        doubts::refuse(tokens, &math)?;
        let mut read = crate::text::shorten(&notation::spelled(&all), 80);
        let amount = match evaluate::evaluate(tokens, &math)? {
            Value::Day(date) => return Ok(format!("{read} = {date}")),
            Value::Amount(amount) => amount,
        };
        // Where there is a choice of unit, it is named on the left, so that the observation ends in the number.
        let unit = amount.unit.to_string();
        let has_choice =
            notation::unit_names(tokens).len() > 1 || matches!(tokens, [Token::Date(_), _, Token::Date(_)]);
        if has_choice && !amount.unit.is_plain() && !read.ends_with(&format!(" to {unit}")) {
            read += &format!(" in {unit}");
        }
        let number = match &amount.number {
            Number::Exact(fraction) if tokens.len() < all.len() && fraction.len() <= longest => fraction.clone(),
            number => digits::of(number, longest, &math)?,
        };
        let is_rough = math.lost_digits() || number.contains('e');
        let (note, sign) = if is_rough { ("Approximate, because it has too many digits: ", '≈') } else { ("", '=') };
        Ok(format!("{}{note}{read} {sign} {number}", conventions(tokens)))
    }

    fn read_only(&self) -> bool {
        true
    }

    fn identity(&self, args: &Args) -> String {
        let written = args.text("expression");
        notation::tokens(written).map_or_else(|_| crate::text::one_line(written), |tokens| notation::spelled(&tokens))
    }
}

/// Says which reading was taken, where books differ.
fn conventions(tokens: &[Token]) -> String {
    let calls =
        |names: &[&str]| tokens.iter().any(|token| matches!(token, Token::Open(name) if names.contains(&&**name)));
    let has = |names: &[&str]| tokens.iter().any(|token| matches!(token, Token::Unit(name) if names.contains(name)));
    let mut notes = String::new();
    if calls(&["log"]) {
        notes += "Here log is base 10 unless a base is given; ln is the natural logarithm. ";
    }
    let has_angle = calls(&["sin", "cos", "tan", "asin", "acos", "atan", "arcsin", "arccos", "arctan"]);
    if has_angle && !has(&["degrees"]) && !calls(&["radians", "degrees"]) {
        notes += "Angles are in radians. ";
    }
    let has_days = has(&["weeks", "days", "hours", "minutes", "seconds"])
        || tokens.iter().any(|token| matches!(token, Token::Date(_)));
    if has(&["years", "months"]) && has_days {
        notes += "Here a year is 365 days, and a month a twelfth of that. ";
    }
    if has(&["gallons", "quarts", "pints", "cups", "floz"]) && tokens.contains(&Token::Sign("to")) {
        notes += "These are US measures. ";
    }
    notes
}
