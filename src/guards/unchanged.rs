//! `unchanged`: a model talks of a change, or its edit fails, and it ends its turn as if the job were done.
//!
//! An answer to a question changes no file either, and must not be sent back. So the model is told only if it tried to
//! change a file and can mend the mistake, or if the words leave no doubt. Otherwise the user is warned.

use super::{Check, Progress, Step, Verdict, change_words as words, repeats};
use crate::prompts;
use crate::protocol::{Decision, Turn};
use crate::tools::Effect;

/// How often it is told in one turn. A small model may stop to talk after each file that it reads.
const PATIENCE: usize = 4;

pub struct Unchanged;

impl Check for Unchanged {
    fn name(&self) -> &str {
        "unchanged"
    }

    fn turn(&self, progress: &Progress, turn: &Turn) -> Verdict {
        let Decision::Finish(answer) = &turn.decision else { return Verdict::Go };
        let has_changed = progress.steps.iter().any(|step| step.wrote && step.effect == Effect::Possible);
        let told: Vec<_> = progress.sent_back.iter().filter(|sent| sent.by == self.name()).collect();
        let insists = told.last().is_some_and(|sent| sent.step + 1 == progress.step);
        // It needs one step to try again, and one to answer.
        let has_time = progress.step + 2 <= progress.limit && !repeats::is_stuck(progress);
        match unfinished(progress, answer, has_changed) {
            Some(note) if has_time && !insists && told.len() < PATIENCE => Verdict::SendBack(note.into()),
            _ if has_changed => Verdict::Go,
            _ => Verdict::Warn("no file was changed.".into()),
        }
    }
}

/// What to tell a model that ends its turn with `answer`, if there is work left that it may do.
fn unfinished(progress: &Progress, answer: &str, has_changed: bool) -> Option<&'static str> {
    let last_try = progress.steps.iter().rfind(|step| step.effect == Effect::Declined || missed(progress, step));
    let task = &progress.question;
    match last_try {
        Some(step) if !missed(progress, step) => None,
        Some(_) if !has_changed => Some(prompts::NOTHING_CHANGED),
        // "What did you change?" has a true answer that sounds like a claim.
        _ if words::are_a_question(task) => None,
        _ if has_changed => words::promise_a_change(answer).then_some(prompts::DO_IT),
        _ => (words::ask_for_a_change(task) || words::claim_a_change(answer)).then_some(prompts::NOTHING_WRITTEN),
    }
}

fn missed(progress: &Progress, step: &Step) -> bool {
    let tools = &progress.setup.tools;
    let is_a_writer = tools.find(&step.call.tool).is_ok_and(|(_, tool)| !tool.read_only());
    step.failed() && (step.effect == Effect::Missed || is_a_writer && !tools.accepts(&step.call))
}
