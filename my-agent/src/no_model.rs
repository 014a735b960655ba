//! With no model, a recording replies for as long as it covers the requests. After that, you do.

use std::io::{self, Write};
use std::sync::Mutex;

use thinkloop::model::{Chunk, Error, ErrorKind, Flow, Model, Request};
use thinkloop::run::Recording;
use thinkloop::{Message, Reply};

use crate::{Result, show};

const RECORDINGS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/recordings");
const NO_REPLY: &str = "No recording covers this request, and no reply was typed. You can:
  - run this in a terminal, and type the model's replies
  - or install Ollama from https://ollama.com, start it, and run: ollama pull qwen3.5:4b
  - or set OPENAI_BASE_URL, OPENAI_API_KEY and THINKLOOP_MODEL, for a service such as DeepSeek";

pub struct NoModel {
    recordings: Vec<Recording>,
    /// The label that was printed last, and the messages that you have seen.
    shown: Mutex<(String, Vec<Message>)>,
}

impl NoModel {
    pub fn new() -> Result<Self> {
        let mut recordings = Vec::new();
        // You may delete the folder, once the agent is your own.
        for file in std::fs::read_dir(RECORDINGS).into_iter().flatten() {
            let path = file?.path();
            if path.extension().is_some_and(|ending| ending == "jsonl") {
                recordings.push(Recording::read(path)?);
            }
        }
        Ok(Self {
            recordings,
            shown: Mutex::default(),
        })
    }

    fn reply(&self, request: &Request) -> Option<Reply> {
        let (label, seen) = &mut *self.shown.lock().ok()?;
        let mut announce = |new: String| {
            if new != *label {
                println!("[{new}]");
                *label = new;
            }
        };
        for recording in &self.recordings {
            if let Some(reply) = recording.reply_to(request) {
                announce(format!(
                    "recording: {}, {}",
                    recording.model(),
                    recording.day()
                ));
                return Some(reply.clone());
            }
        }
        announce("typed: no recording covers this request, so you play the model".into());
        let same = seen
            .iter()
            .zip(&request.messages)
            .take_while(|(a, b)| a == b);
        for message in &request.messages[same.count()..] {
            show(&format!("  {:?}", message.role), &message.content);
        }
        seen.clone_from(&request.messages);
        Some(request.typed_reply(&read_reply()?).0)
    }
}

impl Model for NoModel {
    fn name(&self) -> &str {
        "recorded or typed replies"
    }

    fn chat(
        &self,
        request: &Request,
        on_chunk: &mut dyn FnMut(Chunk) -> Flow,
    ) -> std::result::Result<Reply, Error> {
        let reply = self.reply(request);
        // `Unreachable` also ends `cargo score`, so that no task is counted as wrong for this.
        let reply = reply.ok_or_else(|| Error::new(ErrorKind::Unreachable, NO_REPLY))?;
        on_chunk(Chunk::Content(&reply.content));
        Ok(reply)
    }

    /// The recordings are of a 3B model. Its size chooses the profile, and so the prompt.
    fn parameters(&self) -> Option<u64> {
        Some(3_000_000_000)
    }
}

/// The lines up to an empty one.
fn read_reply() -> Option<String> {
    println!("[type the model's reply, and end it with an empty line]");
    let mut reply = String::new();
    loop {
        print!("model> ");
        io::stdout().flush().ok()?;
        let mut line = String::new();
        let has_ended = io::stdin().read_line(&mut line).ok()? == 0;
        reply += &line;
        let has_text = !reply.trim().is_empty();
        if has_ended || (has_text && line.trim().is_empty()) {
            return has_text.then(|| reply.trim().into());
        }
    }
}
