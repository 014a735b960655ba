//! A lesson's recording, `lessons/*/recordings/*.jsonl`. It is no run file: a lesson has a loop of its own, so
//! it holds no events, only each request as it was posted and the chunks that came back.

use std::path::Path;

use serde_json::Value;

use super::Part;
use crate::{Call, Reply};

pub struct Lesson {
    pub model: String,
    pub date: String,
    pub question: String,
    pub flags: Vec<String>,
    pub lines: Vec<Line>,
}

impl Lesson {
    /// The command that plays the recording at `path`.
    pub fn command(&self, path: &Path) -> String {
        let path = path.canonicalize().unwrap_or_default();
        let folder = path
            .parent()
            .filter(|folder| folder.ends_with("recordings"));
        let name = folder
            .and_then(|folder| folder.parent()?.file_name()?.to_str())
            .unwrap_or("NAME");
        let questions = self.question.lines().map(quoted);
        let flags = self.flags.iter().map(|flag| quoted(flag));
        let words: Vec<_> = questions.chain(["--".into()]).chain(flags).collect();
        format!("cargo lesson {} {} --replay", quoted(name), words.join(" "))
    }
}

/// A word for a shell, which must not act on anything in it.
fn quoted(word: &str) -> String {
    let is_plain = word
        .chars()
        .all(|c| c.is_ascii_alphanumeric() || "_-".contains(c));
    if is_plain {
        word.into()
    } else {
        format!("'{}'", word.replace('\'', "'\\''"))
    }
}

pub enum Line {
    /// An older recording of the library's requests has only the replies.
    Exchange(Option<Sent>, Box<Reply>),
    /// What a tool said, where that depends on the day or the machine.
    Tool { name: String, result: String },
}

/// A request, in Ollama's API or the OpenAI-compatible one.
pub struct Sent {
    pub functions: Vec<Part>,
    pub messages: Vec<Part>,
    /// Every other field, as JSON.
    pub settings: String,
}

/// `None` if `file` does not start as a lesson's recording does.
pub fn parse(file: &str) -> Option<Result<Lesson, String>> {
    let mut lines = file
        .lines()
        .zip(1..)
        .filter(|(line, _)| !line.trim().is_empty());
    let header: Value = serde_json::from_str(lines.next()?.0).ok()?;
    let (model, question) = (
        header["model"].as_str()?.into(),
        header["question"].as_str()?.into(),
    );
    let flags = header["flags"].as_array()?.iter().map(text).collect();

    let damaged =
        |number| format!("line {number} is damaged. Restore the recording with `git restore`.");
    let lines: Result<_, _> = lines
        .map(|(json, number)| line(json).ok_or_else(|| damaged(number)))
        .collect();
    Some(lines.map(|lines| Lesson {
        model,
        date: text(&header["date"]),
        question,
        flags,
        lines,
    }))
}

fn line(json: &str) -> Option<Line> {
    let line: Value = serde_json::from_str(json).ok()?;
    if let Some(chunks) = line["chunks"].as_array() {
        return Some(Line::Exchange(
            sent(&line["request"]),
            Box::new(reply(chunks)),
        ));
    }
    Some(Line::Tool {
        name: line["tool"].as_str()?.into(),
        result: line["result"].as_str()?.into(),
    })
}

fn sent(request: &Value) -> Option<Sent> {
    let mut settings = request.as_object()?.clone();
    settings.retain(|name, _| name != "messages" && name != "tools");
    Some(Sent {
        functions: list(&request["tools"])
            .iter()
            .map(|tool| function(&tool["function"]))
            .collect(),
        messages: list(&request["messages"]).iter().map(message).collect(),
        settings: Value::Object(settings).to_string(),
    })
}

fn function(function: &Value) -> Part {
    let label = format!("function {}", text(&function["name"]));
    Part {
        label,
        text: format!(
            "{}\n{}",
            text(&function["description"]),
            function["parameters"]
        ),
    }
}

fn message(message: &Value) -> Part {
    let mut lines = vec![text(&message["content"])];
    if !thinking(message).is_empty() {
        lines.insert(0, format!("(thinking) {}", thinking(message)));
    }
    lines.extend(calls(message).map(|call| format!("{} {}", call.tool, call.input)));
    lines.retain(|line| !line.is_empty());
    Part {
        label: text(&message["role"]),
        text: lines.join("\n"),
    }
}

/// Joins the chunks. Ollama's hold `message`, and the other API's hold it inside `choices`.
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
        reply.usage.prompt =
            count("prompt_eval_count", "prompt_tokens").unwrap_or(reply.usage.prompt);
        reply.usage.generated =
            count("eval_count", "completion_tokens").unwrap_or(reply.usage.generated);
    }
    reply
}

fn calls(message: &Value) -> impl Iterator<Item = Call> {
    let functions = list(&message["tool_calls"])
        .iter()
        .map(|call| &call["function"]);
    functions.map(|function| Call::new(text(&function["name"]), text(&function["arguments"])))
}

fn thinking(message: &Value) -> String {
    ["thinking", "reasoning", "reasoning_content"]
        .map(|field| text(&message[field]))
        .concat()
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// A string as it is, and anything else as JSON: one API sends arguments as a string, and the other as an object.
fn text(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        other => other.to_string(),
    }
}
