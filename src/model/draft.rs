//! Collects the pieces of a streaming reply. All three clients write to a [`Draft`].

use serde_json::Value;

use super::{Chunk, Flow};
use crate::Reply;

const OPEN: &str = "<think>";
const CLOSE: &str = "</think>";
/// The most calls and thinking blocks in one reply.
pub const MAX_PARTS: usize = 1000;

/// Collects the pieces of a reply and passes them on to the listener.
pub struct Draft<'a> {
    pub reply: Reply,
    /// Whether the service has said that the reply is complete.
    pub complete: bool,
    /// The listener's response to the last piece.
    pub flow: Flow,
    /// A part of the reply that has a shape which we do not know.
    pub unknown: Option<Value>,
    on_chunk: &'a mut dyn FnMut(Chunk) -> Flow,
    /// Text that may be the start of a tag.
    held: String,
    in_tags: bool,
}

impl<'a> Draft<'a> {
    pub fn new(on_chunk: &'a mut dyn FnMut(Chunk) -> Flow) -> Self {
        Self {
            reply: Reply::default(),
            complete: false,
            flow: Flow::More,
            unknown: None,
            on_chunk,
            held: String::new(),
            in_tags: false,
        }
    }

    pub fn thinking(&mut self, text: &str) {
        if !text.is_empty() {
            self.reply.thinking.text += text;
            self.flow = (self.on_chunk)(Chunk::Thinking(text));
        }
    }

    /// Adds a field of a message, which is a text or a list of parts. `add` takes its text.
    pub fn field(&mut self, value: &Value, add: fn(&mut Self, &str)) {
        match value {
            Value::Null => {}
            Value::String(text) => add(self, text),
            Value::Array(parts) => parts.iter().for_each(|part| self.field(part, add)),
            part if part["type"] == "thinking" => self.field(&part["thinking"], Self::thinking),
            part if part["type"] == "text" && part["text"].is_string() => {
                self.field(&part["text"], add)
            }
            part => self.unknown = Some(part.clone()),
        }
    }

    /// Adds a piece of the content. Some servers leave the thinking in it, between tags, so this
    /// separates the two.
    pub fn content(&mut self, text: &str) {
        let all = std::mem::take(&mut self.held) + text;
        let mut text = all.as_str();
        // Tags count only before the reply's first word. A later tag is part of the answer.
        while self.reply.content.is_empty() {
            if !self.in_tags {
                text = text.trim_start();
                if let Some(inside) = text.strip_prefix(OPEN) {
                    self.in_tags = true;
                    text = inside;
                } else if OPEN.starts_with(text) {
                    self.held = text.into();
                    return;
                } else {
                    break;
                }
            }
            let Some((inside, after)) = text.split_once(CLOSE) else {
                let tag = text
                    .rfind('<')
                    .filter(|at| CLOSE.starts_with(&text[*at..]))
                    .unwrap_or(text.len());
                self.held = text[tag..].into();
                return self.thinking(&text[..tag]);
            };
            self.thinking(inside);
            self.in_tags = false;
            text = after;
        }
        self.plain(text);
    }

    fn plain(&mut self, text: &str) {
        if !text.is_empty() {
            self.reply.content += text;
            self.flow = (self.on_chunk)(Chunk::Content(text));
        }
    }

    pub fn parts(&self) -> usize {
        self.reply.calls.len() + self.reply.thinking.blocks.len()
    }

    pub fn size(&self) -> usize {
        let calls = self
            .reply
            .calls
            .iter()
            .map(|call| call.tool.len() + call.input.len() + 64);
        self.reply.content.len() + self.reply.thinking.text.len() + calls.sum::<usize>()
    }

    pub fn finish(mut self) -> Reply {
        let held = std::mem::take(&mut self.held);
        if self.in_tags {
            self.thinking(&held)
        } else {
            self.plain(&held)
        }
        self.reply
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn thinking_in_tags_is_told_apart_however_it_is_split() {
        let text: Vec<char> = "\n<think>1 < 2</think>\n\nUse <think> tags"
            .chars()
            .collect();
        for size in 1..=text.len() {
            let mut listen = |_: Chunk| Flow::More;
            let mut draft = Draft::new(&mut listen);
            for piece in text.chunks(size) {
                draft.content(&String::from_iter(piece));
            }
            let reply = draft.finish();
            assert_eq!(
                (&*reply.thinking.text, &*reply.content),
                ("1 < 2", "Use <think> tags")
            );
        }
    }
}
