//! The run file: a header, then the run's events, as JSON Lines. docs/run-file.md has the format.

mod fork;
mod lesson;
mod privacy;
mod read;
mod recorder;
mod seen;
mod store;
pub(crate) mod view;
mod write;

use serde::{Deserialize, Serialize};

pub(crate) use fork::{Branch, Fork, Place};
pub(crate) use privacy::PRIVATE_NOTE;
pub(crate) use read::{Recording, Run, open, open_any, parse};
pub use recorder::Recorder;
pub(crate) use seen::{Fold, Part, parts, shared};
pub(crate) use store::{Store, private_folder};
pub(crate) use write::{Writer, line, make_private, write_private};

use crate::types::message::is_default;
use crate::{Event, Guard, Mode, Profile};

/// Raised when a change would make an older file mean something else.
pub(crate) const VERSION: u64 = 1;

/// The first line. It holds no key, and no password from a URL.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename = "run", default)]
pub(crate) struct Header {
    pub version: u64,
    /// When the run began, in RFC 3339.
    pub date: String,
    pub provider: String,
    pub model: String,
    pub settings: Settings,
    /// The results that a fork has replaced.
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
    /// Whether the web was the bundled sample data.
    pub offline: bool,
    /// Whether it was `thinkloop code`.
    #[serde(skip_serializing_if = "is_default")]
    pub coding: bool,
    /// Whether `--web` was given.
    #[serde(skip_serializing_if = "is_default")]
    pub web: bool,
    /// The folders of `--docs`, as whole paths.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub docs: Vec<String>,
}

/// The profile of a run.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct UsedProfile {
    pub name: String,
    /// Why the run had this profile, as the trace says it.
    pub reason: String,
    /// Whether the user chose it. Otherwise it was the default for the model.
    pub given: bool,
    /// The text of a profile that is not built in, because its file may change.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
}

impl UsedProfile {
    pub fn new(profile: &Profile, reason: &str, given: bool) -> Self {
        let is_built_in = Profile::built_in(profile.name())
            .is_some_and(|built_in| built_in.text() == profile.text());
        let text = (!is_built_in).then(|| profile.text().into());
        Self {
            name: profile.name().into(),
            reason: reason.into(),
            given,
            text,
        }
    }

    pub fn restore(&self) -> Result<Profile, String> {
        let profile = match &self.text {
            Some(text) => Profile::parse(&self.name, text).map_err(|error| error.to_string()),
            None => {
                Profile::built_in(&self.name).ok_or(format!("there is no profile `{}`.", self.name))
            }
        };
        profile.map_err(|problem| {
            format!("The run's profile cannot be used: {problem} Choose one with --profile.")
        })
    }
}

impl std::fmt::Display for UsedProfile {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "Profile: {}, {}.", self.name, self.reason)
    }
}

impl Settings {
    /// Those of `without` that still exist.
    pub fn guards_off(&self) -> Vec<Guard> {
        self.without
            .iter()
            .filter_map(|name| Guard::named(name))
            .collect()
    }

    /// Takes from `now` the settings that a conversation keeps, and says if that changed any.
    pub fn keep(&mut self, now: Self) -> bool {
        let before = self.clone();
        if now.context_given || self.context_given {
            (self.context, self.context_given) = (now.context, now.context_given);
        }
        if now.docs != self.docs || !now.docs.is_empty() {
            (self.docs, self.web) = (now.docs, now.web);
        }
        if let Some(profile) = now.profile.filter(|profile| profile.given) {
            let is_same = |old: &UsedProfile| {
                old.given && old.name == profile.name && old.text == profile.text
            };
            if !self.profile.as_ref().is_some_and(is_same) {
                self.profile = Some(profile);
            }
        }
        self.offline = now.offline;
        *self != before
    }
}

/// Every later line.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Entry<E = Event> {
    #[serde(flatten)]
    pub event: E,
    /// Milliseconds since the program began to write the file.
    #[serde(default)]
    pub ms: u64,
}

impl Header {
    pub fn new(provider: &str, model: &str, settings: Settings) -> Self {
        let date = chrono::Local::now().to_rfc3339_opts(chrono::SecondsFormat::Secs, false);
        Self {
            version: VERSION,
            date,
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

    /// Where the replies came from, so that nobody takes a script or a fork for a model's own run.
    pub fn origin(&self) -> String {
        let date = self.day();
        let data = if self.settings.offline {
            ", with sample data for the web"
        } else {
            ""
        };
        let made = match &*self.provider {
            "scripted" => {
                format!(
                    "a scripted run of {date}{data}. The replies were written beforehand; the tools really ran."
                )
            }
            "human" => {
                format!("a run of {date}{data}. The replies were typed in place of a model's.")
            }
            _ => format!("a run recorded with {} on {date}{data}.", self.model),
        };
        self.forks.iter().fold(made, |said, Fork { step, model, .. }| {
            format!(
                "{said} It is a fork: a result of step {step} was replaced, and the replies before that are from {model}."
            )
        })
    }
}
