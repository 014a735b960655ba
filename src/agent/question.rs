//! Starts and ends a question: builds the prompt, counts tokens and time, and reports the outcome.

use super::Agent;
use super::cite;
use crate::agent::context;
use crate::guards::Progress;
use crate::model::{Error, ErrorKind, Flow, Request};
use crate::protocol::prompts;
use crate::protocol::{Decision, Turn};
use crate::types::event::Report;
use crate::types::message::Kind;
use crate::types::platform::{self, Stopwatch};
use crate::{Event, Guard, Message, Outcome, Role, Usage, text};

impl Agent {
    /// Opens a question, for a caller that wants to take each [`step`](Self::step) itself.
    pub fn begin(&mut self, question: &str, mut on_event: impl FnMut(&Event)) {
        let on_event: Report = &mut on_event;
        let question = text::redact(question, &self.secrets);
        self.progress = Progress::new(&question, self.max_steps, &self.setup);
        self.progress.sizes = self.setup.table().sizes(self.window(), 1);
        self.progress.started = Some(Stopwatch::start());
        self.meter.summary_failed = false;
        self.update_prompt(on_event);
        if self
            .history
            .messages
            .last()
            .is_some_and(|last| last.role != Role::Assistant)
        {
            // The last question has no answer. Mark it, or the model would continue with it.
            on_event(&Event::said_by("last question", prompts::UNANSWERED, false));
            self.remember(
                &Turn::new("", Decision::Finish(prompts::UNANSWERED.into())),
                on_event,
            );
        }
        on_event(&Event::Question {
            text: question.clone(),
        });
        self.history.push(
            Message::new(Role::User, question).of_kind(Kind::Question),
            on_event,
        );
    }

    /// Shows the model a file after the question that was just begun.
    pub(crate) fn attach(&mut self, name: &str, content: &str, on_event: Report) {
        self.progress.attached.push(name.into());
        self.add_note("attachment", &prompts::file(name, content), on_event);
    }

    /// Takes one step on the question given to [`begin`](Self::begin). `None` means that it is not
    /// over.
    pub fn step(&mut self, mut on_event: impl FnMut(&Event)) -> Result<Option<Outcome>, Error> {
        if self.progress.started.is_none() {
            return Err(Error::fatal(
                "No question is open. Call `begin` before `step`.",
            ));
        }
        // Count from the events, so that a summary's tokens and a sub-agent's are included.
        let mut spent = Usage::default();
        let secrets = self.secrets.clone();
        let result = self.take_step(&mut |event| {
            spent += event.usage().unwrap_or_default();
            on_event(event.redacted(&secrets).as_ref().unwrap_or(event));
        });
        self.progress.usage += spent;
        match result {
            Ok(None) => Ok(None),
            Ok(Some(outcome)) => Ok(Some(self.close(outcome, &mut on_event))),
            Err(error) if error.kind() == ErrorKind::Cancelled => {
                Ok(Some(self.close(Outcome::Cancelled, &mut on_event)))
            }
            Err(error) => Err(self.fail(error, &mut on_event)),
        }
    }

    /// Takes steps until the open question is over.
    pub(crate) fn finish(&mut self, on_event: Report) -> Result<Outcome, Error> {
        loop {
            if let Some(outcome) = self.step(&mut *on_event)? {
                return Ok(outcome);
            }
        }
    }

    /// Forgets the conversation.
    pub fn clear(&mut self, mut on_event: impl FnMut(&Event)) {
        self.progress = Progress::default();
        self.rewrite(Vec::new(), &mut on_event);
    }

    fn close(&mut self, outcome: Outcome, on_event: Report) -> Outcome {
        let Progress {
            question,
            step,
            steps,
            usage,
            started,
            ..
        } = &mut self.progress;
        let seconds = started
            .take()
            .map_or(0.0, |started| started.elapsed().as_millis() as f64 / 1000.0);
        let sources = outcome
            .answer()
            .map(|answer| cite::sources(question, answer, steps))
            .unwrap_or_default();
        let end = Event::End {
            outcome: outcome.clone(),
            steps: *step,
            usage: *usage,
            seconds,
            sources,
        };
        on_event(end.redacted(&self.secrets).as_ref().unwrap_or(&end));
        outcome
    }

    fn fail(&mut self, error: Error, on_event: Report) -> Error {
        self.progress.started = None;
        // Remove a question that is too long. Otherwise every later request would fail too.
        if error.kind() == ErrorKind::TooLong && self.progress.step == 1 {
            self.rewrite(
                context::Parts::of(&self.history.messages).earlier.to_vec(),
                on_event,
            );
        }
        on_event(&Event::Failure {
            error: error.to_string(),
        });
        error
    }

    pub(super) fn update_prompt(&mut self, on_event: Report) {
        let prompt = self.prompt();
        if self.history.prompt.as_ref() != Some(&prompt) {
            self.history.change(prompt, on_event);
            // This removes the thinking blocks whose signatures cover the old prompt.
            self.rewrite(self.history.messages.clone(), on_event);
        }
    }

    /// The most tokens of a project's instructions in the prompt.
    pub(crate) fn room_for_facts(&self) -> usize {
        self.window() / 8
    }

    fn prompt(&self) -> Event {
        let facts = text::redact(&self.setup.facts(self.room_for_facts()), &self.secrets);
        let mut examples = &self.setup.examples()[..];
        let mut opening = self.setup.opening(examples, &facts);
        // The examples may take at most half of the window. Drop them from the first on.
        while !examples.is_empty() && context::tokens(&opening.messages) > self.window() / 2 {
            examples = &examples[1..];
            opening = self.setup.opening(examples, &facts);
        }
        let Request {
            mut messages,
            tools,
            stop,
            ..
        } = opening;
        messages[0].content = text::redact(&messages[0].content, &self.secrets);
        Event::Prompt {
            model: self.model.name().into(),
            mode: self.setup.mode(),
            messages,
            tools,
            stop,
        }
    }

    /// Makes the server load the model and cache the prompt while the user is still typing.
    pub(crate) fn warm_up(&self) {
        if platform::HAS_THREADS_AND_CLOCK && self.setup.uses(Guard::WarmUp) {
            let mut history = self.history.clone();
            history.apply(&self.prompt());
            let model = self.model.clone();
            let request = Request {
                max_tokens: Some(1),
                ..history.request()
            };
            // Ignore a failure. The real question will report it.
            std::thread::spawn(move || model.chat(&request, &mut |_| Flow::Enough).ok());
        }
    }
}
