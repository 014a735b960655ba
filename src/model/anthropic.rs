//! The client for Anthropic's Messages API, where a message is a list of typed blocks. It sends
//! through `hosted.rs`.

use serde_json::{Value, json};

use super::draft::Draft;
use super::hosted::Hosted;
use super::service::key_header;
use super::{Chunk, Error, Flow, Model, Options, Request};
use crate::{Call, Message, Reply, Role};

pub const BASE_URL: &str = "https://api.anthropic.com";
/// The API requires a limit on the reply.
const MAX_TOKENS: usize = 16_000;

/// A model behind Anthropic's Messages API.
pub struct Anthropic(Hosted);

impl Anthropic {
    /// A client for `model`.
    pub fn new(model: &str, options: Options) -> Result<Self, Error> {
        let mut headers = key_header(&options, "x-api-key", "")?;
        headers.push(("anthropic-version".into(), "2023-06-01".into()));
        Hosted::new(model, BASE_URL, options, headers).map(Self)
    }

    fn body(&self, request: &Request, thinks: bool) -> Value {
        let options = &self.0.service.options;
        let (system, turns): (Vec<_>, Vec<_>) = request
            .messages
            .iter()
            .partition(|message| message.role == Role::System);
        let system = system
            .iter()
            .map(|message| &*message.content)
            .collect::<Vec<_>>()
            .join("\n\n");
        // Thinking would count against the loop's limit.
        let max_tokens = if thinks { None } else { request.max_tokens };
        let thinking = if options.think {
            json!({"type": "adaptive", "display": "summarized"})
        } else {
            json!({"type": "disabled"})
        };
        let mut body = json!({
            "model": self.0.model,
            "max_tokens": max_tokens.unwrap_or(MAX_TOKENS),
            "system": (!system.is_empty()).then_some(system),
            "messages": messages(&turns),
            "stream": true,
            // Without it, every step pays for the whole prompt again.
            "cache_control": {"type": "ephemeral"},
            "temperature": options.temperature,
            "thinking": thinking,
        });
        if !request.tools.is_empty() {
            let tools = request.tools.iter();
            body["tools"] = tools
                .map(|t| json!({"name": t.name, "description": t.description, "input_schema": t.sent_schema()}))
                .collect();
        }
        if !request.stop.is_empty() && !thinks {
            body["stop_sequences"] = json!(request.stop);
        }
        body
    }
}

impl Model for Anthropic {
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
        // Accept the address with or without its `/v1`.
        let has_version = self
            .0
            .service
            .base
            .path()
            .trim_end_matches('/')
            .ends_with("/v1");
        let path = if has_version {
            "/messages"
        } else {
            "/v1/messages"
        };
        let reply = self.0.chat(
            path,
            &|request, thinks| self.body(request, thinks),
            request,
            on_chunk,
            &mut take,
        )?;
        if stream.refused {
            return Err(Error::fatal(
                "The model's service refused to answer. Word the question differently.",
            ));
        }
        Ok(reply)
    }

    fn window(&self) -> Option<usize> {
        self.0
            .service
            .options
            .context
            .or(self.0.model.starts_with("claude").then_some(200_000))
    }
}

#[derive(Default)]
pub(super) struct Stream {
    /// The index of each call's block, and of each thinking block.
    calls: Vec<Value>,
    thoughts: Vec<Value>,
    /// The three parts of the prompt's size. A later count replaces an earlier one.
    prompt: [u64; 3],
    refused: bool,
}

