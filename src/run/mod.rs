//! The run file: a header, then the run's events, as JSON Lines. docs/run-file.md has the format.
//!
//! A program writes one with [`Recorder`], and reads its replies with [`Recording`]. The command
//! also forks, stores and draws run files.

#[cfg(feature = "cli")]
pub(crate) mod fork;
#[cfg(feature = "cli")]
pub(crate) mod lesson;
mod read;
mod recorder;
mod recording;
pub(crate) mod requests;
#[cfg(feature = "cli")]
pub(crate) mod store;
#[cfg(feature = "cli")]
pub(crate) mod view;
mod write;

use serde::{Deserialize, Serialize};

pub(crate) use read::*;
pub use recorder::Recorder;
pub use recording::Recording;
pub(crate) use write::*;

use crate::types::message::is_default;
use crate::{Event, Mode, Profile};

/// Increase this if a change would give an older file another meaning.
const VERSION: u64 = 1;

/// The first line. It holds no key, and no password from a URL.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(tag = "type", rename = "run", default)]
pub(crate) struct Header {
    pub version: u64,
    /// When the run began, in RFC 3339.
    pub date: String,
    pub provider: String,
    pub model: String,
    pub settings: Settings,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub forks: Vec<Fork>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Settings {
    pub mode: Mode,
    pub max_steps: usize,
    pub context: Option<usize>,
    /// Whether the user chose that window. Otherwise it was the model's.
    #[serde(skip_serializing_if = "is_default")]
    pub context_given: bool,
    pub think: bool,
    pub temperature: Option<f64>,
    pub seed: Option<u32>,
    /// The guards that the user switched off. An old file may name a guard that no longer exists.
    pub without: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub profile: Option<UsedProfile>,
    /// Whether the bundled sample data replaced the web.
    pub offline: bool,
    /// Whether the command was `thinkloop code`.
    #[serde(skip_serializing_if = "is_default")]
    pub coding: bool,
    /// Whether the user gave `--web`.
    #[serde(skip_serializing_if = "is_default")]
    pub web: bool,
    /// The folders of `--docs`, as absolute paths.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub docs: Vec<String>,
}

/// The profile of a run.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct UsedProfile {
    pub name: String,
    /// Why the run had this profile, in the words of the trace.
    pub reason: String,
    /// Whether the user chose it. Otherwise it was the default for the model.
    pub given: bool,
    /// The text of a profile that is not built in, because its file may change.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
}

/// A tool's result that the user replaced with `replay --fork`.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Fork {
    pub step: usize,
    /// Which of the file's `observation` events it is, from 1.
    pub observation: usize,
    /// The original result.
    pub was: String,
    /// The model that had called the tool.
    pub model: String,
}

/// Each line after the header.
#[derive(Serialize, Deserialize)]
pub(crate) struct Entry<E = Event> {
    #[serde(flatten)]
    pub event: E,
    /// Milliseconds since the program began to write the file.
    #[serde(default)]
    pub ms: u64,
}

impl UsedProfile {
    pub fn new(profile: &Profile, reason: &str, given: bool) -> Self {
        let is_built_in = Profile::built_in(profile.name())
            .is_some_and(|built_in| built_in.text() == profile.text());
        Self {
            name: profile.name().into(),
            reason: reason.into(),
            given,
            text: (!is_built_in).then(|| profile.text().into()),
        }
    }
}

impl Header {
    pub fn new(provider: &str, model: &str, settings: Settings) -> Self {
        Self {
            version: VERSION,
            date: chrono::Local::now().to_rfc3339_opts(chrono::SecondsFormat::Secs, false),
            provider: provider.into(),
            model: model.into(),
            settings,
            forks: Vec::new(),
        }
    }

    /// The day on which the run began, such as `2026-01-31`.
    pub fn day(&self) -> &str {
        self.date.get(..10).unwrap_or(&self.date)
    }

    /// Says where the replies came from, so that nobody mistakes a script or a fork for a model's
    /// own run.
    #[cfg(feature = "cli")]
    pub fn origin(&self) -> String {
        let mut when = self.day().to_string();
        if self.settings.offline {
            when += ", with sample data for the web";
        }
        let mut origin = match &*self.provider {
            "scripted" => format!(
                "a scripted run of {when}. The replies were written beforehand; the tools really ran."
            ),
            "human" => format!("a run of {when}. The replies were typed in place of a model's."),
            _ => format!("a run recorded with {} on {when}.", self.model),
        };
        for Fork { step, model, .. } in &self.forks {
            origin += &format!(
                " It is a fork: a result of step {step} was replaced, and the replies before that are from {model}."
            );
        }
        origin
    }
}
