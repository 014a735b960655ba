//! Asking the model for its next turn.

use super::Agent;
use crate::event::Report;
use crate::model::{Error, Request};
use crate::protocol::Turn;
use crate::{Guard, Message};

/// The most tokens in a reply. No answer should need so many, and a model that rambles ends here.
const LONGEST_REPLY: usize = 4096;
/// A model with a larger window than this runs at a service, which has a limit of its own.
const LAPTOP_WINDOW: usize = 32_768;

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
        if self.setup.uses(Guard::ReplyCap) && self.window() <= LAPTOP_WINDOW {
            request.max_tokens = Some(LONGEST_REPLY);
        }
        // Usually both false. When asking is not enough, the server limits the reply: to a tool call after a
        // broken one, and to `Finish` at the wrap-up.
        request.must_call = self.progress.owes_a_call();
        request.must_finish = self.progress.owes_an_answer();
        request.cancel = self.cancel.clone();
        request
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
