//! The bodies of one exchange with Ollama. The library's client needs sockets, so the page sends them.

use serde_json::{Value, json};
use thinkloop::model::Request;
use thinkloop::{Call, Message, Reply, Spec};

use crate::player::WINDOW;

/// The request, without the model's name.
pub fn request(request: &Request) -> Value {
    let tool = |spec: &Spec| {
        let function = json!({"name": spec.name(), "description": spec.description(), "parameters": spec.schema()});
        json!({"type": "function", "function": function})
    };
    let mut options = json!({"num_ctx": WINDOW, "temperature": 0.2, "repeat_penalty": 1});
    if !request.stop.is_empty() {
        options["stop"] = json!(request.stop);
    }
    if let Some(tokens) = request.max_tokens {
        options["num_predict"] = json!(tokens);
    }
    json!({
        "messages": request.messages.iter().map(message).collect::<Value>(),
        "tools": request.tools.iter().map(tool).collect::<Value>(),
        "stream": false,
        "think": false,
        "options": options,
    })
}

fn message(message: &Message) -> Value {
    let call = |call: &Call| {
        let arguments: serde_json::Map<_, _> =
            serde_json::from_str(&call.input).unwrap_or_default();
        json!({"function": {"name": call.tool, "arguments": arguments}})
    };
    // gemma4 would read the words beside a call after the call's result.
    let field = if message.calls.is_empty() {
        "content"
    } else {
        "thinking"
    };
    json!({
        "role": message.role,
        field: message.content,
        "tool_calls": message.calls.iter().map(call).collect::<Value>(),
        "tool_name": message.result_of.as_ref().map(|call| &call.tool),
    })
}

pub fn reply(response: &Value) -> Reply {
    let message = &response["message"];
    let mut reply = Reply::new(message["content"].as_str().unwrap_or_default());
    for call in message["tool_calls"].as_array().into_iter().flatten() {
        let function = &call["function"];
        let name = function["name"].as_str().unwrap_or_default();
        reply
            .calls
            .push(Call::new(name, function["arguments"].to_string()));
    }
    reply.cut_off = response["done_reason"] == "length";
    reply.usage.prompt = response["prompt_eval_count"].as_u64().unwrap_or(0);
    reply.usage.generated = response["eval_count"].as_u64().unwrap_or(0);
    reply
}
