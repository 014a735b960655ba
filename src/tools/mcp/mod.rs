//! Tools that another program provides, through the Model Context Protocol (MCP).
//!
//! The program, called a server, runs as a child process. Each line on its standard input or output
//! is one JSON message. A client needs only two requests: `tools/list` and `tools/call`.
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
//! | `rpc.rs` | a request and its response, over two pipes |
//! | `process.rs` | a child process that stops when ours does |

mod client;
mod error;
mod process;
mod rpc;
mod tool;

pub use error::Error;

use std::process::Command;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::{Args, Tool, ToolError, environment};
use crate::{Cancel, Spec};
use client::Client;
use tool::{Permit, ServerTool};

/// An MCP server that has not been started yet.
pub struct Server {
    command: Command,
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
        Self {
            command,
            timeout: Duration::from_secs(60),
            taken: Vec::new(),
        }
    }

    /// Sets the longest wait for one response. It is a minute by default.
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
        let tools = self.open(cancel, Arc::new(permit))?;
        Ok(tools
            .into_iter()
            .map(|tool| Arc::new(tool) as Arc<dyn Tool>)
            .collect())
    }

    pub(crate) fn open(
        mut self,
        cancel: &Cancel,
        permit: Arc<Permit>,
    ) -> Result<Vec<ServerTool>, Error> {
        let mut client = Client::new(self.command, self.timeout);
        let listed = client.list_tools(cancel)?;
        let client = Arc::new(Mutex::new(client));

        let mut tools = Vec::new();
        for entry in listed {
            // A tool with no name could never be called.
            let Some(own_name) = entry["name"].as_str() else {
                continue;
            };
            let name = tool::unique_name(own_name, &self.taken);
            let description = entry["description"].as_str().or(entry["title"].as_str());
            tools.push(ServerTool {
                own_name: own_name.into(),
                spec: Spec::from_schema(
                    &name,
                    description.unwrap_or(own_name),
                    entry["inputSchema"].clone(),
                ),
                client: client.clone(),
                permit: permit.clone(),
            });
            self.taken.push(name);
        }
        Ok(tools)
    }
}
