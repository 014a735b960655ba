//! A parsed reply. Both protocols produce a [`Turn`], so the loop is the same for both.

use crate::{Call, Thinking};

/// What a model said in one reply.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Turn {
    /// The text before the decision. For a malformed reply, all its text.
    pub thought: String,
    /// What the model wants to do.
    pub decision: Decision,
    /// A reasoning model's thinking. Some services require it in the next request.
    pub(crate) thinking: Thinking,
    /// Whether the length limit ended the answer.
    pub(crate) cut_off: bool,
}

/// What a model wants.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Decision {
    /// To give this answer.
    Finish(String),
    /// To have these tools run.
    Act(Vec<Call>),
    /// The reply could not be parsed.
    Malformed(Problem),
}

/// What is wrong with a reply, in words that a model can act on.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says it")]
pub enum Problem {
    #[error("The reply was empty.")]
    Empty,
    #[error("The reply has no Action line.")]
    NoAction,
    #[error("The reply has a Thought and no Action line.")]
    OnlyThought,
    #[error("The Action line is not a tool's name with its input in square brackets.")]
    NotACall,
    #[error("The action is not closed: its last bracket or quote is missing.")]
    Unclosed,
    #[error("The reply was cut off by the length limit. Keep it shorter.")]
    CutOff,
    #[error("The reply ended while still thinking, before any action.")]
    StillThinking,
    #[error(
        "The action is a placeholder. Write a real tool with its real input, or the real answer."
    )]
    Placeholder,
    #[error("{0} has no input.")]
    NoInput(String),
    #[error("The tool call is not valid JSON with a name and arguments.")]
    BrokenCall,
    #[error("{0}")]
    UnknownTool(String),
    #[error(
        "The file's fence has no clear end. Write all of the file in one fence, of ```` if the file holds ```."
    )]
    OpenFence,
}

impl Turn {
    pub(crate) fn new(thought: &str, decision: Decision) -> Self {
        Self {
            thought: thought.into(),
            decision,
            thinking: Thinking::default(),
            cut_off: false,
        }
    }

    /// The text of a reply that is plain prose, with no label at all.
    pub(crate) fn prose(&self) -> Option<&str> {
        let is_prose =
            self.decision == Decision::Malformed(Problem::NoAction) && !self.thought.is_empty();
        is_prose.then_some(&self.thought)
    }
}
