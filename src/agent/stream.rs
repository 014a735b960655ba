//! Streams one reply from the model, and reports its text as it arrives. The request is sent again
//! after a transient failure, or if it was too long.

use std::time::Duration;

use super::Agent;
use crate::model::retry::{self, Listener};
use crate::model::{Cause, Chunk, Error, ErrorKind, Flow, Request};
use crate::protocol::{Decision, Setup};
use crate::types::event::Report;
use crate::{Event, Guard, Reply, text};

impl Agent {
    pub(super) fn stream_reply(&mut self, on_event: Report) -> Result<Reply, Error> {
        let reply = loop {
            match self.send(&self.request(), on_event) {
                // This loop ends, because `shrink` succeeds only if the history gets shorter.
                Err(error) if error.kind() == ErrorKind::TooLong && self.shrink(on_event) => {}
                result => break result?,
            }
        };
        let mut request = self.request();
        if request.stop.is_empty()
            || !self
                .setup
                .protocol()
                .may_be_cut_by_stop_word(&reply, &self.setup)
        {
            return Ok(reply);
        }
        let text =
            "The stop word may have cut this answer short, so it is asked for again with none."
                .into();
        on_event(&Event::Guard {
            guard: Guard::Stop,
            text,
            sent_back: false,
        });
        request.stop.clear();
        match self.send(&request, on_event) {
            Err(error) if error.kind() != ErrorKind::Cancelled => Ok(reply),
            again => again,
        }
    }

    fn send(&mut self, request: &Request, on_event: Report) -> Result<Reply, Error> {
        let mut stream = Stream::new(Some(&self.setup), on_event);
        let mut reply = match retry::chat(&*self.model, request, &mut stream) {
            // The server works, but the model wrote an invalid call. Treat that as a malformed
            // reply.
            Err(error) if error.cause == Cause::BrokenCall => Reply {
                broken_call: true,
                ..Reply::new(&stream.content)
            },
            result => result?,
        };
        stream.finish(&reply);
        for notice in &reply.notices {
            on_event(&Event::said_by("service", notice, false));
        }
        self.meter
            .counted(reply.usage.prompt as usize, request.tokens());
        estimate_missing_usage(request, &mut reply);
        on_event(&Event::Reply {
            reply: reply.clone(),
        });
        Ok(reply)
    }
}

/// Estimates the tokens if the server sent no counts, as when we close the stream early.
fn estimate_missing_usage(request: &Request, reply: &mut Reply) {
    if reply.usage.prompt == 0 && reply.usage.generated == 0 {
        let calls: usize = reply
            .calls
            .iter()
            .map(|call| text::tokens(&call.input))
            .sum();
        reply.usage.generated =
            (text::tokens(&reply.content) + text::tokens(&reply.thinking.text) + calls) as u64;
        reply.usage.prompt = request.tokens() as u64;
        reply.usage.estimated = true;
    }
}

/// Turns the pieces of one reply into events.
pub struct Stream<'a> {
    /// `None` hides the reply, as for a summary.
    setup: Option<&'a Setup>,
    on_event: Report<'a>,
    content: String,
    /// The thought, as far as it has been reported.
    shown: String,
    /// Whether any of a reasoning model's thinking has been reported.
    has_shown_thinking: bool,
    /// The length of `content` at the last preview.
    previewed: usize,
    flow: Flow,
}

impl<'a> Stream<'a> {
    pub fn new(setup: Option<&'a Setup>, on_event: Report<'a>) -> Self {
        Self {
            setup,
            on_event,
            content: String::new(),
            shown: String::new(),
            has_shown_thinking: false,
            previewed: 0,
            flow: Flow::More,
        }
    }

    /// Reports the rest of the thought, which was held back in case it was the action.
    fn finish(mut self, reply: &Reply) {
        let Some(setup) = self.setup else { return };
        let turn = setup.protocol().read(reply, setup);
        match &turn.decision {
            Decision::Malformed(_) => self.show(
                &setup
                    .protocol()
                    .preview(&format!("{}\n", self.content))
                    .thought,
            ),
            // With function calling, the text that was streaming may turn out to be the answer.
            Decision::Finish(answer) if self.content.trim() == answer => self.show(answer),
            _ => self.show(&turn.thought),
        }
    }

    fn show(&mut self, thought: &str) {
        if let Some(more) = thought
            .strip_prefix(&self.shown)
            .filter(|more| !more.is_empty())
        {
            (self.on_event)(&Event::Thought { text: more.into() });
            self.shown += more;
        }
    }
}

impl Listener for Stream<'_> {
    fn chunk(&mut self, chunk: Chunk) -> Flow {
        let Some(setup) = self.setup else {
            return Flow::More;
        };
        match chunk {
            Chunk::Thinking(text) => {
                self.has_shown_thinking = true;
                (self.on_event)(&Event::Thinking { text: text.into() });
            }
            Chunk::Content(text) => {
                self.content += text;
                // Preview a long reply less and less often, to keep the cost linear.
                if self.content.len() < 4096
                    || self.content.len() > self.previewed + self.previewed / 64
                {
                    self.previewed = self.content.len();
                    let preview = setup.protocol().preview(&self.content);
                    self.show(&preview.thought);
                    self.flow = if setup.uses(Guard::EarlyClose) {
                        preview.flow
                    } else {
                        Flow::More
                    };
                }
            }
        }
        self.flow
    }

    fn has_shown_text(&self) -> bool {
        self.has_shown_thinking || !self.shown.is_empty()
    }

    fn retrying(&mut self, error: &Error, wait: Duration) {
        self.content.clear();
        self.previewed = 0;
        self.flow = Flow::More;
        (self.on_event)(&Event::Retry {
            reason: error.to_string(),
            seconds: wait.as_secs_f64(),
        });
    }
}
