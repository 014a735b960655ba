//! Call a tool of an MCP server. `cargo learn 14` shows the task and checks this file.

use kit::Pipes;
use serde_json::{Value, json};

/// Sends one JSON-RPC request, and returns the `result` of its response.
///
/// `server.write_line(&text)` sends a line.
/// `server.read_line()` returns the next, or `None` if the server has ended.
pub fn request(server: &mut Pipes, id: u64, method: &str, params: Value) -> Result<Value, String> {
    todo!()
}

/// Calls a tool, and returns its text.
pub fn call(server: &mut Pipes, id: u64, name: &str, arguments: Value) -> Result<String, String> {
    todo!()
}
