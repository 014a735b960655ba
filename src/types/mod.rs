//! The values that all modules share: messages, events, a tool's spec and the cancellation flag.
//! This module calls only `text`.

pub mod cancel;
pub mod event;
pub mod guard;
pub mod message;
pub mod platform;
pub mod schema;
pub mod source;
pub mod spec;
