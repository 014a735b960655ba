//! An agent is a model, some tools and a controlled loop. This crate has all three, and is written
//! to be read.
//!
//! # An agent with a tool of your own
//!
//! ```no_run
//! use thinkloop::model::{Ollama, Options};
//! use thinkloop::{Agent, Spec, Type, tools};
//!
//! fn main() -> Result<(), thinkloop::model::Error> {
//!     let spec = Spec::new("CountLetters", "Count the letters in a word.")
//!         .required("word", Type::String, "the word");
//!     let count = tools::from_fn(spec, |args| Ok(args.text("word").chars().count().to_string()));
//!
//!     let model = Ollama::new("qwen3.5:4b", Options::default())?;
//!     let mut agent = Agent::new(model).tool(count).tools(tools::standard());
//!     let question = "How many letters are in strawberry?";
//!     let outcome = agent.ask(question, |event| eprintln!("{event:?}"))?;
//!     println!("{}", outcome.answer().unwrap_or("No answer."));
//!     Ok(())
//! }
//! ```
//!
//! # Its test, with a scripted model
//!
//! ```
//! use thinkloop::model::Scripted;
//! use thinkloop::{Agent, Spec, Type, tools};
//!
//! let spec = Spec::new("CountLetters", "Count the letters in a word.")
//!     .required("word", Type::String, "the word");
//! let count = tools::from_fn(spec, |args| Ok(args.text("word").chars().count().to_string()));
//!
//! let model = Scripted::new(["Action: CountLetters[strawberry]", "Action: Finish[It has 10.]"]);
//! let mut agent = Agent::new(model.clone()).tool(count);
//! let outcome = agent.ask("How many letters are in strawberry?", |_| {})?;
//!
//! assert_eq!(outcome.answer(), Some("It has 10."));
//! let second_request = &model.requests()[1];
//! assert!(second_request.messages.last().unwrap().content.starts_with("Observation: 10"));
//! # Ok::<(), thinkloop::model::Error>(())
//! ```
//!
//! # What to read, in which order
//!
//! A language model only continues a list of messages. It remembers nothing and can run nothing. An
//! agent sends it the whole conversation, runs the tool that the reply asks for, adds the result to
//! the conversation, and sends it again. One such round is a *step*.
//!
//! These files show what one step sends, and what happens to the reply.
//!
//! | file in `src/` | what it shows |
//! |---|---|
//! | `agent/mod.rs` | the loop and its step limit |
//! | `agent/think.rs`, `agent/history.rs` | the request |
//! | `../profiles/standard.toml` | the *profile*: the wording of the system prompt |
//! | `protocol/opening.rs` | how the profile becomes the first messages |
//! | `protocol/react/mod.rs` | how tools, actions and results are written as text |
//! | `protocol/react/grammar.rs` | how a reply becomes an action |
//! | `agent/act.rs` | the tool call |
//! | `protocol/prompts.rs` | what the loop tells a model that makes a mistake |
//!
//! Then follow your interest: one streamed HTTP request in `model/ollama/mod.rs`, the
//! [`Tool`](tools::Tool) trait in `tool/mod.rs`, the checks on a model's replies in [`guards`], or
//! function calling in `protocol/calls.rs`.
//!
//! # What else a program can do
//!
//! | to | see |
//! |---|---|
//! | use other prompts, examples and sizes | [`Profile`] |
//! | add a check of its own | [`guards`] |
//! | record a run for `thinkloop view`, and resume it | [`run::Recorder`] |
//! | score an agent on a task file | [`eval`] |
//! | search the sample data, or a folder of documents | [`tools::offline`], [`tools::docs`] |
//! | choose the web's sources | [`tools::Sources`] |
//! | work on code | [`Agent::coding`], [`tools::coding`] |
//! | use the tools of an MCP server | [`tools::mcp`] |
//! | redact API keys | [`Agent::hiding`] |
//!
//! `docs/architecture.md` shows how the modules depend on each other. Only `cli` prints or reads
//! the settings. All calls block: there is no `async` code.

// The core has helpers that only the other features call. The full build still reports unused code.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

mod agent;
#[cfg(feature = "cli")]
mod cli;
#[cfg(feature = "coding")]
mod coding;
#[cfg(feature = "eval")]
pub mod eval;
pub mod guards;
#[cfg(feature = "http")]
mod http;
pub mod model;
mod profile;
#[cfg(any(test, fuzzing))]
mod properties;
mod protocol;
#[cfg(feature = "run")]
pub mod run;
mod text;
mod tool;
pub mod tools;
mod types;

pub use agent::Agent;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::main as command;
pub use profile::{Profile, ProfileError};
pub use types::cancel::Cancel;
pub use types::event::{Event, Mode, Outcome, Tier};
pub use types::guard::Guard;
pub use types::message::{Call, Message, Reply, Role, Thinking, Usage};
pub use types::source::Source;
pub use types::spec::{Spec, Type};

/// Property tests use one seed, so that a failure is the same on every machine.
#[cfg(test)]
fn seeded() -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(1);
    proptest::test_runner::Config {
        rng_seed,
        failure_persistence: None,
        ..Default::default()
    }
}
