//! What every lesson needs and none is about: finding a model, or a recording to stand in for one.
//!
//! There is no agent logic in this folder. You can take the whole course without reading it.

// Each lesson compiles this module for itself, and uses only a part.
#![allow(dead_code, unused_imports)]

mod arguments;
mod connect;
#[path = "../../src/model/ollama/host.rs"]
mod host;
mod record;
mod replay;
mod server;
mod terminal;

use std::io::BufReader;
use std::path::PathBuf;
use std::sync::Arc;

use serde_json::{Value, json};

use arguments::Arguments;
use connect::{Api, Service};
use server::StandIn;
pub use terminal::{note, print, read_line, show};

/// The running lesson, such as `03_loop`.
const NAME: &str = env!("CARGO_BIN_NAME");

/// Any failure, as a sentence. `?` turns every other error into one.
pub struct Error(pub String);

pub type Result<T> = std::result::Result<T, Error>;

impl<E: std::fmt::Display> From<E> for Error {
    fn from(error: E) -> Self {
        Self(error.to_string())
    }
}

// When `main` returns an error, Rust prints its `Debug` form.
impl std::fmt::Debug for Error {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(&terminal::printable(&self.0))
    }
}

/// One message of a conversation. The role is `system`, `user` or `assistant`.
pub fn message(role: &str, content: &str) -> Value {
    json!({"role": role, "content": content})
}

pub struct Lesson {
    /// From the command line, or else the lesson's own. Several questions are a line each.
    pub question: String,
    /// The model's name.
    pub model: String,
    /// Where it answers. In a replay, that is a small server inside this program.
    pub url: String,
    /// An HTTP client with timeouts.
    pub http: ureq::Agent,
    key: Option<String>,
    arguments: Arguments,
    stand_in: Option<Arc<dyn StandIn>>,
}

impl Lesson {
    /// Starts a lesson that speaks Ollama's own API. `flags` are the switches that it has.
    pub fn start(question: &str, flags: &[&str]) -> Result<Self> {
        Self::new(Api::Ollama, Arguments::read(question, flags)?)
    }

    /// Starts a lesson that speaks the OpenAI-compatible API.
    pub fn start_openai(question: &str, flags: &[&str]) -> Result<Self> {
        Self::new(Api::OpenAi, Arguments::read(question, flags)?)
    }

    fn new(api: Api, arguments: Arguments) -> Result<Self> {
        let stand_in = if let Some(file) = connect::variable("LESSON_RECORD") {
            record::start(&file, api, &arguments)?
        } else if arguments.has("--replay") {
            replay::load(api, &arguments)?
        } else if let Some(service) = connect::find(api)? {
            note(&format!("live: {}", service.model));
            if replay::is_scripted(&arguments) {
                note("a small model may fail at this; `-- --replay` shows how it is meant to go");
            }
            return Ok(Self::on(service, arguments, None));
        } else {
            replay::load(api, &arguments)?
        };
        Ok(Self::on(server::start(stand_in.clone())?, arguments, Some(stand_in)))
    }

    fn on(service: Service, arguments: Arguments, stand_in: Option<Arc<dyn StandIn>>) -> Self {
        let Service { model, url, http, key } = service;
        Self { question: arguments.question.clone(), model, url, http, key, arguments, stand_in }
    }

    /// Whether a switch, such as `--think`, was given.
    pub fn flag(&self, name: &str) -> bool {
        self.arguments.has(name)
    }

    /// Lesson 1's POST, with the service's complaint as the error. It returns the body, still arriving.
    pub fn post(&self, path: &str, request: &Value) -> Result<BufReader<ureq::BodyReader<'static>>> {
        if self.flag("--show-request") {
            print(&format!("\nPOST {path} {request:#}\n"));
        }
        let remedy = if self.stand_in.is_none() { "\nTo go on without this model, add `-- --replay`." } else { "" };
        connect::post(&self.http, &format!("{}{path}", self.url), self.key.as_deref(), request)
            .map_err(|error| Error(error.0 + remedy))
    }

    /// Runs a tool whose result depends on the day or the machine. A replay gives the recorded result.
    pub fn recorded(&self, tool: &str, run: impl Fn() -> Result<String>) -> Result<String> {
        match &self.stand_in {
            Some(stand_in) => stand_in.tool(tool, &run),
            None => run(),
        }
    }
}

/// A new folder with these files in it, far from your own. It is kept, so that you can look inside.
pub fn scratch_folder(files: &[(&str, &str)]) -> Result<PathBuf> {
    let folder = tempfile::Builder::new().prefix("thinkloop-lesson-").tempdir()?.keep();
    for (name, text) in files {
        std::fs::write(folder.join(name), text)?;
    }
    note(&format!("scratch folder: {}", folder.display()));
    Ok(folder)
}
