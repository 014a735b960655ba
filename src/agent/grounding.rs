//! The grounding guard. A small model that lacks a fact makes one up, so a number or a name that it
//! was never shown is sent back. If the model insists, it may know better, and gets through.

use std::sync::LazyLock;

use regex::Regex;

use super::Agent;
use crate::event::Report;
use crate::message::Kind;
use crate::protocol::{Decision, Turn, reminder};
use crate::{Event, Guard, Role, text};

/// Numbers that anybody knows: of time, of measures, of geometry.
const CONSTANTS: &[&str] = &[
    "24", "30", "31", "32", "52", "60", "100", "180", "360", "365", "365.25", "366", "1000", "1024", "1440", "3600",
    "86400", "1000000", "0.5", "1.8", "2.54", "1.609", "1.60934", "0.3048", "2.205", "9.8", "3.6", "273.15", "3.14",
];
/// Counts, powers and list numbers go up to here, and are seldom guesses.
const SMALL: f64 = 12.0;
/// Before any tool has spoken the talk may be small talk, so only a number this large is doubted.
const LARGE: f64 = 100.0;

static NUMBER: LazyLock<Regex> = LazyLock::new(|| {
    let scale =
        r"(?<scale>\s*(?:thousand|million|billion|trillion|[千万亿]|[×x*]\s*10\s*(?:\^|\*\*|[⁰¹²³⁴-⁹⁻])|e[+0-9]))?";
    text::pattern(&format!(r"(?<digits>(?:[0-9]{{1,3}}(?:,[0-9]{{3}})+|[0-9]+)(?:\.[0-9]+)?){scale}"))
});

static SPELLED: LazyLock<Regex> = LazyLock::new(|| {
    let english = "teen|twenty|thirty|forty|fifty|sixty|seventy|eighty|ninety|hundred|thousand|million|billion|dozen";
    text::pattern(&format!("(?i-u:{english})|[一二两三四五六七八九][十百千万亿]|十[一二三四五六七八九]"))
});

impl Agent {
    /// Sends `turn` back if it holds a number or a name from nowhere, and says whether it did.
    pub(super) fn sends_back_a_guess(&mut self, turn: &Turn, on_event: Report) -> bool {
        let guessed = self.guesses(&turn.decision);
        if guessed.is_empty() {
            return false;
        }
        let named = guessed.join(" and ");
        self.question.doubted.extend(guessed);
        let (what, next) = match &turn.decision {
            Decision::Act(calls) => (&calls[0].input, "You still need a number. Look it up first."),
            Decision::Finish(answer) => (answer, "Look it up, or use the calculator if you have the numbers."),
            Decision::Malformed(_) => return false,
        };
        let next = self.firm_lead().filter(|_| matches!(turn.decision, Decision::Finish(_))).unwrap_or(next.into());
        let note = format!("Do not guess {named}: no result says so. {next}");
        on_event(&Event::Guard {
            guard: Guard::Grounding,
            text: format!("`{}` is sent back. {note}", text::shorten(what, 60)),
        });
        self.send_back(turn, &note, on_event);
        true
    }

    /// For an answer that can no longer be sent back.
    pub(super) fn warn_of_guesses(&self, turn: &Turn, on_event: Report) {
        let named = self.guesses(&turn.decision).join(" or ");
        if !named.is_empty() {
            let text = format!("No result says {named}, so the answer may be a guess.");
            on_event(&Event::Guard { guard: Guard::Grounding, text });
        }
    }

    fn guesses(&self, decision: &Decision) -> Vec<String> {
        // With no tools there is nothing to check against, and code is full of new numbers.
        if !self.uses(Guard::Grounding) || self.setup.tools.specs().is_empty() || self.setup.job.is_some() {
            return Vec::new();
        }
        let (earlier, current) = self.history.split();
        let has_results = current.iter().any(|message| message.kind == Kind::Observation);
        let (claim, least) = match decision {
            Decision::Finish(answer) => (answer.clone(), if has_results { SMALL } else { LARGE }),
            Decision::Act(calls) => {
                let calculates = |name: &str| self.setup.tools.find(name).is_ok_and(|(_, tool)| tool.calculates());
                (
                    calls.iter().filter(|call| calculates(&call.tool)).map(|call| call.input.clone() + " ").collect(),
                    SMALL,
                )
            }
            Decision::Malformed(_) => return Vec::new(),
        };
        // The model's own thoughts, and our notes about them, are no evidence.
        let shown = earlier.iter().chain(current.iter().filter(|m| m.role != Role::Assistant && m.kind != Kind::Other));
        let evidence = shown.map(|message| &*message.content).chain(self.question.doubted.iter().map(String::as_str));
        let evidence = evidence.collect::<Vec<_>>().join("\n");
        // Numbers that the question spells out in words are given too, and we cannot read them.
        if !has_results && SPELLED.is_match(&self.question.text) {
            return Vec::new();
        }
        let mut known = values(&evidence);
        if matches!(decision, Decision::Finish(_)) {
            known.extend(one_step_from(&known));
        }
        // Before a named thing has been looked up, a round 1000 in a sum is a stand-in for its figure.
        let names_something = reminder::names(&self.question.text).any(|name| !reminder::is_date(name));
        let too_early = !has_results && names_something && matches!(decision, Decision::Act(_));
        let mut guesses = unknown(&claim, &known, least, if too_early { &[] } else { CONSTANTS });
        if has_results && matches!(decision, Decision::Finish(_)) {
            guesses.extend(unknown_names(&claim, &evidence));
        }
        guesses
    }
}

