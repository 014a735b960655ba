//! A mock model for tests. It needs no server.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, PoisonError};

use super::{Chunk, Error, Flow, Model, Request};
use crate::{Call, Reply};

/// A model that gives prepared replies in order, whatever it is asked. Clones share one script.
#[derive(Debug, Clone, Default)]
pub struct Scripted(Arc<Mutex<Script>>);

#[derive(Debug, Default)]
struct Script {
    replies: VecDeque<Reply>,
    requests: Vec<Request>,
}

impl Scripted {
    /// A script of replies: each is text, a [`Call`] or a whole [`Reply`].
    pub fn new(replies: impl IntoIterator<Item = impl Into<Reply>>) -> Self {
        let replies = replies.into_iter().map(Into::into).collect();
        Self(Arc::new(Mutex::new(Script {
            replies,
            requests: Vec::new(),
        })))
    }

    /// Every request so far, so that a test can check what the model was shown.
    pub fn requests(&self) -> Vec<Request> {
        self.0
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .requests
            .clone()
    }
}

impl Model for Scripted {
    fn name(&self) -> &str {
        "scripted"
    }

    fn chat(
        &self,
        request: &Request,
        on_chunk: &mut dyn FnMut(Chunk) -> Flow,
    ) -> Result<Reply, Error> {
        let reply = {
            let mut script = self.0.lock().unwrap_or_else(PoisonError::into_inner);
            script.requests.push(request.clone());
            script.replies.pop_front()
        };
        let reply = reply
            .ok_or_else(|| Error::fatal("The script has no reply left. Add one for this step."))?;
        on_chunk(Chunk::Content(&reply.content));
        Ok(reply)
    }
}

impl From<&str> for Reply {
    fn from(content: &str) -> Self {
        Self::new(content)
    }
}

impl From<String> for Reply {
    fn from(content: String) -> Self {
        Self::new(content)
    }
}

impl From<Call> for Reply {
    fn from(call: Call) -> Self {
        Self {
            calls: vec![call],
            ..Self::default()
        }
    }
}
