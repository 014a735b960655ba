//! Defines what a tool is: a name, a description and a function.
//!
//! The loop calls tools through the [`Tool`] trait. This module calls only `types` and `text`. The
//! bundled tools are in `tools/` and `coding/`.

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

    /// Does the work. `args` has been checked against the spec, and the result is shown to the
    /// model.
    fn run(&self, args: &Args, context: &mut Context) -> Result<String, ToolError>;

    /// Whether the tool changes nothing. Such tools may run in parallel.
    fn read_only(&self) -> bool {
        false
    }

    /// The spec that the prompt shows. It may have fewer arguments than [`spec`](Self::spec), and
    /// `None` hides the tool. A small model chooses better among few tools and arguments. This is
    /// used only while the guard `few-tools` is on.
    fn listed(&self) -> Option<Spec> {
        Some(self.spec())
    }

    /// A key for detecting repeats: two calls with the same identity count as the same call.
    fn identity(&self, args: &Args) -> String {
        args.to_string()
    }

    /// Worked examples for the prompt. One is shown only if the agent has every tool that it uses.
    fn examples(&self) -> Vec<Example> {
        Vec::new()
    }

    /// Facts for the end of the prompt, in about `room` tokens. Adjacent duplicates are shown once.
    fn background(&self, _room: usize) -> Option<String> {
        None
    }

    /// The name and text of each file that `question` names. The guard `named-files` shows the
    /// short ones.
    fn named_files(&self, _question: &str) -> Vec<(String, String)> {
        Vec::new()
    }

    /// A copy of this tool with `guard` switched off, or `None` if the guard does not affect it.
    fn without(&self, _guard: Guard) -> Option<Arc<dyn Tool>> {
        None
    }

    /// Called with each result of a resumed conversation, oldest first, so that the tool can
    /// restore its state.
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
    /// A permanent failure: the same call would fail again.
    pub fn new(message: impl Into<String>) -> Self {
        Self {
            message: message.into(),
            passing: false,
            refused: false,
        }
    }

    /// A transient failure, such as a timeout. A retry does not count as a repeat.
    pub fn passing(message: impl Into<String>) -> Self {
        Self {
            passing: true,
            ..Self::new(message)
        }
    }

    /// The user did not allow the call. This is not the model's mistake.
    pub(crate) fn refused(message: impl Into<String>) -> Self {
        Self {
            refused: true,
            ..Self::new(message)
        }
    }

    pub(crate) fn and(self, more: &str) -> Self {
        Self {
            message: format!("{} {more}", self.message),
            ..self
        }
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
