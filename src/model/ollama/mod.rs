//! The client for Ollama's `/api/chat`. It posts one JSON request, and reads one JSON object from
//! each line of the response. `service/` does the sending.

mod gemma;
mod host;
mod store;
mod template;

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use serde_json::{Value, json};

pub use host::parse_host;

use super::draft::Draft;
use super::service::{Service, key_header};
use super::{Cause, Chunk, Error, ErrorKind, Flow, Model, Options, Request};
use crate::http::lines::Framing;
use crate::{Call, Message, Reply, Spec, Type};

/// A window takes memory even when it is empty, so we do not ask for all that a model has.
const DEFAULT_WINDOW: usize = 16_384;

/// A model served by [Ollama](https://ollama.com).
pub struct Ollama {
    model: String,
    service: Service,
    cache: store::DetailsCache,
    /// The window to ask for, unless the user or the model sets one.
    preferred_window: AtomicUsize,
    /// Set once the model has thought although thinking was off, as gpt-oss does.
    always_thinks: AtomicBool,
    /// Set once a request has failed with a `format`, and worked without it.
    refuses_format: AtomicBool,
    /// The same, for stop words.
    refuses_stop: AtomicBool,
}

impl Ollama {
    /// A client for `model`. The base URL takes any spelling of `OLLAMA_HOST`.
    pub fn new(model: &str, options: Options) -> Result<Self, Error> {
        let service = Service {
            base: parse_host(options.base_url.as_deref().unwrap_or_default())
                .map_err(Error::fatal)?,
            headers: key_header(&options, "authorization", "Bearer ")?,
            options,
            if_unreachable:
                "Start Ollama with: ollama serve (or install it from https://ollama.com/download)"
                    .into(),
            if_wrong_address: "Check the address and --provider.".into(),
            if_no_model: format!("Get it with: ollama pull {model}"),
            if_no_key: "Set OLLAMA_API_KEY, or for a cloud model on your own Ollama run: ollama signin",
        };
        Ok(Self {
            model: model.into(),
            service,
            cache: store::DetailsCache::default(),
            preferred_window: DEFAULT_WINDOW.into(),
            always_thinks: false.into(),
            refuses_format: false.into(),
            refuses_stop: false.into(),
        })
    }

    fn thinks(&self) -> bool {
        self.service.options.think || self.always_thinks.load(Ordering::Relaxed)
    }

    fn window_of(&self, details: &store::Details) -> usize {
        self.service
            .options
            .context
            .unwrap_or(details.window(self.preferred_window.load(Ordering::Relaxed)))
    }

    fn body(&self, request: &Request, details: &store::Details) -> Value {
        let options = &self.service.options;
        let mut body = json!({
            "model": self.model,
            "messages": request.messages.iter().map(message).collect::<Value>(),
            "stream": true,
            // Left out, this would mean "on".
            "think": options.think,
            // Without these two, Ollama makes room by dropping old messages and does not say so.
            "truncate": false,
            "shift": false,
            "options": {"num_ctx": self.window_of(details)},
        });
        if !request.tools.is_empty() {
            body["tools"] = request.tools.iter().map(Spec::function).collect();
        }
        let takes_format = !self.thinks() && !self.refuses_format.load(Ordering::Relaxed);
        if request.must_call && !request.tools.is_empty() && takes_format {
            body["format"] =
                json!({"anyOf": request.tools.iter().map(call_schema).collect::<Value>()});
        }
        if request.must_finish && takes_format {
            // The key's name is the last thing that the model reads. After "input", it copies the
            // question.
            body["format"] =
                call_schema(&Spec::new("Finish", "").required("answer", Type::String, ""));
        }
        // Ollama also matches a stop word inside the thinking, which would end the reply there.
        if !request.stop.is_empty() && !self.thinks() && !self.refuses_stop.load(Ordering::Relaxed)
        {
            // Our list replaces the model's own, so it must include it.
            body["options"]["stop"] = json!([&request.stop[..], &details.stop].concat());
        }
        for (name, value) in details.sampling(self.thinks()) {
            body["options"][name] = json!(value);
        }
        if let Some(temperature) = options.temperature {
            body["options"]["temperature"] = json!(temperature);
        }
        if let Some(seed) = options.seed {
            body["options"]["seed"] = json!(seed);
        }
        // Thinking would count against the cap.
        if let Some(cap) = request.max_tokens
            && !self.thinks()
        {
            body["options"]["num_predict"] = json!(cap);
        }
        if self.is_gemma4(details) {
            gemma::adapt(&mut body);
        }
        body
    }

    fn is_gemma4(&self, details: &store::Details) -> bool {
        details.architecture.starts_with("gemma4") || self.model.starts_with("gemma4")
    }

    /// Sends `request` again with `refuses` set. If that fails too, the parameter was not the cause.
    fn retry_without(
        &self,
        refuses: &AtomicBool,
        request: &Request,
        on_chunk: &mut dyn FnMut(Chunk) -> Flow,
    ) -> Result<Reply, Error> {
        refuses.store(true, Ordering::Relaxed);
        let result = self.chat(request, on_chunk);
        refuses.store(result.is_ok(), Ordering::Relaxed);
        result
    }
}

