//! Finds who answers a lesson's requests: a live model, a recording, or you. It also prints.
//!
//! There is no agent logic in this folder. You can take the whole course without reading it.

// Each lesson compiles this module for itself, and uses only a part.
#![allow(dead_code, unused_imports)]

#[cfg_attr(feature = "remote", path = "remote.rs")]
#[cfg_attr(not(feature = "remote"), path = "local.rs")]
mod address;
mod arguments;
mod connect;
#[cfg(feature = "tools")]
mod record;
mod recording;
mod replay;
mod server;
mod terminal;
#[cfg(feature = "library")]
mod translate;
mod typed;
mod wire;

use std::io::BufReader;
use std::path::PathBuf;
use std::sync::Arc;

use serde_json::{Value, json};

use arguments::Arguments;
use connect::{Api, Service};
use server::StandIn;
pub use terminal::{ask, note, print, read_line, show, somebody_types};

/// The running lesson, such as `03_loop`.
const NAME: &str = env!("CARGO_BIN_NAME");

/// The running lesson's folder.
pub fn lesson_folder() -> PathBuf {
    // This is read at run time, since Cargo does not rebuild a moved checkout.
    let course = std::env::var_os("CARGO_MANIFEST_DIR");
    PathBuf::from(course.unwrap_or(env!("CARGO_MANIFEST_DIR").into())).join(NAME)
}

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

/// The command that runs this lesson, such as `cargo lesson 3`.
fn command() -> String {
    format!("cargo lesson {}", NAME[..2].trim_start_matches('0'))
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
    /// Where it answers. Unless that is a live service with the lesson's own API, it is a small
    /// server inside this program.
    pub url: String,
    /// An HTTP client with timeouts.
    pub http: ureq::Agent,
    key: Option<String>,
    arguments: Arguments,
    stand_in: Option<Arc<dyn StandIn>>,
}

impl Lesson {
    /// Starts a lesson that speaks Ollama's own API, translated if need be.
    /// `flags` are the switches that it has.
    pub fn start(question: &str, flags: &[&str]) -> Result<Self> {
        Self::new(Api::Ollama, Arguments::read(question, flags)?)
    }

    /// Starts a lesson that speaks the OpenAI-compatible API.
    pub fn start_openai(question: &str, flags: &[&str]) -> Result<Self> {
        Self::new(Api::OpenAi, Arguments::read(question, flags)?)
    }

    fn new(api: Api, arguments: Arguments) -> Result<Self> {
        #[cfg(feature = "tools")]
        if let Some(file) = connect::variable("LESSON_RECORD") {
            return Self::behind(record::start(&file, api, &arguments)?, arguments);
        }
        let replaying = arguments.has("--replay");
        let hosted = if replaying { None } else { address::hosted()? };
        let key = hosted.as_ref().and_then(|service| service.key.clone());
        let lesson = Self::choose(api, hosted, arguments);
        connect::note_ignored_keys(key.as_deref(), replaying);
        lesson
    }

    /// Prints the run's first line, which says who answers.
    fn choose(api: Api, hosted: Option<Service>, arguments: Arguments) -> Result<Self> {
        let live = match hosted {
            #[cfg(not(feature = "library"))]
            Some(_) if api == Api::Ollama => {
                return Err(
                    "This build cannot use OPENAI_BASE_URL. Run the lesson with `cargo lesson`."
                        .into(),
                );
            }
            #[cfg(feature = "library")]
            Some(service) if api == Api::Ollama => {
                note(&format!(
                    "live: {}, translated from Ollama's API to the OpenAI-compatible one",
                    service.model
                ));
                return Self::behind(Arc::new(translate::Translator::new(service)), arguments);
            }
            None if !arguments.has("--replay") => connect::ollama(api)?,
            hosted => hosted,
        };
        let Some(service) = live else {
            return Self::behind(replay::load(&arguments)?, arguments);
        };
        note(&format!("live: {}", service.model));
        Ok(Self::on(service, arguments, None))
    }

    fn behind(stand_in: Arc<dyn StandIn>, arguments: Arguments) -> Result<Self> {
        Ok(Self::on(
            server::start(stand_in.clone())?,
            arguments,
            Some(stand_in),
        ))
    }

    fn on(service: Service, arguments: Arguments, stand_in: Option<Arc<dyn StandIn>>) -> Self {
        let Service {
            model,
            url,
            http,
            key,
        } = service;
        Self {
            question: arguments.question.clone(),
            model,
            url,
            http,
            key,
            arguments,
            stand_in,
        }
    }

    /// Whether a switch, such as `--think`, was given.
    pub fn flag(&self, name: &str) -> bool {
        self.arguments.has(name)
    }

    /// Lesson 1's POST, with the service's complaint as the error.
    /// It returns the body, still arriving.
    pub fn post(
        &self,
        path: &str,
        request: &Value,
    ) -> Result<BufReader<ureq::BodyReader<'static>>> {
        if self.flag("--show-request") {
            print(&format!("\nPOST {path} {request:#}\n"));
        }
        let remedy = if self.stand_in.is_none() {
            "\nTo go on without this model, add `--replay`."
        } else {
            ""
        };
        connect::post(
            &self.http,
            &format!("{}{path}", self.url),
            self.key.as_deref(),
            request,
        )
        .map_err(|error| Error(error.0 + remedy))
    }

    /// Runs a tool whose result depends on the day or the machine.
    /// A replay gives the recorded result.
    pub fn recorded(&self, tool: &str, run: impl Fn() -> Result<String>) -> Result<String> {
        match &self.stand_in {
            Some(stand_in) => stand_in.tool(tool, &run),
            None => run(),
        }
    }
}

/// A new folder with these files in it, far from your own. It is kept, so that you can look inside.
#[cfg(feature = "tools")]
pub fn scratch_folder(files: &[(&str, &str)]) -> Result<PathBuf> {
    let folder = tempfile::Builder::new()
        .prefix("thinkloop-lesson-")
        .tempdir()?
        .keep();
    for (name, text) in files {
        std::fs::write(folder.join(name), text)?;
    }
    note(&format!("scratch folder: {}", folder.display()));
    Ok(folder)
}
