//! Getting one whole reply: its words are reported as they come, and the request is sent again if it must be.

use std::time::Duration;

use super::Agent;
use crate::model::retry::{self, Listener};
use crate::model::{Chunk, Error, ErrorKind, Flow, Request};
use crate::protocol::{Decision, Setup};
use crate::types::event::Report;
use crate::{Event, Guard, Reply, text};

impl Agent {
    pub(super) fn stream_reply(&mut self, on_event: Report) -> Result<Reply, Error> {
        let reply = loop {
            match self.send(&self.request(), on_event) {
                // Each round needs a shorter history than the last, so this ends.
                Err(error) if error.kind() == ErrorKind::TooLong && self.shrink(on_event) => {}
                result => break result?,
            }
        };
        let mut request = self.request();
        if request.stop.is_empty() || !self.setup.protocol().may_have_met_the_stop_word(&reply, &self.setup) {
            return Ok(reply);
        }
        let text = "The stop word may have cut this answer short, so it is asked for again with none.".into();
        on_event(&Event::Guard { guard: Guard::Stop, text, sent_back: false });
        request.stop.clear();
        match self.send(&request, on_event) {
            Err(error) if error.kind() != ErrorKind::Cancelled => Ok(reply),
            again => again,
        }
    }

    fn send(&mut self, request: &Request, on_event: Report) -> Result<Reply, Error> {
        let mut stream = Stream::new(Some(&self.setup), on_event);
        let mut reply = match retry::chat(&*self.model, request, &mut stream) {
            // The server is well. It is the model that wrote something wrong.
            Err(error) if error.is_broken_call() => Reply { broken_call: true, ..Reply::new(&stream.content) },
            result => result?,
        };
        stream.finish(&reply);
        self.meter.counted(reply.usage.prompt as usize, request.tokens());
        count_if_uncounted(request, &mut reply);
        on_event(&Event::Reply { reply: reply.clone() });
        Ok(reply)
    }
}

/// A stream that was closed early never brings its counts.
fn count_if_uncounted(request: &Request, reply: &mut Reply) {
    if reply.usage.prompt == 0 && reply.usage.generated == 0 {
        let calls: usize = reply.calls.iter().map(|call| text::tokens(&call.input)).sum();
        reply.usage.generated = (text::tokens(&reply.content) + text::tokens(&reply.thinking.text) + calls) as u64;
        reply.usage.prompt = request.tokens() as u64;
        reply.usage.estimated = true;
    }
}

/// Turns the pieces of one reply into events.
pub struct Stream<'a> {
    /// With none, the reply is not shown at all.
    setup: Option<&'a Setup>,
    on_event: Report<'a>,
    content: String,
    /// The thought, as far as it has been reported.
    shown: String,
    /// Whether any of a reasoning model's thinking has been reported.
    has_thought_aloud: bool,
    /// The length of `content` at the last preview.
    looked_at: usize,
    flow: Flow,
}

impl<'a> Stream<'a> {
    pub fn new(setup: Option<&'a Setup>, on_event: Report<'a>) -> Self {
        let (content, shown, has_thought_aloud, looked_at) = Default::default();
        Self { setup, on_event, content, shown, has_thought_aloud, looked_at, flow: Flow::More }
    }

    /// Shows what was held back and has turned out not to be the action.
    fn finish(mut self, reply: &Reply) {
        let Some(setup) = self.setup else { return };
        let turn = setup.protocol().read(reply, setup);
        match &turn.decision {
            Decision::Malformed(_) => self.show(&setup.protocol().preview(&format!("{}\n", self.content)).thought),
            // With function calling, the text that was streaming may turn out to be the answer.
            Decision::Finish(answer) if self.content.trim() == answer => self.show(answer),
            _ => self.show(&turn.thought),
        }
    }

    fn show(&mut self, thought: &str) {
        if let Some(more) = thought.strip_prefix(&self.shown).filter(|more| !more.is_empty()) {
            (self.on_event)(&Event::Thought { text: more.into() });
            self.shown += more;
        }
    }
}

impl Listener for Stream<'_> {
    fn chunk(&mut self, chunk: Chunk) -> Flow {
        let Some(setup) = self.setup else { return Flow::More };
        match chunk {
            Chunk::Thinking(text) => {
                self.has_thought_aloud = true;
                (self.on_event)(&Event::Thinking { text: text.into() });
            }
            Chunk::Content(text) => {
                self.content += text;
                // A long reply is looked at less and less often, which keeps the cost linear.
                if self.content.len() < 4096 || self.content.len() > self.looked_at + self.looked_at / 64 {
                    self.looked_at = self.content.len();
                    let preview = setup.protocol().preview(&self.content);
                    self.show(&preview.thought);
                    self.flow = if setup.uses(Guard::EarlyClose) { preview.flow } else { Flow::More };
                }
            }
        }
        self.flow
    }

    fn has_shown_text(&self) -> bool {
        self.has_thought_aloud || !self.shown.is_empty()
    }

    fn retrying(&mut self, error: &Error, wait: Duration) {
        (self.content, self.looked_at, self.flow) = (String::new(), 0, Flow::More);
        (self.on_event)(&Event::Retry { reason: error.to_string(), seconds: wait.as_secs_f64() });
    }
}
