//! Ollama's API in front of an OpenAI-compatible service, so that a lesson need speak only one.
//!
//! thinkloop's own client does the talking, since it knows what each service refuses.

use std::sync::Mutex;

use serde_json::{Value, json};
use thinkloop::model::{Chunk, Flow, Model, OpenAi, Options, Request};
use thinkloop::{Call, Message, Reply, Spec};

use super::Result;
use super::connect::Service;
use super::server::{Sink, StandIn};
use super::wire::{arguments, list, stop_at, stop_words, text};

const ADVICE: &str = "A lesson's settings are OPENAI_BASE_URL, OPENAI_API_KEY and THINKLOOP_MODEL. \
                      To go on without this service, add `--replay`.";

pub struct Translator {
    service: Service,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    /// Kept between requests, because it learns which parameters the service refuses.
    client: Option<OpenAi>,
    /// The replies so far. DeepSeek wants a call back with the reasoning that led to it.
    replies: Vec<Reply>,
}

impl Translator {
    pub fn new(service: Service) -> Self {
        Self {
            service,
            state: Mutex::default(),
        }
    }

    fn client(&self, request: &Value) -> Result<OpenAi> {
        let mut options = Options::default();
        options.base_url = Some(self.service.url.clone());
        options.api_key = self.service.key.clone();
        options.think = request["think"] == true;
        options.temperature = request["options"]["temperature"].as_f64();
        Ok(OpenAi::new(&self.service.model, options)?)
    }
}

impl StandIn for Translator {
    fn model(&self) -> String {
        self.service.model.clone()
    }

    fn reply(&self, _: &str, request: &Value, send: Sink) -> Result<()> {
        let State { client, replies } = &mut *self.state.lock()?;
        let client = match client {
            Some(client) => client,
            None => client.insert(self.client(request)?),
        };
        let (translated, streams) = (translated(request, replies)?, request["stream"] != false);
        let mut piece = |field: &str, text: &str| {
            if streams && !text.is_empty() {
                send(&json!({"message": {"role": "assistant", field: text}, "done": false}));
            }
        };
        let mut reply = chat(client, &translated, &mut piece)?;
        // A model that always thinks has spent the length limit on it.
        // The client now knows, and sets none.
        if reply.content.is_empty() && reply.calls.is_empty() && !reply.thinking.text.is_empty() {
            reply = chat(client, &translated, &mut piece)?;
        }
        for (index, call) in reply
            .calls
            .iter_mut()
            .enumerate()
            .filter(|(_, call)| call.id.is_empty())
        {
            call.id = format!("call_{}_{index}", replies.len());
        }
        send(&last_chunk(&reply, streams));
        replies.push(reply);
        Ok(())
    }
}

fn translated(request: &Value, replies: &[Reply]) -> Result<Request> {
    let mut messages = Vec::new();
    for old in list(&request["messages"]) {
        let mut message = Message::new(
            serde_json::from_value(old["role"].clone())?,
            text(&old["content"]),
        );
        for old in list(&old["tool_calls"]) {
            message
                .calls
                .push(call(&old["id"], &old["function"]["name"], arguments(old)));
        }
        if let Some(first) = message.calls.first() {
            let reply = replies
                .iter()
                .rfind(|reply| reply.calls.iter().any(|call| call.id == first.id));
            message.thinking = reply
                .map(|reply| reply.thinking.clone())
                .unwrap_or_default();
        }
        if old["role"] == "tool" {
            message.result_of = Some(call(&old["tool_call_id"], &old["tool_name"], String::new()));
        }
        messages.push(message);
    }
    let mut translated = Request::new(messages);
    for tool in list(&request["tools"]).iter().map(|tool| &tool["function"]) {
        let schema = tool["parameters"].clone();
        translated.tools.push(Spec::from_schema(
            text(&tool["name"]),
            text(&tool["description"]),
            schema,
        ));
    }
    translated.stop = stop_words(request).into_iter().map(String::from).collect();
    translated.max_tokens = request["options"]["num_predict"]
        .as_u64()
        .map(|tokens| tokens as usize);
    Ok(translated)
}

fn call(id: &Value, name: &Value, arguments: String) -> Call {
    let mut call = Call::new(text(name), arguments);
    call.id = text(id).into();
    call
}

/// Passes the reply on in pieces. Some services refuse stop words, so it is cut here too.
fn chat(client: &OpenAi, request: &Request, piece: &mut dyn FnMut(&str, &str)) -> Result<Reply> {
    let stop_words: Vec<&str> = request.stop.iter().map(String::as_str).collect();
    let (mut content, mut sent) = (String::new(), 0);
    let reply = client.chat(request, &mut |chunk| {
        match chunk {
            Chunk::Thinking(text) => piece("thinking", text),
            Chunk::Content(text) => content.push_str(text),
            _ => {}
        }
        if let Some(at) = stop_at(&content, &stop_words) {
            content.truncate(at);
            return Flow::Enough;
        }
        // Hold back an end that may yet become a stop word.
        let mut starts = content[sent..].char_indices().map(|(at, _)| sent + at);
        let held = starts.find(|&at| {
            stop_words
                .iter()
                .any(|word| word.starts_with(&content[at..]))
        });
        let safe = held.unwrap_or(content.len());
        piece("content", &content[sent..safe]);
        sent = safe;
        Flow::More
    });
    let mut reply = reply.map_err(|error| format!("{error}\n{ADVICE}"))?;
    piece("content", content.get(sent..).unwrap_or_default());
    reply.content = content;
    Ok(reply)
}

fn last_chunk(reply: &Reply, streamed: bool) -> Value {
    let mut message =
        json!({"role": "assistant", "content": if streamed { "" } else { &reply.content }});
    if !streamed && !reply.thinking.text.is_empty() {
        message["thinking"] = json!(reply.thinking.text);
    }
    if !reply.calls.is_empty() {
        let call = |call: &Call| {
            // Broken arguments become none, which the tool will report.
            let arguments: serde_json::Map<_, _> =
                serde_json::from_str(&call.input).unwrap_or_default();
            json!({"id": call.id, "function": {"name": call.tool, "arguments": arguments}})
        };
        message["tool_calls"] = reply.calls.iter().map(call).collect();
    }
    json!({
        "message": message,
        "done": true,
        "done_reason": if reply.cut_off { "length" } else { "stop" },
        "prompt_eval_count": reply.usage.prompt,
        "eval_count": reply.usage.generated,
    })
}
