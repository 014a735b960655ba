//! Sends each event to the trace and to the run files, and prints the answer.

use std::io::IsTerminal;
use std::time::Instant;

use super::tally::Tally;
use super::trace::Trace;
use crate::cli::Failure;
use crate::cli::console::terminal::{self, BOLD};
use crate::cli::settings::Settings;
use crate::run::{self, Entry, Header, Writer};
use crate::{Cancel, Event, text};

pub struct Output {
    pub trace: Trace,
    pub tally: Tally,
    /// The conversation's file in the store.
    pub saved: Option<Writer>,
    /// The time of a fork's recorded part, and when its live part started.
    pub clock: (u64, Instant),
    json: bool,
    record: Option<Writer>,
    secrets: Vec<String>,
    cancel: Cancel,
    /// The write that failed, and so stopped the run.
    failure: Option<Failure>,
}

impl Output {
    pub fn new(settings: &Settings, header: &Header) -> Result<Self, Failure> {
        let mut output = Self {
            trace: Trace::default(),
            tally: Tally::default(),
            saved: None,
            clock: (0, Instant::now()),
            json: settings.flags.json,
            record: settings
                .flags
                .record
                .as_deref()
                .map(Writer::create)
                .transpose()?,
            secrets: settings.secrets(),
            cancel: settings.cancel.clone(),
            failure: None,
        };
        output.write(&run::line(header))?;
        Ok(output)
    }

    pub fn event(&mut self, event: &Event) {
        let (recorded_ms, started) = self.clock;
        self.entry(
            event,
            recorded_ms.saturating_add(started.elapsed().as_millis() as u64),
        );
    }

    pub fn entry(&mut self, event: &Event, ms: u64) {
        let raw = run::line(&Entry { event, ms });
        let line = text::redact(&raw, &self.secrets);
        let mut redacted = None;
        if line != raw {
            redacted = serde_json::from_str(&line).ok();
        }
        let written = self.write(&line);
        let shown = self.show(redacted.as_ref().unwrap_or(event));
        // A run that cannot be saved or shown must stop.
        if let Err(failure) = written.and(shown) {
            self.failure.get_or_insert(failure);
            self.cancel.cancel();
        }
        if let (Event::End { .. }, Some(saved)) = (event, &self.saved) {
            // The answer should survive a power cut. Some file systems cannot promise that.
            _ = saved.file.sync_data();
        }
    }

    /// Returns the error of the first write that failed, if any.
    pub fn check(&mut self) -> Result<(), Failure> {
        self.failure.take().map_or(Ok(()), Err)
    }

    fn write(&mut self, line: &str) -> Result<(), Failure> {
        if self.failure.is_some() {
            return Ok(());
        }
        for file in self.saved.iter_mut().chain(&mut self.record) {
            file.write(line)?;
        }
        if self.json {
            terminal::print(line)?;
        }
        Ok(())
    }

    fn show(&mut self, event: &Event) -> Result<(), Failure> {
        self.tally.add(event);
        self.trace.show(event);
        if let Event::End {
            outcome,
            steps,
            usage,
            seconds,
            sources,
        } = event
        {
            if let Some(answer) = outcome.answer() {
                self.answer(answer)?;
            }
            self.trace.footer(sources, *steps, *usage, *seconds);
        }
        Ok(())
    }

    fn answer(&mut self, answer: &str) -> Result<(), Failure> {
        if self.json {
            self.trace.labelled(BOLD, "Answer", answer);
            return Ok(());
        }
        if terminal::is_watched() && std::io::stdout().is_terminal() {
            // With function calling, the answer has just streamed to the same screen.
            if self.trace.streamed == answer {
                return Ok(());
            }
            terminal::show(BOLD, "Answer: ");
        }
        terminal::print(answer)
    }
}
