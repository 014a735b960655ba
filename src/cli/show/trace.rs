//! Showing events to a person, on standard error.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use anstyle::Style;

use crate::cli::console::spinner::Spinner;
use crate::cli::console::terminal::{self, BOLD, CYAN, DIM, GREEN, MAGENTA, PLAIN, RED, YELLOW};
use crate::{Event, Mode, Outcome, Source, Tier, Usage, text};

const WRITING: &str = "the model is still writing";

#[derive(Default)]
pub struct Trace {
    /// Whether to show each question. The user who typed it knows it.
    pub echo: bool,
    mode: Mode,
    /// The label of the line that is still streaming.
    open: Option<&'static str>,
    /// The text that streamed in this step.
    pub streamed: String,
    /// The model's last reply, as it came.
    last_reply: String,
    pub spinner: Spinner,
    /// Set when the permission prompt has already shown the next diff.
    pub diff_shown: Arc<AtomicBool>,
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
                self.spin("making room in the context");
            }
            Event::Context { used, window } => {
                let full = (used.saturating_mul(10).div_ceil(*window.max(&1))).min(10);
                self.line(
                    DIM,
                    &format!(
                        "Context: {}{} {used}/{window} tokens",
                        "█".repeat(full),
                        "░".repeat(10 - full)
                    ),
                );
                self.spin("waiting for the model");
            }
            Event::Compaction {
                tier,
                before,
                after,
                ..
            } => self.compaction(*tier, *before, *after),
            Event::Diff { diff, .. } if !self.diff_shown.swap(false, Ordering::Relaxed) => {
                _ = terminal::diff(diff)
            }
            Event::Sub { event } => {
                let diff_shown = self.diff_shown.clone();
                let spinner = self.spinner.clone();
                let indented = || {
                    Box::new(Self {
                        margin: "    ",
                        diff_shown,
                        spinner,
                        ..Self::default()
                    })
                };
                self.sub.get_or_insert_with(indented).show(event);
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
                self.spin("waiting for the model");
            }
            Event::Reply { reply } => {
                self.last_reply.clone_from(&reply.content);
                self.settle();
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
                self.settle();
                terminal::error(error);
            }
            _ => {}
        }
    }

    fn compaction(&mut self, tier: Tier, before: usize, after: usize) {
        let what = match tier {
            Tier::Trim => "Trimmed old tool output",
            Tier::Summary if after < before => "Summarised the old turns",
            Tier::Summary => "The summary failed or was no shorter, so it was not used",
            Tier::Essentials => "Kept only the essentials",
        };
        self.labelled(
            MAGENTA,
            "Compaction",
            &format!("{what}: {before} → {after} tokens."),
        );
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
            Outcome::Answered(_) => return self.settle(),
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

    pub fn sources(&mut self, sources: &[Source]) {
        for Source { title, url, .. } in sources {
            self.labelled(DIM, "Source", &text::one_line(&format!("{title} ({url})")));
        }
    }

    pub fn totals(&mut self, steps: usize, usage: Usage, seconds: f64) {
        self.line(
            DIM,
            &format!(
                "{}, {}, {seconds:.1} s",
                terminal::counted(steps, "step"),
                super::tally::describe(usage)
            ),
        );
    }

    fn stream(&mut self, style: Style, label: &'static str, text_style: Style, mut text: &str) {
        // After a pause, the spinner has ended the line.
        if self.open.is_some() && self.spinner.stop().is_some() {
            self.open = None;
            self.spin(WRITING);
        }
        if self.open != Some(label) {
            text = text.trim_start();
            if text.is_empty() {
                return;
            }
            self.settle();
            terminal::show(style.bold(), &format!("{}{label}: ", self.margin));
            self.open = Some(label);
        }
        terminal::show(text_style, &self.indent(text));
        self.spinner.start_after_a_pause(WRITING);
    }

    pub fn labelled(&mut self, style: Style, label: &str, text: &str) {
        self.settle();
        terminal::show(style.bold(), &format!("{}{label}: ", self.margin));
        terminal::line(PLAIN, &self.indent(text.trim_end()));
    }

    fn line(&mut self, style: Style, text: &str) {
        self.settle();
        terminal::line(style, &format!("{}{text}", self.margin));
    }

    pub fn spin(&mut self, message: &'static str) {
        self.spinner.start(message);
    }

    /// Hides the spinner and ends the streaming line.
    pub fn settle(&mut self) {
        let was_spinning = self.spinner.stop().is_some();
        if self.open.take().is_some() && !was_spinning {
            terminal::show(PLAIN, "\n");
        }
    }

    /// Later lines are indented, so that a page cannot imitate a line of the trace.
    fn indent(&self, text: &str) -> String {
        text.replace('\n', &format!("\n{}  ", self.margin))
    }
}
