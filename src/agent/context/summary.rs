//! The second tier of compaction: the model summarises the old turns.

use super::Parts;
use crate::model::Request;
use crate::protocol::prompts;
use crate::types::message::Kind;
use crate::{Message, Role, text};

/// A request of about `room` tokens that asks for a summary of at most `length` tokens.
pub fn summary_request(parts: &Parts, room: usize, length: usize) -> Request {
    let line = |message: &Message| {
        let speaker = match (message.kind, message.role) {
            (Kind::Observation, _) => "Tool",
            (_, Role::Assistant) => "Assistant",
            _ => "User",
        };
        let calls: String = message
            .calls
            .iter()
            .map(|call| format!(" {}({})", call.tool, text::cut_middle(&call.input, 100)))
            .collect();
        format!("{speaker}: {}{calls}\n", message.content)
    };
    let transcript: String = [parts.earlier, parts.task, parts.steps]
        .concat()
        .iter()
        .map(line)
        .collect();
    let ask = format!(
        "{}\nWrite the summary now, in at most {} words.",
        text::cut_middle(&transcript, room),
        length / 2
    );
    Request {
        max_tokens: Some(length),
        ..Request::new(vec![
            Message::new(Role::System, prompts::SUMMARISE),
            Message::new(Role::User, ask),
        ])
    }
}

/// The history with `summary` in place of its old turns.
pub fn summarised(parts: &Parts, summary: &str) -> Vec<Message> {
    let summary = [
        Message::new(Role::User, format!("{}\n{summary}", prompts::SUMMARY)).of_kind(Kind::Summary),
    ];
    parts.with_summary(&summary)
}
