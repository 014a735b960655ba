//! `--mcp`, against scripted servers and the protocol's reference servers.

mod http;
mod json;
mod lifetime;
mod offer;
mod reference;
pub mod script;
mod wire;

use crate::user::{Ran, User};

/// Runs one tool of `server`, with permission.
fn call(user: &User, server: &str, tool: &str, input: &str) -> Ran {
    user.run(&["--offline", "--yes", "--mcp", server, "tool", tool, input])
}
