//! `unchanged`: the model's last write failed, but the model finishes as if the job were done.
//!
//! The answer may be reporting that failure, so by default it is accepted and the user is warned.
//! If the profile has the note `failed_write`, the model first gets one more try.

use super::{Check, Progress, Step, Verdict, repeats};
use crate::protocol::{Decision, Turn};

pub struct Unchanged;

impl Check for Unchanged {
    fn name(&self) -> &str {
        "unchanged"
    }

    fn turn(&self, progress: &Progress, turn: &Turn) -> Verdict {
        let (Decision::Finish(_), Some(failed)) = (&turn.decision, failed_write(progress)) else {
            return Verdict::Go;
        };
        let note = &progress.setup.table().notes.failed_write;
        let was_told = progress
            .sent_back
            .iter()
            .any(|sent| sent.by == self.name() && sent.step > failed.number);
        // The model needs one step to try again, and one to answer.
        let has_time = progress.step + 2 <= progress.limit && !repeats::is_stuck(progress);
        if !note.is_empty() && !was_told && has_time {
            return Verdict::SendBack(note.clone());
        }
        Verdict::Warn(format!(
            "the last call of {} failed, so that part may not be done.",
            failed.call.tool
        ))
    }
}

/// The last call of a tool that writes, if that call failed. A refusal by the user does not count.
fn failed_write(progress: &Progress) -> Option<&Step> {
    let writes = |step: &&Step| {
        progress
            .setup
            .tools
            .find(&step.call.tool)
            .is_ok_and(|(_, tool)| !tool.read_only())
    };
    let last = progress
        .steps
        .iter()
        .rfind(|step| step.ran() && writes(step))?;
    (last.failed() && !last.refused).then_some(last)
}
