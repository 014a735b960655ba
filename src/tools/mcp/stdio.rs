//! The stdio transport. Each line on the pipes of a `process` is one message.
//!
//! Reading or writing a pipe can block for ever. So each pipe has its own thread, and the caller
//! waits on a channel, where a timeout or Ctrl-C can end the wait.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::Command;
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::Instant;

use serde_json::Value;

use super::error::Error;
use super::process::Process;
use super::rpc::{self, MAX_MESSAGE_BYTES, Transport, Wait};
use crate::text;
use crate::types::cancel::{Nothing, POLL};

const MAX_LOG_BYTES: usize = 600;
/// How many messages may wait in each direction.
const QUEUE: usize = 16;

pub struct Stdio {
    /// `None` closes the server's input, which asks it to exit.
    outgoing: SyncSender<Option<Value>>,
    responses: Receiver<Result<Value, Error>>,
    reader: JoinHandle<io::Result<()>>,
    log: Log,
    process: Process,
}

impl Stdio {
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
            process,
        })
    }
}

impl Transport for Stdio {
    fn request(&mut self, message: Value, _: Wait) -> Result<(), Error> {
        self.responses.try_iter().take(QUEUE).for_each(drop);
        self.notify(message);
        Ok(())
    }

    /// If the server has stopped reading, the message is dropped, and its request times out.
    fn notify(&mut self, message: Value) {
        _ = self.outgoing.try_send(Some(message));
    }

    fn receive(&mut self, wait: Wait) -> Result<Value, Error> {
        while Instant::now() < wait.deadline {
            // A child of the server may keep the pipe open after the server has died.
            let has_exited = self.process.has_exited();
            match wait
                .cancel
                .receive(&self.responses, Some(Instant::now() + 25 * POLL))
            {
                Ok(message) => return message,
                Err(Nothing::Cancelled) => return Err(Error::Cancelled),
                Err(Nothing::Late) if !has_exited => {}
                Err(_) => {
                    // The server's error message may still be in the other pipe.
                    wait.cancel.sleep(5 * POLL);
                    return Err(Error::Ended(self.log.text()));
                }
            }
        }
        Err(Error::Late(wait.timeout, self.log.text()))
    }

    fn is_open(&self) -> bool {
        !self.reader.is_finished()
    }
}

impl Drop for Stdio {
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
    responses: SyncSender<Result<Value, Error>>,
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
                _ = responses.send(Err(rpc::too_large()));
                output.skip_until(b'\n')?;
                continue;
            }
            _ => {}
        }
        // The protocol requires UTF-8.
        let line = String::from_utf8_lossy(&line);
        let messages = match rpc::parse(&line) {
            Ok(messages) => messages,
            Err(error) if line.starts_with('{') && line.contains(r#""jsonrpc""#) => {
                _ = responses.send(Err(error));
                continue;
            }
            // The server printed something else, such as a banner.
            Err(_) => {
                write!(log, "{line}")?;
                continue;
            }
        };
        for message in messages {
            // Requests are answered here, because one may come while no call is waiting.
            if let Some(answer) = rpc::answer(&message) {
                _ = answers.send(Some(answer));
            } else if message["method"] == "notifications/progress" {
                _ = responses.try_send(Ok(message));
            } else if !message["id"].is_null() || message["error"]["code"].is_i64() {
                _ = responses.send(Ok(message));
            }
        }
    }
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
