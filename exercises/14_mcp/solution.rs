//! Call a tool of an MCP server: one solution.

use kit::Pipes;
use serde_json::{Value, json};

/// Sends one JSON-RPC request, and returns the `result` of its response.
///
/// `server.write_line(&text)` sends a line.
/// `server.read_line()` returns the next, or `None` if the server has ended.
pub fn request(server: &mut Pipes, id: u64, method: &str, params: Value) -> Result<Value, String> {
    server.write_line(
        &json!({"jsonrpc": "2.0", "id": id, "method": method, "params": params}).to_string(),
    );
    while let Some(line) = server.read_line() {
        let response: Value = serde_json::from_str(&line).unwrap_or_default();
        // The server numbers its own requests too, so the id alone is not enough.
        if response["id"] == id && response["method"].is_null() {
            return match response.get("error") {
                Some(error) => Err(format!("The server refused: {}", error["message"])),
                None => Ok(response["result"].clone()),
            };
        }
    }
    Err("The server has ended.".into())
}

/// Calls a tool, and returns its text.
pub fn call(server: &mut Pipes, id: u64, name: &str, arguments: Value) -> Result<String, String> {
    let result = request(
        server,
        id,
        "tools/call",
        json!({"name": name, "arguments": arguments}),
    )?;
    let mut texts = Vec::new();
    for part in result["content"].as_array().into_iter().flatten() {
        texts.extend(part["text"].as_str());
    }
    let text = texts.join("\n");
    if result["isError"] == true {
        Err(text)
    } else {
        Ok(text)
    }
}
