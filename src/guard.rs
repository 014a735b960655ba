//! The parts that can be switched off, so that a learner can see what each one is for.

use serde::{Deserialize, Serialize};

/// A named part of the agent. All are on unless [`Agent::without`](crate::Agent::without) names them.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Guard {
    /// The server stops the model before it writes an observation of its own
    #[value(alias = "stop-word")]
    Stop,
    /// Other spellings of an action are understood
    #[value(alias = "tolerant-parsing", alias = "tolerant")]
    Tolerance,
    /// A malformed reply is sent back with its problem named
    Correction,
    /// A repeated action is not run again
    #[value(alias = "repeat", alias = "repeat-detection")]
    Repeats,
    /// The last step asks for the best answer so far
    WrapUp,
    /// The prompt shows short worked examples
    Examples,
    /// A search or a long page shows the passages that match the question
    Passages,
    /// Search results have numbers that stand for their URLs
    Handles,
    /// A number or a name that is in neither the question nor an observation is sent back
    Grounding,
    /// A first "could not find" is sent back if a result names something not yet looked up
    Leads,
    /// The question is restated after each observation
    Reminder,
    /// A turn that is sent back is taken out of the model's view
    Rut,
    /// The stream is closed once the action is whole
    EarlyClose,
    /// A reply is capped at 1,024 tokens, until the cap has cut one
    ReplyCap,
    /// The REPL has Ollama read the prompt while you type
    WarmUp,
    /// The history is shortened as the window fills
    Compaction,
    /// A question in a script other than Latin names the language to answer in
    Language,
    /// The model thinks before it acts (off: the act-only baseline)
    Thought,
    /// The model has tools (off: the answer-directly baseline)
    Tools,
    /// A call that brings nothing is followed by a cue to try another way
    Detour,
    /// With nothing left to look up, the model is invited to answer
    Enough,
}

impl std::fmt::Display for Guard {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let value = clap::ValueEnum::to_possible_value(self);
        f.write_str(value.as_ref().map_or("", |value| value.get_name()))
    }
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Guards {
    pub off: Vec<Guard>,
}

impl Guards {
    pub fn on(&self, guard: Guard) -> bool {
        !self.off.contains(&guard)
    }
}
