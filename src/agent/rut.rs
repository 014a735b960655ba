//! The rut guard. A small model copies its own last turn, even one that has just failed. So a turn
//! that is sent back is taken out of its view, and only what it should do differently stays.

use super::Agent;
use crate::event::Report;
use crate::message::Kind;
use crate::protocol::{Decision, Turn, actions};
use crate::{Guard, Message, Role};

impl Agent {
    /// Called after each step. From the second repeat in a row, the repeated action goes from view wherever it
    /// stands in this question. Only its newest result stays.
    pub(super) fn hide_the_repeat(&mut self, on_event: Report) {
        // A command that ran again must stay in view, or the model would not know that it did.
        if !self.uses(Guard::Rut) || self.question.repeats.in_a_row() < 2 || self.setup.job.is_some() {
            return;
        }
        let (earlier, current) = self.history.split();
        let steps: Vec<_> = current.chunk_by(|_, next| next.role != Role::Assistant).collect();
        let Some((repeat, before)) = steps.split_last() else { return };
        let kept = before.iter().filter(|step| actions(&step[0]) != actions(&repeat[0])).flat_map(|step| step.to_vec());
        let results = repeat[1..].iter().map(|result| Message::new(Role::User, &result.content).of_kind(result.kind));
        self.rewrite(earlier.iter().cloned().chain(kept).chain(results).collect(), on_event);
    }

    /// Answers the newest turn with `note`, in place of acting on it.
    pub(super) fn send_back(&mut self, turn: &Turn, note: &str, on_event: Report) {
        let note = self.with_question(note);
        let end = self.history.messages.len();
        if self.uses(Guard::Rut) && self.history.messages.last().is_some_and(|last| last.role == Role::Assistant) {
            self.history.rewrite(end - 1..end, Vec::new(), on_event);
        } else if let Decision::Act(calls) = &turn.decision {
            // A call that stays in the history must have a result.
            for call in calls {
                self.history.push(self.protocol().observation(call, &note).of_kind(Kind::Other), on_event);
            }
            return;
        }
        self.history.note(&note, on_event);
    }
}
