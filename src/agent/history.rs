//! The conversation. It changes only through events, so a run file can always rebuild it.

use crate::event::Report;
use crate::message::Kind;
use crate::model::Request;
use crate::{Event, Message, Mode, Role};

/// What the model is sent: the prompt, then every message so far.
#[derive(Debug, Clone, Default)]
pub struct History {
    /// The latest [`Event::Prompt`].
    prompt: Option<Event>,
    pub messages: Vec<Message>,
}

impl History {
    /// Makes the change that `event` describes. Folding this over a run file gives the history at any step.
    pub fn apply(&mut self, event: &Event) {
        match event {
            Event::Prompt { .. } => self.prompt = Some(event.clone()),
            Event::Message { message } => self.messages.push(message.clone()),
            Event::Rewrite { start, end, with } => {
                let end = self.messages.len().min(*end);
                self.messages.splice(end.min(*start)..end, with.iter().cloned());
            }
            _ => {}
        }
    }

    fn change(&mut self, event: Event, on_event: Report) {
        self.apply(&event);
        on_event(&event);
    }

    /// Says whether `prompt` is new.
    pub fn set_prompt(&mut self, prompt: Event, on_event: Report) -> bool {
        let new = self.prompt.as_ref() != Some(&prompt);
        if new {
            self.change(prompt, on_event);
        }
        new
    }

    /// The protocol that the messages are written in.
    pub fn mode(&self) -> Option<Mode> {
        if let Some(Event::Prompt { mode, .. }) = self.prompt { Some(mode) } else { None }
    }

    /// The fewest events that build this history from nothing.
    pub fn retell(&self) -> Vec<Event> {
        let messages = self.messages.iter().map(|message| Event::Message { message: message.clone() });
        self.prompt.iter().cloned().chain(messages).collect()
    }

    pub fn push(&mut self, message: Message, on_event: Report) {
        self.change(Event::Message { message }, on_event);
    }

    /// Adds the loop's own words to the model.
    pub fn note(&mut self, text: &str, on_event: Report) {
        self.push(Message::new(Role::User, text), on_event);
    }

    pub fn rewrite(&mut self, range: std::ops::Range<usize>, with: Vec<Message>, on_event: Report) {
        self.change(Event::Rewrite { start: range.start, end: range.end, with }, on_event);
    }

    /// The messages before the newest question, and those from it on.
    pub fn split(&self) -> (&[Message], &[Message]) {
        self.messages.split_at(self.messages.iter().rposition(|message| message.kind == Kind::Question).unwrap_or(0))
    }

    /// Everything that the model is sent: it has no other memory.
    pub fn request(&self) -> Request {
        let mut request = Request::default();
        if let Some(Event::Prompt { messages, tools, stop, .. }) = self.prompt.clone() {
            (request.messages, request.tools, request.stop) = (messages, tools, stop);
        }
        request.messages.extend(self.messages.iter().cloned());
        request
    }
}
