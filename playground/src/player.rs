//! The [`Model`] of the playground. It gives the replies that the page has collected.

use std::sync::{Mutex, MutexGuard, PoisonError};

use serde::Deserialize;
use serde_json::{Value, json};
use thinkloop::model::{Chunk, Error, ErrorKind, Flow, Model, Request};
use thinkloop::{Reply, Spec};

use crate::ollama;

pub const WINDOW: usize = 16_384;

#[derive(Clone, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Given {
    Typed(String),
    /// The body of Ollama's response.
    Ollama(Value),
}

impl Given {
    pub fn model(&self) -> Option<&str> {
        match self {
            Self::Typed(_) => None,
            Self::Ollama(response) => response["model"].as_str(),
        }
    }
}

pub struct Player {
    replies: Vec<Given>,
    state: Mutex<State>,
}

#[derive(Default)]
pub struct State {
    /// The loop's events, with each request and each cut by a stop word among them.
    pub events: Vec<Value>,
    pub used: usize,
    pub unanswered: Option<Request>,
}

impl Player {
    pub fn new(replies: Vec<Given>) -> Self {
        Self {
            replies,
            state: Mutex::default(),
        }
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Keeps `event`, unless it only reports that the replies have run out.
    pub fn record(&self, event: Value) {
        let mut state = self.state();
        if state.unanswered.is_none() {
            state.events.push(event);
        }
    }

    fn next_reply(&self, request: &Request) -> Option<Reply> {
        let mut state = self.state();
        let function = |spec: &Spec| json!({"name": spec.name(), "description": spec.description(), "schema": spec.schema()});
        let tools: Vec<Value> = request.tools.iter().map(function).collect();
        let sent = json!({"type": "request", "messages": request.messages, "tools": tools, "stop": request.stop});
        let earlier = state
            .events
            .iter()
            .rfind(|event| event["type"] == "request");
        // The loop may ask again with no stop word. The learner would only type the same again.
        let is_repeat = earlier.is_some_and(|earlier| earlier["messages"] == sent["messages"]);
        if is_repeat && matches!(self.replies[state.used - 1], Given::Typed(_)) {
            state.used -= 1;
        }
        state.events.push(sent);

        let Some(given) = self.replies.get(state.used) else {
            state.unanswered = Some(request.clone());
            return None;
        };
        state.used += 1;
        state
            .events
            .push(json!({"type": "author", "model": given.model()}));
        let mut reply = match given {
            Given::Ollama(response) => ollama::reply(response),
            Given::Typed(text) => {
                let (reply, lost) = request.typed_reply(text);
                if !lost.is_empty() {
                    state.events.push(json!({"type": "stopped", "text": lost}));
                }
                reply
            }
        };
        // The loop would choose random ids, and they must be the same in every run.
        for (number, call) in reply.calls.iter_mut().enumerate() {
            call.id = format!("call{}n{number}", state.used);
        }
        Some(reply)
    }
}

impl Model for Player {
    fn name(&self) -> &str {
        "human"
    }

    fn chat(
        &self,
        request: &Request,
        on_chunk: &mut dyn FnMut(Chunk) -> Flow,
    ) -> Result<Reply, Error> {
        let Some(mut reply) = self.next_reply(request) else {
            return Err(Error::new(
                ErrorKind::Cancelled,
                "No reply has been given yet.",
            ));
        };
        // The reply streams line by line, so that the loop can close it early.
        let whole = std::mem::take(&mut reply.content);
        for line in whole.split_inclusive('\n') {
            reply.content += line;
            if on_chunk(Chunk::Content(line)) == Flow::Enough {
                break;
            }
        }
        Ok(reply)
    }

    fn window(&self) -> Option<usize> {
        Some(WINDOW)
    }
}
