//! Ollama's other endpoints: list the installed models, read a model's details, and download a
//! model.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{LazyLock, OnceLock};

use serde_json::{Value, json};

use super::Ollama;
use crate::Cancel;
use crate::http::lines::Framing;
use crate::model::draft::Draft;
use crate::model::error::Cause;
use crate::model::{Error, Flow};

/// The defaults of Ollama and of most models suit prose. An agent must copy names, numbers and a
/// format that it has just read, and each penalty discourages that.
const SAMPLING: [(&str, f64); 4] = [
    ("temperature", 0.2),
    ("repeat_penalty", 1.0),
    ("presence_penalty", 0.0),
    ("frequency_penalty", 0.0),
];
const UNKNOWN_WINDOW: usize = 8192;

/// The details that we assume until the server has reported any.
static ASSUMED: LazyLock<Details> = LazyLock::new(|| details(&Value::Null));

#[derive(Clone)]
pub struct Details {
    pub architecture: String,
    pub parameters: Option<u64>,
    /// The window that the model was trained for.
    trained_window: Option<usize>,
    /// The window that the model's own settings name.
    own_window: Option<usize>,
    /// The model's own stop words.
    pub stop: Vec<String>,
    /// The model's own value for each option in [`SAMPLING`].
    own: [Option<f64>; SAMPLING.len()],
}

impl Details {
    /// The window to ask for: `preferred`, unless the model names its own or has less.
    pub fn window(&self, preferred: usize) -> usize {
        let largest = self
            .trained_window
            .or(self.own_window)
            .unwrap_or(UNKNOWN_WINDOW);
        self.own_window.unwrap_or(preferred).min(largest)
    }

    /// The sampling options to send. The model's own value is kept if it is lower than ours. It is
    /// also kept during thinking, where it prevents endless repetition.
    pub fn sampling(&self, thinks: bool) -> Vec<(&'static str, f64)> {
        let mut options = Vec::new();
        for ((name, ours), own) in SAMPLING.into_iter().zip(self.own) {
            if !own.is_some_and(|own| thinks || own < ours) {
                options.push((name, ours));
            }
        }
        options
    }
}

/// Caches a model's details. They must not change, because Ollama reloads the model whenever
/// `num_ctx` changes.
#[derive(Default)]
pub struct DetailsCache {
    details: OnceLock<Details>,
    asked: AtomicBool,
}

impl DetailsCache {
    /// Stops asking for details. A server that can chat but has given no details never will.
    pub fn stop_asking(&self) {
        self.details.get_or_init(|| ASSUMED.clone());
    }
}

impl Ollama {
    /// A failure is not cached, because the user may still start the server or pull the model. The
    /// chat request reports it. Only a busy server is an error here: a guessed window would make it
    /// reload the model.
    pub(crate) fn details(&self, cancel: &Cancel) -> Result<&Details, Error> {
        self.cache.asked.store(true, Ordering::Relaxed);
        if let Some(details) = self.cache.details.get() {
            return Ok(details);
        }
        match self.show(&self.model, cancel) {
            Ok(show) => Ok(self.cache.details.get_or_init(|| details(&show))),
            Err(error) if error.cause == Cause::Busy => Err(error),
            Err(_) => Ok(&ASSUMED),
        }
    }

    /// This is called often and cannot be cancelled, so it asks the server at most once.
    pub(super) fn cached_details(&self) -> &Details {
        if !self.cache.asked.load(Ordering::Relaxed) {
            self.details(&Cancel::default()).ok();
        }
        self.cache.details.get().unwrap_or(&ASSUMED)
    }

    fn show(&self, model: &str, cancel: &Cancel) -> Result<Value, Error> {
        self.service
            .ask("/api/show", Some(&json!({"model": model})), cancel)
    }

    /// The names of the installed models, newest first.
    ///
    /// ```no_run
    /// use thinkloop::{Cancel, model::Ollama};
    ///
    /// let server = Ollama::new("", Default::default())?;
    /// let never = Cancel::default();
    /// let names = server.installed(&never)?;
    /// let newest = names.iter().find(|name| server.can_chat(name, &never));
    /// # Ok::<(), thinkloop::model::Error>(())
    /// ```
    pub fn installed(&self, cancel: &Cancel) -> Result<Vec<String>, Error> {
        let tags = self.service.ask("/api/tags", None, cancel)?;
        let models = tags["models"].as_array().into_iter().flatten();
        Ok(models
            .filter_map(|model| model["name"].as_str())
            .map(String::from)
            .collect())
    }

    /// Whether `model` can chat. An embedding model cannot.
    pub fn can_chat(&self, model: &str, cancel: &Cancel) -> bool {
        match self.show(model, cancel).unwrap_or_default()["capabilities"].as_array() {
            Some(capabilities) => capabilities.contains(&json!("completion")),
            None => !model.contains("embed"),
        }
    }

    /// Downloads this client's model. `progress` gets a status, and the completed and total bytes
    /// of one layer.
    pub(crate) fn pull(
        &self,
        cancel: &Cancel,
        progress: &mut dyn FnMut(&str, u64, u64),
    ) -> Result<(), Error> {
        let mut take = |line: &Value, _: &mut Draft| {
            let bytes = |name| line[name].as_u64().unwrap_or(0);
            progress(
                line["status"].as_str().unwrap_or_default(),
                bytes("completed"),
                bytes("total"),
            );
            line["status"] == "success"
        };
        let body = json!({"model": self.model});
        self.service.stream(
            "/api/pull",
            &body,
            Framing::Lines,
            &mut Draft::new(&mut |_| Flow::More),
            cancel,
            &mut take,
        )
    }
}

fn details(show: &Value) -> Details {
    let parameter = |wanted: &'static str| {
        let lines = show["parameters"].as_str().unwrap_or_default().lines();
        lines
            .filter_map(|line| line.split_once(' '))
            .filter(move |(name, _)| *name == wanted)
            .map(|(_, value)| value.trim())
    };
    let info = &show["model_info"];
    let architecture = info["general.architecture"].as_str().unwrap_or_default();
    let trained = info[format!("{architecture}.context_length")]
        .as_u64()
        .map(|length| length as usize)
        .filter(|length| *length > 0);
    let own = parameter("num_ctx")
        .find_map(|value| value.parse::<usize>().ok())
        .filter(|length| *length > 0);
    Details {
        architecture: architecture.into(),
        parameters: info["general.parameter_count"]
            .as_u64()
            .filter(|count| *count > 0)
            .or_else(|| size(show)),
        trained_window: trained,
        own_window: own,
        own: SAMPLING.map(|(name, _)| parameter(name).find_map(|value| value.parse().ok())),
        stop: parameter("stop")
            .map(|value| serde_json::from_str(value).unwrap_or(value.to_string()))
            .collect(),
    }
}

/// The number of parameters from a size such as `3.1B` or `360M`.
fn size(show: &Value) -> Option<u64> {
    let size = show["details"]["parameter_size"].as_str()?.trim();
    let units = [('K', 1e3), ('M', 1e6), ('B', 1e9), ('T', 1e12)];
    let count = units
        .iter()
        .find_map(|(letter, unit)| Some(size.strip_suffix(*letter)?.parse::<f64>().ok()? * unit))?;
    (count > 0.0).then_some(count as u64)
}
