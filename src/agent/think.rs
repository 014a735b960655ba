//! The first half of a step: send the request to the model, and parse its reply.
//!
//! `history.rs` supplies the messages, a `Model` sends them, and the protocol parses the reply.

use super::Agent;
use crate::model::{Error, Request};
use crate::protocol::Turn;
use crate::types::event::Report;
use crate::{Guard, Message};

/// A model with a larger window runs at a hosted service, which limits the reply itself.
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

    /// Builds the request for this step: the prompt, the history, and limits on the reply.
    pub(super) fn request(&self) -> Request {
        let mut request = self.history.request();
        if self.setup.uses(Guard::ReplyCap) {
            request.max_tokens = self.longest_reply();
        }
        // Usually both are false. They ask the server to enforce the form of the reply: a tool call
        // after a broken call, and `Finish` in the last step.
        request.must_call = self.progress.must_call();
        request.must_finish = self.progress.must_finish();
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
        // Store the turn in the correct format, and not as the model wrote it. A model imitates its
        // earlier replies, so one mistake would cause more.
        let written = self.setup.protocol().write(turn, &self.setup);
        // `thinking` is not the `Thought:` line. Only a reasoning model has it, and the server
        // sends it in a separate field.
        let message = Message {
            thinking: turn.thinking.clone(),
            ..written
        };
        // Some services refuse an empty message.
        if !message.content.is_empty() || !message.calls.is_empty() {
            self.history.push(message, on_event);
        }
    }
}
