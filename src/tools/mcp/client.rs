//! The protocol: agree on a version, list the tools, call one. `rpc` carries the messages.
//!
//! Since revision 2026-07-28, every request names its version. Before that, the client and the
//! server agreed on it once, in a handshake. Both kinds of server are in use, so the client tries
//! the new way first.

use std::process::Command;
use std::time::Duration;

use serde_json::{Value, json};

use super::error::Error;
use super::http::{Address, Http};
use super::rpc::{Connection, Wait};
use super::stdio::Stdio;
use crate::Cancel;

const CURRENT: &str = "2026-07-28";
/// The versions with a handshake, newest first. They all list and call tools in the same way.
const OLDER: [&str; 4] = ["2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05"];
/// The code of the error that lists a server's versions.
const UNSUPPORTED_VERSION: i64 = -32022;

/// Some older servers never answer an unknown request.
const DISCOVER_TIMEOUT: Duration = Duration::from_secs(2);
const MAX_TOOLS: usize = 1000;
const MAX_ROUNDS: usize = 10;

pub enum Location {
    Program(Command),
    Url(Address),
}

pub struct Client {
    location: Location,
    timeout: Duration,
    /// `None` until the first request, and again after the server has died or hung.
    connection: Option<Connection>,
    /// Whether the server speaks [`CURRENT`].
    is_current: bool,
    /// What the server said of itself, such as its `capabilities` and `instructions`.
    pub about: Value,
    /// Which tools were left out, and why.
    pub notices: Vec<String>,
}

impl Client {
    pub fn new(location: Location, timeout: Duration) -> Self {
        Self {
            location,
            timeout,
            connection: None,
            is_current: false,
            about: Value::Null,
            notices: Vec::new(),
        }
    }

    /// The list comes in pages. Each page but the last has a cursor, which asks for the next page.
    pub fn list_tools(&mut self, cancel: &Cancel) -> Result<Vec<Value>, Error> {
        self.connection(cancel)?;
        let mut tools = Vec::new();
        let capabilities = &self.about["capabilities"];
        if capabilities.is_object() && capabilities["tools"].is_null() {
            return Ok(tools);
        }
        let mut params = json!({});
        for _ in 0..MAX_TOOLS {
            let page = self.request("tools/list", params.clone(), cancel, &mut |_| {})?;
            let Some(listed) = page["tools"].as_array() else {
                return unusable("sent no list of tools");
            };
            let cursor = &page["nextCursor"];
            // Some servers mean "no more" by an empty cursor, and answer it with the same page.
            let is_repeat = cursor == ""
                && params["cursor"] == ""
                && listed.iter().all(|tool| tools.contains(tool));
            if !is_repeat {
                tools.extend_from_slice(listed);
            }
            if tools.len() > MAX_TOOLS {
                break;
            }
            if cursor.is_null() || is_repeat {
                self.notices = self.connection(cancel)?.transport.check_tools(&mut tools);
                return Ok(tools);
            }
            params = json!({"cursor": cursor});
        }
        unusable(format!(
            "has a list of more than {MAX_TOOLS} tools or pages"
        ))
    }

    pub fn call_tool(
        &mut self,
        name: &str,
        arguments: Value,
        cancel: &Cancel,
        on_progress: &mut dyn FnMut(&Value),
    ) -> Result<Value, Error> {
        let mut params = json!({"name": name, "arguments": arguments});
        for _ in 0..MAX_ROUNDS {
            let result = self.request("tools/call", params.clone(), cancel, on_progress)?;
            let questions = result["inputRequests"].as_object();
            match result["resultType"].as_str() {
                None | Some("complete") => return Ok(result),
                // The server has not finished. It wants the same request again, with its state.
                Some("input_required") if questions.is_none_or(|asked| asked.is_empty()) => {
                    params["requestState"] = result["requestState"].clone()
                }
                Some("input_required") => return unusable("asked for input that we cannot give"),
                Some(other) => {
                    return unusable(format!("sent a result of the unknown type `{other}`"));
                }
            }
        }
        unusable(format!("had no result after {MAX_ROUNDS} rounds"))
    }

    fn request(
        &mut self,
        method: &str,
        params: Value,
        cancel: &Cancel,
        on_progress: &mut dyn FnMut(&Value),
    ) -> Result<Value, Error> {
        let mut result = Err(Error::SessionEnded);
        // A server that has ended the session did not run the request, so it is safe to send again.
        for _ in 0..2 {
            self.connection(cancel)?;
            let mut params = params.clone();
            if self.is_current {
                params["_meta"] = meta();
            }
            let wait = Wait::new(self.timeout, cancel);
            result = self
                .connection(cancel)?
                .request(method, params, wait, on_progress);
            match (&result, &self.location) {
                (Err(Error::SessionEnded), _) => self.connection = None,
                // This stops a program that has hung. The next request starts it again.
                (Err(Error::Late(..) | Error::Ended(_)), Location::Program(_)) => {
                    self.connection = None;
                    break;
                }
                _ => break,
            }
        }
        result
    }

