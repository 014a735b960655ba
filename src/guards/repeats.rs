//! `repeats`: a model that did not like a result asks for the very same again, and again.

use super::{Check, Progress, Status, Step};
use crate::protocol::prompts;
use crate::{Call, Guard};

/// After this many steps in a row with nothing new, the model is stuck.
const PATIENCE: usize = 3;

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

/// For files and commands, which may give something new each time. Only a call that has just failed is not run.
pub struct CodingRepeats;

impl Check for CodingRepeats {
    fn name(&self) -> &str {
        "repeats"
    }

    fn note(&self, progress: &Progress) -> Option<String> {
        let last = progress.steps.last()?;
        let ran_in_vain = steps_in_vain(progress) > 0 && last.ran();
        ran_in_vain.then(|| prompts::SAME_RESULT.into())
    }

    fn call(&self, progress: &Progress, call: &Call) -> Option<String> {
        let last = progress.in_view().iter().rfind(|step| step.ran())?;
        let has_just_failed = last.status == Status::Failed { passing: false };
        (has_just_failed && last.identity == progress.setup.tools.identity(call)).then(|| prompts::FAILED_BEFORE.into())
    }
}

/// Whether the model has made `call` before, can still read its result, and would get the same now.
pub fn is_known(progress: &Progress, call: &Call) -> bool {
    let identity = progress.setup.tools.identity(call);
    for earlier in progress.in_view().iter().rev() {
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
    progress.setup.uses(Guard::Repeats) && steps_in_vain(progress) >= PATIENCE
}

/// How many of the newest steps in a row told the model nothing that it had not been told.
fn steps_in_vain(progress: &Progress) -> usize {
    let (mut before, mut count) = (&progress.steps[..], 0);
    // A turn that was sent back has no entry, and does not break the row.
    while let Some(newest) = before.last() {
        let (earlier, step) = before.split_at(before.partition_point(|step| step.number < newest.number));
        let in_view = earlier.get(progress.forgotten..).unwrap_or_default();
        if !step.iter().all(|result| is_old_news(result, in_view)) {
            break;
        }
        (before, count) = (earlier, count + 1);
    }
    count
}

fn is_old_news(result: &Step, earlier: &[Step]) -> bool {
    match &result.status {
        Status::NotRun { by } => by == Repeats.name(),
        Status::Failed { passing: true } => false,
        // A command that ran may be waiting for something, and give the same result many times.
        Status::Found if result.wrote => false,
        _ => {
            let since_a_write =
                earlier.iter().rposition(|step| step.wrote && step.status == Status::Found).unwrap_or(0);
            earlier[since_a_write..].iter().any(|step| step.identity == result.identity && step.text == result.text)
        }
    }
}
