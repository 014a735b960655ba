//! The Streamable HTTP transport. Each message is a POST to one URL, and the answer is JSON or a
//! stream of server-sent events. It uses the HTTP client and the event reader of the model clients.

use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use serde_json::Value;
use url::Url;

use super::error::Error;
use super::headers::{self, Mark};
use super::rpc::{self, MAX_MESSAGE_BYTES, Transport, Wait};
use crate::Cancel;
use crate::http::lines::{Framing, Lines};
use crate::http::{self, Response};

/// The wait for a message that gets no response.
const SHORT_WAIT: Duration = Duration::from_secs(2);
const MAX_REDIRECTS: usize = 3;

/// Where a server is.
#[derive(Clone)]
pub struct Address {
    pub url: Url,
    pub headers: Vec<(String, String)>,
    pub proxy: Option<String>,
}

pub struct Http {
    address: Address,
    /// An older server names a session and a version in the handshake, and wants both back.
    session: Option<String>,
    version: Option<String>,
    /// For each tool, the arguments that are also sent as headers.
    marks: BTreeMap<String, Vec<Mark>>,
    stream: Option<Stream>,
    received: VecDeque<Value>,
}

/// The events that answer the latest request.
struct Stream {
    response: Response,
    lines: Lines,
    framing: Framing,
    /// An older server may close the stream early. After `retry`, it continues from this event.
    last_event: Option<String>,
    retry: Duration,
}

impl Http {
    pub fn new(address: Address) -> Self {
        Self {
            address,
            session: None,
            version: None,
            marks: BTreeMap::new(),
            stream: None,
            received: VecDeque::new(),
        }
    }

    /// Sends one HTTP request. Any status but success is an error.
    fn send(
        &mut self,
        method: &'static str,
        mut headers: Vec<(String, String)>,
        body: Option<&Value>,
        wait: Wait,
    ) -> Result<Response, Error> {
        let own = [
            ("accept", Some("application/json, text/event-stream")),
            ("accept-encoding", Some("identity")),
            ("content-type", body.map(|_| "application/json")),
            ("mcp-session-id", self.session.as_deref()),
            ("mcp-protocol-version", self.version.as_deref()),
        ];
        headers.extend(
            own.into_iter()
                .filter_map(|(name, value)| Some((name.into(), value?.into()))),
        );
        for (name, value) in &self.address.headers {
            if !headers
                .iter()
                .any(|(own, _)| own.eq_ignore_ascii_case(name))
            {
                headers.push((name.clone(), value.clone()));
            }
        }
        for _ in 0..=MAX_REDIRECTS {
            let request = http::Request {
                method,
                url: self.address.url.clone(),
                headers: headers.clone(),
                body: body.map(Value::to_string),
                proxy: self.address.proxy.clone(),
            };
            let response = request
                .send(wait.deadline, wait.cancel)
                .map_err(failed(wait))?;
            let next = response
                .header("location")
                .map(|to| self.address.url.join(to));
            match (response.status, next) {
                (200..300, _) => return Ok(response),
                // Many servers redirect `/mcp` to `/mcp/`. The headers must never go to another site.
                (307 | 308, Some(Ok(next))) if next.origin() == self.address.url.origin() => {
                    self.address.url = next
                }
                _ => return Err(self.refusal(&response, wait)),
            }
        }
        Err(Error::Unusable(
            "redirects in a circle. Check the URL".into(),
        ))
    }

    fn refusal(&self, response: &Response, wait: Wait) -> Error {
        let body = response
            .read_up_to(1 << 16, wait.deadline)
            .unwrap_or_default();
        let body: Value = serde_json::from_slice(&body).unwrap_or_default();
        match response.status {
            404 if self.session.is_some() => Error::SessionEnded,
            400 | 404 | 406 | 500 if body["error"]["code"].is_i64() => {
                Error::Refused(body["error"].clone())
            }
            status => Error::Status(status),
        }
    }

    /// Takes the messages of a JSON answer, or keeps a stream for `read_events`.
    fn take(&mut self, response: Response, wait: Wait) -> Result<(), Error> {
        let kind = response
            .header("content-type")
            .unwrap_or_default()
            .to_lowercase();
        if kind.contains("text/event-stream") {
            let earlier = self.stream.take();
            self.stream = Some(Stream {
                response,
                lines: Lines::default(),
                framing: Framing::Events(String::new()),
                retry: earlier
                    .as_ref()
                    .map_or(Duration::from_secs(1), |stream| stream.retry),
                last_event: earlier.and_then(|stream| stream.last_event),
            });
            return Ok(());
        }
        self.stream = None;
        let body = response
            .read_up_to(MAX_MESSAGE_BYTES, wait.deadline)
            .map_err(failed(wait))?;
        if body.len() == MAX_MESSAGE_BYTES {
            return Err(rpc::too_large());
        }
        if kind.contains("html") {
            return Err(Error::Unusable(
                "sent a web page. Give the URL of its MCP endpoint, which often ends in /mcp"
                    .into(),
            ));
        }
        self.received
            .extend(rpc::parse(&String::from_utf8_lossy(&body))?);
        Ok(())
    }

