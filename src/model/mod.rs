//! Who answers. A model takes a list of messages and streams one more.

pub(crate) mod anthropic;
mod draft;
mod error;
mod hosted;
mod lines;
pub(crate) mod ollama;
pub(crate) mod openai;
#[cfg(any(test, fuzzing))]
pub(crate) mod properties;
pub(crate) mod retry;
mod scripted;
mod service;

use std::time::Duration;

pub use anthropic::Anthropic;
pub use error::{Error, ErrorKind};
pub use ollama::Ollama;
pub use openai::OpenAi;
pub use scripted::Scripted;

use crate::{Cancel, Message, Reply, Spec};

/// A language model. It has no memory: each request carries the whole conversation.
pub trait Model: Send + Sync {
    /// The model's name, for the trace and the run file.
    fn name(&self) -> &str;

    /// Sends one request, hands each piece of the reply to `on_chunk`, and returns the whole.
    fn chat(&self, request: &Request, on_chunk: &mut dyn FnMut(Chunk) -> Flow) -> Result<Reply, Error>;

    /// How many tokens a request and its reply may be together, if that is known.
    fn window(&self) -> Option<usize> {
        None
    }

    /// Asks for a window of `tokens`. Only a client that can choose its window, as Ollama's can, obeys.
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

    fn chat(&self, request: &Request, on_chunk: &mut dyn FnMut(Chunk) -> Flow) -> Result<Reply, Error> {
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
    /// The reply is to be a call of one of `tools`. Only Ollama is asked to enforce it.
    pub(crate) must_call: bool,
    /// The reply is to be ReAct's `Finish`. Only Ollama is asked to enforce it.
    pub(crate) must_finish: bool,
}

impl Request {
    /// A request with these messages and nothing else.
    pub fn new(messages: Vec<Message>) -> Self {
        Self { messages, ..Self::default() }
    }

    /// About how many tokens the model will read.
    pub(crate) fn tokens(&self) -> usize {
        let schemas = self.tools.iter().map(|spec| crate::text::tokens(&openai::function(spec).to_string()) * 3 / 4);
        self.messages.iter().map(Message::tokens).chain(schemas).sum()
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
    /// Go on.
    More,
    /// What came is enough. The stream is closed unless it ends by itself in a moment.
    Enough,
    /// What came may be all. The stream is closed if it falls silent for a few seconds.
    UnlessMore,
}

/// The settings of a model client. Start from `Options::default()` and set what you need.
#[derive(Clone, Default)]
#[non_exhaustive]
pub struct Options {
    /// Where the service is, if not at its usual address.
    pub base_url: Option<String>,
    /// The key of a hosted service.
    pub api_key: Option<String>,
    /// An HTTP or SOCKS proxy. Loopback addresses never go through it.
    pub proxy: Option<String>,
    /// Lets a reasoning model think before it replies.
    pub think: bool,
    /// How freely the model samples. 0 always takes the likeliest token.
    pub temperature: Option<f64>,
    /// Makes sampling repeatable.
    pub seed: Option<u32>,
    /// The context window in tokens.
    pub context: Option<usize>,
    /// The longest silence. The default is ten minutes for the first byte, then two.
    pub timeout: Option<Duration>,
    pub(crate) tap: Option<Tap>,
}

/// Is shown the path and the body of each streamed request, just before it is sent.
pub(crate) type Tap = std::sync::Arc<dyn Fn(&str, &serde_json::Value) + Send + Sync>;
