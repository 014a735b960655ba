//! The start and the end of a question, and what the loop counts in between.

use std::time::Instant;

use super::Agent;
use super::repeats::Repeats;
use crate::event::Report;
use crate::message::Kind;
use crate::model::{Error, ErrorKind};
use crate::protocol::{self, Rules, reminder};
use crate::{Event, Guard, Message, Outcome, Role, Usage, context, text};

/// What starts afresh with each question.
#[derive(Default)]
pub struct Question {
    pub text: String,
    /// `None` once it is over.
    started: Option<Instant>,
    pub step: usize,
    pub usage: Usage,
    pub malformed_in_a_row: usize,
    pub repeats: Repeats,
    /// What the grounding guard has sent back once.
    pub doubted: Vec<String>,
    pub was_given_leads: bool,
    pub was_cut_off: bool,
    pub summary_failed: bool,
}

impl Agent {
    /// Opens a question, for a caller that wants to take each [`step`](Self::step) itself.
    pub fn begin(&mut self, question: &str, mut on_event: impl FnMut(&Event)) {
        let on_event: Report = &mut on_event;
        let question = &*text::redact(question, &self.secrets);
        self.question = Question { text: question.into(), started: Some(Instant::now()), ..Question::default() };
        self.update_prompt(on_event);
        if self.history.messages.last().is_some_and(|last| last.role != Role::Assistant) {
            // Otherwise the model would take up the old question again.
            self.history.note("(That was interrupted. Leave it, unless I ask for it again.)", on_event);
        }
        on_event(&Event::Question { text: question.into() });
        let mut content = question.to_string();
        content.extend(super::language::hint(question).filter(|_| self.uses(Guard::Language)));
        self.history.push(Message::new(Role::User, content).of_kind(Kind::Question), on_event);
    }

    /// Forgets the conversation.
    pub fn clear(&mut self, mut on_event: impl FnMut(&Event)) {
        self.question = Question::default();
        self.rewrite(Vec::new(), &mut on_event);
    }

    /// One of the loop's own notes, with the reminder if that guard is on.
    pub(super) fn with_question(&self, note: &str) -> String {
        if self.setup.reminds() {
            reminder::note(note, &self.question.text, self.history.split().1)
        } else {
            note.into()
        }
    }

    pub(super) fn update_prompt(&mut self, on_event: Report) {
        if self.history.set_prompt(self.prompt(), on_event) {
            // The same messages, less any thinking that was signed over the old prompt.
            self.rewrite(self.history.messages.clone(), on_event);
        }
    }

    pub(super) fn prompt(&self) -> Event {
        let Rules { tools, stop, .. } = self.protocol().rules(&self.setup);
        // In a small window the examples would crowd out the work, so the first ones go.
        let mut openings = (0..).map(|skipped| protocol::opening(self.protocol(), &self.setup, skipped));
        let fits = |messages: &Vec<Message>| messages.len() == 1 || context::tokens(messages) <= self.window() / 2;
        let messages = openings.find(fits).unwrap_or_default();
        Event::Prompt { model: self.model.name().into(), mode: self.mode, messages, tools, stop }
    }

    pub(super) fn count_step(&mut self, on_event: Report) -> Result<(), Error> {
        self.question.started.ok_or_else(|| Error::fatal("No question is open. Call `begin` before `step`."))?;
        self.question.step += 1;
        on_event(&Event::Step { number: self.question.step, limit: self.max_steps });
        Ok(())
    }

    /// Passes a step's result on, and reports the end of the question if that is what it is.
    pub(super) fn end_if_over(
        &mut self,
        result: Result<Option<Outcome>, Error>,
        on_event: Report,
    ) -> Result<Option<Outcome>, Error> {
        let outcome = match result {
            Ok(Some(outcome)) => outcome,
            Ok(None) if self.question.step < self.max_steps => return Ok(None),
            Ok(None) => Outcome::OutOfSteps(None),
            Err(error) if error.kind() == ErrorKind::Cancelled => Outcome::Cancelled,
            Err(error) => {
                self.question.started = None;
                // A question that never fitted would get in the way of every later one.
                if let (ErrorKind::TooLong, (earlier, [_])) = (error.kind(), self.history.split()) {
                    self.rewrite(earlier.to_vec(), on_event);
                }
                on_event(&Event::Failure { error: error.to_string() });
                return Err(error);
            }
        };
        let seconds = self.question.started.take().map_or(0.0, |started| started.elapsed().as_millis() as f64 / 1000.0);
        on_event(&Event::End {
            outcome: outcome.clone(),
            steps: self.question.step,
            usage: self.question.usage,
            seconds,
        });
        Ok(Some(outcome))
    }
}