    fn read_events(&mut self, wait: Wait) -> Result<(), Error> {
        let Some(stream) = &mut self.stream else {
            return Err(Error::Ended(String::new()));
        };
        let bytes = stream.response.read(wait.deadline).map_err(failed(wait))?;
        // The end of the stream also ends its last event.
        for line in stream.lines.push(bytes.as_deref().unwrap_or(b"\n\n")) {
            match line
                .split_once(':')
                .map(|(field, value)| (field, value.trim()))
            {
                Some(("id", id)) => stream.last_event = Some(id.into()),
                Some(("retry", time)) => {
                    stream.retry = time.parse().map_or(stream.retry, Duration::from_millis)
                }
                _ => {}
            }
            if let Some(json) = stream.framing.push(line) {
                self.received.extend(rpc::parse(&json)?);
            }
        }
        if stream.lines.waiting() + stream.framing.waiting() >= MAX_MESSAGE_BYTES {
            return Err(rpc::too_large());
        }
        if bytes.is_some() || !self.received.is_empty() {
            return Ok(());
        }
        let (Some(id), Some(_)) = (stream.last_event.clone(), &self.version) else {
            return Err(Error::Ended(String::new()));
        };
        wait.cancel.sleep(stream.retry.min(wait.timeout));
        let response = self.send("GET", vec![("last-event-id".into(), id)], None, wait)?;
        self.take(response, wait)
    }
}

impl Transport for Http {
    fn request(&mut self, message: Value, wait: Wait) -> Result<(), Error> {
        self.stream = None;
        self.received.clear();
        let marks = self
            .marks
            .get(message["params"]["name"].as_str().unwrap_or_default());
        let headers = headers::of(&message, marks.map_or(&[], Vec::as_slice));
        let response = self.send("POST", headers, Some(&message), wait)?;
        if message["method"] == "initialize" {
            self.session = response.header("mcp-session-id").map(String::from);
        }
        self.take(response, wait)
    }

    fn notify(&mut self, message: Value) {
        // In the current revision, closing the stream is the only way to cancel a request.
        if message["method"] == "notifications/cancelled" {
            self.stream = None;
        }
        if self.version.is_some() {
            _ = self.send(
                "POST",
                Vec::new(),
                Some(&message),
                Wait::new(SHORT_WAIT, &Cancel::default()),
            );
        }
    }

    fn receive(&mut self, wait: Wait) -> Result<Value, Error> {
        while std::time::Instant::now() < wait.deadline {
            let Some(message) = self.received.pop_front() else {
                self.read_events(wait)?;
                continue;
            };
            if let Some(version) = message["result"]["protocolVersion"].as_str() {
                self.version = Some(version.into());
            }
            return Ok(message);
        }
        Err(Error::Late(wait.timeout, String::new()))
    }

    fn check_tools(&mut self, tools: &mut Vec<Value>) -> Vec<String> {
        let mut notices = Vec::new();
        tools.retain(|tool| {
            let name = tool["name"].as_str().unwrap_or_default();
            let Some(marks) = headers::marks(&tool["inputSchema"]) else {
                notices.push(format!(
                    "The tool {name} is left out, because its x-mcp-header is not valid."
                ));
                return false;
            };
            self.marks.insert(name.into(), marks);
            true
        });
        notices
    }
}

impl Drop for Http {
    fn drop(&mut self) {
        if self.session.is_some() {
            _ = self.send(
                "DELETE",
                Vec::new(),
                None,
                Wait::new(SHORT_WAIT, &Cancel::default()),
            );
        }
    }
}

fn failed(wait: Wait) -> impl Fn(http::Error) -> Error + use<> {
    let timeout = wait.timeout;
    move |error| match error {
        http::Error::Cancelled => Error::Cancelled,
        http::Error::TimedOut => Error::Late(timeout, String::new()),
        http::Error::Broken(_) => Error::Ended(String::new()),
        http::Error::Unreachable(cause) => Error::Unusable(format!("cannot be reached: {cause}")),
    }
}
