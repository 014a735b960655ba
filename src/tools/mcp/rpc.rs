//! JSON-RPC. A request has an id, and gets a response with the same id. A notification has no id,
//! and gets no response. A [`Transport`] carries the messages: `stdio` or `http`.

use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::error::Error;
use crate::{Cancel, http};

pub const MAX_MESSAGE_BYTES: usize = 16 << 20;
const METHOD_NOT_FOUND: i64 = -32601;
/// Progress keeps a request alive for at most this many times its timeout.
const MAX_EXTENSIONS: u32 = 60;

pub trait Transport: Send {
    /// Sends a request. Whatever is left of earlier responses is dropped.
    fn request(&mut self, message: Value, wait: Wait) -> Result<(), Error>;
    /// Sends a message that gets no response.
    fn notify(&mut self, message: Value);
    /// The server's next message.
    fn receive(&mut self, wait: Wait) -> Result<Value, Error>;
    fn is_open(&self) -> bool {
        true
    }
    /// Removes the tools that this transport cannot call, and says why.
    fn check_tools(&mut self, _tools: &mut Vec<Value>) -> Vec<String> {
        Vec::new()
    }
}

/// What ends the wait for a server.
#[derive(Clone, Copy)]
pub struct Wait<'a> {
    pub timeout: Duration,
    pub deadline: Instant,
    pub cancel: &'a Cancel,
}

impl<'a> Wait<'a> {
    pub fn new(timeout: Duration, cancel: &'a Cancel) -> Self {
        Self {
            timeout,
            deadline: http::after(timeout),
            cancel,
        }
    }
}

pub struct Connection {
    pub transport: Box<dyn Transport>,
    last_id: u64,
}

impl Connection {
    pub fn new(transport: impl Transport + 'static) -> Self {
        Self {
            transport: Box::new(transport),
            last_id: 0,
        }
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.transport
            .notify(json!({"jsonrpc": "2.0", "method": method, "params": params}));
    }

    pub fn request(
        &mut self,
        method: &str,
        mut params: Value,
        wait: Wait,
        on_progress: &mut dyn FnMut(&Value),
    ) -> Result<Value, Error> {
        if wait.cancel.is_cancelled() {
            return Err(Error::Cancelled);
        }
        self.last_id += 1;
        let id = self.last_id;
        let is_call = method == "tools/call";
        if is_call {
            // A server reports progress only if the request has a token.
            params["_meta"]["progressToken"] = json!(id);
        }
        let message = json!({"jsonrpc": "2.0", "id": id, "method": method, "params": params});
        let sent = self.transport.request(message, wait);
        let result = sent.and_then(|()| self.response(wait, on_progress));
        if is_call && matches!(result, Err(Error::Cancelled | Error::Late(..))) {
            self.notify("notifications/cancelled", json!({"requestId": id}));
        }
        result
    }

    fn response(
        &mut self,
        mut wait: Wait,
        on_progress: &mut dyn FnMut(&Value),
    ) -> Result<Value, Error> {
        let last_deadline = http::after(wait.timeout.saturating_mul(MAX_EXTENSIONS));
        loop {
            let mut message = self.transport.receive(wait)?;
            // An error has no id if the server could not read the request.
            let is_ours = message["id"] == self.last_id;
            let is_error = !message["error"].is_null();
            if let Some(answer) = answer(&message) {
                self.transport.notify(answer);
            } else if message["params"]["progressToken"] == self.last_id {
                on_progress(&message["params"]);
                wait.deadline = http::after(wait.timeout).min(last_deadline);
            } else if is_error && (is_ours || message["id"].is_null()) {
                return Err(Error::Refused(message["error"].take()));
            } else if is_ours {
                return Ok(message["result"].take());
            }
        }
    }
}

/// The messages in one JSON text. An older server may send a list of them.
pub fn parse(json: &str) -> Result<Vec<Value>, Error> {
    match serde_json::from_str(json.trim_start_matches('\u{feff}')) {
        Ok(Value::Array(batch)) => Ok(batch),
        Ok(message) => Ok(vec![message]),
        Err(error) => Err(Error::Unusable(format!(
            "sent a message that is not valid JSON ({error})"
        ))),
    }
}

pub fn too_large() -> Error {
    Error::Unusable(
        "sent a message of 16 MB or more, which is too large to read. Ask for less".into(),
    )
}

/// Our answer, if `message` is a request. An older server would wait for it for ever.
pub fn answer(message: &Value) -> Option<Value> {
    if message["method"].is_null() || message["id"].is_null() {
        return None;
    }
    let mut answer = json!({"jsonrpc": "2.0", "id": message["id"]});
    if message["method"] == "ping" {
        answer["result"] = json!({});
    } else {
        answer["error"] = json!({"code": METHOD_NOT_FOUND, "message": "Method not found"});
    }
    Some(answer)
}
