//! The page or file that a tool's result came from.

use serde::{Deserialize, Serialize};

/// A page or a file that a tool has shown text from.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Source {
    /// Its title.
    pub title: String,
    /// Its URL, or a file's path and line.
    pub url: String,
    /// The number that stands for it in a list of search results.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) handle: Option<usize>,
    /// The text that the model saw. It is not saved, because the observation contains it.
    #[serde(skip)]
    pub(crate) shown: String,
}

impl Source {
    /// A source. `shown` is the part of its text that the model sees.
    pub fn new(title: &str, url: &str, shown: &str) -> Self {
        Self {
            title: title.into(),
            url: url.into(),
            handle: None,
            shown: shown.into(),
        }
    }
}
