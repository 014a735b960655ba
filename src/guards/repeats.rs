//! `repeats`: a model that does not like a result often repeats the same call. This check skips the
//! repeat, and detects when the model is stuck.

use super::{Check, Progress, Status, Step};
use crate::protocol::prompts;
use crate::{Call, Guard};

/// After this many steps in a row with nothing new, the model is stuck.
const MAX_STEPS_WITHOUT_PROGRESS: usize = 3;

/// A call whose result the model can still read is not run again.
pub struct Repeats;

impl Check for Repeats {
    fn name(&self) -> &str {
        "repeats"
    }

    fn call(&self, progress: &Progress, call: &Call) -> Option<String> {
        is_known(progress, call).then(|| prompts::REPEATED.into())
    }
}

/// The coding agent's version. A file or a command can give a new result each time, so only a call
/// that has just failed is skipped.
pub struct CodingRepeats;

impl Check for CodingRepeats {
    fn name(&self) -> &str {
        "repeats"
    }

    fn note(&self, progress: &Progress) -> Option<String> {
        let last = progress.steps.last()?;
        let had_same_result = steps_without_progress(progress) > 0 && last.ran();
        had_same_result.then(|| prompts::SAME_RESULT.into())
    }

    fn call(&self, progress: &Progress, call: &Call) -> Option<String> {
        let last = progress.visible_steps().iter().rfind(|step| step.ran())?;
        let has_just_failed = last.status == Status::Failed { passing: false };
        (has_just_failed && last.identity == progress.setup.tools.identity(call))
            .then(|| prompts::FAILED_BEFORE.into())
    }
}

/// Whether the model has made `call` before, can still read its result, and would get the same now.
pub fn is_known(progress: &Progress, call: &Call) -> bool {
    let identity = progress.setup.tools.identity(call);
    for earlier in progress.visible_steps().iter().rev() {
        if earlier.identity == identity && earlier.ran() {
            return earlier.status != Status::Failed { passing: true };
        }
        // After a write, any earlier call may give another result.
        if earlier.wrote {
            return false;
        }
    }
    false
}

pub fn is_stuck(progress: &Progress) -> bool {
    progress.setup.uses(Guard::Repeats)
        && steps_without_progress(progress) >= MAX_STEPS_WITHOUT_PROGRESS
}

/// Counts the latest consecutive steps that gave the model no new result.
fn steps_without_progress(progress: &Progress) -> usize {
    let mut before = &progress.steps[..];
    let mut count = 0;
    // A turn that was sent back has no entry, so it does not reset the count.
    while let Some(newest) = before.last() {
        let (earlier, step) =
            before.split_at(before.partition_point(|step| step.number < newest.number));
        let visible_steps = earlier.get(progress.forgotten..).unwrap_or_default();
        if !step.iter().all(|result| is_repeat(result, visible_steps)) {
            break;
        }
        before = earlier;
        count += 1;
    }
    count
}

fn is_repeat(result: &Step, earlier: &[Step]) -> bool {
    match &result.status {
        Status::NotRun { by } => by == Repeats.name(),
        Status::Failed { passing: true } => false,
        // A command that ran may be waiting for something, and give the same result many times.
        Status::Found if result.wrote => false,
        _ => {
            let since_a_write = earlier
                .iter()
                .rposition(|step| step.wrote && step.status == Status::Found)
                .unwrap_or(0);
            earlier[since_a_write..]
                .iter()
                .any(|step| step.identity == result.identity && step.text == result.text)
        }
    }
}
