//! `grounding`: a model that lacks a number makes one up, and it looks like any other.
//!
//! We cannot tell that from a number that it knows, or has worked out. So the user is warned, and the answer stands.

use std::sync::LazyLock;

use regex::Regex;

use super::{Check, Progress, Verdict};
use crate::protocol::{Decision, Turn};
use crate::text;
use crate::text::numbers;

/// An answer with more new numbers than this is plainly the model's own work.
const MOST_NAMED: usize = 3;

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
        let prose = without_code(answer);
        let unknown = unknown_numbers(&prose, &evidence);
        if unknown.is_empty() || unknown.len() > MOST_NAMED || progress.setup.tools.specs().is_empty() {
            return Verdict::Go;
        }
        Verdict::Warn(format!("no tool gave {}, so that is the model's own word.", unknown.join(" or ")))
    }
}

/// A number in code, such as a port, is no claim about the world. Backticks mark code.
fn without_code(answer: &str) -> String {
    static CODE: LazyLock<Regex> = LazyLock::new(|| text::pattern(r"(?s:```.*?(?:```|$))|`[^`\n]*`"));
    CODE.replace_all(answer, " ").into_owned()
}

/// The numbers in `answer` that are not in `evidence`, however rounded, grouped or scaled.
fn unknown_numbers<'a>(answer: &'a str, evidence: &str) -> Vec<&'a str> {
    let mut unknown = Vec::new();
    for number in numbers::long(answer) {
        if !unknown.contains(&number) && !numbers::gives(evidence, number) {
            unknown.push(number);
        }
    }
    unknown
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
