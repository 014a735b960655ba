//! What a tool knows of the run that called it, and what it can say beside its text.

use crate::event::Report;
use crate::{Cancel, Source};

/// What a tool knows of the run that called it.
pub struct Context<'a> {
    pub(crate) question: &'a str,
    pub(crate) cancel: &'a Cancel,
    /// The most tokens that the observation should be. The loop cuts a longer one.
    pub(crate) room: usize,
    pub(crate) report: Report<'a>,
    /// Equal for the calls of one reply, which the model wrote before it saw any of their results.
    pub(crate) turn: u64,
    pub(crate) sources: Vec<Source>,
    pub(crate) found_nothing: bool,
}

impl<'a> Context<'a> {
    pub(crate) fn new(question: &'a str, cancel: &'a Cancel, room: usize, report: Report<'a>) -> Self {
        Self { question, cancel, room, report, turn: fastrand::u64(..), sources: Vec::new(), found_nothing: false }
    }

    /// The question that the agent is working on.
    pub fn question(&self) -> &str {
        self.question
    }

    /// A slow tool should check this, and give up when it is raised.
    pub fn cancel(&self) -> &Cancel {
        self.cancel
    }

    /// Notes a page that the result shows text from, so that an answer can name it.
    pub fn cite(&mut self, source: Source) {
        self.sources.push(source);
    }

    /// Notes that the call worked and there was nothing to find.
    pub fn found_nothing(&mut self) {
        self.found_nothing = true;
    }
}
