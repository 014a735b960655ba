//! Where events go: the trace, the answer, and the run files.

use std::io::IsTerminal;
use std::time::Instant;

use super::tally::Tally;
use super::trace::Trace;
use crate::cli::Failure;
use crate::cli::console::terminal::{self, BOLD};
use crate::cli::settings::Settings;
use crate::run::{self, Entry, Header, Writer};
use crate::{Cancel, Event, Usage, text};

pub struct Output {
    pub trace: Trace,
    pub tally: Tally,
    /// The conversation's file in the store.
    pub saved: Option<Writer>,
    /// The steps and tokens of the last question, however it ended.
    pub cost: (usize, Usage),
    json: bool,
    record: Option<Writer>,
    secrets: Vec<String>,
    started: Instant,
    /// The time that a fork's recorded part took.
    recorded_ms: u64,
    cancel: Cancel,
    /// The write that failed, and so stopped the run.
    failure: Option<Failure>,
}

impl Output {
    pub fn new(settings: &Settings, header: &Header) -> Result<Self, Failure> {
        let record = settings
            .flags
            .record
            .as_deref()
            .map(Writer::create)
            .transpose()?;
        let mut output = Self {
            trace: Trace::default(),
            tally: Tally::default(),
            saved: None,
            cost: Default::default(),
            json: settings.flags.json,
            record,
            secrets: settings.secrets(),
            started: Instant::now(),
            recorded_ms: 0,
            cancel: settings.cancel.clone(),
            failure: None,
        };
        output.trace.spinner = settings.spinner.clone();
        output.write(&run::line(header))?;
        Ok(output)
    }

    pub fn event(&mut self, event: &Event) {
        self.entry(
            event,
            self.recorded_ms
                .saturating_add(self.started.elapsed().as_millis() as u64),
        );
    }

    /// Makes the time of later events count on from `ms`.
    pub fn set_clock(&mut self, ms: u64) {
        self.started = Instant::now();
        self.recorded_ms = ms;
    }

    pub fn entry(&mut self, event: &Event, ms: u64) {
        let raw = run::line(&Entry { event, ms });
        let line = text::redact(&raw, &self.secrets);
        let redacted = (line != raw)
            .then(|| serde_json::from_str::<Event>(&line).ok())
            .flatten();
        let written = if self.failure.is_none() {
            self.write(&line)
        } else {
            Ok(())
        };
        let shown = self.show(redacted.as_ref().unwrap_or(event));
        self.stop_if_failed(written.and(shown));
        if let (Event::End { .. }, Some(file)) = (event, &self.saved) {
            file.sync();
        }
    }

    /// Adds an event to the saved conversation alone.
    pub fn save(&mut self, event: &Event) {
        let line = text::redact(&run::line(&Entry { event, ms: 0 }), &self.secrets);
        let written = self.saved.as_mut().map_or(Ok(()), |file| file.write(&line));
        self.stop_if_failed(written.map_err(Failure::from));
    }

    /// A run that cannot be kept or seen must stop.
    fn stop_if_failed(&mut self, result: Result<(), Failure>) {
        if let Err(failure) = result {
            self.failure.get_or_insert(failure);
            self.cancel.cancel();
        }
    }

    /// Fails if any output has.
    pub fn check(&mut self) -> Result<(), Failure> {
        self.failure.take().map_or(Ok(()), Err)
    }

    fn write(&mut self, line: &str) -> Result<(), Failure> {
        self.saved
            .iter_mut()
            .chain(&mut self.record)
            .try_for_each(|file| file.write(line))?;
        if self.json {
            terminal::print(line)
        } else {
            Ok(())
        }
    }

    fn show(&mut self, event: &Event) -> Result<(), Failure> {
        self.tally.add(event);
        self.trace.show(event);
        match event {
            Event::Question { .. } => self.cost = Default::default(),
            Event::Step { number, .. } => self.cost.0 = *number,
            _ => self.cost.1 += event.usage().unwrap_or_default(),
        }
        if let Event::End {
            outcome,
            steps,
            usage,
            seconds,
            sources,
        } = event
        {
            outcome
                .answer()
                .map_or(Ok(()), |answer| self.answer(answer))?;
            self.trace.sources(sources);
            self.trace.totals(*steps, *usage, *seconds);
        }
        Ok(())
    }

    fn answer(&mut self, answer: &str) -> Result<(), Failure> {
        if self.json {
            self.trace.labelled(BOLD, "Answer", answer);
            return Ok(());
        }
        if terminal::watched() && std::io::stdout().is_terminal() {
            // With function calling it has just streamed to this very screen.
            if self.trace.streamed == answer {
                return Ok(());
            }
            terminal::show(BOLD, "Answer: ");
        }
        terminal::print(answer)
    }
}
