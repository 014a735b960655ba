//! Implements [`Tool`] for a server's tool, so that the loop calls it like any other. `client` sends
//! the calls.

use std::sync::{Arc, Mutex, PoisonError};

use serde_json::Value;

use super::client::Client;
use super::error::Error;
use crate::tool::{Args, Context, Tool, ToolError};
use crate::{Cancel, Spec, text};

pub type Permit = dyn Fn(&str, &Args, &Cancel) -> Result<(), ToolError> + Send + Sync;

pub struct ServerTool {
    /// The server's name for it. The spec has the name that the model sees.
    pub own_name: String,
    pub(super) spec: Spec,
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
        match client.call_tool(&self.own_name, args.to_json(), context.cancel()) {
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
    // Python's SDK wraps a plain value in `result`.
    if !(json.is_null() || is_same || json["result"] == text) {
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
