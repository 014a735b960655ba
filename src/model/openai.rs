//! The client for `/chat/completions`, which OpenAI, DeepSeek, Kimi, Qwen, llama.cpp and Ollama
//! offer. It sends through `hosted.rs`.

use serde_json::{Value, json};

use super::draft::{Draft, MAX_PARTS};
use super::hosted::Hosted;
use super::service::key_header;
use super::{Chunk, Error, ErrorKind, Flow, Model, Options, Request};
use crate::types::message::Opaque;
use crate::{Call, Cancel, Message, Reply, Role, Spec, http};

pub const BASE_URL: &str = "https://api.openai.com/v1";
/// The fields in which Gemini, OpenRouter and LiteLLM send the signatures of a model's thinking.
const OPAQUE: [&str; 3] = [
    "extra_content",
    "reasoning_details",
    "provider_specific_fields",
];
const NO_CHAT: [&str; 6] = ["embed", "rerank", "bge-", "minilm", "whisper", "tts"];

/// A model behind any OpenAI-compatible service.
pub struct OpenAi(Hosted);

/// The services agree on the messages and differ in how thinking is switched.
#[derive(Debug, Clone, Copy, PartialEq)]
enum Dialect {
    OpenAi,
    DeepSeek,
    Kimi,
    Qwen,
    Other,
}

impl OpenAi {
    /// A client for `model`. The base URL is used as given, so include its `/v1` if it has one.
    pub fn new(model: &str, options: Options) -> Result<Self, Error> {
        let headers = key_header(&options, "authorization", "Bearer ")?;
        let mut hosted = Hosted::new(model, BASE_URL, options, headers)?;
        let service = &mut hosted.service;
        if !service.base.path().contains("/v") {
            let likely = http::shown(&http::join(&service.base, "/v1"));
            service.if_wrong_address =
                format!("Most addresses end in /v1, so try: --base-url {likely}");
        }
        Ok(Self(hosted))
    }

    /// The names of the server's chat models. The list has no model types, so the others are
    /// recognised by name.
    pub(crate) fn models(&self, cancel: &Cancel) -> Result<Vec<String>, Error> {
        let list = self.0.service.ask("/models", None, cancel)?;
        let names = list["data"]
            .as_array()
            .into_iter()
            .flatten()
            .filter_map(|model| model["id"].as_str());
        let chats = |name: &&str| {
            !NO_CHAT
                .iter()
                .any(|word| name.to_lowercase().contains(word))
        };
        Ok(names.filter(chats).map(String::from).collect())
    }

    /// Kimi K3's thinking cannot be switched off, on any service. Only its effort can be lowered.
    fn is_kimi_k3(&self) -> bool {
        let name = self.0.model.to_lowercase();
        name.contains("kimi-k3") || self.dialect() == Dialect::Kimi && name.starts_with("k3")
    }

    fn dialect(&self) -> Dialect {
        let is = |domain| http::is_at(&self.0.service.base, domain);
        if is("openai.com") {
            Dialect::OpenAi
        } else if is("deepseek.com") {
            Dialect::DeepSeek
        } else if is("moonshot.ai") || is("moonshot.cn") || is("kimi.com") {
            Dialect::Kimi
        } else if is("aliyuncs.com") {
            Dialect::Qwen
        } else {
            Dialect::Other
        }
    }

