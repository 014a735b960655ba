//! The names of the parts that can be switched off, so that a learner can see what each is for.

use serde::{Deserialize, Serialize};

/// A named part of the agent. It is on unless the profile or
/// [`Agent::without`](crate::Agent::without) switches it off.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Guard {
    /// The server stops the model before it writes an observation of its own
    #[cfg_attr(feature = "cli", value(alias = "stop-word"))]
    Stop,
    /// Other spellings of an action are understood
    #[cfg_attr(feature = "cli", value(alias = "tolerant-parsing", alias = "tolerant"))]
    Tolerance,
    /// A malformed reply is sent back with its problem named
    Correction,
    /// A repeated action is not run again
    #[cfg_attr(feature = "cli", value(alias = "repeat", alias = "repeat-detection"))]
    Repeats,
    /// The last step asks for the best answer so far
    WrapUp,
    /// The prompt shows the profile's worked examples
    Examples,
    /// A search or a long page shows the passages that match the question
    Passages,
    /// Search results have numbers that stand for their URLs
    Handles,
    /// You are warned of a number in the answer that no tool gave
    Grounding,
    /// The stream is closed once the action is whole
    EarlyClose,
    /// A local model's reply has a longest length
    ReplyCap,
    /// The REPL has Ollama read the prompt while you type
    WarmUp,
    /// The history is shortened as the window fills
    Compaction,
    /// After a result in English, a question in Chinese gets the profile's note
    Language,
    /// The model thinks before it acts (off: the act-only baseline)
    Thought,
    /// The model has tools (off: the answer-directly baseline)
    Tools,
    /// The prompt lists only the tools that the profile names
    FewTools,
    /// You are warned when the coding agent finishes after a write that failed
    Unchanged,
    /// The coding agent is shown the short files that a request names
    NamedFiles,
}

impl Guard {
    pub(crate) fn named(name: &str) -> Option<Self> {
        serde_json::from_value(name.into()).ok()
    }
}

impl std::fmt::Display for Guard {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        // The name is the one that serde writes, such as `wrap-up`.
        self.serialize(f)
    }
}
