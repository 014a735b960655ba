//! The terminal and the pipe. Nothing here depends on settings or agents.

pub mod input;
pub mod permission;
pub mod pipe;
pub mod spinner;
pub mod terminal;
