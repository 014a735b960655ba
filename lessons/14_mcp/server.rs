//! An MCP server is a program. We write it a line of JSON, and it writes one back.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, RecvTimeoutError, sync_channel};
use std::time::{Duration, Instant};

use crate::support::Result;
use serde_json::Value;
use tempfile::NamedTempFile;

const PATIENCE: Duration = Duration::from_secs(30);
const REMEDY: &str = "Install the lesson's server with `pip install mcp-server-time`, \
                      or name one in MCP_SERVER.\n\
                      To go on with no server, unset MCP_SERVER and add `--replay`.";

pub struct Server {
    child: Child,
    lines: Receiver<Vec<u8>>,
    /// Its standard error, where it says why it failed.
    log: NamedTempFile,
}

impl Server {
    pub fn start(command: &str) -> Result<Self> {
        let words = shlex::split(command).unwrap_or_default();
        let (program, arguments) = words
            .split_first()
            .ok_or("MCP_SERVER is not a command. Check its quotes.")?;
        let log = NamedTempFile::new()?;
        let mut child = Command::new(program)
            .args(arguments)
            .env_remove("OPENAI_API_KEY") // a server has no business with your key
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(log.reopen()?)
            .spawn()
            .map_err(|error| {
                format!(
                    "Cannot start the server `{program}`: {}.\n{REMEDY}",
                    error.kind()
                )
            })?;

        // A read from a pipe has no timeout, but a channel has one. So a thread reads the pipe.
        let output = BufReader::new(child.stdout.take().ok_or("The server has no output.")?);
        let (sender, lines) = sync_channel(0);
        std::thread::spawn(move || {
            for line in output.split(b'\n').map_while(|line| line.ok()) {
                let _ = sender.send(line);
            }
        });
        Ok(Self { child, lines, log })
    }

    /// Sends a message, and returns the response to it. A message with no id gets none.
    pub fn send(&self, message: &Value) -> Result<String> {
        let mut input = self
            .child
            .stdin
            .as_ref()
            .ok_or("The server has no input.")?;
        writeln!(input, "{message}").map_err(|_| self.failure("has ended"))?;
        if message["id"].is_null() {
            return Ok(String::new());
        }
        let deadline = Instant::now() + PATIENCE;
        while let Some(time_left) = deadline.checked_duration_since(Instant::now()) {
            let line = match self.lines.recv_timeout(time_left) {
                Ok(line) => line,
                Err(RecvTimeoutError::Timeout) => break,
                Err(RecvTimeoutError::Disconnected) => {
                    return Err(self.failure("has ended").into());
                }
            };
            // A server may send messages of its own. Our response has our id, and no method.
            let response: Value = serde_json::from_slice(&line).unwrap_or_default();
            if response["id"] == message["id"] && response["method"].is_null() {
                return Ok(response.to_string());
            }
        }
        let timeout = format!("did not answer in {PATIENCE:?}");
        Err(self.failure(&timeout).into())
    }

    fn failure(&self, what: &str) -> String {
        let log = std::fs::read(self.log.path()).unwrap_or_default();
        let last_words = String::from_utf8_lossy(&log[log.len().saturating_sub(500)..]);
        format!(
            "The server {what}. Check that its command starts an MCP server on stdio.\n{last_words}"
        )
    }
}

// A child does not end just because its parent does.
impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
