//! Making a recording, for scripts/record-lessons. `LESSON_RECORD` names the file to write.
//!
//! The replies are the live model's, untouched. If `LESSON_SCRIPT` names a JSON list of messages, they
//! are those, and the recording says that it is scripted. The tools are real either way.

use std::fs::File;
use std::io::Write;
use std::sync::{Arc, Mutex};

use serde_json::{Value, json};

use super::arguments::Arguments;
use super::connect::{self, Api, Service};
use super::replay::SCRIPTED;
use super::server::{Sink, StandIn};
use super::{Result, recording};

enum Source {
    Live(Service),
    Script(Vec<Value>),
}

struct Recorder {
    source: Source,
    /// The step, and the file.
    state: Mutex<(usize, File)>,
}

pub fn start(path: &str, api: Api, arguments: &Arguments) -> Result<Arc<dyn StandIn>> {
    let source = match connect::variable("LESSON_SCRIPT") {
        Some(script) => Source::Script(serde_json::from_str(&std::fs::read_to_string(script)?)?),
        None => {
            Source::Live(connect::ollama(api)?.ok_or("Recording needs a model. Run it under scripts/with-ollama.")?)
        }
    };
    let recorder = Recorder { source, state: Mutex::new((0, File::create(path)?)) };
    let (model, date) = (recorder.model(), chrono::Local::now().date_naive().to_string());
    let mut header =
        json!({"model": model, "date": date, "question": arguments.question, "flags": arguments.own_flags});
    if let Some(code) = recording::library_lesson() {
        header["code"] = json!(code);
    }
    writeln!(recorder.state.lock()?.1, "{header}")?;
    Ok(Arc::new(recorder))
}

impl StandIn for Recorder {
    fn model(&self) -> String {
        match &self.source {
            Source::Live(service) => service.model.clone(),
            Source::Script(_) => SCRIPTED.into(),
        }
    }

    fn reply(&self, path: &str, request: &Value, send: Sink) -> Result<()> {
        let (step, file) = &mut *self.state.lock()?;
        let chunks: Vec<Value> = match &self.source {
            _ if in_trunk(request)?.is_some() => in_trunk(request)?.unwrap_or_default(),
            Source::Live(Service { http, url, key, .. }) => {
                let body = connect::post(http, &format!("{url}{path}"), key.as_deref(), request)?;
                serde_json::Deserializer::from_reader(body).into_iter().collect::<serde_json::Result<_>>()?
            }
            Source::Script(replies) => {
                let reply = replies.get(*step).ok_or("The script has no reply left.")?;
                if path == "/api/chat" { ollama_chunks(reply) } else { vec![completion(reply, *step)] }
            }
        };
        *step += 1;
        writeln!(file, "{}", json!({"step": step, "request": request, "chunks": chunks}))?;
        chunks.iter().for_each(send);
        Ok(())
    }

    fn tool(&self, name: &str, run: &dyn Fn() -> Result<String>) -> Result<String> {
        let result = run()?;
        let (step, file) = &mut *self.state.lock()?;
        writeln!(file, "{}", json!({"step": step, "tool": name, "result": result}))?;
        Ok(result)
    }
}

/// A scripted message as Ollama would stream it, a word at a time.
fn ollama_chunks(reply: &Value) -> Vec<Value> {
    let mut chunks = Vec::new();
    for field in ["thinking", "content"] {
        let words = reply[field].as_str().unwrap_or_default().split_inclusive(' ');
        chunks.extend(words.map(|word| json!({"message": {"role": "assistant", field: word}, "done": false})));
    }
    chunks.push(json!({"message": {"role": "assistant", "content": ""}, "done": true}));
    chunks
}

/// A scripted message as an OpenAI-compatible service would send it. A call is `[name, arguments]`.
fn completion(reply: &Value, step: usize) -> Value {
    let mut message = json!({"role": "assistant", "content": reply["content"].as_str().unwrap_or_default()});
    if let Some(calls) = reply["calls"].as_array() {
        let call = |(index, call): (usize, &Value)| {
            let function = json!({"name": call[0], "arguments": call[1].to_string()});
            json!({"id": format!("call_{step}_{index}"), "type": "function", "function": function})
        };
        message["tool_calls"] = calls.iter().enumerate().map(call).collect();
    }
    json!({"choices": [{"message": message}]})
}

/// The reply to this very request in the recording that `LESSON_TRUNK` names. Asked again, the service would give
/// its calls new ids, and a replay could no longer follow either run according to what the user types.
fn in_trunk(request: &Value) -> Result<Option<Vec<Value>>> {
    let Some(trunk) = connect::variable("LESSON_TRUNK") else { return Ok(None) };
    let text = std::fs::read_to_string(trunk)?;
    let mut lines = serde_json::Deserializer::from_str(&text).into_iter::<Value>().flatten();
    Ok(lines.find(|line| line["request"] == *request).and_then(|line| line["chunks"].as_array().cloned()))
}
