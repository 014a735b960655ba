//! `unchanged`: a model's edit fails, or it makes none, and it reports that the job is done.
//!
//! An answer to a question changes no file either, and we cannot tell the two apart by their words. So the user is
//! warned. The model is told only if it tried to change a file, and failed in a way that it can mend.

use super::{Check, Progress, Step, Verdict, repeats};
use crate::prompts;
use crate::protocol::{Decision, Turn};
use crate::tools::Effect;

pub struct Unchanged;

impl Check for Unchanged {
    fn name(&self) -> &str {
        "unchanged"
    }

    fn turn(&self, progress: &Progress, turn: &Turn) -> Verdict {
        let may_have_changed = progress.steps.iter().any(|step| step.wrote && step.effect == Effect::Possible);
        if may_have_changed || !matches!(turn.decision, Decision::Finish(_)) {
            return Verdict::Go;
        }
        let last_try = progress.steps.iter().rfind(|step| step.effect == Effect::Declined || missed(progress, step));
        let can_mend = last_try.is_some_and(|step| missed(progress, step));
        let was_told = progress.sent_back.iter().any(|sent| sent.by == self.name());
        // It needs one step to try again, and one to answer.
        let has_time = progress.step + 2 <= progress.limit && !repeats::is_stuck(progress);
        if can_mend && has_time && !was_told {
            return Verdict::SendBack(prompts::NOTHING_CHANGED.into());
        }
        Verdict::Warn("no file was changed.".into())
    }
}

fn missed(progress: &Progress, step: &Step) -> bool {
    let tools = &progress.setup.tools;
    let is_a_writer = tools.find(&step.call.tool).is_ok_and(|(_, tool)| !tool.read_only());
    step.failed() && (step.effect == Effect::Missed || is_a_writer && !tools.accepts(&step.call))
}
