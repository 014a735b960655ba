//! What the exercises share: a scripted model, the parts that earlier exercises built, and the
//! checks.

pub mod check;
mod folder;
pub mod guards;
mod hands;
pub mod language;
mod mcp;
mod memory;
mod model;
mod tools;

pub use folder::Folder;
pub use hands::{Call, Files, Shell, User};
pub use mcp::Pipes;
pub use model::{Message, Model, Server, message};
pub use tools::{Action, calculate, parse, run_tool, tools_run};
