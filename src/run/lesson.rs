//! Reads a lesson's recording, `lessons/*/recordings/*.jsonl`. A lesson has its own loop, so the
//! file holds no events: only each HTTP request, and the chunks of its response.

use std::path::Path;

use serde::Deserialize;
use serde_json::Value;

use super::requests::Part;
use crate::{Call, Reply};

#[derive(Deserialize)]
pub struct Lesson {
    pub model: String,
    #[serde(default)]
    pub date: String,
    pub question: String,
    pub flags: Vec<String>,
    #[serde(skip)]
    pub lines: Vec<Line>,
}

pub enum Line {
    /// An older recording has only the replies.
    Exchange(Option<Sent>, Box<Reply>),
    /// A tool's result that depends on the day or the machine.
    Tool { name: String, result: String },
}

/// A request, in Ollama's API or the OpenAI-compatible one.
pub struct Sent {
    pub functions: Vec<Part>,
    pub messages: Vec<Part>,
    /// Every other field, as JSON.
    pub settings: String,
}

impl Lesson {
    /// Returns `None` if the file is not a lesson's recording.
    pub fn parse(bytes: &[u8]) -> Result<Option<Self>, String> {
        let file = super::decode(bytes)?;
        let numbered = file.lines().zip(1..);
        let mut lines = numbered.filter(|(line, _)| !line.trim().is_empty());
        let Ok(mut lesson) = serde_json::from_str::<Self>(lines.next().unwrap_or_default().0)
        else {
            return Ok(None);
        };
        for (json, number) in lines {
            lesson.lines.push(line(json).ok_or(format!(
                "line {number} is damaged. Restore the recording with `git restore`."
            ))?);
        }
        Ok(Some(lesson))
    }

    /// The command that plays the recording at `path`.
    pub fn command(&self, path: &Path) -> String {
        let path = path.canonicalize().unwrap_or_default();
        let names: Vec<_> = path.iter().map(|name| name.to_string_lossy()).collect();
        let mut words = match &names[..] {
            [.., lesson, folder, _] if folder == "recordings" => vec![quoted(lesson)],
            _ => vec!["NAME".into()],
        };
        words.extend(self.question.lines().map(quoted));
        words.push("--".into());
        words.extend(self.flags.iter().map(|flag| quoted(flag)));
        format!("cargo lesson {} --replay", words.join(" "))
    }
}

/// Quotes a word for a shell.
fn quoted(word: &str) -> String {
    if word
        .chars()
        .all(|c| c.is_ascii_alphanumeric() || "_-".contains(c))
    {
        word.into()
    } else {
        format!("'{}'", word.replace('\'', "'\\''"))
    }
}

fn line(json: &str) -> Option<Line> {
    let line: Value = serde_json::from_str(json).ok()?;
    Some(match line["chunks"].as_array() {
        Some(chunks) => Line::Exchange(sent(&line["request"]), Box::new(reply(chunks))),
        None => Line::Tool {
            name: line["tool"].as_str()?.into(),
            result: line["result"].as_str()?.into(),
        },
    })
}

fn sent(request: &Value) -> Option<Sent> {
    let mut settings = request.as_object()?.clone();
    settings.retain(|name, _| name != "messages" && name != "tools");
    let function = |tool: &Value| {
        Part::function(
            &text(&tool["name"]),
            &text(&tool["description"]),
            &tool["parameters"],
        )
    };
    let message = |message: &Value| {
        let (role, content) = (text(&message["role"]), text(&message["content"]));
        Part::message(&role, &thinking(message), &content, &calls(message))
    };
    Some(Sent {
        functions: functions(&request["tools"]).map(function).collect(),
        messages: request["messages"]
            .as_array()?
            .iter()
            .map(message)
            .collect(),
        settings: Value::Object(settings).to_string(),
    })
}

/// Joins the chunks. Ollama's have `message` at the top, and OpenAI's have it inside `choices`.
fn reply(chunks: &[Value]) -> Reply {
    let mut reply = Reply::default();
    for chunk in chunks {
        let choice = &chunk["choices"][0];
        let message = chunk.get("message").unwrap_or(&choice["message"]);
        reply.content += &text(&message["content"]);
        reply.thinking.text += &thinking(message);
        reply.calls.extend(calls(message));
        reply.cut_off |= chunk["done_reason"] == "length" || choice["finish_reason"] == "length";

        let count =
            |ollama: &str, openai: &str| chunk[ollama].as_u64().or(chunk["usage"][openai].as_u64());
        let usage = &mut reply.usage;
        usage.prompt = count("prompt_eval_count", "prompt_tokens").unwrap_or(usage.prompt);
        usage.generated = count("eval_count", "completion_tokens").unwrap_or(usage.generated);
    }
    reply
}

fn calls(message: &Value) -> Vec<Call> {
    functions(&message["tool_calls"])
        .map(|call| Call::new(text(&call["name"]), text(&call["arguments"])))
        .collect()
}

fn thinking(message: &Value) -> String {
    ["thinking", "reasoning", "reasoning_content"]
        .map(|field| text(&message[field]))
        .concat()
}

/// The `function` of each item in a list of tools or calls.
fn functions(list: &Value) -> impl Iterator<Item = &Value> {
    let items = list.as_array().into_iter().flatten();
    items.map(|item| &item["function"])
}

/// A string as it is, and any other value as JSON. OpenAI sends arguments as a string, and Ollama
/// as an object.
fn text(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        other => other.to_string(),
    }
}
