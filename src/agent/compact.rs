//! Decides when to compact the history, so that it fits in the window. `context/` does the work.
//!
//! A change to the history invalidates the server's prefix cache, and on a CPU most of the wait is
//! for reading the prompt. So a tier is applied only if it frees enough tokens.

use super::Agent;
use super::stream::Stream;
use crate::agent::context::{self, Parts};
use crate::model::{Error, ErrorKind, retry};
use crate::types::event::{Report, Tier};
use crate::{Event, Guard, Message, Usage, text};

/// The window that we assume if the service does not report one.
const DEFAULT_WINDOW: usize = 32_768;

impl Agent {
    pub(crate) fn window(&self) -> usize {
        self.meter
            .window(self.model.window().unwrap_or(DEFAULT_WINDOW))
    }

    /// The tokens that the next request would take.
    pub(crate) fn used(&self) -> usize {
        self.meter.tokens(self.history.request().tokens())
    }

    /// The tokens of the system prompt, the examples and the tools' schemas. The server's count
    /// corrects our estimate, but raises it by at most a quarter.
    fn fixed(&self) -> usize {
        let estimate = self
            .history
            .request()
            .tokens()
            .saturating_sub(context::tokens(&self.history.messages));
        self.meter.tokens(estimate).min(estimate + estimate / 4)
    }

    /// The tokens that are left for the history, after the prompt and the reply.
    fn room(&self) -> usize {
        let window = self.window();
        window
            .saturating_sub(self.fixed() + (window / 5).min(8192))
            .max(window / 10)
    }

    fn percent_full(&self) -> usize {
        self.used().saturating_sub(self.fixed()).saturating_mul(100) / self.room().max(1)
    }

    /// Compaction cannot help if the question alone is too long.
    fn may_compact(&self) -> bool {
        self.setup.uses(Guard::Compaction)
            && self.fixed() + context::tokens(Parts::of(&self.history.messages).task)
                < self.window()
    }

    /// Makes room for the next request, with the cheapest tier that frees enough.
    pub(super) fn fit(&mut self, on_event: Report) -> Result<(), Error> {
        self.check_question_fits()?;
        if self.may_compact() && self.percent_full() >= 50 {
            let min_gain = self.room() / 6;
            self.replace(
                Tier::Trim,
                context::trimmed(&self.history.messages),
                min_gain,
                on_event,
            );
            let old = context::tokens(&Parts::of(&self.history.messages).old());
            if self.percent_full() >= 70 && !self.meter.summary_failed && old > min_gain {
                self.summarise(on_event)?;
            }
            if self.percent_full() >= 90 {
                let essentials = context::essentials(&self.history.messages, self.room() / 2);
                self.replace(Tier::Essentials, essentials, 1, on_event);
            }
        }
        on_event(&Event::Context {
            used: self.used(),
            window: self.window(),
        });
        Ok(())
    }

    /// Refuses a question that is longer than the window. Some servers would cut it silently.
    fn check_question_fits(&self) -> Result<(), Error> {
        let (Some(window), 1) = (self.model.window(), self.progress.step) else {
            return Ok(());
        };
        let length = text::tokens(&self.progress.question);
        if length + self.fixed().min(window / 2) <= window {
            return Ok(());
        }
        let cause = format!(
            "The question is too long: about {length} tokens, for a window of {window} that holds the prompt too."
        );
        Err(Error::new(
            ErrorKind::TooLong,
            cause + " Shorten it, or give the model a larger window with --context.",
        ))
    }

    /// Compacts after the server has refused a request as too long. Returns whether the history
    /// shrank.
    pub(super) fn shrink(&mut self, on_event: Report) -> bool {
        self.meter.refused(self.used());
        let budget = self.room().min(context::tokens(&self.history.messages)) / 2;
        self.may_compact()
            && self.replace(
                Tier::Essentials,
                context::essentials(&self.history.messages, budget),
                1,
                on_event,
            )
    }

    /// Asks the model to summarise the old turns. Returns whether there were any.
    pub(crate) fn summarise(&mut self, on_event: Report) -> Result<bool, Error> {
        let parts = Parts::of(&self.history.messages);
        let room = self.room();
        if parts.old().is_empty() {
            return Ok(false);
        }
        let mut request =
            context::summary_request(&parts, self.window() / 2, (room / 5).clamp(50, 1000));
        request.cancel = self.cancel.clone();
        let result = retry::chat(&*self.model, &request, &mut Stream::new(None, on_event));
        let reply = match result {
            Err(error) if error.kind() == ErrorKind::Cancelled => return Err(error),
            result => result.unwrap_or_default(),
        };
        let summary = reply.content.trim();
        let before = self.used();
        let shorter = context::summarised(&parts, summary);
        let shrinks = !summary.is_empty()
            && context::tokens(&shorter) + context::tokens(&parts.old()) / 4
                < context::tokens(&self.history.messages);
        if shrinks {
            on_event(&Event::said_by("summary", summary, false));
            self.rewrite(shorter, on_event);
            self.progress.forget_old_results();
        }
        // After a failure, no other summary is requested for this question. The third tier needs no
        // model.
        self.meter.summary_failed = !shrinks;
        on_event(&Event::Compaction {
            tier: Tier::Summary,
            before,
            after: self.used(),
            usage: reply.usage,
        });
        Ok(true)
    }

    /// Replaces the history with `shorter` if that frees at least `min_gain` tokens.
    fn replace(
        &mut self,
        tier: Tier,
        shorter: Vec<Message>,
        min_gain: usize,
        on_event: Report,
    ) -> bool {
        let frees_enough =
            context::tokens(&shorter) + min_gain.max(1) <= context::tokens(&self.history.messages);
        if frees_enough {
            let before = self.used();
            self.rewrite(shorter, on_event);
            self.progress.forget_old_results();
            on_event(&Event::Compaction {
                tier,
                before,
                after: self.used(),
                usage: Usage::default(),
            });
        }
        frees_enough
    }

    /// Replaces the whole history. Anthropic's thinking blocks are removed, because their
    /// signatures cover the earlier messages.
    pub(super) fn rewrite(&mut self, mut messages: Vec<Message>, on_event: Report) {
        for message in &mut messages {
            message.thinking.blocks.clear();
        }
        let same = messages
            .iter()
            .zip(&self.history.messages)
            .take_while(|(new, old)| new == old)
            .count();
        if same < messages.len().max(self.history.messages.len()) {
            let end = self.history.messages.len();
            let with = messages.split_off(same);
            self.history.change(
                Event::Rewrite {
                    start: same,
                    end,
                    with,
                },
                on_event,
            );
        }
    }
}
