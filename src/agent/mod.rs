//! The loop. Each part that it calls has a file beside this one.

mod build;
mod compact;
mod correct;
mod enough;
mod fork;
mod grounding;
mod history;
mod language;
mod leads;
mod observe;
mod pace;
mod question;
mod repeats;
mod resume;
mod rut;
mod stream;
mod sub_agent;
mod think;
mod wrap_up;

use std::sync::Arc;

use crate::context::Meter;
use crate::event::Report;
use crate::model::{Error, Model};
use crate::protocol::{Decision, Setup};
use crate::{Cancel, Event, Mode, Outcome};
pub(crate) use history::History;
use question::Question;
pub(crate) use sub_agent::SubAgent;

/// The result of a call that never finished.
const INTERRUPTED: &str = "The call was interrupted.";

/// A model, some tools and a controlled loop. It remembers earlier questions.
pub struct Agent {
    model: Arc<dyn Model>,
    mode: Mode,
    setup: Setup,
    max_steps: usize,
    cancel: Cancel,
    /// Keys, which are blanked out of whatever the model is shown.
    secrets: Vec<String>,
    history: History,
    meter: Meter,
    question: Question,
}

impl Agent {
    /// Works on a question until it has an outcome. Only a failure of the model service is an error.
    pub fn ask(&mut self, question: &str, mut on_event: impl FnMut(&Event)) -> Result<Outcome, Error> {
        self.begin(question, &mut on_event);
        loop {
            if let Some(outcome) = self.step(&mut on_event)? {
                return Ok(outcome);
            }
        }
    }

    /// Takes one step on the question given to [`begin`](Self::begin). `None` means that it is not over.
    pub fn step(&mut self, mut on_event: impl FnMut(&Event)) -> Result<Option<Outcome>, Error> {
        self.count_step(&mut on_event)?;
        let result = self.think_and_act(&mut on_event);
        self.end_if_over(result, &mut on_event)
    }

    fn think_and_act(&mut self, on_event: Report) -> Result<Option<Outcome>, Error> {
        if self.must_wrap_up() {
            return self.wrap_up(on_event);
        }
        let turn = self.think(on_event)?;
        if self.sends_back_a_guess(&turn, on_event) || self.sends_back_a_surrender(&turn, on_event) {
            return Ok(None);
        }
        Ok(match &turn.decision {
            Decision::Finish(answer) => Some(Outcome::Answered(answer.clone())),
            Decision::Act(calls) => self.observe(calls, on_event),
            Decision::Malformed(problem) => self.correct(&turn, problem, on_event),
        })
    }
}
