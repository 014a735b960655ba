//! What a tool knows of the run that called it, and what it can say beside its text.

use super::ToolError;
use crate::types::event::Report;
use crate::{Cancel, Message, Source};

/// What a tool knows of the run that called it.
pub struct Context<'a> {
    pub(crate) question: &'a str,
    pub(crate) cancel: &'a Cancel,
    /// The most tokens that the observation should be. The loop cuts a longer one.
    pub(crate) room: usize,
    pub(crate) sizes: Sizes,
    pub(crate) report: Report<'a>,
    /// Equal for the calls of one reply, which the model wrote before it saw any of their results.
    pub(crate) turn: u64,
    /// Equal for as long as the model can read all the results of this question.
    pub(crate) memory: u64,
    /// What the model had before it when it wrote this reply.
    pub(crate) history: &'a [Message],
    /// Runs a task in a sub-agent, and returns the sub-agent's answer.
    pub(crate) delegate: Option<Delegate<'a>>,
    pub(crate) sources: Vec<Source>,
    pub(crate) found_nothing: bool,
}

type Delegate<'a> = &'a dyn Fn(&str, Report) -> Result<String, ToolError>;

/// How many tokens the model is shown of each thing. The profile and the window decide.
#[derive(Debug, Clone, Copy, Default)]
pub struct Sizes {
    /// One tool's result.
    pub result: usize,
    /// The passages of one search.
    pub search: usize,
    /// One part of a web page.
    pub page: usize,
    /// All the files that a request names.
    pub files: usize,
}

impl<'a> Context<'a> {
    pub(crate) fn new(question: &'a str, cancel: &'a Cancel, room: usize, report: Report<'a>) -> Self {
        Self {
            question,
            cancel,
            room,
            sizes: Sizes { result: room, search: room, page: room, files: room },
            report,
            turn: fastrand::u64(..),
            memory: 0,
            history: &[],
            delegate: None,
            sources: Vec::new(),
            found_nothing: false,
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
