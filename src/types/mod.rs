//! The values that all parts share: messages, events, a tool's spec, and the stop flag.

pub mod cancel;
pub mod event;
pub mod guard;
pub mod message;
pub mod schema;
pub mod source;
pub mod spec;
