//! What a tool is: a name, a description and a function. The bundled tools are in `tools/` and `coding/`.

mod args;
mod closure;
mod context;
mod example;
mod toolbox;

use std::sync::Arc;

pub use args::Args;
pub use closure::{FnTool, from_fn};
pub use context::{Context, Sizes};
pub use example::Example;
pub use toolbox::{Toolbox, unknown};

use crate::{Guard, Message, Spec};

/// Something that the model can ask for. [`from_fn`] makes one from a closure.
pub trait Tool: Send + Sync {
    /// Its name, description and arguments.
    fn spec(&self) -> Spec;

    /// Does the work. `args` has been checked against the spec, and the result is shown to the model.
    fn run(&self, args: &Args, context: &mut Context) -> Result<String, ToolError>;

    /// Whether it changes nothing, and so may run beside other such tools.
    fn read_only(&self) -> bool {
        false
    }

    /// What the prompt says of it, which may be less than [`spec`](Self::spec), or nothing. A small model
    /// chooses better among few tools and arguments. The guard `few-tools` switches this.
    fn listed(&self) -> Option<Spec> {
        Some(self.spec())
    }

    /// Two calls with the same identity are a repeat.
    fn identity(&self, args: &Args) -> String {
        args.to_string()
    }

    /// Worked examples for the prompt. One is shown only if the agent has every tool that it uses.
    fn examples(&self) -> Vec<Example> {
        Vec::new()
    }

    /// Facts for the end of the prompt, in about `room` tokens. Tools that give the same text give it once.
    fn background(&self, _room: usize) -> Option<String> {
        None
    }

    /// The name and text of each file that `question` names. The guard `named-files` shows the short ones.
    fn named_files(&self, _question: &str) -> Vec<(String, String)> {
        Vec::new()
    }

    /// The same tool with `guard` switched off, if that makes a difference to it.
    fn without(&self, _guard: Guard) -> Option<Arc<dyn Tool>> {
        None
    }

    /// Is shown each result of a conversation that is taken up again, oldest first.
    fn recall(&self, _result: &Message) {}
}

/// A tool's failure. The model reads it, so it should say what to try next.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[error("{message}")]
pub struct ToolError {
    pub(crate) message: String,
    pub(crate) passing: bool,
    pub(crate) refused: bool,
}

impl ToolError {
    /// A failure that the same call would meet again.
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), passing: false, refused: false }
    }

    /// A failure that may pass, such as a timeout. Trying again does not count as a repeat.
    pub fn passing(message: impl Into<String>) -> Self {
        Self { passing: true, ..Self::new(message) }
    }

    /// The user did not allow the call. That is no mistake of the model's.
    pub(crate) fn refused(message: impl Into<String>) -> Self {
        Self { refused: true, ..Self::new(message) }
    }

    pub(crate) fn and(self, more: &str) -> Self {
        Self { message: format!("{} {more}", self.message), ..self }
    }
}

impl From<&str> for ToolError {
    fn from(message: &str) -> Self {
        Self::new(message)
    }
}

impl From<String> for ToolError {
    fn from(message: String) -> Self {
        Self::new(message)
    }
}
