//! The conversation. It changes only through events, so a run file can always rebuild it.

use crate::model::Request;
use crate::types::event::Report;
use crate::{Event, Message, Role};

/// What the model is sent: the prompt, then every message so far.
#[derive(Debug, Clone, Default)]
pub struct History {
    /// The latest [`Event::Prompt`]: the system prompt and the examples, which open every request.
    pub prompt: Option<Event>,
    pub messages: Vec<Message>,
}

impl History {
    /// A model remembers nothing, so each request is the one before it with the newest messages added.
    pub fn request(&self) -> Request {
        let mut request = Request::default();
        if let Some(Event::Prompt { messages, tools, stop, .. }) = self.prompt.clone() {
            request.messages = messages;
            request.tools = tools;
            request.stop = stop;
        }
        for message in &self.messages {
            match request.messages.last_mut() {
                // Some servers insist that roles take turns. So a note that follows a result
                // is sent as that message's last paragraph.
                Some(last) if message.role == Role::User && matches!(last.role, Role::User | Role::Tool) => {
                    last.content += "\n\n";
                    last.content += &message.content;
                }
                _ => request.messages.push(message.clone()),
            }
        }
        request
    }

    pub fn before_last_reply(&self) -> &[Message] {
        let reply = self.messages.iter().rposition(|message| message.role == Role::Assistant);
        &self.messages[..reply.unwrap_or(0)]
    }

    pub fn push(&mut self, message: Message, on_event: Report) {
        self.change(Event::Message { message }, on_event);
    }

    pub fn change(&mut self, event: Event, on_event: Report) {
        self.apply(&event);
        on_event(&event);
    }

    /// Makes the change that `event` describes.
    pub fn apply(&mut self, event: &Event) {
        match event {
            Event::Prompt { .. } => self.prompt = Some(event.clone()),
            Event::Message { message } => self.messages.push(message.clone()),
            // Only when the window is filling up, or the user starts afresh.
            Event::Rewrite { start, end, with } => {
                let end = self.messages.len().min(*end);
                self.messages.splice(end.min(*start)..end, with.iter().cloned());
            }
            _ => {}
        }
    }
}
