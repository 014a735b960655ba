//! The context of a tool call: what the loop tells the tool, and what the tool reports besides its
//! text.

use super::ToolError;
use crate::types::event::Report;
use crate::{Cancel, Message, Source};

/// Information about the run that called a tool.
pub struct Context<'a> {
    pub(crate) question: &'a str,
    pub(crate) cancel: &'a Cancel,
    /// The most tokens that the result should have. The loop cuts a longer result.
    pub(crate) room: usize,
    pub(crate) sizes: Sizes,
    pub(crate) report: Report<'a>,
    /// An id that the calls of one reply share. The model wrote them all before it saw any result.
    pub(crate) turn: u64,
    /// An id that changes with each question, and when compaction removes a result.
    pub(crate) memory: u64,
    /// The messages that the model had read when it wrote this reply.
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
    pub(crate) fn new(
        question: &'a str,
        cancel: &'a Cancel,
        room: usize,
        report: Report<'a>,
    ) -> Self {
        Self {
            question,
            cancel,
            room,
            sizes: Sizes {
                result: room,
                search: room,
                page: room,
                files: room,
            },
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

    /// A slow tool should check this flag, and stop when it is set.
    pub fn cancel(&self) -> &Cancel {
        self.cancel
    }

    /// Records a page that the result quotes, so that the answer can name it as a source.
    pub fn cite(&mut self, source: Source) {
        self.sources.push(source);
    }

    /// Records that the call succeeded but found nothing.
    pub fn found_nothing(&mut self) {
        self.found_nothing = true;
    }
}
