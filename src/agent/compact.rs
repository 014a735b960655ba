//! When to compact. Any change to the history costs the server its prefix cache, and on a CPU that
//! is most of the wait. So a tier acts only if it frees a good part of the room.

use super::Agent;
use super::stream::Stream;
use crate::agent::context::{self, Parts};
use crate::model::{Error, ErrorKind, retry};
use crate::types::event::{Report, Tier};
use crate::{Event, Guard, Message, Usage, text};

/// For a service that does not say.
const USUAL_WINDOW: usize = 32_768;

impl Agent {
    pub(crate) fn window(&self) -> usize {
        self.meter.window(self.model.window().unwrap_or(USUAL_WINDOW))
    }

    /// The tokens that the next request would take.
    pub(crate) fn used(&self) -> usize {
        self.meter.tokens(self.history.request().tokens())
    }

    /// The tokens of the system prompt, the examples and the tools' schemas. The server's count may
    /// correct our estimate, but upwards by no more than a quarter.
    fn fixed(&self) -> usize {
        let estimate = self.history.request().tokens().saturating_sub(context::tokens(&self.history.messages));
        self.meter.tokens(estimate).min(estimate + estimate / 4)
    }

    /// What is left for the history, once the reply has its share too.
    fn room(&self) -> usize {
        let window = self.window();
        window.saturating_sub(self.fixed() + (window / 5).min(8192)).max(window / 10)
    }

    fn percent_full(&self) -> usize {
        self.used().saturating_sub(self.fixed()).saturating_mul(100) / self.room().max(1)
    }

    /// Not if the question is too long by itself: giving up the rest of the history would gain nothing.
    fn may_compact(&self) -> bool {
        self.setup.uses(Guard::Compaction)
            && self.fixed() + context::tokens(Parts::of(&self.history.messages).task) < self.window()
    }

    /// Makes room for the next request, by the cheapest means that is enough.
    pub(super) fn fit(&mut self, on_event: Report) -> Result<(), Error> {
        self.refuse_an_endless_question()?;
        if self.may_compact() && self.percent_full() >= 50 {
            let worth = self.room() / 6;
            self.replace(Tier::Trim, context::trimmed(&self.history.messages), worth, on_event);
            let old = context::tokens(&Parts::of(&self.history.messages).old());
            if self.percent_full() >= 70 && !self.meter.summary_failed && old > worth {
                self.summarise(on_event)?;
            }
            if self.percent_full() >= 90 {
                self.replace(
                    Tier::Essentials,
                    context::essentials(&self.history.messages, self.room() / 2),
                    1,
                    on_event,
                );
            }
        }
        on_event(&Event::Context { used: self.used(), window: self.window() });
        Ok(())
    }

    /// Some servers would cut it to fit and not say so, and the answer would be to another question.
    fn refuse_an_endless_question(&self) -> Result<(), Error> {
        let Some(window) = self.model.window().filter(|_| self.progress.step == 1) else { return Ok(()) };
        let length = text::tokens(&self.progress.question);
        if length + self.fixed().min(window / 2) <= window {
            return Ok(());
        }
        let cause = format!(
            "The question is too long: about {length} tokens, for a window of {window} that holds the prompt too."
        );
        Err(Error::new(ErrorKind::TooLong, cause + " Shorten it, or give the model a larger window with --context."))
    }

    /// Called when the server says that the prompt is too long. Says whether it is shorter now.
    pub(super) fn shrink(&mut self, on_event: Report) -> bool {
        self.meter.refused(self.used());
        let budget = self.room().min(context::tokens(&self.history.messages)) / 2;
        self.may_compact()
            && self.replace(Tier::Essentials, context::essentials(&self.history.messages, budget), 1, on_event)
    }

    /// Has the model sum up the old turns, and says whether there were any.
    pub(crate) fn summarise(&mut self, on_event: Report) -> Result<bool, Error> {
        let (parts, room) = (Parts::of(&self.history.messages), self.room());
        if parts.old().is_empty() {
            return Ok(false);
        }
        let mut request = context::summary_request(&parts, self.window() / 2, (room / 5).clamp(50, 1000));
        request.cancel = self.cancel.clone();
        let result = retry::chat(&*self.model, &request, &mut Stream::new(None, on_event));
        let reply = match result {
            Err(error) if error.kind() == ErrorKind::Cancelled => return Err(error),
            result => result.unwrap_or_default(),
        };
        let (summary, before) = (reply.content.trim(), self.used());
        let shorter = context::summarised(&parts, summary);
        let shrinks = !summary.is_empty()
            && context::tokens(&shorter) + context::tokens(&parts.old()) / 4 < context::tokens(&self.history.messages);
        if shrinks {
            on_event(&Event::said_by("summary", summary, false));
            self.rewrite(shorter, on_event);
            self.progress.forget_old_results();
        }
        // One that failed is not asked for again in this question. The third tier needs no model.
        self.meter.summary_failed = !shrinks;
        on_event(&Event::Compaction { tier: Tier::Summary, before, after: self.used(), usage: reply.usage });
        Ok(true)
    }

    /// Makes `shorter` the history if that frees at least `worth` tokens.
    fn replace(&mut self, tier: Tier, shorter: Vec<Message>, worth: usize, on_event: Report) -> bool {
        let pays = context::tokens(&shorter) + worth.max(1) <= context::tokens(&self.history.messages);
        if pays {
            let before = self.used();
            self.rewrite(shorter, on_event);
            self.progress.forget_old_results();
            on_event(&Event::Compaction { tier, before, after: self.used(), usage: Usage::default() });
        }
        pays
    }

    /// Replaces the whole history. Anthropic's thinking is signed over all before it, so it must go.
    pub(super) fn rewrite(&mut self, mut messages: Vec<Message>, on_event: Report) {
        messages.iter_mut().for_each(|message| message.thinking.blocks.clear());
        let same = messages.iter().zip(&self.history.messages).take_while(|(new, old)| new == old).count();
        if same < messages.len().max(self.history.messages.len()) {
            let (end, with) = (self.history.messages.len(), messages.split_off(same));
            self.history.change(Event::Rewrite { start: same, end, with }, on_event);
        }
    }
}
