//! `grounding`: a model that lacks a number makes one up, and it looks like any other.
//!
//! We cannot tell that from a number that it knows, or has worked out. So the user is warned, and the answer stands.

use std::sync::LazyLock;

use regex::Regex;

use super::{Check, Progress, Verdict};
use crate::protocol::{Decision, Turn};
use crate::text;

/// Counts and list numbers are seldom made up.
const FEWEST_DIGITS: usize = 3;
/// An answer with more new numbers than this is plainly the model's own work.
const MOST_NAMED: usize = 3;

/// Digits, with the marks that any language puts between them.
static NUMBER: LazyLock<Regex> = LazyLock::new(|| text::pattern(r"[0-9]+(?:[.,][0-9]+|[ \u{a0}\u{202f}][0-9]{3}\b)*"));

pub struct Grounding;

impl Check for Grounding {
    fn name(&self) -> &str {
        "grounding"
    }

    fn turn(&self, progress: &Progress, turn: &Turn) -> Verdict {
        let Decision::Finish(answer) = &turn.decision else { return Verdict::Go };
        let mut evidence = progress.question.clone();
        for step in &progress.steps {
            evidence += "\n";
            evidence += &step.text;
        }
        let unknown = unknown_numbers(answer, &evidence);
        if unknown.is_empty() || unknown.len() > MOST_NAMED || progress.setup.tools.specs().is_empty() {
            return Verdict::Go;
        }
        Verdict::Warn(format!("no tool gave {}, so that is the model's own word.", unknown.join(" or ")))
    }
}

/// The numbers in `answer` that are not in `evidence`, however rounded, grouped or scaled.
fn unknown_numbers<'a>(answer: &'a str, evidence: &str) -> Vec<&'a str> {
    // A space may group one number or part two, so both readings count.
    let written = NUMBER.find_iter(evidence).map(|number| number.as_str());
    let known: Vec<_> = written.flat_map(|number| number.split(' ').chain([number])).map(figures).collect();
    let mut unknown = Vec::new();
    for number in NUMBER.find_iter(answer).map(|number| number.as_str()) {
        let is_short = number.matches(|c: char| c.is_ascii_digit()).count() < FEWEST_DIGITS;
        let wanted = figures(number);
        if !is_short && !unknown.contains(&number) && !known.iter().any(|known| rounds_to(known, &wanted)) {
            unknown.push(number);
        }
    }
    unknown
}

/// The digits that count: `0.0510` and `510,000` are both `51`.
fn figures(number: &str) -> String {
    number.replace(|c: char| !c.is_ascii_digit(), "").trim_matches('0').into()
}

fn rounds_to(known: &str, wanted: &str) -> bool {
    let start = known.get(..wanted.len()).filter(|_| known.len() > wanted.len());
    let rounded_up = start.and_then(|start| start.parse::<u64>().ok()?.checked_add(1));
    known.starts_with(wanted) || rounded_up.is_some_and(|up| figures(&up.to_string()) == wanted)
}

#[cfg(test)]
mod tests {
    use super::unknown_numbers;

    #[test]
    fn rounding_grouping_and_scaling_make_no_new_number() {
        let evidence = "It is 2,718 m long and 19.46 °C. The area is 510064471.91. Built 1847 212 feet up.";
        let fine = "2718, 2 718, 2,700, 19.5, 19,46, 510 million, 5.1亿, 2.718 km, 7 of 12, 1847";
        assert_eq!(unknown_numbers(fine, evidence), [""; 0]);
        assert_eq!(unknown_numbers("2,719 - 450 + 450", evidence), ["2,719", "450"]);
    }
}
