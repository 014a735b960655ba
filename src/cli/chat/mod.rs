//! A conversation, with one question or in the REPL. `session.rs` holds it together.

mod attach;
pub mod changes;
pub mod code;
mod completion;
pub mod question;
pub mod repl;
pub mod resume;
pub mod session;
mod slash;
pub mod tools;
