//! The [`Model`] trait, and the clients that implement it. A model takes a list of messages and
//! streams one more.
//!
//! The loop calls a model through `retry.rs`. [`Scripted`] is a model for tests. The other clients
//! talk to a server through `service/`, which calls `http/`.

mod error;
pub(crate) mod retry;
mod scripted;
mod typed;

pub(crate) use error::Cause;
pub use error::{Error, ErrorKind};
pub use scripted::Scripted;

// The HTTP clients. Nothing above this line, and nothing in the loop, imports them.
#[cfg(feature = "models")]
pub(crate) mod anthropic;
#[cfg(feature = "models")]
mod draft;
#[cfg(feature = "models")]
mod fallback;
#[cfg(feature = "models")]
mod hosted;
#[cfg(feature = "models")]
pub(crate) mod ollama;
#[cfg(feature = "models")]
pub(crate) mod openai;
#[cfg(feature = "models")]
mod options;
#[cfg(any(test, fuzzing))]
pub(crate) mod properties;
#[cfg(feature = "models")]
mod service;

#[cfg(feature = "models")]
pub(crate) use options::Tap;
#[cfg(feature = "models")]
pub use {anthropic::Anthropic, ollama::Ollama, openai::OpenAi, options::Options};

use crate::{Cancel, Message, Reply, Spec};

/// A language model. It has no memory: each request carries the whole conversation.
pub trait Model: Send + Sync {
    /// The model's name, for the trace and the run file.
    fn name(&self) -> &str;

    /// Sends one request. Calls `on_chunk` with each piece of the reply, and returns the whole
    /// reply.
    fn chat(
        &self,
        request: &Request,
        on_chunk: &mut dyn FnMut(Chunk) -> Flow,
    ) -> Result<Reply, Error>;

    /// How many tokens a request and its reply may be together, if that is known.
    fn window(&self) -> Option<usize> {
        None
    }

    /// Asks for a window of `tokens`. A client that cannot choose its window ignores this. Ollama
    /// can.
    fn prefer_window(&self, _tokens: usize) {}

    /// How many parameters the model has, if that is known. It decides the default profile.
    fn parameters(&self) -> Option<u64> {
        None
    }
}

impl<M: Model + ?Sized> Model for std::sync::Arc<M> {
    fn name(&self) -> &str {
        (**self).name()
    }

    fn chat(
        &self,
        request: &Request,
        on_chunk: &mut dyn FnMut(Chunk) -> Flow,
    ) -> Result<Reply, Error> {
        (**self).chat(request, on_chunk)
    }

    fn window(&self) -> Option<usize> {
        (**self).window()
    }

    fn prefer_window(&self, tokens: usize) {
        (**self).prefer_window(tokens);
    }

    fn parameters(&self) -> Option<u64> {
        (**self).parameters()
    }
}

/// Everything that a model is given for one reply.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Request {
    /// The conversation, system prompt first.
    pub messages: Vec<Message>,
    /// The tools for native function calling.
    pub tools: Vec<Spec>,
    /// Text at which the server should stop the model.
    pub stop: Vec<String>,
    /// The most tokens that the reply may be. It is not applied to a model that is thinking.
    pub max_tokens: Option<usize>,
    /// Ends the request early.
    pub cancel: Cancel,
    /// The reply must be a call of one of `tools`. Only Ollama enforces this.
    pub(crate) must_call: bool,
    /// The reply must be ReAct's `Finish`. Only Ollama enforces this.
    pub(crate) must_finish: bool,
}

impl Request {
    /// A request with these messages and nothing else.
    pub fn new(messages: Vec<Message>) -> Self {
        Self {
            messages,
            ..Self::default()
        }
    }

    /// About how many tokens the model will read.
    pub(crate) fn tokens(&self) -> usize {
        let schemas = self
            .tools
            .iter()
            .map(|spec| crate::text::tokens(&spec.function().to_string()) * 3 / 4);
        self.messages
            .iter()
            .map(Message::tokens)
            .chain(schemas)
            .sum()
    }
}

/// A piece of a reply, as it arrives.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Chunk<'a> {
    /// A piece of the reasoning.
    Thinking(&'a str),
    /// A piece of the reply itself.
    Content(&'a str),
}

/// Whether the listener wants the rest of a reply.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Flow {
    /// Continue.
    More,
    /// The rest is not needed. The stream is closed unless it ends in a moment.
    Enough,
    /// The reply may be complete. The stream is closed if it is silent for a few seconds.
    UnlessMore,
}
