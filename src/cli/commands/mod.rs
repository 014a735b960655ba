//! A file for each command that is not a conversation.

pub mod compare;
pub mod demo;
pub mod doctor;
pub mod eval;
mod fork;
pub mod inspect;
mod play;
pub mod replay;
mod report;
pub mod view;
