//! What the OpenAI and Anthropic clients share. Each hosted model rejects different parameters, so
//! a request is retried without the parameter that an error names. This calls `service/` to send.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};

use serde_json::{Value, json};

use super::draft::Draft;
use super::lines::Framing;
use super::service::Service;
use super::{Chunk, Error, ErrorKind, Flow, Options, Request};
use crate::{Reply, http};

/// The parameters that can be left out. A name comes before any shorter name that it contains.
const OPTIONAL: &[&str] = &[
    "stop_sequences",
    "stop",
    "temperature",
    "seed",
    "stream_options",
    "cache_control",
    "reasoning_effort",
    "enable_thinking",
    "thinking",
    "max_tokens",
    "max_completion_tokens",
];

pub struct Hosted {
    pub model: String,
    pub service: Service,
    /// Each parameter that this model rejected, and the value to send instead. Null leaves it out.
    replaced: Mutex<Vec<(&'static str, Value)>>,
    always_thinks: AtomicBool,
}

impl Hosted {
    pub fn new(
        model: &str,
        default_url: &str,
        options: Options,
        headers: Vec<(&'static str, String)>,
    ) -> Result<Self, Error> {
        let service = Service {
            base: http::parse_base(options.base_url.as_deref().unwrap_or(default_url))
                .map_err(Error::fatal)?,
            options,
            headers,
            if_unreachable: "Check the address (--base-url), the network and the proxy.".into(),
            if_no_model: format!("Choose a model other than {model} with -m."),
            if_no_key: "It needs an API key. Set OPENAI_API_KEY or ANTHROPIC_API_KEY.",
        };
        Ok(Self {
            model: model.into(),
            service,
            replaced: Mutex::default(),
            always_thinks: false.into(),
        })
    }

    pub fn thinks(&self) -> bool {
        self.service.options.think || self.always_thinks.load(Ordering::Relaxed)
    }

    /// Streams one reply. If the model rejects a parameter, the request is retried without it.
    pub fn chat(
        &self,
        path: &str,
        make_body: &dyn Fn() -> Value,
        request: &Request,
        on_chunk: &mut dyn FnMut(Chunk) -> Flow,
        take: &mut dyn FnMut(&Value, &mut Draft) -> bool,
    ) -> Result<Reply, Error> {
        loop {
            let body = self.accepted(make_body());
            let mut draft = Draft::new(on_chunk);
            match self.service.stream(
                path,
                &body,
                Framing::Events(String::new()),
                &mut draft,
                &request.cancel,
                take,
            ) {
                Err(error) if draft.size() == 0 && self.learn(&error, &body) => {}
                result => {
                    let reply = result.map(|()| draft.finish())?;
                    // Anthropic's thinking has a block but no text, unless a summary was asked for.
                    let thought =
                        !reply.thinking.text.trim().is_empty() || !reply.thinking.blocks.is_empty();
                    self.always_thinks.fetch_or(thought, Ordering::Relaxed);
                    return Ok(reply);
                }
            }
        }
    }

    fn accepted(&self, mut body: Value) -> Value {
        for (name, value) in self
            .replaced
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .iter()
        {
            body[name] = value.clone();
        }
        if let Some(fields) = body.as_object_mut() {
            fields.retain(|_, value| !value.is_null());
        }
        body
    }

    /// Records a replacement for the parameter that `error` names. Returns whether a retry is
    /// useful. No change is tried twice.
    fn learn(&self, error: &Error, body: &Value) -> bool {
        let (ErrorKind::Fatal, Some(said)) = (error.kind, &error.refused) else {
            return false;
        };
        let words: Vec<_> = said
            .split(|c: char| !c.is_alphanumeric() && c != '_')
            .collect();
        let named = |name: &&&str| words.contains(name) && !body[name].is_null();
        let change = match OPTIONAL.iter().find(named).copied() {
            // Some models accept tools only if reasoning is explicitly off.
            _ if words.contains(&"reasoning_effort")
                && words.contains(&"tools")
                && body["reasoning_effort"] != "none" =>
            {
                ("reasoning_effort", json!("none"))
            }
            // Other models list the efforts that they accept, and "none" is not among them.
            Some("reasoning_effort")
                if words.contains(&"low") && body["reasoning_effort"] == "none" =>
            {
                ("reasoning_effort", json!("low"))
            }
            // Anthropic's older models think on a budget, and its newer ones refuse one. It must
            // stay below `max_tokens`, which the next rule may lower.
            _ if words.contains(&"adaptive") && body["thinking"]["type"] == "adaptive" => (
                "thinking",
                json!({"type": "enabled", "budget_tokens": 3072}),
            ),
            // The Messages API requires this parameter, but every model accepts 4096.
            Some("max_tokens") if body["max_tokens"].as_u64() > Some(4096) => {
                ("max_tokens", json!(4096))
            }
            // A complaint about the thinking in a message is not one about the parameter.
            Some("thinking") if words.contains(&"messages") => return false,
            Some(name) => (name, Value::Null),
            None => return false,
        };
        // If thinking cannot be switched off, it would use up the limit on the reply.
        let must_think = match change.0 {
            "thinking" => body["thinking"]["type"] == "disabled",
            "enable_thinking" => body["enable_thinking"] == false,
            _ => change.1 == "low",
        };
        self.always_thinks.fetch_or(must_think, Ordering::Relaxed);
        let mut replaced = self.replaced.lock().unwrap_or_else(PoisonError::into_inner);
        if replaced.contains(&change) {
            return false;
        }
        replaced.push(change);
        true
    }
}
