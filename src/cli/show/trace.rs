//! The trace: shows events to a person, on standard error.

use std::sync::atomic::Ordering;

use anstyle::Style;

use super::tally::describe;
use crate::cli::console::permission::DIFF_SHOWN;
use crate::cli::console::spinner;
use crate::cli::console::terminal::{self, BOLD, CYAN, DIM, GREEN, MAGENTA, PLAIN, RED, YELLOW};
use crate::run::{Header, view::describe_compaction};
use crate::{Event, Mode, Outcome, Source, Usage, text};

#[derive(Default)]
pub struct Trace {
    /// Whether to show each question, as in a replay.
    pub echo: bool,
    mode: Mode,
    /// The label of the line that is still streaming.
    open: Option<&'static str>,
    /// The text that streamed in this step.
    pub streamed: String,
    /// The model's last raw reply.
    last_reply: String,
    /// What starts each line. A sub-agent's trace is indented.
    margin: &'static str,
    sub: Option<Box<Trace>>,
}

impl Trace {
    pub fn show(&mut self, event: &Event) {
        match event {
            Event::Prompt { mode, .. } => self.mode = *mode,
            Event::Question { text } if self.echo => self.labelled(BOLD, "\nQuestion", text),
            Event::Step { number, limit } => {
                self.streamed.clear();
                self.line(BOLD, &format!("--- Step {number}/{limit} ---"));
                spinner::start("making room in the context");
            }
            Event::Context { used, window } => {
                let full = used.saturating_mul(10).div_ceil(*window.max(&1)).min(10);
                let bar = "█".repeat(full);
                self.line(DIM, &format!("Context: {bar:░<10} {used}/{window} tokens"));
                spinner::start("waiting for the model");
            }
            Event::Compaction {
                tier,
                before,
                after,
                ..
            } => self.labelled(
                MAGENTA,
                "Compaction",
                &describe_compaction(*tier, *before, *after),
            ),
            Event::Diff { diff, .. } if !DIFF_SHOWN.swap(false, Ordering::Relaxed) => {
                _ = terminal::diff(diff)
            }
            Event::Sub { event } => {
                let sub = self.sub.get_or_insert_default();
                sub.margin = "    ";
                sub.show(event);
            }
            Event::Thinking { text } => self.stream(DIM, "Thinking", DIM.italic(), text),
            Event::Thought { text } => {
                self.streamed += text;
                self.stream(
                    CYAN,
                    if self.mode == Mode::React {
                        "Thought"
                    } else {
                        "Reply"
                    },
                    PLAIN,
                    text,
                );
            }
            Event::Retry { reason, seconds } => {
                self.labelled(
                    YELLOW,
                    "Retry",
                    &format!("{reason} Trying again in {seconds:.1} s."),
                );
                spinner::start("waiting for the model");
            }
            Event::Reply { reply } => {
                self.last_reply.clone_from(&reply.content);
                self.end_line();
            }
            Event::Malformed { text, problem } => {
                let unseen = text
                    .split_once(&self.streamed)
                    .map_or(&**text, |(_, rest)| rest.trim());
                let quote = if unseen.is_empty() {
                    String::new()
                } else {
                    format!("\n> {}", text::cut_middle(unseen, 200))
                };
                self.labelled(RED, "Malformed", &format!("{problem}{quote}"));
            }
            Event::Action { tool, input } => self.labelled(
                YELLOW,
                "Action",
                &format!("{tool}[{}]", text::cut_middle(input, 300)),
            ),
            Event::Observation { text, failed, .. } => {
                self.labelled(if *failed { RED } else { GREEN }, "Observation", text)
            }
            Event::Guard { guard, text, .. } => {
                self.labelled(MAGENTA, &format!("Guard ({guard})"), text)
            }
            Event::Note { by, text, .. } => self.labelled(MAGENTA, &format!("Note ({by})"), text),
            Event::End { outcome, steps, .. } => self.ending(outcome, *steps),
            Event::Failure { error } => {
                self.end_line();
                terminal::error(error);
            }
            _ => {}
        }
    }

    fn ending(&mut self, outcome: &Outcome, steps: usize) {
        // An answer in plain prose had no Finish. The whole answer follows, so a long one is
        // shortened here.
        if let Some(answer) = outcome.answer()
            && self.mode == Mode::React
            && self.last_reply.trim() != answer
        {
            self.labelled(
                YELLOW,
                "Action",
                &format!("Finish[{}]", text::shorten(answer, 60)),
            );
        }
        let why = match outcome {
            Outcome::Answered(_) => return self.end_line(),
            Outcome::Cancelled => return self.line(YELLOW, "Cancelled."),
            Outcome::Malformed(problem) => format!("The model's replies were malformed. {problem}"),
            Outcome::OutOfSteps(_) => {
                format!("The step limit ({steps}) was reached; --max-steps raises it.")
            }
            Outcome::Stuck(_) => "The model kept repeating itself.".into(),
        };
        let what = if outcome.answer().is_some() {
            "This is its best answer so far."
        } else {
            "There is no answer."
        };
        self.line(YELLOW, &format!("{why} {what}"));
    }

    /// Shows the sources and the cost of an answer.
    pub fn footer(&mut self, sources: &[Source], steps: usize, usage: Usage, seconds: f64) {
        for Source { title, url, .. } in sources {
            self.labelled(DIM, "Source", &text::one_line(&format!("{title} ({url})")));
        }
        let steps = terminal::counted(steps, "step");
        self.line(
            DIM,
            &format!("{steps}, {}, {seconds:.1} s", describe(usage)),
        );
    }

    fn stream(&mut self, style: Style, label: &'static str, text_style: Style, mut text: &str) {
        // After a pause, the spinner has ended the line.
        if self.open.is_some() && spinner::stop().is_some() {
            self.open = None;
            spinner::start(spinner::WRITING);
        }
        if self.open != Some(label) {
            text = text.trim_start();
            if text.is_empty() {
                return;
            }
            self.end_line();
            terminal::show(style.bold(), &format!("{}{label}: ", self.margin));
            self.open = Some(label);
        }
        terminal::show(text_style, &self.indent(text));
        spinner::start_after_a_pause();
    }

    pub fn labelled(&mut self, style: Style, label: &str, text: &str) {
        self.end_line();
        terminal::show(style.bold(), &format!("{}{label}: ", self.margin));
        terminal::plain(&self.indent(text.trim_end()));
    }

    fn line(&mut self, style: Style, text: &str) {
        self.end_line();
        terminal::line(style, &format!("{}{text}", self.margin));
    }

    /// Hides the spinner and ends the streaming line.
    pub fn end_line(&mut self) {
        let was_spinning = spinner::stop().is_some();
        if self.open.take().is_some() && !was_spinning {
            terminal::show(PLAIN, "\n");
        }
    }

    /// Later lines are indented, so that a page cannot imitate a line of the trace.
    fn indent(&self, text: &str) -> String {
        text.replace('\n', &format!("\n{}  ", self.margin))
    }
}

/// Shows a run's profile, and the reason for it.
pub fn profile(header: &Header) {
    if let Some(profile) = &header.settings.profile {
        terminal::dim(&format!("Profile: {}, {}.", profile.name, profile.reason));
    }
}