    fn body(&self, request: &Request, thinks: bool) -> Value {
        let options = &self.0.service.options;
        let dialect = self.dialect();
        // DeepSeek and Kimi require the reasoning field on every assistant message, even if empty.
        let seen = request
            .messages
            .iter()
            .find_map(|message| message.thinking.field.as_deref());
        let always = matches!(dialect, Dialect::DeepSeek | Dialect::Kimi) && options.think
            || self.is_kimi_k3();
        let field = seen.or(always.then_some("reasoning_content"));
        let mut body = json!({
            "model": self.0.model,
            "messages": request.messages.iter().map(|m| message(m, field)).collect::<Value>(),
            "stream": true,
            "stream_options": {"include_usage": true},
            "temperature": options.temperature,
            "seed": options.seed,
        });
        if !request.tools.is_empty() {
            body["tools"] = request.tools.iter().map(Spec::function).collect();
        }
        let switch = json!({"type": if options.think { "enabled" } else { "disabled" }});
        match dialect {
            _ if self.is_kimi_k3() => {
                body["reasoning_effort"] = json!(if options.think { "high" } else { "low" })
            }
            Dialect::DeepSeek | Dialect::Kimi => body["thinking"] = switch,
            Dialect::Qwen => body["enable_thinking"] = json!(options.think),
            Dialect::OpenAi if options.think => body["reasoning_effort"] = json!("medium"),
            Dialect::OpenAi | Dialect::Other if !options.think => {
                body["reasoning_effort"] = json!("none")
            }
            Dialect::OpenAi | Dialect::Other => {}
        }
        // Thinking would count against the limit, and might contain the stop word.
        if !thinks && !self.is_kimi_k3() {
            body["stop"] = json!((!request.stop.is_empty()).then_some(&request.stop));
            // OpenAI's reasoning is hidden, so a cap there could end a reply before its first word.
            match dialect {
                Dialect::OpenAi => {}
                Dialect::Kimi => body["max_completion_tokens"] = json!(request.max_tokens),
                _ => body["max_tokens"] = json!(request.max_tokens),
            }
        }
        body
    }
}

impl Model for OpenAi {
    fn name(&self) -> &str {
        &self.0.model
    }

    fn chat(
        &self,
        request: &Request,
        on_chunk: &mut dyn FnMut(Chunk) -> Flow,
    ) -> Result<Reply, Error> {
        let mut stream = Stream::default();
        let mut take = |event: &Value, draft: &mut Draft| stream.take(event, draft);
        let reply = self.0.chat(
            "/chat/completions",
            &|request, thinks| self.body(request, thinks),
            request,
            on_chunk,
            &mut take,
        )?;
        match &*stream.finish_reason {
            "content_filter" => Err(Error::fatal(
                "The service's content filter stopped the reply. Word the question differently.",
            )),
            "insufficient_system_resource" => Err(Error::new(
                ErrorKind::Passing,
                "The service ran out of capacity during the reply.",
            )),
            _ => Ok(reply),
        }
    }

    fn window(&self) -> Option<usize> {
        // The protocol has no way to ask. Every chat model of the big services has at least this.
        self.0
            .service
            .options
            .context
            .or((self.dialect() != Dialect::Other).then_some(128_000))
    }
}

#[derive(Default)]
pub(super) struct Stream {
    /// The `index` under which each call of the reply arrives.
    indexes: Vec<Option<u64>>,
    finish_reason: String,
}

impl Stream {
    /// Adds one event to the reply. No event counts as the last, because the usage follows the
    /// finish reason.
    pub fn take(&mut self, event: &Value, draft: &mut Draft) -> bool {
        let choice = &event["choices"][0];
        // A server that ignores `stream` sends the whole message at once.
        let delta = if choice["delta"].is_object() {
            &choice["delta"]
        } else {
            &choice["message"]
        };
        if let Some((field, text)) = ["reasoning_content", "reasoning"]
            .into_iter()
            .find_map(|field| Some((field, delta.get(field).filter(|text| !text.is_null())?)))
        {
            draft
                .reply
                .thinking
                .field
                .get_or_insert_with(|| field.into());
            draft.field(text, Draft::thinking);
        }
        draft.field(&delta["content"], Draft::content);
        draft.field(&delta["refusal"], Draft::content);
        keep_opaque(delta, &mut draft.reply.thinking.opaque);
        for fragment in delta["tool_calls"]
            .as_array()
            .into_iter()
            .flatten()
            .take(MAX_PARTS + 1)
        {
            self.add_fragment(fragment, &mut draft.reply.calls);
        }
        if let Some(reason) = choice["finish_reason"]
            .as_str()
            .filter(|reason| !reason.is_empty())
        {
            self.finish_reason = reason.into();
            draft.reply.cut_off = reason == "length";
            draft.complete = true;
        }
        if let Some(usage) = [&event["usage"], &choice["usage"]]
            .into_iter()
            .find(|usage| usage.is_object())
        {
            draft.reply.usage.prompt = usage["prompt_tokens"].as_u64().unwrap_or(0);
            draft.reply.usage.generated = usage["completion_tokens"].as_u64().unwrap_or(0);
        }
        false
    }