/// The names in a one-line answer that are not in `evidence`. A longer answer draws on more than its sources.
fn unknown_names(answer: &str, evidence: &str) -> Vec<String> {
    // Names are spelled otherwise in other languages, and German capitalises every noun.
    let english = answer.split(' ').any(|word| ["the", "is", "was", "of", "by", "in"].contains(&word));
    let evidence = evidence.to_lowercase() + " celsius fahrenheit";
    let names = reminder::names(answer).flat_map(|name| name.split(' ')).map(String::from);
    names
        .filter(|name| {
            english && answer.len() < 120 && !evidence.contains(&name.to_lowercase()) && !reminder::is_date(name)
        })
        .collect()
}

fn values(text: &str) -> Vec<f64> {
    NUMBER.captures_iter(text).filter_map(|found| found["digits"].replace(',', "").parse().ok()).collect()
}

/// Sums, differences and products of the newest numbers. Right arithmetic in the head is no guess.
fn one_step_from(known: &[f64]) -> Vec<f64> {
    let large: Vec<_> =
        known.iter().rev().filter(|number| **number > SMALL || number.fract() != 0.0).take(12).collect();
    let pairs = large.iter().enumerate().flat_map(|(at, a)| large[..at].iter().map(move |b| (**a, **b)));
    pairs.flat_map(|(a, b)| [a + b, (a - b).abs(), a * b]).collect()
}

/// The numbers in `claim` that are no known one, however rounded.
fn unknown(claim: &str, known: &[f64], least: f64, constants: &[&str]) -> Vec<String> {
    let mut unknown = Vec::new();
    for found in NUMBER.captures_iter(claim) {
        let (written, digits) = (found["digits"].to_string(), found["digits"].replace(',', ""));
        let value: f64 = digits.parse().unwrap_or_default();
        // The place of the last digit that the writer meant: 100 in 1300, and 0.1 in 19.4.
        let place = match digits.split_once('.') {
            Some((_, decimals)) => 0.1_f64.powi(decimals.len() as i32),
            None => 10_f64.powi((digits.len() - digits.trim_end_matches('0').len()) as i32),
        };
        let rounds_to = |known: f64| (known - value).abs() < place.min(value / 10.0);
        let equals = |known: f64| (known - value).abs() <= value * 1e-9;
        let scaled = |known: f64| {
            let shifted = |power| known / 10_f64.powi(power);
            // 17% is 0.17, and a rise of 17% is 1.17. 510 million is any number that starts so.
            (-3..=3).any(|power| equals(shifted(power)))
                || known < 1.0 && rounds_to(shifted(-2))
                || equals(1.0 + shifted(2))
                || equals(1.0 - shifted(2))
                || found.name("scale").is_some() && (1..30).any(|power| rounds_to(shifted(power)))
        };
        let constant = constants.contains(&&*digits) || digits.starts_with("3.141");
        let harmless = constant || value <= least && (least > SMALL || value.fract() == 0.0);
        if !harmless && !unknown.contains(&written) && !known.iter().any(|known| rounds_to(*known) || scaled(*known)) {
            unknown.push(written);
        }
    }
    unknown
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rounding_scaling_and_constants_are_not_guesses() {
        let known = values("It is 2,718 m long and 19.46 °C. The area is 510064471.91. Tax is 17%.");
        let fine =
            "2718 2,700 19.5 19 510 million 5.1亿 5.1 × 10^8 2.718 km 0.17 1.17 * 60 * 365 / 2 * 3.14159265358979";
        assert_eq!(unknown(fine, &known, SMALL, CONSTANTS), [""; 0]);
        assert_eq!(unknown("2,719 - 450 + 3.5 + 450", &known, SMALL, CONSTANTS), ["2,719", "450", "3.5"]);
        assert_eq!(unknown("17*1045 + 5.1×10⁸", &known, SMALL, CONSTANTS), ["1045"], "`*10` alone is no power of ten");
        assert_eq!(unknown("33.3%", &[1.0 / 3.0], SMALL, CONSTANTS), [""; 0]);
        assert_eq!(one_step_from(&[50.0, 3.0, 20.0]), [70.0, 30.0, 1000.0]);
        assert_eq!(unknown("I have 5 tools and work 24/7, since 1999.", &[], LARGE, CONSTANTS), ["1999"]);
    }
}
