//! A server's tool as one of ours. The loop cannot tell the difference.

use std::sync::{Arc, Mutex, PoisonError};

use serde_json::Value;

use super::client::Client;
use super::error::Error;
use crate::tool::{Args, Context, Tool, ToolError};
use crate::{Cancel, Spec, text};

pub type Permit = dyn Fn(&str, &Args, &Cancel) -> Result<(), ToolError> + Send + Sync;

pub struct ServerTool {
    /// What the server calls it. The spec has the name that the model sees.
    pub own_name: String,
    spec: Spec,
    client: Arc<Mutex<Client>>,
    permit: Arc<Permit>,
}

impl ServerTool {
    /// The tool that one entry of `tools/list` describes.
    pub fn new(
        entry: &Value,
        taken: &[String],
        client: Arc<Mutex<Client>>,
        permit: Arc<Permit>,
    ) -> Option<Self> {
        let own_name = entry["name"].as_str()?;
        let description = entry["description"]
            .as_str()
            .or(entry["title"].as_str())
            .unwrap_or(own_name);
        let spec = Spec::from_schema(
            &free_name(own_name, taken),
            description,
            entry["inputSchema"].clone(),
        );
        Some(Self {
            own_name: own_name.into(),
            spec,
            client,
            permit,
        })
    }
}

// `read_only` stays false. A server's `readOnlyHint` is only what it says of itself.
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
fn free_name(wanted: &str, taken: &[String]) -> String {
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

/// A result is a list of blocks. It may come as JSON too, which only repeats the blocks if they have any content.
fn observation(result: &Value) -> String {
    let blocks = result["content"].as_array().map_or(&[][..], Vec::as_slice);
    let mut parts: Vec<String> = blocks.iter().map(block).collect();
    if !result["structuredContent"].is_null()
        && blocks.iter().all(|block| block["type"] == "resource_link")
    {
        parts.push(result["structuredContent"].to_string());
    }
    parts.join("\n")
}

/// Our models read only text, so a picture or a sound is named and left out.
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
