//! The learner plays the model, where no recording has the reply.

use serde_json::{Map, Value, json};

use super::terminal::{ask, note, print, show};
use super::wire::{arguments, list, stop_at, stop_words, text};

/// How lesson 4 shows thinking, and so how it is typed.
const THINKING: &str = "(thinking)";

#[derive(Default)]
pub struct Player {
    /// The last request, so that only what is new is shown.
    seen: Value,
    /// How many calls were typed, for their ids.
    calls: usize,
}

#[derive(Default)]
struct Reply {
    thinking: String,
    content: String,
    calls: Vec<(String, Value)>,
}

impl Player {
    /// The reply as the service at `path` would send it, or `None` if nobody types one.
    pub fn reply(&mut self, path: &str, request: &Value) -> Option<Value> {
        self.show(request);
        let reply = loop {
            let mut typed = read()?;
            if let Some(at) = stop_at(&typed, &stop_words(request)) {
                typed.truncate(at);
                note("you wrote the stop word, so the server ends your reply there");
            }
            match parse(&typed, request) {
                Ok(reply) => break reply,
                Err(problem) => note(&problem),
            }
        };
        note("typed: the lesson goes on with your reply");

        let is_ollama = path == "/api/chat";
        let mut message = json!({"role": "assistant", "content": reply.content.trim_end()});
        if !reply.thinking.is_empty() {
            message["thinking"] = json!(reply.thinking.trim());
        }
        let mut calls = Vec::new();
        for (name, arguments) in reply.calls {
            self.calls += 1;
            let function = json!({"name": name, "arguments": if is_ollama { arguments } else { json!(arguments.to_string()) }});
            calls.push(json!({"id": format!("typed_{}", self.calls), "type": "function", "function": function}));
        }
        if !calls.is_empty() {
            message["tool_calls"] = json!(calls);
        }
        Some(if is_ollama {
            json!({"message": message, "done": true})
        } else {
            json!({"choices": [{"message": message, "finish_reason": "stop"}]})
        })
    }

    fn show(&mut self, request: &Value) {
        let (messages, seen) = (list(&request["messages"]), list(&self.seen["messages"]));
        let goes_on = !seen.is_empty() && messages.len() > seen.len() && messages.starts_with(seen);
        note(if goes_on {
            "the model sees all that it saw before, and this"
        } else {
            "the model sees only this"
        });
        let tools = list(&request["tools"]);
        if !goes_on || request["tools"] != self.seen["tools"] {
            for tool in tools.iter().map(|tool| &tool["function"]) {
                show(
                    "  function",
                    &format!("{}  {}", spelling(tool), text(&tool["description"])),
                );
            }
        }
        for message in &messages[if goes_on { seen.len() } else { 0 }..] {
            let mut lines = text(&message["content"]).to_string();
            for call in list(&message["tool_calls"]) {
                lines += &format!("\n{} {}", text(&call["function"]["name"]), arguments(call));
            }
            show(&format!("  {}", text(&message["role"])), &lines);
        }
        if let Some(tool) = tools.first() {
            note(&format!(
                "to call a function, give it a line: {}. Other text is the answer",
                spelling(&tool["function"])
            ));
        }
        if request["think"] == true {
            note(&format!("to think first, start a line with {THINKING}"));
        }
        note("type the model's reply, and end it with an empty line; Ctrl-C leaves");
        self.seen = request.clone();
    }
}

/// A call to this tool, as it is typed.
fn spelling(tool: &Value) -> String {
    let names = tool["parameters"]["properties"]
        .as_object()
        .into_iter()
        .flat_map(Map::keys);
    let arguments: Vec<_> = names.map(|name| format!("\"{name}\": \"…\"")).collect();
    format!("{} {{{}}}", text(&tool["name"]), arguments.join(", "))
}

/// The lines up to an empty one. Empty lines before the first are skipped.
fn read() -> Option<String> {
    let mut lines = Vec::new();
    while let Some(line) = ask("model> ") {
        if !line.is_empty() {
            lines.push(line);
        } else if !lines.is_empty() {
            break;
        }
    }
    (!lines.is_empty()).then(|| lines.join("\n"))
}

/// Does a service's work: it picks the thinking and the calls out of the text.
fn parse(typed: &str, request: &Value) -> Result<Reply, String> {
    let mut reply = Reply::default();
    for line in typed.lines() {
        if let Some(thought) = line
            .strip_prefix(THINKING)
            .filter(|_| request["think"] == true)
        {
            reply.thinking += thought;
        } else if let Some(call) = call(line, list(&request["tools"]))? {
            reply.calls.push(call);
        } else {
            reply.content += &format!("{line}\n");
        }
    }
    Ok(reply)
}

/// Reads `Price {"item": "lamp"}`.
/// The name may be of no tool, to see what the lesson does about that.
fn call(line: &str, tools: &[Value]) -> Result<Option<(String, Value)>, String> {
    // The lessons show a call with this label.
    let line = line.trim().trim_start_matches("Call:").trim();
    let is_name = |c: char| c.is_ascii_alphanumeric() || "_-".contains(c);
    let (name, rest) = line.split_at(line.find(|c| !is_name(c)).unwrap_or(line.len()));
    let tool = tools
        .iter()
        .map(|tool| &tool["function"])
        .find(|tool| tool["name"] == name);
    match (serde_json::from_str::<Map<_, _>>(rest), tool) {
        (Ok(arguments), _) if !name.is_empty() && !tools.is_empty() => {
            Ok(Some((name.into(), arguments.into())))
        }
        (_, Some(_)) if rest.is_empty() => Ok(Some((name.into(), json!({})))),
        (_, Some(tool)) if rest.trim_start().starts_with(['{', '[', '(']) => Err(format!(
            "that call's arguments are not a JSON object. Type the reply again, as: {}",
            spelling(tool)
        )),
        _ => Ok(None),
    }
}
