//! JSON-RPC over the pipes of a `process`. A request has an id, and gets a response with the same
//! id. A notification has no id, and gets no response.
//!
//! Reading or writing a pipe can block for ever. So each pipe has its own thread, and the caller
//! waits on a channel, where a timeout or Ctrl-C can end the wait.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::Command;
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::error::Error;
use super::process::Process;
use crate::types::cancel::{Nothing, POLL};
use crate::{Cancel, text};

const MAX_MESSAGE_BYTES: usize = 16 << 20;
const MAX_LOG_BYTES: usize = 600;
/// How many messages may wait in each direction.
const QUEUE: usize = 16;
const METHOD_NOT_FOUND: i64 = -32601;

pub struct Connection {
    /// `None` closes the server's input, which asks it to exit.
    outgoing: SyncSender<Option<Value>>,
    responses: Receiver<Value>,
    reader: JoinHandle<io::Result<()>>,
    log: Log,
    last_id: u64,
    process: Process,
}

impl Connection {
    pub fn open(command: &mut Command) -> Result<Self, Error> {
        let mut process = Process::start(command).map_err(Error::Start)?;
        let input = process.child.stdin.take().expect("it is piped");
        let output = process.child.stdout.take().expect("it is piped");
        let mut errors = process.child.stderr.take().expect("it is piped");
        let (outgoing, to_write) = sync_channel(QUEUE);
        let (received, responses) = sync_channel(QUEUE);
        let log = Log::default();

        let answers = outgoing.clone();
        let output_log = log.clone();
        let mut error_log = log.clone();
        thread::spawn(move || write(input, to_write));
        // If nothing read standard error, its pipe would fill and the server would block.
        thread::spawn(move || io::copy(&mut errors, &mut error_log));
        Ok(Self {
            reader: thread::spawn(move || read(output, received, answers, output_log)),
            outgoing,
            responses,
            log,
            last_id: 0,
            process,
        })
    }

    pub fn is_open(&self) -> bool {
        !self.reader.is_finished()
    }

    pub fn notify(&self, method: &str, params: Value) {
        self.send(json!({"jsonrpc": "2.0", "method": method, "params": params}));
    }

    pub fn request(
        &mut self,
        method: &str,
        params: Value,
        timeout: Duration,
        cancel: &Cancel,
    ) -> Result<Value, Error> {
        if cancel.is_cancelled() {
            return Err(Error::Cancelled);
        }
        self.last_id += 1;
        let id = self.last_id;
        self.send(json!({"jsonrpc": "2.0", "id": id, "method": method, "params": params}));
        let result = self.response(timeout, cancel);
        if method == "tools/call" && matches!(result, Err(Error::Cancelled | Error::Late(..))) {
            self.notify("notifications/cancelled", json!({"requestId": id}));
        }
        result
    }

    fn response(&mut self, timeout: Duration, cancel: &Cancel) -> Result<Value, Error> {
        let started = Instant::now();
        while started.elapsed() < timeout {
            // A child of the server may keep the pipe open after the server has died.
            let has_exited = self.process.has_exited();
            match cancel.receive(&self.responses, Some(Instant::now() + 25 * POLL)) {
                // This is the response to an earlier request, which was cancelled.
                Ok(response) if response["id"] != self.last_id => {}
                Ok(mut response) if response["error"].is_null() => {
                    return Ok(response["result"].take());
                }
                Ok(mut response) => return Err(Error::Refused(response["error"].take())),
                Err(Nothing::Cancelled) => return Err(Error::Cancelled),
                Err(Nothing::Late) if !has_exited => {}
                Err(_) => {
                    // The server's error message may still be in the other pipe.
                    cancel.sleep(5 * POLL);
                    return Err(Error::Ended(self.log.text()));
                }
            }
        }
        Err(Error::Late(timeout, self.log.text()))
    }

    /// If the server has stopped reading, the message is dropped, and its request times out.
    fn send(&self, message: Value) {
        _ = self.outgoing.try_send(Some(message));
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        _ = self.outgoing.try_send(None);
    }
}

fn write(mut input: impl Write, messages: Receiver<Option<Value>>) -> io::Result<()> {
    while let Ok(Some(message)) = messages.recv() {
        // Compact JSON contains no line break.
        input.write_all(format!("{message}\n").as_bytes())?;
    }
    Ok(())
}

/// Passes on the server's responses and answers its requests, until its output ends.
fn read(
    output: impl Read,
    responses: SyncSender<Value>,
    answers: SyncSender<Option<Value>>,
    mut log: Log,
) -> io::Result<()> {
    let mut output = BufReader::new(output);
    loop {
        let mut line = Vec::new();
        match output
            .by_ref()
            .take(MAX_MESSAGE_BYTES as u64)
            .read_until(b'\n', &mut line)?
        {
            0 => return Ok(()),
            MAX_MESSAGE_BYTES => {
                return write!(
                    log,
                    "\n(a message of 16 MB or more, which is too long to read)"
                );
            }
            _ => {}
        }
        // The protocol requires UTF-8.
        let line = String::from_utf8_lossy(&line);
        let messages = match serde_json::from_str(line.trim_start_matches('\u{feff}')) {
            Ok(Value::Array(batch)) => batch,
            Ok(message) => vec![message],
            // The server printed something else, such as a banner.
            Err(_) => {
                write!(log, "{line}")?;
                continue;
            }
        };
        // A notification, such as progress, has no id and needs no action.
        for message in messages
            .into_iter()
            .filter(|message| !message["id"].is_null())
        {
            if message["method"].is_null() {
                _ = responses.send(message);
            } else {
                _ = answers.send(Some(answer(&message)));
            }
        }
    }
}

/// An older server may send its own requests, and would wait for ever without an answer.
fn answer(request: &Value) -> Value {
    let mut answer = json!({"jsonrpc": "2.0", "id": request["id"]});
    if request["method"] == "ping" {
        answer["result"] = json!({});
    } else {
        answer["error"] = json!({"code": METHOD_NOT_FOUND, "message": "Method not found"});
    }
    answer
}

/// The end of the server's output that was not a message. It is shown only to explain a failure.
#[derive(Clone, Default)]
struct Log(Arc<Mutex<Vec<u8>>>);

impl Log {
    fn text(&self) -> String {
        let log = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        text::printable(String::from_utf8_lossy(&log).trim())
    }
}

impl Write for Log {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let mut log = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        log.extend(bytes);
        let excess = log.len().saturating_sub(MAX_LOG_BYTES);
        log.drain(..excess);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
