//! `correction`: when a reply cannot be parsed, tell the model what is wrong. The next reply is
//! usually correct.

use super::{Check, Progress, Verdict};
use crate::protocol::prompts;
use crate::protocol::{Decision, Turn};
use crate::{Outcome, Spec, text};

/// This many malformed replies in a row end the question.
const MAX_MALFORMED: usize = 3;

pub struct Correction;

impl Check for Correction {
    fn name(&self) -> &str {
        "correction"
    }

    fn turn(&self, progress: &Progress, turn: &Turn) -> Verdict {
        let Decision::Malformed(problem) = &turn.decision else {
            return Verdict::Go;
        };
        let just_before = self.in_a_row(progress);

        // The model was shown the format, and repeated its prose. Accept the prose as the answer.
        if let (Some(prose), Some(earlier)) = (
            turn.prose(),
            just_before.first().and_then(|turn| turn.prose()),
        ) && says_the_same(prose, earlier)
        {
            return Verdict::End(Outcome::Answered(prose.into()));
        }
        if just_before.len() + 1 >= MAX_MALFORMED {
            return Verdict::End(Outcome::Malformed(problem.to_string()));
        }
        let listed = progress.setup.listed();
        let tools: Vec<_> = listed.iter().map(Spec::name).collect();
        Verdict::SendBack(prompts::correction(
            &problem.to_string(),
            progress.setup.mode(),
            &tools,
        ))
    }
}

impl Correction {
    /// The turns that were corrected in the steps directly before this one, newest first.
    fn in_a_row<'a>(&self, progress: &'a Progress) -> Vec<&'a Turn> {
        let newest_first = progress
            .sent_back
            .iter()
            .rev()
            .zip((1..progress.step).rev());
        let unbroken =
            newest_first.take_while(|(sent, step)| sent.step == *step && sent.by == self.name());
        unbroken.map(|(sent, _)| &sent.turn).collect()
    }
}

/// Compares loosely, because a model rarely repeats itself exactly, and may apologise first.
fn says_the_same(prose: &str, earlier: &str) -> bool {
    let [prose, earlier] = [prose, earlier].map(|words| text::letters(text::head(words, 200)));
    prose.contains(&earlier) || similar::TextDiff::from_chars(&prose, &earlier).ratio() > 0.8
}
