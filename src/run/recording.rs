//! Looks up a model's replies in a run file, so that a program can run again with no model.

use std::io;
use std::path::Path;

use super::requests::{Part, Requests, parts};
use crate::model::Request;
use crate::{Event, Reply};

/// The requests and replies of a run file, such as [`Recorder`](super::Recorder) writes.
pub struct Recording {
    model: String,
    day: String,
    exchanges: Vec<(Vec<Part>, Reply)>,
}

impl Recording {
    /// Reads a run file.
    pub fn read(path: impl AsRef<Path>) -> io::Result<Self> {
        let run = super::open(path.as_ref()).map_err(io::Error::other)?;
        let mut requests = Requests::default();
        let mut sent = None;
        let mut exchanges = Vec::new();
        for event in run.events() {
            sent = requests.apply(event).or(sent);
            if let Event::Reply { reply } = event
                && let Some(request) = sent.take()
            {
                exchanges.push((parts(&request), reply.clone()));
            }
        }
        Ok(Self {
            day: run.header.day().into(),
            model: run.header.model,
            exchanges,
        })
    }

    /// The name of the model that replied.
    pub fn model(&self) -> &str {
        &self.model
    }

    /// The day of the run, such as `2026-01-31`.
    pub fn day(&self) -> &str {
        &self.day
    }

    /// The recorded reply to a request with exactly these messages and tools, if there is one.
    pub fn reply_to(&self, request: &Request) -> Option<&Reply> {
        let wanted = parts(request);
        let (_, reply) = self.exchanges.iter().find(|(sent, _)| *sent == wanted)?;
        Some(reply)
    }
}
