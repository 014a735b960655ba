//! Asking the model for its next turn.

use super::Agent;
use super::stream::Stream;
use crate::event::Report;
use crate::model::{Error, ErrorKind, Request, retry};
use crate::protocol::{Decision, Turn};
use crate::{Event, Guard, Message, Reply, text};

impl Agent {
    /// Gets the model's next turn and adds it to the history.
    pub(super) fn think(&mut self, on_event: Report) -> Result<Turn, Error> {
        let (turn, message) = self.consult(on_event)?;
        // Some services refuse an empty message.
        if !message.content.is_empty() || !message.calls.is_empty() {
            self.history.push(message, on_event);
        }
        if !matches!(turn.decision, Decision::Malformed(_)) {
            self.question.malformed_in_a_row = 0;
        }
        Ok(turn)
    }

    /// The model's next turn, and the message that would stand for it in the history.
    pub(super) fn consult(&mut self, on_event: Report) -> Result<(Turn, Message), Error> {
        self.fit(on_event)?;
        // The loop goes round again only if the server finds the request too long.
        let (request, mut reply, stream) = loop {
            let request =
                Request { cancel: self.cancel.clone(), max_tokens: self.reply_cap(), ..self.history.request() };
            let mut stream = Stream::new(Some(self.protocol()), self.uses(Guard::EarlyClose), on_event);
            match retry::chat(&*self.model, &request, &mut stream) {
                Ok(reply) => break (request, reply, stream),
                // Each round needs a shorter history than the last, so this ends.
                Err(error) if error.kind() == ErrorKind::TooLong && self.shrink(on_event) => {}
                Err(error) => return Err(error),
            }
        };
        self.meter.counted(reply.usage.prompt as usize, request.tokens());
        count_if_uncounted(&request, &mut reply);
        self.question.was_cut_off |= reply.cut_off;
        self.question.usage += reply.usage;

        let mut turn = self.protocol().read(&reply, &self.setup);
        if let Decision::Act(calls) = &mut turn.decision {
            name_calls(calls);
        }
        let message = Message { thinking: reply.thinking.clone(), ..self.protocol().write(&turn, &self.setup) };
        stream.finish(&turn);
        on_event(&Event::Reply { reply });
        Ok((turn, message))
    }
}

/// A result is paired with its call by id, and some servers send none, or one for all.
fn name_calls(calls: &mut [crate::Call]) {
    for at in 0..calls.len() {
        if calls[at].id.is_empty() || calls[..at].iter().any(|earlier| earlier.id == calls[at].id) {
            calls[at].id = std::iter::repeat_with(fastrand::alphanumeric).take(9).collect();
        }
    }
}

/// A stream that was closed early never brings its counts.
fn count_if_uncounted(request: &Request, reply: &mut Reply) {
    if reply.usage.prompt == 0 && reply.usage.generated == 0 {
        let written = text::tokens(&reply.content) + text::tokens(&reply.thinking.text);
        reply.usage.generated =
            (written + reply.calls.iter().map(|call| text::tokens(&call.input)).sum::<usize>()) as u64;
        reply.usage.prompt = request.tokens() as u64;
        reply.usage.estimated = true;
    }
}
