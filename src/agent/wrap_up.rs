//! The wrap-up guard: the last step asks for the best answer from what is known.

use super::Agent;
use crate::event::Report;
use crate::model::Error;
use crate::protocol::{Decision, Problem, Turn};
use crate::{Event, Guard, Outcome};

impl Agent {
    pub(super) fn must_wrap_up(&self) -> bool {
        self.uses(Guard::WrapUp) && (self.question.step >= self.max_steps || self.question.repeats.stuck())
    }

    pub(super) fn wrap_up(&mut self, on_event: Report) -> Result<Option<Outcome>, Error> {
        let stuck = self.question.repeats.stuck();
        let why = if stuck { "The model keeps repeating itself" } else { "This is the last step" };
        on_event(&Event::Guard { guard: Guard::WrapUp, text: format!("{why}, so it is asked for its best answer.") });
        let request = format!(
            "The question was: {}\nThis is your last step, so use no more tools. Give your best final answer in a whole \
             sentence, from what you know so far, or say that you could not find it: {}.",
            crate::text::cut_middle(&self.question.text, 150),
            self.protocol().how_to_finish(),
        );
        self.history.note(&request, on_event);

        let (turn, message) = self.consult(on_event)?;
        // The shock sometimes brings the very step that was missing, and there may be time for it.
        if let Decision::Act(calls) = &turn.decision
            && self.question.step < self.max_steps
            && self.has_news(calls)
        {
            self.history.push(message, on_event);
            return Ok(self.observe(calls, on_event));
        }
        let best = match turn {
            Turn { decision: Decision::Finish(answer), .. } => Some(answer),
            // There is no step left for a correction, and plain prose can only be the answer.
            Turn { decision: Decision::Malformed(Problem::NoAction), thought } => {
                Some(thought).filter(|prose| !prose.is_empty() && !prose.contains("Thought:"))
            }
            _ => None,
        };
        if let Some(answer) = best.clone() {
            let turn = Turn { thought: String::new(), decision: Decision::Finish(answer) };
            self.warn_of_guesses(&turn, on_event);
            self.history.push(self.protocol().write(&turn, &self.setup), on_event);
        }
        Ok(Some(if stuck { Outcome::Stuck(best) } else { Outcome::OutOfSteps(best) }))
    }
}
