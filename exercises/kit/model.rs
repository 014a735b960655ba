//! Scripted stand-ins for a model. Each keeps what it was sent, for the checks to look at.

use std::collections::VecDeque;
use std::fmt;

use serde_json::{Value, json};

use crate::check::fail;
use crate::tr;

/// One message of a conversation.
#[derive(Clone, PartialEq)]
pub struct Message {
    pub role: String,
    pub content: String,
}

pub fn message(role: &str, content: impl Into<String>) -> Message {
    Message {
        role: role.into(),
        content: content.into(),
    }
}

impl fmt::Debug for Message {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}: {:?}", self.role, self.content)
    }
}

/// Gives its scripted replies in order, whatever it is sent.
pub struct Model {
    replies: VecDeque<String>,
    pub requests: Vec<Vec<Message>>,
}

impl Model {
    pub fn scripted(replies: &[&str]) -> Self {
        Self {
            replies: replies.iter().map(|reply| reply.to_string()).collect(),
            requests: Vec::new(),
        }
    }

    /// Sends a conversation, and returns the text of the reply.
    pub fn chat(&mut self, messages: &[Message]) -> String {
        self.requests.push(messages.to_vec());
        self.replies
            .pop_front()
            .unwrap_or_else(|| too_many(self.requests.len()))
    }

    /// A request that the model was sent, counting from 1.
    pub fn request(&self, number: usize) -> &[Message] {
        self.requests
            .get(number - 1)
            .unwrap_or_else(|| too_few(self.requests.len(), number))
    }

    /// The last message of that request.
    pub fn last_of(&self, number: usize) -> Message {
        let last = self.request(number).last().cloned();
        last.unwrap_or_else(|| {
            fail(&tr!(
                "Request {number} had no messages.",
                "第 {number} 次请求里一条消息也没有。"
            ))
        })
    }
}

/// Stands in for Ollama's `POST /api/chat`.
pub struct Server {
    model: Model,
    bodies: Vec<Value>,
}

impl Server {
    pub fn scripted(replies: &[&str]) -> Self {
        Self {
            model: Model::scripted(replies),
            bodies: Vec::new(),
        }
    }

    /// Takes the body of a request, and returns the body of the response.
    pub fn post(&mut self, body: &Value) -> Value {
        self.bodies.push(body.clone());
        json!({"message": {"role": "assistant", "content": self.model.chat(&[])}, "done": true})
    }

    /// A body that the server was sent, counting from 1.
    pub fn body(&self, number: usize) -> &Value {
        self.bodies
            .get(number - 1)
            .unwrap_or_else(|| too_few(self.bodies.len(), number))
    }
}

fn too_many(sent: usize) -> ! {
    let needed = sent - 1;
    if needed == 0 {
        fail(&tr!(
            "Your code asked the model, and here it should not.",
            "这里不该请求模型，但你的代码发了请求。"
        ));
    }
    fail(&tr!(
        "Your code sent the model request number {sent}. It should stop after {needed}.",
        "你的代码向模型发出了第 {sent} 次请求，而这里只该发 {needed} 次。",
    ))
}

fn too_few(sent: usize, needed: usize) -> ! {
    fail(&tr!(
        "The model never got request number {needed}. Your code sent {sent}.",
        "模型没有收到第 {needed} 次请求，你的代码只发了 {sent} 次。",
    ))
}
