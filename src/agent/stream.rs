//! Showing a reply while it arrives, and holding back what may be an action.

use std::time::Duration;

use crate::Event;
use crate::event::Report;
use crate::model::retry::Listener;
use crate::model::{Chunk, Error, Flow};
use crate::protocol::{Decision, Protocol, Turn};

/// Turns the pieces of one reply into events.
pub struct Stream<'a> {
    /// With none, the reply is not shown at all.
    protocol: Option<&'static dyn Protocol>,
    close_early: bool,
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
    pub fn new(protocol: Option<&'static dyn Protocol>, close_early: bool, on_event: Report<'a>) -> Self {
        let (content, shown, has_thought_aloud, looked_at) = Default::default();
        Self { protocol, close_early, on_event, content, shown, has_thought_aloud, looked_at, flow: Flow::More }
    }

    /// Shows what was held back and has turned out not to be the action.
    pub fn finish(mut self, turn: &Turn) {
        match (&turn.decision, self.protocol) {
            (Decision::Malformed(_), Some(protocol)) => {
                self.show(&protocol.preview(&format!("{}\n", self.content)).thought)
            }
            // With function calling, the text that was streaming may turn out to be the answer.
            (Decision::Finish(answer), _) if self.content.trim() == answer => self.show(answer),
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
        let Some(protocol) = self.protocol else { return Flow::More };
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
                    let preview = protocol.preview(&self.content);
                    self.show(&preview.thought);
                    self.flow = if preview.whole && self.close_early { Flow::Enough } else { Flow::More };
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
