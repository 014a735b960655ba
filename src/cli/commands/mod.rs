//! A file for each command that is not a conversation.

pub mod compare;
pub mod demo;
pub mod doctor;
pub mod eval;
mod fork;
pub mod inspect;
pub mod replay;
pub mod view;
