//! What a tool knows of the run that called it, and what it can say beside its text.

use crate::event::Report;
use crate::{Cancel, Message, Source};

/// What a tool knows of the run that called it.
pub struct Context<'a> {
    pub(crate) question: &'a str,
    pub(crate) cancel: &'a Cancel,
    /// The most tokens that the observation should be. The loop cuts a longer one.
    pub(crate) room: usize,
    pub(crate) report: Report<'a>,
    /// Equal for the calls of one reply, which the model wrote before it saw any of their results.
    pub(crate) turn: u64,
    /// Equal for as long as the model can read all the results of this question.
    pub(crate) memory: u64,
    /// What the model had before it when it wrote this reply.
    pub(crate) history: &'a [Message],
    pub(crate) effect: Effect,
    pub(crate) sources: Vec<Source>,
    pub(crate) found_nothing: bool,
}

/// What a tool that writes did to the files.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum Effect {
    /// It changed some, or cannot tell.
    #[default]
    Possible,
    Nothing,
    /// It was to change one, but the call had a mistake.
    Missed,
    /// It was to change one, but may not or need not.
    Declined,
}

impl<'a> Context<'a> {
    pub(crate) fn new(question: &'a str, cancel: &'a Cancel, room: usize, report: Report<'a>) -> Self {
        let (memory, history, effect, sources, found_nothing) = Default::default();
        Self {
            question,
            cancel,
            room,
            report,
            turn: fastrand::u64(..),
            memory,
            history,
            effect,
            sources,
            found_nothing,
        }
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
