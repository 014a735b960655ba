//! A scripted MCP server. No program is started.

use std::collections::VecDeque;

use serde_json::Value;

/// Both pipes of a server, which writes its scripted lines whatever it is sent.
pub struct Pipes {
    lines: VecDeque<String>,
    pub sent: Vec<String>,
}

impl Pipes {
    pub fn scripted(lines: &[Value]) -> Self {
        Self {
            lines: lines.iter().map(Value::to_string).collect(),
            sent: Vec::new(),
        }
    }

    /// Writes one line to the server.
    pub fn write_line(&mut self, line: &str) {
        self.sent.push(line.into());
    }

    /// The server's next line, or `None` once it has ended.
    pub fn read_line(&mut self) -> Option<String> {
        self.lines.pop_front()
    }
}
