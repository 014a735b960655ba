//! `grounding`: warn the user about a number in the answer that no tool gave.
//!
//! The model may have invented the number, but it may also know it or have calculated it. So the
//! answer is not rejected.

use std::sync::LazyLock;

use regex::Regex;

use super::{Check, Progress, Verdict};
use crate::protocol::{Decision, Turn};
use crate::text;
use crate::text::numbers;

/// With more new numbers than this, the user can see that the answer is the model's own work.
const MAX_WARNED: usize = 3;

pub struct Grounding;

impl Check for Grounding {
    fn name(&self) -> &str {
        "grounding"
    }

    fn turn(&self, progress: &Progress, turn: &Turn) -> Verdict {
        let Decision::Finish(answer) = &turn.decision else {
            return Verdict::Go;
        };
        let mut evidence = progress.question.clone();
        for step in &progress.steps {
            evidence += "\n";
            evidence += &step.text;
        }
        let prose = without_code(answer);
        let unknown = unknown_numbers(&prose, &evidence);
        if unknown.is_empty()
            || unknown.len() > MAX_WARNED
            || progress.setup.tools.specs().is_empty()
        {
            return Verdict::Go;
        }
        Verdict::Warn(format!(
            "no tool gave {}, so check it: the model may be wrong.",
            unknown.join(" or ")
        ))
    }
}

/// Removes code in backticks. A number in code, such as a port, is not a factual claim.
fn without_code(answer: &str) -> String {
    static CODE: LazyLock<Regex> =
        LazyLock::new(|| text::pattern(r"(?s:```.*?(?:```|$))|`[^`\n]*`"));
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
        let evidence =
            "It is 2,718 m long and 19.46 °C. The area is 510064471.91. Built 1847 212 feet up.";
        let fine = "2718, 2 718, 2,700, 19.5, 19,46, 510 million, 5.1亿, 2.718 km, 7 of 12, 1847";
        assert_eq!(unknown_numbers(fine, evidence), [""; 0]);
        assert_eq!(
            unknown_numbers("2,719 - 450 + 450", evidence),
            ["2,719", "450"]
        );
    }
}