impl Model for Ollama {
    fn name(&self) -> &str {
        &self.model
    }

    fn chat(
        &self,
        request: &Request,
        on_chunk: &mut dyn FnMut(Chunk) -> Flow,
    ) -> Result<Reply, Error> {
        let details = self.details(&request.cancel)?;
        let body = self.body(request, details);
        let has_format = body.get("format").is_some();
        let mut draft = Draft::new(on_chunk);
        let result = self.service.stream(
            "/api/chat",
            &body,
            Framing::Lines,
            &mut draft,
            &request.cancel,
            // With a `format`, a model may write blanks after its JSON until the reply is cut off.
            &mut |line, draft| {
                take(line, draft) || has_format && is_json_and_blanks(&draft.reply.content)
            },
        );
        let is_empty = draft.size() == 0;
        let mut reply = draft.finish();
        let has_failed = match &result {
            Ok(()) => reply.cut_off && (is_empty || reply.content.ends_with(char::is_whitespace)),
            Err(error) => {
                is_empty
                    && error.cause == Cause::Other
                    && matches!(error.kind, ErrorKind::Fatal | ErrorKind::Passing)
            }
        };
        if has_format && has_failed {
            return self.retry_without(&self.refuses_format, request, on_chunk);
        }
        if let Err(error) = result {
            if is_empty && error.refused.is_some() && body["options"]["stop"].is_array() {
                return self.retry_without(&self.refuses_stop, request, on_chunk);
            }
            return Err(error.about_tools(request));
        }
        self.cache.stop_asking();
        if request.must_call && has_format {
            take_forced_call(&mut reply);
        }
        if self.is_gemma4(details) {
            gemma::restore(&mut reply);
        }
        if !reply.thinking.text.trim().is_empty() && !self.thinks() {
            self.always_thinks.store(true, Ordering::Relaxed);
            if reply.content.is_empty() && reply.calls.is_empty() {
                // The stop word may have ended its thinking. Retry: this time no stop word is sent.
                return self.chat(request, on_chunk);
            }
        }
        Ok(reply)
    }

    fn window(&self) -> Option<usize> {
        self.service
            .options
            .context
            .or_else(|| Some(self.window_of(self.cached_details())))
    }

    fn prefer_window(&self, tokens: usize) {
        self.preferred_window.store(tokens, Ordering::Relaxed);
    }

    fn parameters(&self) -> Option<u64> {
        self.cached_details().parameters
    }
}

/// Adds one line of the stream to the reply. Returns whether it was the last.
pub(super) fn take(line: &Value, draft: &mut Draft) -> bool {
    let message = &line["message"];
    draft.field(&message["thinking"], Draft::thinking);
    draft.field(&message["content"], Draft::content);
    for call in message["tool_calls"].as_array().into_iter().flatten() {
        let name = &call["function"]["name"];
        let input = match &call["function"]["arguments"] {
            Value::Null => "{}".into(),
            Value::String(text) => text.clone(),
            object => object.to_string(),
        };
        let id = call["id"].as_str().unwrap_or_default().into();
        draft.reply.calls.push(Call {
            id,
            ..Call::new(name.as_str().unwrap_or_default(), input)
        });
    }
    draft.reply.cut_off = line["done_reason"] == "length";
    draft.reply.usage.prompt = line["prompt_eval_count"].as_u64().unwrap_or(0);
    draft.reply.usage.generated = line["eval_count"].as_u64().unwrap_or(0);
    line["done"] == true
}

/// The schema of a call to `spec`. With a schema in `format`, the model can write only matching
/// JSON.
fn call_schema(spec: &Spec) -> Value {
    let properties = json!({"name": {"const": spec.name()}, "arguments": spec.sent_schema()});
    json!({"type": "object", "properties": properties, "required": ["name", "arguments"]})
}

fn is_json_and_blanks(text: &str) -> bool {
    text.len() > text.trim_end().len() + 1 && serde_json::from_str::<Value>(text).is_ok()
}

/// A call that `format` forced arrives as text. Move it to the reply's calls.
fn take_forced_call(reply: &mut Reply) {
    let call: Value = serde_json::from_str(&reply.content).unwrap_or_default();
    if let Some(name) = call["name"].as_str()
        && call["arguments"].is_object()
    {
        reply
            .calls
            .push(Call::new(name, call["arguments"].to_string()));
        reply.content.clear();
    }
}

fn message(message: &Message) -> Value {
    let mut json = json!({"role": message.role, "content": message.content});
    if !message.calls.is_empty() {
        let call = |call: &Call| json!({"id": call.id, "function": {"name": call.tool, "arguments": call.arguments()}});
        json["tool_calls"] = message.calls.iter().map(call).collect();
        if !message.thinking.text.is_empty() {
            json["thinking"] = json!(message.thinking.text);
        }
    }
    if let Some(call) = &message.result_of {
        json["tool_name"] = json!(call.tool);
        json["tool_call_id"] = json!(call.id);
    }
    json
}
