//! The errors of a model service.

use std::time::Duration;

/// A failure of the model service: the only thing that ends a run with an error.
#[derive(Debug, Clone, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    pub(crate) kind: ErrorKind,
    pub(crate) message: String,
    pub(crate) retry_after: Option<Duration>,
    /// The service's own message, if it refused the request and a changed request may pass.
    pub(crate) refused: Option<String>,
    pub(crate) cause: Cause,
}

/// The transient failures that need special handling.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Cause {
    /// The server has no room for the request just now.
    Busy,
    /// The server stopped a model that repeated one token.
    Repeats,
    /// The server could not parse a tool call that the model wrote.
    BrokenCall,
    Other,
}

/// What can be done about a failure.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// Nothing answers at the address.
    Unreachable,
    /// The failure is transient: the same request may work in a moment.
    Passing,
    /// The prompt does not fit the model's window.
    TooLong,
    /// The request was cancelled.
    Cancelled,
    /// Asking again will not help.
    Fatal,
}

impl Error {
    /// A failure whose message names the cause and the remedy.
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self {
            kind,
            message: message.into(),
            retry_after: None,
            refused: None,
            cause: Cause::Other,
        }
    }

    /// What can be done about it.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    pub(crate) fn fatal(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Fatal, message)
    }

    /// Adds a remedy, if the service refused a request that had tools and gave no known cause.
    pub(crate) fn about_tools(mut self, request: &super::Request) -> Self {
        if self.refused.is_some() && !request.tools.is_empty() && !self.message.contains("--mode") {
            self.message +=
                " If the cause is the tools, use --mode react, or pick some with --tools.";
        }
        self
    }

    pub(crate) fn cancelled() -> Self {
        Self::new(ErrorKind::Cancelled, "Cancelled.")
    }
}
