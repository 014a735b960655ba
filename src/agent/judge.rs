//! Runs the checks from `guards/`. A check only returns a value. This file applies that value to
//! the history.

use std::sync::Arc;

use super::Agent;
use crate::guards::{Check, SentBack, Status, Step, Verdict};
use crate::protocol::{Decision, Turn};
use crate::types::event::Report;
use crate::{Call, Event, Guard, Message, Outcome, Role, text};

const CUT_ANSWER: &str = "Warning: the length limit cut this answer short. Ask the model to go on, or give it a larger window.";

impl Agent {
    /// The checks that are switched on, in order.
    fn checks(&self) -> Vec<Arc<dyn Check>> {
        let is_on = |check: &&Arc<dyn Check>| {
            Guard::named(check.name()).is_none_or(|guard| self.setup.uses(guard))
        };
        self.checks.iter().filter(is_on).cloned().collect()
    }

    pub(super) fn add_notes(&mut self, on_event: Report) {
        for check in self.checks() {
            if let Some(note) = check.note(&self.progress) {
                self.add_note(check.name(), &note, on_event);
            }
        }
    }

    /// Adds a note that the model reads before its next turn. The trace shows the note under the
    /// name `by`.
    pub(crate) fn add_note(&mut self, by: &str, note: &str, on_event: Report) {
        let note = text::redact(note, &self.secrets);
        on_event(&Event::said_by(by, &note, false));
        self.history.push(Message::new(Role::User, note), on_event);
    }

    /// Returns the first verdict that rejects `turn` or ends the question. A warning is only
    /// reported.
    pub(super) fn judge(&mut self, turn: &Turn, on_event: Report) -> Verdict {
        if let Decision::Malformed(problem) = &turn.decision {
            on_event(&Event::Malformed {
                text: turn.thought.clone(),
                problem: problem.to_string(),
            });
        }
        if turn.cut_off && matches!(turn.decision, Decision::Finish(_)) {
            on_event(&Event::said_by("length", CUT_ANSWER, false));
        }
        for check in self.checks() {
            match check.turn(&self.progress, turn) {
                Verdict::Go => {}
                Verdict::Warn(warning) => on_event(&Event::said_by(
                    check.name(),
                    &format!("Warning: {warning}"),
                    false,
                )),
                Verdict::SendBack(note) => {
                    on_event(&Event::said_by(check.name(), &note, true));
                    let sent_back = SentBack {
                        step: self.progress.step,
                        by: check.name().into(),
                        turn: turn.clone(),
                    };
                    self.progress.sent_back.push(sent_back);
                    return Verdict::SendBack(note);
                }
                end @ Verdict::End(_) => return end,
            }
        }
        Verdict::Go
    }

    pub(super) fn send_back(&mut self, turn: &Turn, note: &str, on_event: Report) {
        self.remember(turn, on_event);
        let Decision::Act(calls) = &turn.decision else {
            return self.history.push(Message::new(Role::User, note), on_event);
        };
        // A service refuses a history in which a call has no result.
        for call in calls {
            self.history
                .push(self.setup.protocol().observation(call, note), on_event);
        }
    }

    /// A check has ended the question. The history keeps the answer, if there is one, for the next
    /// question.
    pub(super) fn end_with(&mut self, outcome: Outcome, on_event: Report) -> Outcome {
        if let Some(answer) = outcome.answer() {
            self.remember(&Turn::new("", Decision::Finish(answer.into())), on_event);
        }
        outcome
    }

    pub(super) fn result_from_check(&self, call: &Call) -> Option<Step> {
        self.checks().iter().find_map(|check| {
            let answer = check.call(&self.progress, call)?;
            Some(self.progress.step_of(
                call,
                Status::NotRun {
                    by: check.name().into(),
                },
                &answer,
            ))
        })
    }
}
