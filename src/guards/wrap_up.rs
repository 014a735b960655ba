//! `wrap-up`: in the last step, or when the model is stuck, ask for its best answer. Otherwise all
//! that it has found would be lost.

use super::{Check, Progress, Verdict, repeats};
use crate::Outcome;
use crate::protocol::prompts;
use crate::protocol::{Decision, Turn};

pub struct WrapUp;

impl Check for WrapUp {
    fn name(&self) -> &str {
        "wrap-up"
    }

    fn note(&self, progress: &Progress) -> Option<String> {
        is_due(progress).then(|| prompts::wrap_up(&progress.question, progress.setup.mode()))
    }

    fn turn(&self, progress: &Progress, turn: &Turn) -> Verdict {
        if !is_due(progress) {
            return Verdict::Go;
        }
        let is_new =
            |call| progress.setup.tools.accepts(call) && !repeats::is_known(progress, call);
        let best = match &turn.decision {
            // After the wrap-up note, a stuck model sometimes tries a new action. Allow it if steps
            // remain.
            Decision::Act(calls) if progress.step < progress.limit && calls.iter().any(is_new) => {
                return Verdict::Go;
            }
            Decision::Finish(answer) => Some(answer.clone()),
            // There is no step left for a correction, and plain prose can only be the answer.
            _ => turn.prose().map(String::from),
        };
        Verdict::End(if repeats::is_stuck(progress) {
            Outcome::Stuck(best)
        } else {
            Outcome::OutOfSteps(best)
        })
    }
}

pub fn is_due(progress: &Progress) -> bool {
    progress.step >= progress.limit || repeats::is_stuck(progress)
}
