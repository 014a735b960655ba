//! The three ways to shorten a history. These are pure functions, and `agent/compact.rs` calls
//! them.

mod meter;
mod summary;

pub use meter::Meter;
pub use summary::{summarised, summary_request};

use crate::types::message::Kind;
use crate::{Message, Role, text};

/// The tokens that are left of an old tool output.
const TRIMMED: usize = 60;

pub fn tokens(messages: &[Message]) -> usize {
    messages.iter().map(Message::tokens).sum()
}

/// A history split between steps, so that no call is separated from its result.
pub struct Parts<'a> {
    /// Earlier questions and their answers.
    pub earlier: &'a [Message],
    /// The current question, or nothing.
    pub task: &'a [Message],
    /// Its finished steps.
    pub steps: &'a [Message],
    /// The model's last turn and all that followed it.
    pub newest: &'a [Message],
}

impl<'a> Parts<'a> {
    pub fn of(history: &'a [Message]) -> Self {
        let question = history
            .iter()
            .rposition(|message| message.kind == Kind::Question);
        let (earlier, rest) = history.split_at(question.unwrap_or(0));
        let (task, rest) = rest.split_at(usize::from(question.is_some()));
        let (steps, newest) = rest.split_at(
            rest.iter()
                .rposition(|message| message.role == Role::Assistant)
                .unwrap_or(0),
        );
        Self {
            earlier,
            task,
            steps,
            newest,
        }
    }

    /// What may be summarised or dropped.
    pub fn old(&self) -> Vec<Message> {
        [self.earlier, self.steps].concat()
    }

    /// The history with `summary` in place of all that is old.
    fn with_summary(&self, summary: &[Message]) -> Vec<Message> {
        // A summary of work on the task follows the task. A new question stays the last message.
        let [first, second] = if self.steps.is_empty() {
            [summary, self.task]
        } else {
            [self.task, summary]
        };
        [first, second, self.newest].concat()
    }
}

/// The first tier: old tool output keeps only its start and its end.
pub fn trimmed(history: &[Message]) -> Vec<Message> {
    let (old, newest) = history.split_at(history.len() - Parts::of(history).newest.len());
    let trim = |message: &Message| {
        if message.kind == Kind::Observation {
            cut(message, TRIMMED)
        } else {
            message.clone()
        }
    };
    old.iter().map(trim).chain(newest.iter().cloned()).collect()
}

/// The third tier: the task, the newest step and the last summary, cut to about `budget` tokens.
pub fn essentials(history: &[Message], budget: usize) -> Vec<Message> {
    let parts = Parts::of(history);
    let budget = budget.saturating_sub(tokens(parts.task));
    let summary = parts
        .old()
        .into_iter()
        .rfind(|message| message.kind == Kind::Summary)
        .map(|summary| cut(&summary, (budget / 3).max(2 * TRIMMED)));
    let left = budget.saturating_sub(tokens(summary.as_slice()));
    let pieces: usize = parts
        .newest
        .iter()
        .map(|message| 1 + message.calls.len())
        .sum();
    let share = if tokens(parts.newest) <= left {
        usize::MAX
    } else {
        (left / pieces.max(1)).max(TRIMMED)
    };
    let newest: Vec<_> = parts
        .newest
        .iter()
        .map(|message| cut(message, share))
        .collect();
    Parts {
        newest: &newest,
        ..parts
    }
    .with_summary(summary.as_slice())
}

/// `message` with its text, its thinking and each text argument of its calls, cut to `limit`
/// tokens.
fn cut(message: &Message, limit: usize) -> Message {
    // The margin prevents a second cut of text that was cut before.
    let shorter = |long: &str| {
        if text::tokens(long).saturating_sub(16) > limit {
            text::cut_middle(long, limit)
        } else {
            long.into()
        }
    };
    let mut message = Message {
        content: shorter(&message.content),
        ..message.clone()
    };
    message.thinking.text = shorter(&message.thinking.text);
    for call in message
        .calls
        .iter_mut()
        .filter(|call| text::tokens(&call.input) > limit)
    {
        let mut arguments = call.arguments();
        for value in arguments
            .as_object_mut()
            .into_iter()
            .flat_map(|fields| fields.values_mut())
        {
            if let Some(long) = value.as_str() {
                *value = shorter(long).into();
            }
        }
        call.input = arguments.to_string();
    }
    message
}
