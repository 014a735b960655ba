//! The protocols: how the model asks for a tool. A protocol writes the messages and parses the
//! replies.
//!
//! There are two: ReAct in `react/`, and function calling in `calls.rs`. The loop uses them through
//! the [`Protocol`] trait. They read the profile and the tools' specs, and send nothing themselves.

mod calls;
mod dialects;
mod json_call;
mod opening;
pub mod prompts;
pub mod react;
mod turn;

pub use opening::Setup;
pub use turn::{Decision, Problem, Turn};

use crate::model::{Flow, Request};
use crate::tool::{Args, ToolError};
use crate::{Call, Message, Mode, Reply, Spec};

/// The format in which the model asks for a tool or gives its answer.
pub trait Protocol: Send + Sync {
    /// A request that holds the system prompt, and whatever else every request needs in this
    /// protocol.
    fn rules(&self, setup: &Setup) -> Request;
    /// Parses a reply.
    fn read(&self, reply: &Reply, setup: &Setup) -> Turn;
    /// Writes a turn as a message for the history.
    fn write(&self, turn: &Turn, setup: &Setup) -> Message;
    /// Writes a tool's result as a message for the history.
    fn observation(&self, call: &Call, text: &str) -> Message;
    /// The result's text in a message that `observation` wrote.
    fn result_in<'a>(&self, observation: &'a Message) -> &'a str;
    /// Parses and checks a call's input.
    fn arguments(&self, spec: &Spec, input: &str) -> Result<Args, ToolError>;
    /// Inspects a reply that is still streaming.
    fn preview(&self, partial: &str) -> Preview;
    /// Whether the stop word may have cut an answer short. A server does not report that.
    fn may_be_cut_by_stop_word(&self, _: &Reply, _: &Setup) -> bool {
        false
    }
}

pub fn of(mode: Mode) -> &'static dyn Protocol {
    match mode {
        Mode::React => &react::ReAct,
        Mode::Calls => &calls::Calls,
    }
}

#[derive(Debug, PartialEq)]
pub struct Preview {
    /// The text that is safe to show. It only grows as the reply does.
    pub thought: String,
    /// Whether the rest of the reply is needed.
    pub flow: Flow,
}
