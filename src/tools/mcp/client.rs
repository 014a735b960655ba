//! The protocol: agree on a version, list the tools, call one.
//!
//! MCP has two eras. Since 2026-07-28 every request says which version it speaks. Before that, client and server
//! agreed once, in a handshake. Both kinds of server are in use, so we try the new way and fall back on the old.

use std::process::Command;
use std::time::Duration;

use serde_json::{Value, json};

use super::error::Error;
use super::rpc::Connection;
use crate::Cancel;

const CURRENT: &str = "2026-07-28";
/// The versions with a handshake, newest first. Listing and calling tools is the same in all of them.
const OLDER: [&str; 4] = ["2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05"];
/// The code of the error that lists the versions which a server speaks.
const UNSUPPORTED_VERSION: i64 = -32022;

/// Some older servers never answer a request that they do not know.
const PROBE: Duration = Duration::from_secs(2);
const MOST_TOOLS: usize = 1000;
const MOST_ROUNDS: usize = 10;

#[derive(Clone, Copy, PartialEq)]
enum Era {
    Current,
    Handshake,
}

pub struct Client {
    command: Command,
    timeout: Duration,
    /// `None` until the first request, and again after the server has died or hung.
    running: Option<(Connection, Era)>,
}

impl Client {
    pub fn new(command: Command, timeout: Duration) -> Self {
        Self {
            command,
            timeout,
            running: None,
        }
    }

    /// The list comes in pages. Each but the last has a cursor, which we send back to get the next.
    pub fn list_tools(&mut self, cancel: &Cancel) -> Result<Vec<Value>, Error> {
        let (mut tools, mut params) = (Vec::new(), json!({}));
        for _ in 0..MOST_TOOLS {
            let page = self.request("tools/list", params, cancel)?;
            let listed = page["tools"]
                .as_array()
                .ok_or(Error::Unusable("sent no list of tools".into()))?;
            tools.extend_from_slice(listed);
            match &page["nextCursor"] {
                _ if tools.len() > MOST_TOOLS => break,
                Value::Null => return Ok(tools),
                cursor => params = json!({"cursor": cursor}),
            }
        }
        Err(Error::Unusable(format!(
            "has a list of more than {MOST_TOOLS} tools or pages"
        )))
    }

    pub fn call_tool(
        &mut self,
        name: &str,
        arguments: Value,
        cancel: &Cancel,
    ) -> Result<Value, Error> {
        let mut params = json!({"name": name, "arguments": arguments});
        for _ in 0..MOST_ROUNDS {
            let result = self.request("tools/call", params.clone(), cancel)?;
            let has_questions = result["inputRequests"]
                .as_object()
                .is_some_and(|asked| !asked.is_empty());
            match result["resultType"].as_str() {
                None | Some("complete") => return Ok(result),
                // The server is not done, and wants the same request again with a note of its own.
                Some("input_required") if !has_questions => {
                    params["requestState"] = result["requestState"].clone()
                }
                Some("input_required") => {
                    return Err(Error::Unusable(
                        "asked for input that we cannot give".into(),
                    ));
                }
                Some(other) => {
                    return Err(Error::Unusable(format!(
                        "sent a result of the unknown type `{other}`"
                    )));
                }
            }
        }
        Err(Error::Unusable(format!(
            "had no result after {MOST_ROUNDS} rounds"
        )))
    }

    fn request(
        &mut self,
        method: &str,
        mut params: Value,
        cancel: &Cancel,
    ) -> Result<Value, Error> {
        let (mut connection, era) = match self.running.take() {
            Some((connection, era)) if connection.is_open() => (connection, era),
            _ => self.connect(cancel)?,
        };
        if era == Era::Current {
            params["_meta"] = meta();
        }
        let result = connection.request(method, params, self.timeout, cancel);
        // A server that has hung or died is dropped, which stops it. The next request starts it afresh.
        if !matches!(result, Err(Error::Late(..) | Error::Ended(_))) {
            self.running = Some((connection, era));
        }
        result
    }

    fn connect(&mut self, cancel: &Cancel) -> Result<(Connection, Era), Error> {
        let mut connection = Connection::open(&mut self.command)?;
        match agree(&mut connection, self.timeout, cancel) {
            // Some older servers exit if anything comes before the handshake.
            Err(Error::Ended(_)) => {
                drop(connection);
                let mut connection = Connection::open(&mut self.command)?;
                let era = shake_hands(&mut connection, self.timeout, cancel)?;
                Ok((connection, era))
            }
            era => Ok((connection, era?)),
        }
    }
}

fn agree(connection: &mut Connection, timeout: Duration, cancel: &Cancel) -> Result<Era, Error> {
    if is_current(connection, PROBE.min(timeout), cancel)? {
        return Ok(Era::Current);
    }
    match shake_hands(connection, timeout, cancel) {
        // It may be a current server that was only slow to start.
        Err(Error::Refused(_)) if is_current(connection, PROBE.min(timeout), cancel)? => {
            Ok(Era::Current)
        }
        era => era,
    }
}

/// Asks which versions the server speaks. An older one does not know the question.
fn is_current(
    connection: &mut Connection,
    timeout: Duration,
    cancel: &Cancel,
) -> Result<bool, Error> {
    let spoken =
        match connection.request("server/discover", json!({"_meta": meta()}), timeout, cancel) {
            Ok(result) => result["supportedVersions"].clone(),
            Err(Error::Refused(error)) if error["code"] == UNSUPPORTED_VERSION => {
                error["data"]["supported"].clone()
            }
            Err(Error::Refused(_) | Error::Late(..)) => Value::Null,
            Err(other) => return Err(other),
        };
    let Some(versions) = spoken.as_array() else {
        return Ok(false);
    };
    if versions.contains(&json!(CURRENT)) {
        Ok(true)
    } else if OLDER.iter().any(|older| versions.contains(&json!(older))) {
        Ok(false)
    } else {
        Err(no_common_version(&spoken))
    }
}

/// We name the newest of the older versions. The server answers with that, or with the one that it speaks.
fn shake_hands(
    connection: &mut Connection,
    timeout: Duration,
    cancel: &Cancel,
) -> Result<Era, Error> {
    let hello =
        json!({"protocolVersion": OLDER[0], "capabilities": {}, "clientInfo": who_we_are()});
    let version = &connection.request("initialize", hello, timeout, cancel)?["protocolVersion"];
    if !OLDER.iter().any(|older| version == older) {
        return Err(no_common_version(version));
    }
    connection.notify("notifications/initialized", json!({}));
    Ok(Era::Handshake)
}

/// What every current request carries. With no capabilities, we offer a server nothing: no model, and no folders.
fn meta() -> Value {
    json!({
        "io.modelcontextprotocol/protocolVersion": CURRENT,
        "io.modelcontextprotocol/clientInfo": who_we_are(),
        "io.modelcontextprotocol/clientCapabilities": {},
    })
}

fn who_we_are() -> Value {
    json!({"name": env!("CARGO_PKG_NAME"), "version": env!("CARGO_PKG_VERSION")})
}

fn no_common_version(theirs: &Value) -> Error {
    let ours = OLDER.join(", ");
    Error::Unusable(format!(
        "speaks MCP {theirs}, and thinkloop speaks {CURRENT}, {ours}. Update the older of the two"
    ))
}
