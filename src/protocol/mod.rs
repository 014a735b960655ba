//! How a conversation becomes a request, and a reply a decision.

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

/// An agreement with the model on how it asks for a tool and how it says that it is done.
pub trait Protocol: Send + Sync {
    /// A request that holds the system prompt, and whatever else every request needs in this protocol.
    fn rules(&self, setup: &Setup) -> Request;
    /// What a reply means.
    fn read(&self, reply: &Reply, setup: &Setup) -> Turn;
    /// A turn as the history keeps it.
    fn write(&self, turn: &Turn, setup: &Setup) -> Message;
    /// A tool's result as the history keeps it.
    fn observation(&self, call: &Call, text: &str) -> Message;
    /// The text that such a message was made from.
    fn result_in<'a>(&self, observation: &'a Message) -> &'a str;
    /// The arguments in a call's input.
    fn arguments(&self, spec: &Spec, input: &str) -> Result<Args, ToolError>;
    /// What can be said of a reply that is still arriving.
    fn preview(&self, partial: &str) -> Preview;
    /// Whether a reply looks like an answer that the stop word cut short. A server does not say.
    fn may_have_met_the_stop_word(&self, _: &Reply, _: &Setup) -> bool {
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
    /// Whether the rest of the reply can matter.
    pub flow: Flow,
}
