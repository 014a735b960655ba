//! Asking the model for its next turn.

use super::Agent;
use crate::model::{Error, Request};
use crate::protocol::Turn;
use crate::types::event::Report;
use crate::{Guard, Message};

/// A model with a larger window than this runs at a service, which limits a reply itself.
const LOCAL_WINDOW: usize = 65_536;

impl Agent {
    /// Sends the history to the model, and reads its reply.
    pub(super) fn think(&mut self, on_event: Report) -> Result<Turn, Error> {
        // The history is left as it is until it fills half of its room in the window.
        self.fit(on_event)?;
        // Calls `Model::chat` with `self.request()`, and reports the reply's words as they arrive.
        let reply = self.stream_reply(on_event)?;
        Ok(self.setup.protocol().read(&reply, &self.setup))
    }

    /// All that the model is given for one reply.
    pub(super) fn request(&self) -> Request {
        let mut request = self.history.request();
        if self.setup.uses(Guard::ReplyCap) {
            request.max_tokens = self.longest_reply();
        }
        // Usually both false. When asking is not enough, the server limits the reply: to a tool call after a
        // broken one, and to `Finish` at the wrap-up.
        request.must_call = self.progress.owes_a_call();
        request.must_finish = self.progress.owes_an_answer();
        request.cancel = self.cancel.clone();
        request
    }

    /// The most tokens in a reply, so that a model that repeats itself does not fill the window.
    fn longest_reply(&self) -> Option<usize> {
        if let Some(tokens) = self.setup.table().reply_tokens {
            return Some(tokens.into());
        }
        match self.model.window() {
            Some(window) if window <= LOCAL_WINDOW => Some((window / 4).max(4096)),
            _ => None,
        }
    }

    /// Adds the model's turn to the history, so that the next request shows it what it did.
    pub(super) fn remember(&mut self, turn: &Turn, on_event: Report) {
        // Not the raw reply, but the turn written out afresh: a model copies what it sees.
        let written = self.setup.protocol().write(turn, &self.setup);
        // `thinking` is not the `Thought:`. Only a reasoning model has any, and its server keeps it apart.
        let message = Message { thinking: turn.thinking.clone(), ..written };
        // Some services refuse an empty message.
        if !message.content.is_empty() || !message.calls.is_empty() {
            self.history.push(message, on_event);
        }
    }
}
