//! The conversation, and the request that is built from it.
//!
//! A model remembers nothing between requests. So every request holds the whole conversation. In
//! ReAct, the request of the second step is:
//!
//! ```text
//! system:    the profile's prompt, the list of tools, the reply format
//!            (then the profile's examples, if it has any)
//! user:      What is 17 * 23?
//! assistant: Thought: I should multiply.
//!            Action: Calculator[17 * 23]
//! user:      Observation: 17 * 23 = 391
//! ```
//!
//! The history changes only through events, so the events in a run file can always rebuild it.

use crate::model::Request;
use crate::types::event::Report;
use crate::{Event, Message, Role};

/// What the model is sent: the prompt, then every message so far.
#[derive(Debug, Clone, Default)]
pub struct History {
    /// The latest [`Event::Prompt`]: the system prompt and the examples, which open every request.
    pub prompt: Option<Event>,
    /// The questions, the model's turns, the observations and the loop's notes, oldest first.
    pub messages: Vec<Message>,
}

impl History {
    /// Builds the next request. It starts with the same messages as the last request, so a server
    /// can reuse its work on them (its *prefix cache*).
    pub fn request(&self) -> Request {
        let mut request = Request::default();
        if let Some(Event::Prompt {
            messages,
            tools,
            stop,
            ..
        }) = self.prompt.clone()
        {
            request.messages = messages;
            request.tools = tools;
            request.stop = stop;
        }
        for message in &self.messages {
            match request.messages.last_mut() {
                // Some servers require that the roles alternate. So a note that follows a result is
                // sent as the last paragraph of that result.
                Some(last)
                    if message.role == Role::User
                        && matches!(last.role, Role::User | Role::Tool) =>
                {
                    last.content += "\n\n";
                    last.content += &message.content;
                }
                _ => request.messages.push(message.clone()),
            }
        }
        request
    }

    pub fn before_last_reply(&self) -> &[Message] {
        let reply = self
            .messages
            .iter()
            .rposition(|message| message.role == Role::Assistant);
        &self.messages[..reply.unwrap_or(0)]
    }

    pub fn push(&mut self, message: Message, on_event: Report) {
        self.change(Event::Message { message }, on_event);
    }

    /// Changes the history, and reports the change.
    pub fn change(&mut self, event: Event, on_event: Report) {
        self.apply(&event);
        on_event(&event);
    }

    /// Makes the change that `event` describes.
    pub fn apply(&mut self, event: &Event) {
        match event {
            Event::Prompt { .. } => self.prompt = Some(event.clone()),
            Event::Message { message } => self.messages.push(message.clone()),
            // This happens only when the history is compacted, cleared or converted to another
            // protocol.
            Event::Rewrite { start, end, with } => {
                let end = self.messages.len().min(*end);
                self.messages
                    .splice(end.min(*start)..end, with.iter().cloned());
            }
            _ => {}
        }
    }
}
