//! The events that the loop reports. The trace and the run file are both made of events.

use serde::{Deserialize, Serialize};

use crate::types::message::is_default;
use crate::{Guard, Message, Reply, Source, Spec, Usage, text};

/// The callback that receives events.
pub(crate) type Report<'a> = &'a mut dyn FnMut(&Event);

/// Something that happened in a run.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Event {
    /// The messages that start every later request.
    #[non_exhaustive]
    Prompt {
        /// The model's name.
        model: String,
        /// The protocol.
        mode: Mode,
        /// The system prompt and the examples.
        messages: Vec<Message>,
        /// The tools offered for native function calling.
        tools: Vec<Spec>,
        /// The stop words: the server ends a reply when the model writes one.
        stop: Vec<String>,
    },
    /// A question begins.
    #[non_exhaustive]
    Question {
        /// The question as it was asked.
        text: String,
    },
    /// A message was added to the history.
    #[non_exhaustive]
    Message {
        /// The message.
        message: Message,
    },
    /// A range of the history was replaced.
    #[non_exhaustive]
    Rewrite {
        /// The position of its first message.
        start: usize,
        /// The position after its last message.
        end: usize,
        /// The messages that replace the range.
        with: Vec<Message>,
    },
    /// A step begins.
    #[non_exhaustive]
    Step {
        /// Its number, from 1.
        number: usize,
        /// The most steps that the question may take.
        limit: usize,
    },
    /// How full the window is, just before a request.
    #[non_exhaustive]
    Context {
        /// The request's tokens.
        used: usize,
        /// The size of the window in tokens.
        window: usize,
    },
    /// The history was shortened, or a summary failed to shorten it.
    #[non_exhaustive]
    Compaction {
        /// The method.
        tier: Tier,
        /// The size of a request before, in tokens.
        before: usize,
        /// The size after.
        after: usize,
        /// What the summary cost.
        usage: Usage,
    },
    /// A piece of a reasoning model's thinking arrived.
    #[non_exhaustive]
    Thinking {
        /// The piece.
        text: String,
    },
    /// A piece of the text before the action arrived.
    #[non_exhaustive]
    Thought {
        /// The piece.
        text: String,
    },
    /// The model service had a transient failure. The request is retried after a wait.
    #[non_exhaustive]
    Retry {
        /// What went wrong.
        reason: String,
        /// The wait.
        seconds: f64,
    },
    /// The model has replied.
    #[non_exhaustive]
    Reply {
        /// The raw reply.
        reply: Reply,
    },
    /// The reply could not be used.
    #[non_exhaustive]
    Malformed {
        /// The model's words, without anything that follows its first action.
        text: String,
        /// What is wrong with them.
        problem: String,
    },
    /// The model chose a tool.
    #[non_exhaustive]
    Action {
        /// The tool's name.
        tool: String,
        /// Its input.
        input: String,
    },
    /// A tool has answered.
    #[non_exhaustive]
    Observation {
        /// The tool's name.
        tool: String,
        /// What it said.
        text: String,
        /// Whether that is an error.
        failed: bool,
        /// The pages that the text is from.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        sources: Vec<Source>,
    },
    /// A tool changed a file.
    #[non_exhaustive]
    Diff {
        /// The file, relative to the working folder.
        path: String,
        /// The change as a unified diff.
        diff: String,
    },
    /// Something happened in a sub-agent, which has a history of its own.
    #[non_exhaustive]
    Sub {
        /// What happened.
        event: Box<Event>,
    },
    /// A guard intervened.
    #[non_exhaustive]
    Guard {
        /// Which one.
        guard: Guard,
        /// What it told the model, or else what it did.
        text: String,
        /// Whether the model's turn was sent back with this text.
        #[serde(default, skip_serializing_if = "is_default")]
        sent_back: bool,
    },
    /// A note from one of your own checks, or from the loop itself.
    #[non_exhaustive]
    Note {
        /// The check's name, or what the note is about.
        by: String,
        /// What it told the model, or else what it did.
        text: String,
        /// Whether the model's turn was sent back with this text.
        #[serde(default, skip_serializing_if = "is_default")]
        sent_back: bool,
    },
    /// The question is over.
    #[non_exhaustive]
    End {
        /// How it ended.
        outcome: Outcome,
        /// The steps that it took.
        steps: usize,
        /// The tokens that it took.
        usage: Usage,
        /// The time that it took.
        seconds: f64,
        /// The pages that the answer is based on.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        sources: Vec<Source>,
    },
    /// The model service failed, which ends the question.
    #[non_exhaustive]
    Failure {
        /// The cause and the remedy.
        error: String,
    },
}

impl Event {
    /// A `Guard` event if `by` is a guard's name, and a `Note` otherwise.
    pub(crate) fn said_by(by: &str, text: &str, sent_back: bool) -> Self {
        match Guard::named(by) {
            Some(guard) => Self::Guard {
                guard,
                text: text.into(),
                sent_back,
            },
            None => Self::Note {
                by: by.into(),
                text: text.into(),
                sent_back,
            },
        }
    }

    /// A copy with `secrets` redacted, or `None` if the event contains no secret.
    pub(crate) fn redacted(&self, secrets: &[String]) -> Option<Self> {
        if secrets.is_empty() {
            return None;
        }
        let json = serde_json::to_string(self).ok()?;
        let blanked = text::redact(&json, secrets);
        if blanked == json {
            None
        } else {
            serde_json::from_str(&blanked).ok()
        }
    }

    /// The tokens that this event reports as newly spent.
    pub(crate) fn usage(&self) -> Option<Usage> {
        match self {
            Self::Reply { reply } => Some(reply.usage),
            Self::Compaction { usage, .. } => Some(*usage),
            Self::Sub { event } => event.usage(),
            _ => None,
        }
    }
}

/// A way to shorten the history. The cheapest comes first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Tier {
    /// Old tool output is cut short.
    Trim,
    /// The model summarises the old turns.
    Summary,
    /// Only the task, the last summary and the newest step stay.
    Essentials,
}

/// How a question ended.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "kind", content = "text", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Outcome {
    /// The model gave this answer.
    Answered(String),
    /// The step limit was reached. The model may have given a best answer.
    OutOfSteps(Option<String>),
    /// The model kept repeating itself. It may have given a best answer.
    Stuck(Option<String>),
    /// Too many replies in a row were malformed. This was the last one's problem.
    Malformed(String),
    /// The run was cancelled.
    Cancelled,
}

impl Outcome {
    /// The answer, if there is one of any kind.
    pub fn answer(&self) -> Option<&str> {
        match self {
            Self::Answered(answer) => Some(answer),
            Self::OutOfSteps(best) | Self::Stuck(best) => best.as_deref(),
            Self::Malformed(_) | Self::Cancelled => None,
        }
    }
}

/// How the model asks for a tool.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Mode {
    /// In text: Thought, Action, Observation
    #[default]
    React,
    /// Through the service's native function calling
    Calls,
}

impl std::fmt::Display for Mode {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(match self {
            Self::React => "react",
            Self::Calls => "calls",
        })
    }
}
