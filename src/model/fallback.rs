//! Changes a request that a hosted service has refused. `hosted.rs` calls this.
//!
//! Each model refuses other parameters, and none of them is worth ending a run for. If the error
//! names a tool or a parameter, only that is changed. Otherwise the optional parameters are left
//! out: first those that we added, and then those that the user asked for.

use serde_json::{Value, json};

use super::{Options, Request};
use crate::text;

const THINKING_SWITCHES: [&str; 3] = ["reasoning_effort", "enable_thinking", "thinking"];
/// The other parameters that can be left out.
const OPTIONAL: [&str; 8] = [
    "stop_sequences",
    "stop",
    "temperature",
    "seed",
    "stream_options",
    "cache_control",
    "max_tokens",
    "max_completion_tokens",
];

#[derive(Clone, Default)]
pub struct Fallback {
    /// Each refused parameter, and the value to send in its place. Null leaves it out.
    replaced: Vec<(&'static str, Value)>,
    refused_tools: Vec<String>,
    /// Whether the model thinks although the user did not ask for that.
    pub must_think: bool,
    /// The changes that the user should be told of.
    pub notices: Vec<String>,
}

impl Fallback {
    pub fn without_refused_tools(&self, request: &Request) -> Request {
        let mut request = request.clone();
        request
            .tools
            .retain(|tool| !self.refused_tools.contains(&tool.name));
        request
    }

    pub fn apply(&self, mut body: Value) -> Value {
        for (name, value) in &self.replaced {
            body[name] = value.clone();
        }
        if let Some(fields) = body.as_object_mut() {
            fields.retain(|_, value| !value.is_null());
        }
        body
    }

    /// Makes the next change after the error `said`. Returns false if none is left to try.
    pub fn change(
        &mut self,
        said: &str,
        body: &Value,
        request: &Request,
        options: &Options,
    ) -> bool {
        if let Some(tool) = named_tool(said, request) {
            self.notices.push(format!(
                "The tool {tool} is left out, because the service refused it: {said}"
            ));
            self.refused_tools.push(tool.into());
            return true;
        }
        let is_asked_for = |name: &str| {
            matches!(name, "temperature" | "seed")
                || options.think && THINKING_SWITCHES.contains(&name)
        };
        let mut changes = Vec::from_iter(named_change(said, body));
        changes.retain(|change| !self.replaced.contains(change));
        for asked_for in [false, true] {
            if changes.is_empty() {
                let names = optional(body).filter(|name| is_asked_for(name) == asked_for);
                changes.extend(names.map(|name| (name, Value::Null)));
            }
        }
        for (name, value) in &changes {
            // If thinking cannot be switched off, it would use up the limit on the reply.
            self.must_think |= THINKING_SWITCHES.contains(name) && value != "none";
            if is_asked_for(name) && (value.is_null() || value == "none") {
                let flag = if THINKING_SWITCHES.contains(name) {
                    "think"
                } else {
                    name
                };
                self.notices.push(format!(
                    "The request went without --{flag}, because the service said: {said}"
                ));
            }
        }
        self.replaced.extend_from_slice(&changes);
        !changes.is_empty()
    }
}

/// The parameters of `body` that can be left out.
fn optional(body: &Value) -> impl Iterator<Item = &'static str> {
    // Only the Messages API has no `stream_options`, and it requires `max_tokens`.
    let is_required = |name: &str| name == "max_tokens" && body["stream_options"].is_null();
    let names = OPTIONAL.into_iter().chain(THINKING_SWITCHES);
    names.filter(move |name| !body[name].is_null() && !is_required(name))
}

/// An imported tool that the error points at, as in `tools.5.input_schema` or `tools[5].function`.
fn named_tool<'a>(said: &str, request: &'a Request) -> Option<&'a str> {
    let pattern = text::pattern(r"(?:tools|function_declarations)[.\[]([0-9]+)");
    let position: usize = pattern.captures_iter(said).last()?[1].parse().ok()?;
    let tool = request.tools.get(position)?;
    tool.is_imported.then_some(tool.name())
}

/// A parameter that the error names, and the value to send in its place.
fn named_change(said: &str, body: &Value) -> Option<(&'static str, Value)> {
    let words: Vec<_> = said
        .split(|c: char| !c.is_alphanumeric() && c != '_')
        .collect();
    let says = |word: &str| words.contains(&word);
    let effort_is_off = body["reasoning_effort"] == "none";
    if says("reasoning_effort") && says("tools") && !effort_is_off {
        // Some models accept tools only if reasoning is explicitly off.
        Some(("reasoning_effort", json!("none")))
    } else if says("reasoning_effort") && says("low") && effort_is_off {
        // Other models list the efforts that they accept, and "none" is not among them.
        Some(("reasoning_effort", json!("low")))
    } else if says("adaptive") && body["thinking"]["type"] == "adaptive" {
        // Anthropic's older models think on a budget, which must stay below `max_tokens`.
        Some((
            "thinking",
            json!({"type": "enabled", "budget_tokens": 3072}),
        ))
    } else if says("max_tokens") && body["max_tokens"].as_u64() > Some(4096) {
        Some(("max_tokens", json!(4096)))
    } else {
        Some((optional(body).find(|name| says(name))?, Value::Null))
    }
}