impl Stream {
    /// Adds one event to the reply. Returns whether it was the last.
    pub fn take(&mut self, event: &Value, draft: &mut Draft) -> bool {
        let text = |value: &Value| value.as_str().unwrap_or_default().to_string();
        let index = &event["index"];
        let block = &event["content_block"];
        let delta = &event["delta"];
        let call = self.calls.iter().position(|i| i == index);
        let thought = self.thoughts.iter().position(|i| i == index);
        match &*text(if block.is_object() {
            &block["type"]
        } else {
            &delta["type"]
        }) {
            "text" => draft.content(&text(&block["text"])),
            "text_delta" => draft.content(&text(&delta["text"])),
            "tool_use" => {
                self.calls.push(index.clone());
                // The input here is usually an empty placeholder, but some services send all of it.
                let has_input = block["input"]
                    .as_object()
                    .is_some_and(|input| !input.is_empty());
                let input = if has_input {
                    block["input"].to_string()
                } else {
                    String::new()
                };
                draft.reply.calls.push(Call {
                    id: text(&block["id"]),
                    ..Call::new(text(&block["name"]), input)
                });
            }
            "input_json_delta" => {
                if let Some(call) = call.and_then(|at| draft.reply.calls.get_mut(at)) {
                    call.input += &text(&delta["partial_json"]);
                }
            }
            "thinking" | "redacted_thinking" if block.is_object() => {
                self.thoughts.push(index.clone());
                draft.reply.thinking.blocks.push(block.clone());
                draft.thinking(&text(&block["thinking"]));
            }
            kind @ ("thinking_delta" | "signature_delta") => {
                let field = kind.trim_end_matches("_delta");
                match thought
                    .and_then(|at| draft.reply.thinking.blocks.get_mut(at))
                    .map(|block| &mut block[field])
                {
                    Some(Value::String(so_far)) => *so_far += &text(&delta[field]),
                    Some(unset) => *unset = delta[field].clone(),
                    None => {}
                }
                draft.thinking(&text(&delta["thinking"]));
            }
            _ if !block["text"].is_null() => draft.unknown = Some(block.clone()),
            _ if !delta["text"].is_null() => draft.unknown = Some(delta.clone()),
            _ => {}
        }
        if let Some(reason) = delta["stop_reason"].as_str() {
            draft.reply.cut_off = matches!(reason, "max_tokens" | "model_context_window_exceeded");
            self.refused = reason == "refusal";
        }
        let usage = if event["usage"].is_object() {
            &event["usage"]
        } else {
            &event["message"]["usage"]
        };
        for (part, name) in self.prompt.iter_mut().zip([
            "input_tokens",
            "cache_creation_input_tokens",
            "cache_read_input_tokens",
        ]) {
            *part = usage[name].as_u64().unwrap_or(*part);
        }
        // The counts in `message_start` are provisional, so use the counts only once the reply has
        // ended.
        if event["type"] == "message_delta" {
            draft.reply.usage.prompt = self.prompt.into_iter().fold(0, u64::saturating_add);
            draft.reply.usage.generated = usage["output_tokens"].as_u64().unwrap_or(0);
        }
        event["type"] == "message_stop"
    }
}

/// Merges adjacent messages of one role, because all results of a turn must be in one message.
fn messages(turns: &[&Message]) -> Value {
    let role = |message: &Message| {
        if message.role == Role::Assistant {
            "assistant"
        } else {
            "user"
        }
    };
    let merge = |group: &[&Message]| {
        let content: Value = group.iter().flat_map(|message| blocks(message)).collect();
        json!({"role": role(group[0]), "content": content})
    };
    turns
        .chunk_by(|a, b| role(a) == role(b))
        .map(merge)
        .collect()
}

fn blocks(message: &Message) -> Vec<Value> {
    if let Some(call) = &message.result_of {
        let mut result =
            json!({"type": "tool_result", "tool_use_id": call.id, "content": message.content});
        if message.failed {
            result["is_error"] = json!(true);
        }
        return vec![result];
    }
    let mut blocks = message.thinking.blocks.clone();
    if !message.content.trim().is_empty() {
        blocks.push(json!({"type": "text", "text": message.content}));
    }
    let calls = message.calls.iter();
    blocks.extend(
        calls.map(|call| json!({"type": "tool_use", "id": call.id, "name": call.tool, "input": call.arguments()})),
    );
    blocks
}
