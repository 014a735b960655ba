//! JSON-RPC over a child's pipes. A request has an id and gets a response with that id; a notification has neither.
//!
//! A pipe blocks for as long as the other side likes. So each of the three has a thread, and the caller waits
//! only on a channel, where a deadline and Ctrl-C can end the wait.

use std::io::{BufRead, BufReader, Read, Write};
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

const LONGEST_MESSAGE: usize = 16 << 20;
/// How many messages may wait in each direction.
const QUEUE: usize = 16;
const METHOD_NOT_FOUND: i64 = -32601;

pub struct Connection {
    /// `None` closes the server's input, which asks it to exit.
    outgoing: SyncSender<Option<Value>>,
    responses: Receiver<Value>,
    reader: JoinHandle<()>,
    log: Log,
    last_id: u64,
    process: Process,
}

impl Connection {
    pub fn open(command: &mut Command) -> Result<Self, Error> {
        let (process, input, output, errors) = Process::start(command).map_err(Error::Start)?;
        let (outgoing, to_write) = sync_channel(QUEUE);
        let (received, responses) = sync_channel(QUEUE);
        let log = Log::default();

        let (answers, output_log, error_log) = (outgoing.clone(), log.clone(), log.clone());
        thread::spawn(move || write(input, &to_write));
        let reader = thread::spawn(move || read(output, &received, &answers, &output_log));
        // Standard error is the server's diary. If nobody read it, the pipe would fill and the server would stall.
        thread::spawn(move || std::io::copy(&mut { errors }, &mut { error_log }));
        Ok(Self {
            outgoing,
            responses,
            reader,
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
        self.send(
            json!({"jsonrpc": "2.0", "id": self.last_id, "method": method, "params": params}),
        );
        let result = self.response(timeout, cancel);
        if method == "tools/call" && matches!(result, Err(Error::Cancelled | Error::Late(..))) {
            self.notify(
                "notifications/cancelled",
                json!({"requestId": self.last_id}),
            );
        }
        result
    }

    fn response(&mut self, timeout: Duration, cancel: &Cancel) -> Result<Value, Error> {
        let started = Instant::now();
        while started.elapsed() < timeout {
            // A child of the server may keep the pipe open after the server itself has died.
            let has_exited = self.process.has_exited();
            match cancel.receive(
                &self.responses,
                Some(Instant::now() + Duration::from_millis(500)),
            ) {
                // This answers a request that we gave up on.
                Ok(response) if response["id"] != self.last_id => {}
                Ok(mut response) if response["error"].is_null() => {
                    return Ok(response["result"].take());
                }
                Ok(mut response) => return Err(Error::Refused(response["error"].take())),
                Err(Nothing::Cancelled) => return Err(Error::Cancelled),
                Err(Nothing::Late) if !has_exited => {}
                Err(Nothing::Late | Nothing::Ended) => {
                    // Its reason may still be on the way, in the other pipe.
                    cancel.sleep(5 * POLL);
                    return Err(Error::Ended(self.log.last_words()));
                }
            }
        }
        Err(Error::Late(timeout, self.log.last_words()))
    }

    /// If the server has stopped reading, the message is lost, and the wait for its response says so.
    fn send(&self, message: Value) {
        _ = self.outgoing.try_send(Some(message));
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        _ = self.outgoing.try_send(None);
    }
}

fn write(mut input: impl Write, messages: &Receiver<Option<Value>>) -> std::io::Result<()> {
    while let Ok(Some(message)) = messages.recv() {
        // Compact JSON has no line break of its own.
        input.write_all(format!("{message}\n").as_bytes())?;
    }
    Ok(())
}

/// Sorts what the server says, until its output ends.
fn read(
    output: impl Read,
    responses: &SyncSender<Value>,
    answers: &SyncSender<Option<Value>>,
    log: &Log,
) {
    let mut output = BufReader::new(output);
    loop {
        let mut line = Vec::new();
        match output
            .by_ref()
            .take(LONGEST_MESSAGE as u64)
            .read_until(b'\n', &mut line)
        {
            Ok(0) | Err(_) => return,
            Ok(LONGEST_MESSAGE) => {
                return log.add(b"\n(a message of 16 MB or more, which is too long to read)");
            }
            Ok(_) => {}
        }
        let messages = match serde_json::from_str(
            String::from_utf8_lossy(&line).trim_start_matches('\u{feff}'),
        ) {
            Ok(Value::Array(batch)) => batch,
            Ok(message) => vec![message],
            // A banner, or a stray `print`.
            Err(_) => {
                log.add(&line);
                continue;
            }
        };
        for message in messages {
            match (message["id"].is_null(), message["method"].is_null()) {
                (false, true) => _ = responses.send(message),
                (false, false) => _ = answers.send(Some(answer(&message))),
                // A notification, such as progress. None of them needs anything from us.
                (true, _) => {}
            }
        }
    }
}

/// An older server may send requests of its own, and would wait for ever if we ignored them.
fn answer(request: &Value) -> Value {
    if request["method"] == "ping" {
        return json!({"jsonrpc": "2.0", "id": request["id"], "result": {}});
    }
    json!({"jsonrpc": "2.0", "id": request["id"], "error": {"code": METHOD_NOT_FOUND, "message": "Method not found"}})
}

/// The end of all that the server printed beside its messages. It is shown only to explain a failure.
#[derive(Clone, Default)]
struct Log(Arc<Mutex<Vec<u8>>>);

impl Log {
    const KEPT: usize = 600;

    fn add(&self, bytes: &[u8]) {
        let mut kept = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        kept.extend_from_slice(bytes);
        let excess = kept.len().saturating_sub(Self::KEPT);
        kept.drain(..excess);
    }

    fn last_words(&self) -> String {
        let kept = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        text::printable(String::from_utf8_lossy(&kept).trim())
    }
}

impl Write for Log {
    fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
        self.add(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> std::io::Result<()> {
        Ok(())
    }
}
