//! What the model can do. A tool is a name, a description and a function.
//!
//! `search` has Search and ReadWeb. They get their pages from the live `web`, from the user's
//! `documents`, or from the `sample` data. These modules call only `tool`, `types`, `text` and
//! `http`.

#[cfg(feature = "calculator")]
mod calculator;
#[cfg(feature = "clock")]
mod clock;
#[cfg(feature = "documents")]
pub(crate) mod documents;
#[cfg(any(feature = "coding", feature = "mcp"))]
pub(crate) mod environment;
#[cfg(any(feature = "documents", feature = "web"))]
mod html;
#[cfg(feature = "mcp")]
pub mod mcp;
#[cfg(feature = "clock")]
mod region;
#[cfg(feature = "search")]
pub(crate) mod sample;
#[cfg(feature = "search")]
pub(crate) mod search;
#[cfg(any(feature = "coding", feature = "documents"))]
pub(crate) mod secrets;
#[cfg(test)]
#[cfg(feature = "web")]
mod tests;
#[cfg(feature = "search")]
mod weather;
#[cfg(feature = "web")]
pub(crate) mod web;

#[cfg(feature = "coding")]
pub use crate::coding::{Proposal, coding};
pub use crate::tool::{Args, Context, Example, FnTool, Tool, ToolError, from_fn};
#[cfg(feature = "calculator")]
pub use calculator::Calculator;
#[cfg(feature = "clock")]
pub use clock::Clock;
#[cfg(feature = "documents")]
pub use documents::{Documents, docs};
#[cfg(feature = "search")]
pub use sample::offline;
#[cfg(feature = "search")]
pub(crate) use search::over;
#[cfg(feature = "web")]
pub use web::{Sources, standard, standard_with};
