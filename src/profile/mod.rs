//! A profile holds what depends on the model: wording, examples, sizes, the listed tools, the mode
//! and the guards that are off. It is only data, so no code asks which profile is in use.
//!
//! The two built-in profiles are in `profiles/`. `file.rs` parses and checks a profile's text, and
//! `protocol/opening.rs` builds the prompt from it.

mod file;

use std::path::Path;
use std::sync::{Arc, LazyLock};

use crate::text;
use crate::tool::Sizes;
pub(crate) use file::Table;

/// A model with fewer parameters than this gets the `small` profile by default.
const SMALL_MODEL: u64 = 4_000_000_000;

const STANDARD: &str = include_str!("../../profiles/standard.toml");
const SMALL: &str = include_str!("../../profiles/small.toml");

/// The prompts and sizes that suit one model. Give it to [`Agent::profile`](crate::Agent::profile).
///
/// ```
/// use thinkloop::{Agent, Profile, model::Scripted};
///
/// let profile = Profile::parse("pirate", "[ask]\nprompt = 'Answer like a pirate.'")?;
/// let model = Scripted::new(["Action: Finish[Ahoy!]"]);
/// Agent::new(model.clone()).profile(profile).ask("Hello?", |_| {})?;
///
/// assert!(model.requests()[0].messages[0].content.starts_with("Answer like a pirate."));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone)]
pub struct Profile {
    name: String,
    text: Arc<str>,
    tables: Arc<file::Tables>,
}

/// Why a profile cannot be used. The text names the file, the line and the remedy.
#[derive(Debug, Clone, thiserror::Error)]
#[error("{0}")]
pub struct ProfileError(String);

/// What an agent is for. A profile has a table for each job.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) enum Job {
    #[default]
    Ask,
    Code,
}

impl Job {
    /// The bundled tools of this job. A profile's `tools` key chooses among these.
    pub fn tools(self) -> &'static [&'static str] {
        match self {
            Self::Ask => &[
                "Calculator",
                "Search",
                "ReadWeb",
                "GetWeather",
                "GetCurrentTime",
            ],
            Self::Code => &[
                "read_file",
                "list_files",
                "glob",
                "grep",
                "write_file",
                "edit_file",
                "append_file",
                "bash",
                "Calculator",
                "agent",
            ],
        }
    }
}

impl Profile {
    /// A short, neutral prompt with no examples. All sizes follow the model's window.
    pub fn standard() -> Self {
        static PROFILE: LazyLock<Profile> = LazyLock::new(|| {
            Profile::parse("standard", STANDARD).expect("the tests read this file")
        });
        PROFILE.clone()
    }

    /// Worked examples, few tools and short results, for a model of about 3 billion parameters.
    pub fn small() -> Self {
        static PROFILE: LazyLock<Profile> =
            LazyLock::new(|| Profile::parse("small", SMALL).expect("the tests read this file"));
        PROFILE.clone()
    }

    /// Reads a profile from a TOML file.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, ProfileError> {
        let path = path.as_ref();
        let text = text::read(path, 1 << 20).map_err(ProfileError)?;
        Self::parse(&path.display().to_string(), &text)
    }

    /// Reads a profile from TOML text. A key that is left out takes its value from `standard`.
    pub fn parse(name: &str, text: &str) -> Result<Self, ProfileError> {
        let tables = file::parse(text, STANDARD)
            .map_err(|problem| ProfileError(format!("{name}: {problem}")))?;
        Ok(Self {
            name: name.into(),
            text: text.into(),
            tables: Arc::new(tables),
        })
    }

    /// `standard`, `small`, or the path of its file.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its TOML text, with the comments.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The built-in profile that has this name.
    pub(crate) fn built_in(name: &str) -> Option<Self> {
        match name {
            "standard" => Some(Self::standard()),
            "small" => Some(Self::small()),
            _ => None,
        }
    }

    /// The default for a model with this many parameters. Only Ollama reports that number.
    pub(crate) fn for_size(parameters: Option<u64>) -> Self {
        match parameters {
            Some(count) if count < SMALL_MODEL => Self::small(),
            _ => Self::standard(),
        }
    }

    pub(crate) fn table(&self, job: Job) -> &Table {
        match job {
            Job::Ask => &self.tables.ask,
            Job::Code => &self.tables.code,
        }
    }
}

impl Default for Profile {
    fn default() -> Self {
        Self::standard()
    }
}

impl Table {
    /// The sizes for a step that has this many `results`. A size that the profile leaves out is a
    /// share of the window.
    pub fn sizes(&self, window: usize, results: usize) -> Sizes {
        // One step must never fill the window, whatever the profile says. 2,048 tokens are for the
        // prompt.
        let free = window.saturating_sub(2048).max(window / 2);
        let share = (free / 3).min(free / 2 / results.max(1)).max(100);
        let result = self
            .result_tokens
            .map_or(MAX_RESULT_TOKENS, usize::from)
            .min(share);
        Sizes {
            result,
            search: self
                .search_tokens
                .map_or((window / 16).clamp(350, 3000), usize::from)
                .min(result),
            page: self.page_tokens.map_or(result, usize::from).min(result),
            files: self
                .file_tokens
                .map_or(window / 16, usize::from)
                .min(result),
        }
    }
}

/// A hosted service charges for a result again at every later step, so a huge window has a limit
/// too.
const MAX_RESULT_TOKENS: usize = 50_000;
