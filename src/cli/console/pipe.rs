//! Reads piped standard input: all at once, or line by line, so that another program can answer
//! during the run.

use std::io::Read;
use std::sync::mpsc::{self, Receiver};
use std::sync::{LazyLock, Mutex, PoisonError};
use std::time::{Duration, Instant};

use super::terminal;
use crate::cli::Failure;
use crate::types::cancel::Nothing;
use crate::{Cancel, text};

/// Far more than fits in a model's window.
const MAX_BYTES: usize = 4 << 20;
const NOT_TEXT: &str = "Standard input is not text. Pipe in text, such as UTF-8.";

/// A process has one standard input, however many models `eval` makes.
static STDIN: LazyLock<Mutex<Pipe>> = LazyLock::new(|| Mutex::new(Pipe::open()));

struct Pipe {
    chunks: Receiver<std::io::Result<Vec<u8>>>,
    /// All the bytes so far. The encoding is detected from all of them.
    bytes: Vec<u8>,
    ended: bool,
    lines_read: usize,
}

/// Waits for the end of the input, and returns all of it.
pub fn all(cancel: &Cancel) -> Result<String, Failure> {
    let mut pipe = STDIN.lock().unwrap_or_else(PoisonError::into_inner);
    let mut hint_at = Some(Instant::now() + Duration::from_secs(2));
    while !pipe.ended {
        pipe.wait(cancel, hint_at)?;
        if hint_at.take_if(|at| *at <= Instant::now()).is_some() {
            terminal::dim(
                "Waiting for standard input to end (Ctrl-D). If there is none, add </dev/null.",
            );
        }
    }
    let text = text::decode(&pipe.bytes).ok_or(NOT_TEXT)?;
    terminal::notice_guess("Standard input", &pipe.bytes);
    Ok(text)
}

/// The next line, without its end. `None` is the end of the input.
pub fn line(cancel: &Cancel) -> Result<Option<String>, Failure> {
    let mut pipe = STDIN.lock().unwrap_or_else(PoisonError::into_inner);
    loop {
        // Until the end, text that does not decode may only be waiting for the rest of a character.
        let text = match text::decode(&pipe.bytes) {
            None if pipe.ended => return Err(NOT_TEXT.into()),
            text => text.unwrap_or_default(),
        };
        match text.split_inclusive('\n').nth(pipe.lines_read) {
            Some(line) if pipe.ended || line.ends_with('\n') => {
                pipe.lines_read += 1;
                return Ok(Some(line.trim_end_matches('\n').into()));
            }
            None if pipe.ended => return Ok(None),
            _ => pipe.wait(cancel, None)?,
        }
    }
}

impl Pipe {
    /// Reads on another thread, so that Ctrl-C can end the wait.
    fn open() -> Self {
        let (sender, chunks) = mpsc::sync_channel(0);
        std::thread::spawn(move || {
            let mut buffer = vec![0; 1 << 16];
            let mut read = || {
                std::io::stdin()
                    .read(&mut buffer)
                    .map(|count| buffer[..count].to_vec())
            };
            while sender.send(read()).is_ok() {}
        });
        Self {
            chunks,
            bytes: Vec::new(),
            ended: false,
            lines_read: 0,
        }
    }

    /// Waits for more bytes, for the end, or until the `deadline`.
    fn wait(&mut self, cancel: &Cancel, deadline: Option<Instant>) -> Result<(), Failure> {
        match cancel.receive(&self.chunks, deadline) {
            Ok(Ok(chunk)) if chunk.is_empty() => self.ended = true,
            Ok(Ok(chunk)) => self.bytes.extend(chunk),
            Ok(Err(error)) => {
                return Err(format!(
                    "Cannot read standard input: {error}. Check what is piped in."
                )
                .into());
            }
            Err(Nothing::Cancelled) => return Err(Failure::Interrupted),
            Err(_) => {}
        }
        if self.bytes.len() > MAX_BYTES {
            return Err(
                "Standard input is larger than 4 MB. Pipe in only the part that matters.".into(),
            );
        }
        Ok(())
    }
}
