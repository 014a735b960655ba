//! What the HTTP clients share: post a request, read its stream, and limit every wait and size.
//! This calls `http/`, and `refusal.rs` interprets the server's errors.

mod refusal;
mod repeats;

use std::time::{Duration, Instant};

use serde_json::Value;
use url::Url;

use super::draft::{Draft, MAX_PARTS};
use super::error::Cause;
use super::{Error, ErrorKind, Flow, Options};
use crate::http::lines::{Framing, Lines};
use crate::{Cancel, Reply, http, text};

/// A cold model on a CPU is silent while it loads and reads the prompt.
const FIRST_BYTE: Duration = Duration::from_secs(600);
const BETWEEN_CHUNKS: Duration = Duration::from_secs(120);
/// The least time that a stream gets to end and report its token counts, before we close it.
const GRACE: Duration = Duration::from_millis(250);
/// The least time that we wait for more text, when the reply may be complete.
const MORE_TEXT_WAIT: Duration = Duration::from_secs(2);
/// The most bytes in one reply, and in one message of a stream.
const MAX_REPLY_BYTES: usize = 4 << 20;
/// The most bytes in the stream of one reply. Each token comes wrapped in a few hundred.
const MAX_STREAM_BYTES: usize = 64 << 20;

/// A model server's address, and the advice to give when it fails.
pub struct Service {
    pub base: Url,
    pub options: Options,
    pub headers: Vec<(String, String)>,
    /// What to do when nothing answers.
    pub if_unreachable: String,
    /// What to do when something else answers.
    pub if_wrong_address: String,
    /// What to do when the model is unknown.
    pub if_no_model: String,
    /// What to do when the server needs a key and got none.
    pub if_no_key: &'static str,
}

/// The header that carries the key, if there is one.
pub fn key_header(
    options: &Options,
    name: &str,
    prefix: &str,
) -> Result<Vec<(String, String)>, Error> {
    match &options.api_key {
        Some(key) if !key.chars().all(|c| c.is_ascii_graphic()) => Err(Error::fatal(
            "The API key holds a space or an invalid character. Copy it again.",
        )),
        key => Ok(key
            .iter()
            .map(|key| (name.into(), format!("{prefix}{key}")))
            .collect()),
    }
}

impl Service {
    /// Sends `body` to `path`, or a GET if there is none. Any status but success is an error.
    fn send(
        &self,
        path: &str,
        body: Option<&Value>,
        wait: Duration,
        cancel: &Cancel,
    ) -> Result<http::Response, Error> {
        let mut headers = self.headers.clone();
        // Compression would make the server hold chunks back.
        headers.push(("accept-encoding".into(), "identity".into()));
        if body.is_some() {
            headers.push(("content-type".into(), "application/json".into()));
        }
        let url = http::join(&self.base, path);
        let request = http::Request {
            method: if body.is_some() { "POST" } else { "GET" },
            url,
            headers,
            body: body.map(Value::to_string),
            proxy: self.options.proxy.clone(),
        };
        let response = request
            .send(http::after(wait), cancel)
            .map_err(|error| self.explain(error, wait))?;
        if (200..300).contains(&response.status) {
            return Ok(response);
        }
        let body = response
            .read_up_to(64 * 1024, http::after(Duration::from_secs(5)))
            .unwrap_or_default();
        Err(self.refusal(Some(&response), &String::from_utf8_lossy(&body)))
    }

    /// Sends a request whose response is one JSON object, and not a stream.
    pub fn ask(&self, path: &str, body: Option<&Value>, cancel: &Cancel) -> Result<Value, Error> {
        let wait = self.options.timeout.unwrap_or(Duration::from_secs(30));
        let body = self
            .send(path, body, wait, cancel)?
            .read_up_to(MAX_REPLY_BYTES, http::after(wait));
        self.parse(&String::from_utf8_lossy(
            &body.map_err(|error| self.explain(error, wait))?,
        ))
    }

    /// Posts `body`, and calls `take` with each message of the stream. `take` returns true for the
    /// last.
    pub fn stream(
        &self,
        path: &str,
        body: &Value,
        framing: Framing,
        draft: &mut Draft,
        cancel: &Cancel,
        take: &mut dyn FnMut(&Value, &mut Draft) -> bool,
    ) -> Result<(), Error> {
        match self.read_stream(path, body, framing, draft, cancel, take) {
            // The server stopped a model that repeated itself. That is a cut reply, not a failure.
            Err(error) if error.cause == Cause::Repeats => draft.reply.cut_off = true,
            result => result?,
        }
        Ok(())
    }

