//! The agent's loop. Start reading here.
//!
//! A language model takes a list of messages and writes one more. It cannot search, calculate or
//! remember. An agent adds those abilities by repeating one *step*:
//!
//! 1. Send the model the prompt and the conversation so far (`think.rs`, `history.rs`).
//! 2. Parse its reply. The reply either asks for a tool or gives the answer (`protocol/`).
//! 3. Let the checks reject a bad reply (`judge.rs`, `guards/`).
//! 4. Run the tool, and add its result to the conversation (`act.rs`).
//!
//! The other files in this folder can wait. These terms appear everywhere:
//!
//! - A *token* is a piece of a word. The *window* is the most tokens that a model can handle in one
//!   request and its reply.
//! - A *protocol* is the way that the model asks for a tool. The default is ReAct ("reason, then
//!   act"), which is plain text.
//! - A *profile* is a TOML file with all that depends on the model: the wording of the prompt,
//!   worked examples and the sizes of results. The loop is the same for every model. A small model
//!   gets `profiles/small.toml`, and any other gets `profiles/standard.toml`.
//! - A *guard* is a part that can be switched off. Some guards shape the prompt. Others are
//!   *checks*, which look at each reply.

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
    /// The client of the model service.
    model: Arc<dyn Model>,
    /// The profile, the tools and the protocol. The prompt is built from these.
    setup: Setup,
    /// The tools as they were added, before any guard was switched off.
    given_tools: Toolbox,
    /// The checks from `guards/`. They do nothing while the model makes no mistake.
    checks: Vec<Arc<dyn Check>>,
    /// The most requests for one question.
    max_steps: usize,
    /// The conversation. The model has no other memory.
    history: History,
    /// What has happened in this question, as values for the checks to read.
    progress: Progress,
    /// Counts how full the window is.
    meter: Meter,
    /// Another thread sets this flag to stop the run, as on Ctrl-C.
    cancel: Cancel,
    /// API keys. They are redacted from all that the model sees.
    secrets: Vec<String>,
}

impl Agent {
    /// Works on a question until it has an outcome. Only a failure of the model service is an
    /// error.
    ///
    /// The agent prints nothing. It calls `on_event` for everything that happens.
    pub fn ask(
        &mut self,
        question: &str,
        mut on_event: impl FnMut(&Event),
    ) -> Result<Outcome, Error> {
        // Build the prompt from the profile, and add the question to the history as a `user`
        // message.
        self.begin(question, &mut on_event);
        loop {
            // `step` calls `take_step`, counts the tokens, and reports the end of the question.
            if let Some(outcome) = self.step(&mut on_event)? {
                return Ok(outcome);
            }
        }
    }

    /// Sends one request to the model, and acts on the reply. Returns `None` if another step is
    /// needed.
    fn take_step(&mut self, on_event: Report) -> Result<Option<Outcome>, Error> {
        self.progress.step += 1;
        on_event(&Event::Step {
            number: self.progress.step,
            limit: self.max_steps,
        });

        // A check may add a note for the model. For example, before the last step the model is told
        // to answer now. In most steps there is no note.
        self.add_notes(on_event);

        // Send the history. A `turn` is the parsed reply: a thought and a decision.
        let turn = self.think(on_event)?;

        match self.judge(&turn, on_event) {
            // A check rejected the reply, for example because it has no action. The reply stays in
            // the history, and a note after it tells the model what to fix.
            Verdict::SendBack(note) => self.send_back(&turn, &note, on_event),
            // A check ended the question: after the last step, or after three malformed replies in
            // a row.
            Verdict::End(outcome) => return Ok(Some(self.end_with(outcome, on_event))),
            // The usual case. A warning has been shown to the user already, and the model never
            // sees it.
            Verdict::Go | Verdict::Warn(_) => {
                // Add the turn to the history first, so that the result follows the call.
                self.remember(&turn, on_event);
                match turn.decision {
                    Decision::Act(calls) => self.act(&calls, on_event),
                    Decision::Finish(answer) => return Ok(Some(Outcome::Answered(answer))),
                    // Only with the `correction` guard off, which would have sent it back.
                    Decision::Malformed(problem) => {
                        return Ok(Some(Outcome::Malformed(problem.to_string())));
                    }
                }
            }
        }

        if self.cancel.is_cancelled() {
            return Ok(Some(Outcome::Cancelled));
        }
        // A model may never finish, so the loop needs its own limit.
        if self.progress.step >= self.max_steps {
            return Ok(Some(Outcome::OutOfSteps(None)));
        }
        Ok(None)
    }
}
