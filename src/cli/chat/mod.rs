//! A conversation: one question or the prompt, for questions or for code.

mod attach;
pub mod changes;
pub mod code;
mod completion;
pub mod offer;
pub mod question;
pub mod repl;
pub mod resume;
pub mod session;
mod slash;