    /// Fragments of one call share an index. Some servers give every call the same one, or none,
    /// so a new id starts a new call too.
    fn add_fragment(&mut self, fragment: &Value, calls: &mut Vec<Call>) {
        let index = fragment["index"].as_u64();
        let id = fragment["id"].as_str().unwrap_or_default();
        let name = fragment["function"]["name"].as_str().unwrap_or_default();
        let arguments = &fragment["function"]["arguments"];
        let continues = |at: &usize| {
            let call = &calls[*at];
            if index.is_some() && self.indexes[*at] != index {
                return false;
            }
            if !id.is_empty() && !call.id.is_empty() {
                return call.id == id;
            }
            // Without ids, a name after complete arguments starts a new call.
            name.is_empty() || serde_json::from_str::<Value>(&call.input).is_err()
        };
        let at = match (0..calls.len()).rev().find(continues) {
            Some(at) => at,
            None if id.is_empty()
                && name.is_empty()
                && arguments.as_str().unwrap_or_default().is_empty() =>
            {
                return;
            }
            None => {
                self.indexes.push(index);
                calls.push(Call::default());
                calls.len() - 1
            }
        };
        if calls[at].id.is_empty() {
            calls[at].id = id.into();
        }
        if calls[at].tool.is_empty() {
            calls[at].tool = name.into();
        }
        keep_opaque(fragment, &mut calls[at].opaque);
        match arguments {
            Value::String(piece) => calls[at].input += piece,
            Value::Null => {}
            whole => calls[at].input = whole.to_string(),
        }
    }
}

/// Keeps the fields of `piece` that must go back to the service. A list arrives in parts.
fn keep_opaque(piece: &Value, kept: &mut Opaque) {
    for name in OPAQUE {
        match (kept.get_mut(name), &piece[name]) {
            (_, Value::Null) => {}
            (Some(Value::Array(list)), Value::Array(more)) => list.extend_from_slice(more),
            (_, value) => _ = kept.insert(name.into(), value.clone()),
        }
    }
}

fn with_opaque(mut json: Value, kept: &Opaque) -> Value {
    for (name, value) in kept {
        json[name] = value.clone();
    }
    json
}

fn message(message: &Message, reasoning_field: Option<&str>) -> Value {
    let mut json = json!({"role": message.role, "content": message.content});
    if !message.calls.is_empty() {
        let function =
            |call: &Call| json!({"name": call.tool, "arguments": call.arguments().to_string()});
        let call = |call: &Call| {
            let json = json!({"id": call.id, "type": "function", "function": function(call)});
            with_opaque(json, &call.opaque)
        };
        json["tool_calls"] = message.calls.iter().map(call).collect();
        if message.content.is_empty() {
            json["content"] = Value::Null;
        }
    }
    if let Some(call) = &message.result_of {
        json["tool_call_id"] = json!(call.id);
    }
    if let Some(field) = reasoning_field
        && message.role == Role::Assistant
    {
        json[field] = json!(message.thinking.text);
    }
    with_opaque(json, &message.thinking.opaque)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The dialect depends on the host name, so a local test server cannot test it.
    #[test]
    fn each_service_is_told_not_to_think_in_its_own_words() {
        for (base, field, value, cap) in [
            (BASE_URL, "reasoning_effort", json!("none"), None),
            (
                "https://api.deepseek.com",
                "thinking",
                json!({"type": "disabled"}),
                Some("max_tokens"),
            ),
            (
                "https://api.moonshot.ai/v1",
                "thinking",
                json!({"type": "disabled"}),
                Some("max_completion_tokens"),
            ),
            (
                "https://dashscope.aliyuncs.com/compatible-mode/v1",
                "enable_thinking",
                json!(false),
                Some("max_tokens"),
            ),
            (
                "http://127.0.0.1:11434/v1",
                "reasoning_effort",
                json!("none"),
                Some("max_tokens"),
            ),
        ] {
            let client = OpenAi::new(
                "m",
                Options {
                    base_url: Some(base.into()),
                    ..Options::default()
                },
            )
            .unwrap();
            let body = client.body(
                &Request {
                    max_tokens: Some(9),
                    ..Request::default()
                },
                false,
            );
            assert_eq!(body[field], value, "{base}");
            assert_eq!(
                ["max_tokens", "max_completion_tokens"]
                    .into_iter()
                    .find(|name| body[name] == 9),
                cap,
                "{base}"
            );
        }
    }
}
