//! Making a recording, for scripts/record-lessons. `LESSON_RECORD` names the file to write.
//!
//! The replies are the live model's, untouched.

use std::fs::File;
use std::io::Write;
use std::sync::{Arc, Mutex};

use serde_json::{Value, json};

use super::Result;
use super::arguments::Arguments;
use super::connect::{self, Api, Service};
use super::server::{Sink, StandIn};

struct Recorder {
    service: Service,
    /// The step, and the file.
    state: Mutex<(usize, File)>,
}

pub fn start(path: &str, api: Api, arguments: &Arguments) -> Result<Arc<dyn StandIn>> {
    let service = connect::ollama(api)?
        .ok_or("Recording needs a model. Run it under scripts/with-ollama.")?;
    let recorder = Recorder {
        service,
        state: Mutex::new((0, File::create(path)?)),
    };
    let (model, date) = (
        recorder.model(),
        chrono::Local::now().date_naive().to_string(),
    );
    let header = json!({"model": model, "date": date, "question": arguments.question, "flags": arguments.own_flags});
    writeln!(recorder.state.lock()?.1, "{header}")?;
    Ok(Arc::new(recorder))
}

impl StandIn for Recorder {
    fn model(&self) -> String {
        self.service.model.clone()
    }

    fn reply(&self, path: &str, request: &Value, send: Sink) -> Result<()> {
        let (step, file) = &mut *self.state.lock()?;
        let chunks: Vec<Value> = match in_trunk(request)? {
            Some(chunks) => chunks,
            None => {
                let Service { http, url, key, .. } = &self.service;
                let body = connect::post(http, &format!("{url}{path}"), key.as_deref(), request)?;
                serde_json::Deserializer::from_reader(body)
                    .into_iter()
                    .collect::<serde_json::Result<_>>()?
            }
        };
        *step += 1;
        writeln!(
            file,
            "{}",
            json!({"step": step, "request": request, "chunks": chunks})
        )?;
        chunks.iter().for_each(send);
        Ok(())
    }

    fn tool(&self, name: &str, run: &dyn Fn() -> Result<String>) -> Result<String> {
        let result = run()?;
        let (step, file) = &mut *self.state.lock()?;
        writeln!(
            file,
            "{}",
            json!({"step": step, "tool": name, "result": result})
        )?;
        Ok(result)
    }
}

/// The reply to this very request in the recording that `LESSON_TRUNK` names. Asked again, the
/// service would give its calls new ids, and a replay could no longer follow either run according
/// to what the user types.
fn in_trunk(request: &Value) -> Result<Option<Vec<Value>>> {
    let Some(trunk) = connect::variable("LESSON_TRUNK") else {
        return Ok(None);
    };
    let text = std::fs::read_to_string(trunk)?;
    let mut lines = serde_json::Deserializer::from_str(&text)
        .into_iter::<Value>()
        .flatten();
    Ok(lines
        .find(|line| line["request"] == *request)
        .and_then(|line| line["chunks"].as_array().cloned()))
}
