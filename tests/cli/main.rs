//! The real binary, against scripted servers on real sockets. Nothing here needs a network or a model.
#![allow(clippy::unwrap_used, clippy::panic)]

mod agent;
mod attach;
mod calls;
mod code;
mod context;
mod conversations;
mod doctor;
mod documents;
mod eval;
#[cfg(unix)]
mod eval_code;
mod faults;
mod fenced;
mod fork;
mod formats;
mod gallery;
mod guards;
mod hosted;
mod human;
#[cfg(unix)]
mod mcp;
mod ollama;
#[cfg(unix)]
mod privacy;
mod profiles;
#[cfg(unix)]
mod readme;
#[cfg(unix)]
mod repl;
mod replies;
mod resume;
mod runs;
mod saved;
mod server;
mod servers;
mod settings;
mod show_prompt;
mod small_model;
mod socket;
#[cfg(unix)]
mod strict;
mod trust;
mod undo;
mod user;
mod view;
mod view_lessons;
mod web;
