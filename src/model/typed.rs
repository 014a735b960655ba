//! Turns the text of a person who plays the model into a reply. `--provider human` and the
//! playground call this.

use serde_json::Value;

use super::Request;
use crate::{Call, Reply, Spec};

impl Request {
    /// Does for typed `text` what a server does for a model: it ends the reply at a stop word, and
    /// takes a line such as `Search {"query": "tides"}` as a function call. Returns the reply, and
    /// the text that the stop word cut off.
    pub fn typed_reply<'a>(&self, text: &'a str) -> (Reply, &'a str) {
        let stops = self.stop.iter().filter_map(|word| text.find(word));
        let (kept, lost) = text.split_at(stops.min().unwrap_or(text.len()));
        let mut reply = Reply::default();
        let mut prose = Vec::new();
        for line in kept.lines() {
            match call(line.trim(), &self.tools) {
                Some(call) => reply.calls.push(call),
                None => prose.push(line),
            }
        }
        reply.content = prose.join("\n");
        (reply, lost)
    }
}

/// Reads `Search {"query": "tides"}`, or the same as a service sends it: `{"name": …, "arguments":
/// …}`.
fn call(line: &str, tools: &[Spec]) -> Option<Call> {
    if tools.is_empty() {
        return None;
    }
    let (name, arguments) = line.split_at(line.find('{')?);
    let name = name.trim();
    let json = serde_json::from_str::<Value>(arguments).ok();
    if name.is_empty() {
        let json = json?;
        let arguments = json.get("arguments")?;
        let input = arguments
            .as_str()
            .map_or_else(|| arguments.to_string(), String::from);
        return Some(Call::new(json["name"].as_str()?, input));
    }
    // Either the name or the JSON may be wrong, to see what the loop does about it.
    let is_name = name
        .chars()
        .all(|c| c.is_ascii_alphanumeric() || "_-".contains(c));
    (is_name && (json.is_some() || tools.iter().any(|tool| tool.answers_to(name))))
        .then(|| Call::new(name, arguments))
}
