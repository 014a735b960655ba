//! The loop: ask the model, do what it says, tell it what happened, and ask again.
//!
//! `think.rs` is the asking and `act.rs` the doing. The other files beside this one can wait.
//!
//! A model reads and writes *tokens*, which are pieces of words, and can hold only a *window* of them, often 8,192.
//! Unless told otherwise, an agent speaks ReAct (reason, then act, in plain text) and takes at most ten steps.
//! A *guard* is any part that can be switched off, such as the examples. Some guards shape the prompt. Others are *checks*.
//! A *profile* holds the prompt's wording and all else that suits one model. Two are in `profiles/`.

mod act;
mod build;
mod cite;
mod compact;
mod context;
mod history;
mod judge;
mod parallel;
mod question;
mod resume;
mod stream;
mod sub_agent;
mod think;

use std::sync::Arc;

use crate::guards::{Check, Progress, Verdict};
use crate::model::{Error, Model};
use crate::protocol::{Decision, Setup};
use crate::tool::Toolbox;
use crate::types::event::Report;
use crate::{Cancel, Event, Outcome};
use context::Meter;
pub(crate) use history::History;
pub(crate) use sub_agent::SubAgent;

/// A model, some tools and a controlled loop. It remembers earlier questions.
pub struct Agent {
    model: Arc<dyn Model>,
    /// The tools, the protocol, and all else that the prompt is made from.
    setup: Setup,
    /// The tools as they were added, before any guard was switched off.
    given_tools: Toolbox,
    /// From `guards/`, and asked in `judge.rs`. A model that behaves well never hears from them.
    checks: Vec<Arc<dyn Check>>,
    max_steps: usize,
    /// What the model is sent. It has no other memory.
    history: History,
    /// What has happened in this question, as values for the checks to read.
    progress: Progress,
    meter: Meter,
    cancel: Cancel,
    /// Keys, which are blanked out of whatever the model is shown.
    secrets: Vec<String>,
}

impl Agent {
    /// Works on a question until it has an outcome. Only a failure of the model service is an error.
    ///
    /// The agent prints nothing: `on_event` is told of all that happens.
    pub fn ask(&mut self, question: &str, mut on_event: impl FnMut(&Event)) -> Result<Outcome, Error> {
        // Sets the prompt, and adds the question to the history, word for word, as a `user` message.
        self.begin(question, &mut on_event);
        loop {
            // `step` is `take_step`, with the tokens counted and the end reported.
            if let Some(outcome) = self.step(&mut on_event)? {
                return Ok(outcome);
            }
        }
    }

    /// One request to the model, and what follows from its reply. `None` means that another is needed.
    fn take_step(&mut self, on_event: Report) -> Result<Option<Outcome>, Error> {
        self.progress.step += 1;
        on_event(&Event::Step { number: self.progress.step, limit: self.max_steps });

        // Mostly this adds nothing. Before the last step, or if the model is stuck, it adds `prompts::wrap_up`.
        self.add_notes(on_event);
        let turn = self.think(on_event)?;

        match self.judge(&turn, on_event) {
            // As for a reply with no action, such as plain prose. The reply stays in the history, and
            // `prompts::correction` follows it as a `user` message.
            Verdict::SendBack(note) => self.send_back(&turn, &note, on_event),
            // After the wrap-up, or three malformed replies in a row.
            Verdict::End(outcome) => return Ok(Some(self.end_with(outcome, on_event))),
            // The usual case. A warning has been shown to the user already, and the model never sees it.
            Verdict::Go | Verdict::Warn(_) => {
                self.remember(&turn, on_event);
                match turn.decision {
                    Decision::Act(calls) => self.act(&calls, on_event),
                    Decision::Finish(answer) => return Ok(Some(Outcome::Answered(answer))),
                    // Only with the `correction` guard off, which would have sent it back.
                    Decision::Malformed(problem) => return Ok(Some(Outcome::Malformed(problem.to_string()))),
                }
            }
        }

        if self.cancel.is_cancelled() {
            return Ok(Some(Outcome::Cancelled));
        }
        // Nothing makes a model finish, so the loop must be able to end without it.
        if self.progress.step >= self.max_steps {
            return Ok(Some(Outcome::OutOfSteps(None)));
        }
        Ok(None)
    }
}
