//! The Model Context Protocol, as far as tools need it: list the tools, and call one.

use std::cell::OnceCell;

use crate::server::Server;
use crate::support::{Lesson, Result, show};
use serde_json::{Value, json};

const SERVER: &str = "mcp-server-time";
const VERSION: &str = "2026-07-28";
const MAX_PAGES: usize = 20;

pub struct Client<'a> {
    lesson: &'a Lesson,
    /// The command of a server that you chose, in place of the lesson's.
    pub own: Option<String>,
    /// Started by the first message that the recording does not answer.
    server: OnceCell<Result<Server>>,
    sent: Vec<Value>,
    last_id: u64,
    /// Whether the server speaks an older revision, which starts with a handshake.
    is_older: bool,
}

impl<'a> Client<'a> {
    pub fn connect(lesson: &'a Lesson, own: Option<String>) -> Result<Self> {
        let mut client = Self {
            lesson,
            own,
            server: OnceCell::new(),
            sent: Vec::new(),
            last_id: 0,
            is_older: false,
        };
        // An older server does not know this method, and answers with an error.
        let about = client.exchange("server/discover", json!({}))?;
        if about.get("error").is_some() {
            client.handshake()?;
        }
        Ok(client)
    }

    /// Up to revision 2025-11-25, the client named its version once, before any other request.
    fn handshake(&mut self) -> Result<()> {
        self.is_older = true;
        let me = json!({"name": "lesson", "version": "1"});
        self.request(
            "initialize",
            json!({"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": me}),
        )?;
        self.send(json!({"jsonrpc": "2.0", "method": "notifications/initialized"}))?;
        Ok(())
    }

    /// The server's tools, as lesson 8 describes them to a model.
    pub fn list(&mut self) -> Result<Vec<Value>> {
        let (mut tools, mut params) = (Vec::new(), json!({}));
        for _ in 0..MAX_PAGES {
            let page = self.request("tools/list", params)?;
            for tool in page["tools"]
                .as_array()
                .ok_or("The server sent no list of tools.")?
            {
                let description = tool["description"].as_str().unwrap_or_default();
                let function = json!({
                    "name": tool["name"],
                    "description": description,
                    "parameters": tool["inputSchema"],
                });
                tools.push(json!({"type": "function", "function": function}));
            }
            // A long list comes in pages.
            let Some(cursor) = page["nextCursor"].as_str() else {
                return Ok(tools);
            };
            params = json!({"cursor": cursor});
        }
        Err(
            format!("The server's list of tools has over {MAX_PAGES} pages. Try a smaller server.")
                .into(),
        )
    }

    pub fn call(&mut self, name: &str, arguments: &Value) -> Result<String> {
        let result = self.request("tools/call", json!({"name": name, "arguments": arguments}))?;
        // A server may ask for more input, which this client cannot give.
        if result["resultType"] == "input_required" {
            return Err("the tool needs more input, and did not finish".into());
        }
        let mut texts = Vec::new();
        for part in result["content"].as_array().into_iter().flatten() {
            let text = part["text"].as_str();
            texts.push(text.unwrap_or("(something that is not text)"));
        }
        // The request worked, and yet the tool may have failed.
        if result["isError"] == true {
            Err(texts.join("\n").into())
        } else {
            Ok(texts.join("\n"))
        }
    }

    /// The result of a request. An error in the response becomes an `Err`.
    fn request(&mut self, method: &str, params: Value) -> Result<Value> {
        let response = self.exchange(method, params)?;
        match response.get("error") {
            Some(error) => Err(format!("The server refused {method}: {error}").into()),
            None => Ok(response["result"].clone()),
        }
    }

    /// JSON-RPC: a method, its parameters and an id go out. A result or an error comes back.
    fn exchange(&mut self, method: &str, mut params: Value) -> Result<Value> {
        // The server remembers nothing about us, so every request says who we are.
        if !self.is_older {
            params["_meta"] = json!({
                "io.modelcontextprotocol/protocolVersion": VERSION,
                "io.modelcontextprotocol/clientInfo": {"name": "lesson", "version": "1"},
                "io.modelcontextprotocol/clientCapabilities": {},
            });
        }
        self.last_id += 1;
        let id = self.last_id;
        let request = json!({"jsonrpc": "2.0", "id": id, "method": method, "params": params});
        let line = self.send(request)?;
        self.show_line("From server", &line);
        Ok(serde_json::from_str(&line)?)
    }

    fn send(&mut self, message: Value) -> Result<String> {
        let line = message.to_string();
        self.show_line("To server", &line);
        let really_send = || match self.server.get_or_init(|| self.start()) {
            Ok(server) => server.send(&message),
            Err(error) => Err(error.0.as_str().into()),
        };
        // A replay has the lesson's server on record. One that you name always runs.
        let response = if self.own.is_some() {
            really_send()
        } else {
            self.lesson.recorded(&line, really_send)
        };
        self.sent.push(message);
        response
    }

    fn start(&self) -> Result<Server> {
        let server = Server::start(self.own.as_deref().unwrap_or(SERVER))?;
        // If you take over from a replay, the server starts late, and has to catch up.
        for message in &self.sent {
            server.send(message)?;
        }
        Ok(server)
    }

    fn show_line(&self, label: &str, line: &str) {
        match line.char_indices().nth(95) {
            Some((end, _)) if !self.lesson.flag("--show-request") => {
                show(label, &format!("{}…", &line[..end]))
            }
            _ => show(label, line),
        }
    }
}