    /// The open connection, or else a new one.
    fn connection(&mut self, cancel: &Cancel) -> Result<&mut Connection, Error> {
        let connection = match self.connection.take() {
            Some(connection) if connection.transport.is_open() => connection,
            _ => self.connect(cancel)?,
        };
        Ok(self.connection.insert(connection))
    }

    fn open(&mut self) -> Result<Connection, Error> {
        Ok(match &mut self.location {
            Location::Program(command) => Connection::new(Stdio::open(command)?),
            Location::Url(address) => Connection::new(Http::new(address.clone())),
        })
    }

    fn connect(&mut self, cancel: &Cancel) -> Result<Connection, Error> {
        let mut connection = self.open()?;
        match self.negotiate(&mut connection, cancel) {
            // Some older servers exit if any request comes before the handshake.
            Err(Error::Ended(_)) => {
                drop(connection);
                connection = self.open()?;
                self.handshake(&mut connection, cancel)?;
            }
            result => result?,
        }
        Ok(connection)
    }

    fn negotiate(&mut self, connection: &mut Connection, cancel: &Cancel) -> Result<(), Error> {
        if self.discover(connection, cancel)? {
            return Ok(());
        }
        match self.handshake(connection, cancel) {
            // A current server may have been too slow to answer the first request.
            Err(Error::Refused(_)) if self.discover(connection, cancel)? => Ok(()),
            result => result,
        }
    }

    /// Asks for the server's versions, and returns whether it speaks [`CURRENT`].
    fn discover(&mut self, connection: &mut Connection, cancel: &Cancel) -> Result<bool, Error> {
        self.is_current = false;
        let timeout = match self.location {
            Location::Program(_) => DISCOVER_TIMEOUT.min(self.timeout),
            Location::Url(_) => self.timeout,
        };
        let wait = Wait::new(timeout, cancel);
        let versions = match connection.request(
            "server/discover",
            json!({"_meta": meta()}),
            wait,
            &mut |_| {},
        ) {
            Ok(result) => {
                self.about = result;
                self.about["supportedVersions"].clone()
            }
            Err(Error::Refused(error)) if error["code"] == UNSUPPORTED_VERSION => {
                error["data"]["supported"].clone()
            }
            Err(Error::Refused(_) | Error::Status(400 | 404 | 405 | 422 | 500)) => Value::Null,
            Err(Error::Late(..)) if timeout <= DISCOVER_TIMEOUT => Value::Null,
            Err(other) => return Err(other),
        };
        if let Some(list) = versions.as_array() {
            self.is_current = list.contains(&json!(CURRENT));
            if !self.is_current && !list.iter().any(is_older) {
                return no_common_version(&versions);
            }
        }
        Ok(self.is_current)
    }

    /// Offers the newest of the older versions. The server answers with the version that it speaks.
    fn handshake(&mut self, connection: &mut Connection, cancel: &Cancel) -> Result<(), Error> {
        let params =
            json!({"protocolVersion": OLDER[0], "capabilities": {}, "clientInfo": client_info()});
        let wait = Wait::new(self.timeout, cancel);
        self.about = connection.request("initialize", params, wait, &mut |_| {})?;
        let version = &self.about["protocolVersion"];
        if !is_older(version) {
            return no_common_version(version);
        }
        connection.notify("notifications/initialized", json!({}));
        Ok(())
    }
}

fn is_older(version: &Value) -> bool {
    OLDER.iter().any(|older| version == older)
}

/// Every request of the current version carries this. It has no capabilities, so a server gets no
/// model and no folders from us.
fn meta() -> Value {
    json!({
        "io.modelcontextprotocol/protocolVersion": CURRENT,
        "io.modelcontextprotocol/clientInfo": client_info(),
        "io.modelcontextprotocol/clientCapabilities": {},
    })
}

fn client_info() -> Value {
    json!({"name": "thinkloop", "version": env!("CARGO_PKG_VERSION")})
}

fn no_common_version<T>(theirs: &Value) -> Result<T, Error> {
    let ours = OLDER.join(", ");
    unusable(format!(
        "speaks MCP {theirs}, and thinkloop speaks {CURRENT}, {ours}. Update the older of the two"
    ))
}

fn unusable<T>(problem: impl Into<String>) -> Result<T, Error> {
    Err(Error::Unusable(problem.into()))
}
