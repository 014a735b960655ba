//! Tools that another program provides, through the Model Context Protocol (MCP).
//!
//! The program, called a server, runs as a child process or at a URL. It exchanges JSON messages
//! with a client. The client needs only two requests: `tools/list` and `tools/call`.
//!
//! ```no_run
//! use std::process::Command;
//! use thinkloop::model::{Ollama, Options};
//! use thinkloop::tools::mcp::Server;
//! use thinkloop::{Agent, Cancel};
//!
//! let server = Server::new(Command::new("mcp-server-time"));
//! let tools = server.start(&Cancel::default(), |tool, _arguments, _cancel| match tool {
//!     "get_current_time" => Ok(()),
//!     _ => Err("The user does not allow this tool.".into()),
//! })?;
//!
//! let mut agent = Agent::new(Ollama::new("qwen3.5:4b", Options::default())?).tools(tools);
//! let outcome = agent.ask("What time is it in Tokyo?", |_| {})?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | file | what it shows |
//! |---|---|
//! | `tool.rs` | a server's tool as a [`Tool`] |
//! | `client.rs` | the protocol: agreeing on a version, listing and calling |
//! | `rpc.rs` | a request and its response |
//! | `stdio.rs`, `process.rs` | messages over the pipes of a child process |
//! | `http.rs`, `headers.rs` | messages over HTTP |

mod client;
mod error;
mod headers;
mod http;
mod process;
mod rpc;
mod stdio;
mod tool;

pub use error::Error;

use std::process::Command;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::{Args, Tool, ToolError, environment};
use crate::http::Proxies;
use crate::{Cancel, Spec};
use client::{Client, Location};
use tool::{Permit, ServerTool};

/// An MCP server that has not been started yet.
pub struct Server {
    location: Location,
    timeout: Duration,
    taken: Vec<String>,
}

impl Server {
    /// The server that `command` runs. It inherits no variable that looks like a password, a key or
    /// a token. Pass one on with [`Command::env`].
    pub fn new(mut command: Command) -> Self {
        for secret in environment::secret_names() {
            if !command.get_envs().any(|(name, _)| name == secret) {
                command.env_remove(secret);
            }
        }
        Self::at_location(Location::Program(command))
    }

    /// The server at `url`, which speaks Streamable HTTP. Each request carries `headers`, such as
    /// `("Authorization", "Bearer …")`.
    pub fn at(
        url: &str,
        headers: impl IntoIterator<Item = (impl Into<String>, impl Into<String>)>,
    ) -> Result<Self, Error> {
        let url = crate::http::parse_base(url).map_err(|_| {
            Error::Unusable("has a URL that does not start with https:// or http://".into())
        })?;
        let address = http::Address {
            proxy: None,
            url,
            headers: headers
                .into_iter()
                .map(|(name, value)| (name.into(), value.into()))
                .collect(),
        };
        Ok(Self::at_location(Location::Url(address)).through(&Proxies::default()))
    }

    pub(crate) fn through(mut self, proxies: &Proxies) -> Self {
        if let Location::Url(address) = &mut self.location {
            address.proxy = proxies.for_url(&address.url);
        }
        self
    }

    fn at_location(location: Location) -> Self {
        Self {
            location,
            timeout: Duration::from_secs(60),
            taken: Vec::new(),
        }
    }

    /// Sets the longest wait for one response. It is a minute by default, and starts again
    /// whenever the server reports progress.
    pub fn timeout(self, timeout: Duration) -> Self {
        Self { timeout, ..self }
    }

    /// Names the agent's other tools. A tool of the server with such a name gets a number, as in
    /// `search_2`.
    pub fn beside(self, taken: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self {
            taken: taken.into_iter().map(Into::into).collect(),
            ..self
        }
    }

    /// Starts the server and returns its tools. The server stops when the last of them is dropped.
    ///
    /// `permit` is called before every call, with the tool's name and arguments. An error is a
    /// refusal, and the model reads it.
    pub fn start(
        self,
        cancel: &Cancel,
        permit: impl Fn(&str, &Args, &Cancel) -> Result<(), ToolError> + Send + Sync + 'static,
    ) -> Result<Vec<Arc<dyn Tool>>, Error> {
        let (tools, _) = self.open(cancel, Arc::new(permit))?;
        Ok(tools
            .into_iter()
            .map(|tool| Arc::new(tool) as Arc<dyn Tool>)
            .collect())
    }

    /// Returns the tools, and a notice for each one that is left out.
    pub(crate) fn open(
        mut self,
        cancel: &Cancel,
        permit: Arc<Permit>,
    ) -> Result<(Vec<ServerTool>, Vec<String>), Error> {
        let mut client = Client::new(self.location, self.timeout);
        let listed = client.list_tools(cancel)?;
        let notices = std::mem::take(&mut client.notices);
        let instructions = client.about["instructions"]
            .as_str()
            .filter(|text| !text.trim().is_empty());
        let instructions =
            instructions.map(|text| format!("An MCP server says of its tools: {text}").into());
        let client = Arc::new(Mutex::new(client));

        let mut tools = Vec::new();
        for entry in listed {
            // A tool with no name could never be called.
            let Some(own_name) = entry["name"].as_str() else {
                continue;
            };
            let name = tool::unique_name(own_name, &self.taken);
            let description = entry["description"].as_str().or(entry["title"].as_str());
            let mut description = description.unwrap_or(own_name).to_string();
            // Nothing of a Chinese name is left in `name`, so the description keeps it.
            if !own_name.is_ascii() && description != own_name {
                description = format!("{own_name}: {description}");
            }
            tools.push(ServerTool {
                own_name: own_name.into(),
                spec: Spec::from_schema(&name, &description, entry["inputSchema"].clone()),
                instructions: instructions.clone(),
                client: client.clone(),
                permit: permit.clone(),
            });
            self.taken.push(name);
        }
        Ok((tools, notices))
    }
}