    fn read_stream(
        &self,
        path: &str,
        body: &Value,
        mut framing: Framing,
        draft: &mut Draft,
        cancel: &Cancel,
        take: &mut dyn FnMut(&Value, &mut Draft) -> bool,
    ) -> Result<(), Error> {
        if let Some(tap) = &self.options.tap {
            tap(path, body);
        }
        let mut wait = self.options.timeout.unwrap_or(FIRST_BYTE);
        let mut deadline = http::after(wait);
        let response = self.send(path, Some(body), wait, cancel)?;
        let mut lines = Lines::default();
        let mut timer = CloseTimer::default();
        let mut received = 0;
        // Ollama holds a tool call back until it is whole, and a call may hold a whole file.
        let next_wait = self.options.timeout.unwrap_or(if body["tools"].is_array() {
            FIRST_BYTE
        } else {
            BETWEEN_CHUNKS
        });
        // Pulling a model streams its progress for hours, and makes no reply.
        let is_download = body["messages"].is_null();
        // Counts the messages since the reply last grew. Leading whitespace does not make it grow.
        let mut idle = 0;
        loop {
            let bytes = match response
                .read(timer.close_at.map_or(deadline, |soon| soon.min(deadline)))
            {
                Err(http::Error::Cancelled) => return Err(Error::cancelled()),
                Err(_)
                    if draft.complete || timer.close_at.is_some_and(|at| at <= Instant::now()) =>
                {
                    return Ok(());
                }
                read => read.map_err(|error| self.explain(error, wait))?,
            };
            // The end of the stream also ends its last line and its last event.
            let whole = bytes.as_ref().map(|bytes| lines.push(bytes));
            for line in whole.unwrap_or_else(|| vec![lines.take(), String::new()]) {
                let Some(message) = framing.push(line) else {
                    continue;
                };
                let cut_short = bytes.is_none()
                    && serde_json::from_str::<Value>(&message).is_err_and(|e| e.is_eof());
                let size = draft.size();
                let is_last =
                    message == "[DONE]" || !cut_short && take(&self.parse(&message)?, draft);
                if let Some(part) = &draft.unknown {
                    return Err(Error::fatal(format!(
                        "{self} sent a part of its reply in a form that thinkloop cannot read: `{}`. Try another model.",
                        self.quoted(&part.to_string())
                    )));
                }
                if is_last {
                    return Ok(());
                }
                idle += 1;
                // Only new content extends the deadline. Pings and empty chunks could continue
                // forever.
                if draft.size() != size || is_download {
                    wait = next_wait;
                    deadline = http::after(wait);
                    idle = 0;
                }
                timer.note(draft.flow);
                self.check_limit(
                    draft.parts(),
                    MAX_PARTS,
                    "a reply of more than 1,000 calls or blocks",
                )?;
            }
            if !is_download {
                received += bytes.as_ref().map_or(0, Vec::len);
            }
            self.check_limit(received, MAX_STREAM_BYTES, "a stream of more than 64 MB")?;
            let largest = draft.size().max(lines.waiting()).max(framing.waiting());
            self.check_limit(largest, MAX_REPLY_BYTES, "a reply of more than 4 MB")?;
            if bytes.is_none() {
                let only_blanks = matches!(framing, Framing::Lines) && idle >= repeats::REPEATS;
                return if draft.complete {
                    Ok(())
                } else {
                    Err(self.ended_early(&draft.reply, only_blanks))
                };
            }
        }
    }

    fn ended_early(&self, reply: &Reply, only_blanks: bool) -> Error {
        let repeated =
            only_blanks || repeats::end(&reply.content) || repeats::end(&reply.thinking.text);
        let cause = if repeated {
            Cause::Repeats
        } else {
            Cause::Other
        };
        Error {
            cause,
            ..Error::new(
                ErrorKind::Passing,
                format!("{self} ended its reply before it was complete."),
            )
        }
    }

    fn check_limit(&self, amount: usize, limit: usize, what: &str) -> Result<(), Error> {
        if amount > limit {
            return Err(Error::fatal(format!(
                "{self} sent {what}. Check that it is a model server."
            )));
        }
        Ok(())
    }

    /// Parses a message as JSON. A message can be an error, even under status 200.
    fn parse(&self, message: &str) -> Result<Value, Error> {
        match serde_json::from_str::<Value>(message) {
            Ok(value) if !value["error"].is_null() || !value[0]["error"].is_null() => {
                Err(self.refusal(None, message))
            }
            Ok(value) if value.is_object() => Ok(value),
            _ => Err(Error::fatal(format!(
                "{self} sent something that is not a model's reply: `{}`. {}",
                self.quoted(message),
                self.if_wrong_address
            ))),
        }
    }

    fn explain(&self, error: http::Error, wait: Duration) -> Error {
        match error {
            http::Error::Cancelled => Error::cancelled(),
            http::Error::TimedOut => Error::fatal(format!(
                "{self} was silent for {} seconds, so the request timed out. Allow more with --timeout, or use a smaller model.",
                wait.as_secs_f64()
            )),
            http::Error::Broken(_) => Error::new(
                ErrorKind::Passing,
                format!("{self}: {error}. Check that it is still running."),
            ),
            _ => Error::new(
                ErrorKind::Unreachable,
                format!("{self} cannot be reached: {error}. {}", self.if_unreachable),
            ),
        }
    }

    fn quoted(&self, message: &str) -> String {
        text::shorten(&text::one_line(&self.without_key(message)), 40)
    }

    /// Some services quote the key when they refuse it.
    fn without_key(&self, text: &str) -> String {
        text::redact(text, self.options.api_key.as_slice())
    }
}

impl std::fmt::Display for Service {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "The model server at {}", http::shown(&self.base))
    }
}

/// Decides when to close a stream whose rest is not needed. A slow model gets more time.
#[derive(Default)]
struct CloseTimer {
    last: Option<Instant>,
    gap: Duration,
    close_at: Option<Instant>,
}

impl CloseTimer {
    fn note(&mut self, flow: Flow) {
        let gap = self.last.replace(Instant::now()).map(|last| last.elapsed());
        self.gap = self.gap.max(gap.unwrap_or_default());
        self.close_at = match flow {
            Flow::Enough => self.close_at.or(Some(http::after(GRACE.max(self.gap * 3)))),
            Flow::UnlessMore => Some(http::after(MORE_TEXT_WAIT.max(self.gap * 3))),
            Flow::More => None,
        };
    }
}
