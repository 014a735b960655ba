//! The `Calculator` tool. A model often gets arithmetic wrong, so it hands the sum to this tool.
//!
//! `names` finds the steps' names, `notation` splits the text into steps, and `step` runs each one.
//! `expression` reads the operands, and `fend` has the crate fend-core do the arithmetic.

mod expression;
mod fend;
mod functions;
mod names;
mod notation;
mod step;
#[cfg(test)]
mod tests;
mod units;

use super::{Args, Context, Tool, ToolError};
use crate::{Spec, Type};
use step::Calculation;

const MOST_CHARACTERS: usize = 2000;

/// `Calculator`: evaluates an expression, in the many ways that models write one.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Calculator {}

impl Tool for Calculator {
    fn spec(&self) -> Spec {
        Spec::new(
            "Calculator",
            "Does arithmetic. Use it for all large numbers.",
        )
        .required(
            "expression",
            Type::String,
            "such as 2*(3+4), sqrt(81) or 5 km to miles",
        )
    }

    fn run(&self, args: &Args, context: &mut Context) -> Result<String, ToolError> {
        let written = args.text("expression");
        if written.chars().count() > MOST_CHARACTERS {
            return Err("The expression is too long. Calculate it in parts.".into());
        }
        let joined = names::join(written, |name| calculate(name, context).is_ok());
        Ok(calculate(&joined, context)?)
    }

    fn read_only(&self) -> bool {
        true
    }

    fn identity(&self, args: &Args) -> String {
        let written = args.text("expression");
        match notation::normalize(crate::text::head(written, MOST_CHARACTERS)) {
            Ok(text) => notation::show(&notation::tokens(&text)),
            Err(_) => crate::text::one_line(written),
        }
    }
}

fn calculate(written: &str, context: &Context) -> Result<String, String> {
    let text = notation::normalize(written)?;
    let tokens = notation::tokens(&text);
    // Each digit is a token, and the loop would cut a longer observation in the middle.
    let longest = context.room.saturating_sub(150).clamp(40, 1000);
    let mut calculation = Calculation::new(context.cancel(), longest);
    let mut results = Vec::new();
    for step in tokens.split(|token| *token == ";") {
        results.push(calculation.run(step)?);
    }
    Ok(conventions(&tokens) + &results.join("; "))
}

/// Says which convention the result follows, where books differ.
fn conventions(tokens: &[&str]) -> String {
    let has = |words: &[&str]| {
        tokens
            .iter()
            .any(|token| words.contains(&units::named(token).unwrap_or(token)))
    };
    let mut notes = String::new();
    if has(&["log"]) {
        notes += "Here log is base 10 unless a base is given; ln is the natural logarithm. ";
    }
    if has(&[
        "sin", "cos", "tan", "asin", "acos", "atan", "arcsin", "arccos", "arctan",
    ]) && !has(&["degrees"])
    {
        notes += "Angles are in radians. ";
    }
    if has(&["years", "months"]) && has(&["weeks", "days", "hours", "minutes", "seconds", "to"]) {
        notes += "Here a year is 365 days, and a month a twelfth of that. ";
    }
    if has(&["gallons", "quarts", "pints", "cups", "floz"]) && has(&["to"]) {
        notes += "These are US measures. ";
    }
    notes
}
