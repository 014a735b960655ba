//! Implements [`Tool`] for a server's tool, so that the loop calls it like any other. `client` sends
//! the calls.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use serde_json::Value;

use super::client::Client;
use super::error::Error;
use crate::tool::{Args, Context, Tool, ToolError};
use crate::{Cancel, Event, Spec, text};

/// A server may report its progress far more often than a person can read.
const REPORT_INTERVAL: Duration = Duration::from_secs(1);

pub type Permit = dyn Fn(&str, &Args, &Cancel) -> Result<(), ToolError> + Send + Sync;

pub struct ServerTool {
    /// The server's name for it. The spec has the name that the model sees.
    pub own_name: String,
    pub(super) spec: Spec,
    /// What the server tells a model about its tools.
    pub(super) instructions: Option<Arc<str>>,
    pub(super) client: Arc<Mutex<Client>>,
    pub(super) permit: Arc<Permit>,
}

// `read_only` stays false. Nothing proves that a server's `readOnlyHint` is true.
impl Tool for ServerTool {
    fn spec(&self) -> Spec {
        self.spec.clone()
    }

    fn run(&self, args: &Args, context: &mut Context) -> Result<String, ToolError> {
        (self.permit)(self.spec.name(), args, context.cancel())?;
        let mut client = self.client.lock().unwrap_or_else(PoisonError::into_inner);
        let mut next_report = Instant::now();
        let mut on_progress = |progress: &Value| {
            if Instant::now() >= next_report {
                next_report = Instant::now() + REPORT_INTERVAL;
                (context.report)(&Event::said_by("progress", &describe(progress), false));
            }
        };
        match client.call_tool(
            &self.own_name,
            args.to_json(),
            context.cancel,
            &mut on_progress,
        ) {
            Ok(result) if result["isError"] == true => match observation(&result) {
                reason if reason.trim().is_empty() => {
                    Err("The tool failed, and gave no reason.".into())
                }
                reason => Err(reason.into()),
            },
            Ok(result) => Ok(observation(&result)),
            Err(error @ (Error::Ended(_) | Error::Late(..) | Error::Cancelled)) => {
                Err(ToolError::passing(format!(
                    "{error}\nThe call may or may not have taken effect."
                )))
            }
            Err(error) => Err(error.to_string().into()),
        }
    }

    fn background(&self, room: usize) -> Option<String> {
        Some(text::shorten(self.instructions.as_ref()?, room))
    }
}

/// A progress notification, as in `3 of 12: reading the index`.
fn describe(progress: &Value) -> String {
    let mut line = progress["progress"]
        .as_f64()
        .unwrap_or_default()
        .to_string();
    if let Some(total) = progress["total"].as_f64() {
        line += &format!(" of {total}");
    }
    if let Some(message) = progress["message"].as_str() {
        line += &format!(": {message}");
    }
    text::shorten(&text::one_line(&line), 100)
}

/// A name that every model service accepts, and that no other tool has.
pub fn unique_name(wanted: &str, taken: &[String]) -> String {
    let safe = |c: char| {
        if c.is_ascii_alphanumeric() || c == '-' {
            c
        } else {
            '_'
        }
    };
    let mut stem: String = wanted.chars().take(56).map(safe).collect();
    if !stem
        .trim_start_matches('_')
        .starts_with(|c: char| c.is_ascii_alphabetic())
    {
        stem = format!("tool_{stem}").trim_end_matches('_').into();
    }
    // ReAct ends a question with an action called Finish.
    let is_taken = |name: &String| taken.contains(name) || text::letters(name) == "finish";
    let (mut name, mut number) = (stem.clone(), 1);
    while is_taken(&name) {
        number += 1;
        name = format!("{stem}_{number}");
    }
    name
}

/// A result is a list of blocks, and may have JSON too. The JSON is left out if the blocks repeat
/// it. Some servers put only a summary in the blocks.
fn observation(result: &Value) -> String {
    let blocks = result["content"].as_array().into_iter().flatten();
    let mut parts: Vec<String> = blocks.map(block).collect();
    let json = &result["structuredContent"];
    let text = parts.join("\n");
    let is_same = serde_json::from_str::<Value>(&text).is_ok_and(|other| other == *json);
    // Many servers only wrap the text or the blocks in an object, as in `{"result": …}`.
    let is_wrapper = json.as_object().is_some_and(|fields| {
        let is_repeat = |value: &Value| *value == text || *value == result["content"];
        fields.len() == 1 && fields.values().all(is_repeat)
    });
    if !(json.is_null() || is_same || is_wrapper) {
        parts.push(json.to_string());
    }
    parts.join("\n")
}

/// The model reads only text, so a picture or a sound becomes a note.
fn block(block: &Value) -> String {
    // An embedded resource has its content one level down.
    let content = block.get("resource").unwrap_or(block);
    if let Some(text) = content["text"].as_str() {
        return text.into();
    }
    let facts = [
        &block["type"],
        &content["mimeType"],
        &content["name"],
        &content["uri"],
        &content["description"],
    ];
    let facts: Vec<&str> = facts.into_iter().filter_map(Value::as_str).collect();
    format!(
        "[Content not shown: {}]",
        text::shorten(&facts.join(", "), 100)
    )
}
