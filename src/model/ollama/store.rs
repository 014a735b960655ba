//! Ollama's other endpoints: which models it has, what they can do, and getting more.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{LazyLock, OnceLock};

use serde_json::{Value, json};

use super::Ollama;
use crate::Cancel;
use crate::model::draft::Draft;
use crate::model::error::Cause;
use crate::model::lines::Framing;
use crate::model::{Error, Flow};

/// Ollama's defaults are for prose, and so are a model's own. An agent has to copy names, numbers and
/// a format that it has just read, and each penalty punishes exactly that.
const SAMPLING: [(&str, f64); 4] =
    [("temperature", 0.2), ("repeat_penalty", 1.0), ("presence_penalty", 0.0), ("frequency_penalty", 0.0)];
const UNKNOWN_WINDOW: usize = 8192;

/// What stands in while the server has said nothing of the model.
static GUESS: LazyLock<Details> = LazyLock::new(|| details(&Value::Null));

#[derive(Clone)]
pub struct Details {
    pub parameters: Option<u64>,
    /// The window that the model was trained for.
    trained_window: Option<usize>,
    /// The window that the model's own settings name.
    own_window: Option<usize>,
    /// The model's own stop words.
    pub stop: Vec<String>,
    /// What the model itself sets of [`SAMPLING`].
    own: [Option<f64>; SAMPLING.len()],
}

impl Details {
    /// The window to ask for: `preferred`, unless the model names its own or has less.
    pub fn window(&self, preferred: usize) -> usize {
        let largest = self.trained_window.or(self.own_window).unwrap_or(UNKNOWN_WINDOW);
        self.own_window.unwrap_or(preferred).min(largest)
    }

    /// The sampling options to send. The model's own stand if they are stricter than ours, and while it
    /// thinks: its makers chose them so that a long thought does not go round in circles.
    pub fn sampling(&self, thinks: bool) -> impl Iterator<Item = (&'static str, f64)> {
        let stands = move |own: f64, ours: f64| thinks || own < ours;
        let both = SAMPLING.into_iter().zip(self.own);
        both.filter(move |((_, ours), own)| !own.is_some_and(|own| stands(own, *ours))).map(|(option, _)| option)
    }
}

/// A model's details are kept once they are known, because Ollama reloads it whenever `num_ctx` changes.
#[derive(Default)]
pub struct Known {
    details: OnceLock<Details>,
    asked: AtomicBool,
}

impl Known {
    /// Called once the model has replied. A server that chats and gave no details never will.
    pub fn settle(&self) {
        self.details.get_or_init(|| GUESS.clone());
    }
}

impl Ollama {
    /// A failure is not kept: the user may yet start the server or pull the model. The chat request reports it.
    /// Only a busy server is an error here. It would load the model anew for a guessed window.
    pub(crate) fn details(&self, cancel: &Cancel) -> Result<&Details, Error> {
        self.known.asked.store(true, Ordering::Relaxed);
        if let Some(details) = self.known.details.get() {
            return Ok(details);
        }
        match self.show(&self.model, cancel) {
            Ok(show) => Ok(self.known.details.get_or_init(|| details(&show))),
            Err(error) if error.cause == Cause::Busy => Err(error),
            Err(_) => Ok(&GUESS),
        }
    }

    /// This is wanted often and cannot be cancelled, so it asks the server only if nothing has yet.
    pub(super) fn known_details(&self) -> &Details {
        if !self.known.asked.load(Ordering::Relaxed) {
            self.details(&Cancel::default()).ok();
        }
        self.known.details.get().unwrap_or(&GUESS)
    }

    fn show(&self, model: &str, cancel: &Cancel) -> Result<Value, Error> {
        self.service.ask("/api/show", Some(&json!({"model": model})), cancel)
    }

    /// The names of the installed models, newest first.
    ///
    /// ```no_run
    /// use thinkloop::{Cancel, model::Ollama};
    ///
    /// let (server, never) = (Ollama::new("", Default::default())?, Cancel::default());
    /// let newest = server.installed(&never)?.into_iter().find(|name| server.can_chat(name, &never));
    /// # Ok::<(), thinkloop::model::Error>(())
    /// ```
    pub fn installed(&self, cancel: &Cancel) -> Result<Vec<String>, Error> {
        let tags = self.service.ask("/api/tags", None, cancel)?;
        let models = tags["models"].as_array().into_iter().flatten();
        Ok(models.filter_map(|model| model["name"].as_str()).map(String::from).collect())
    }

    /// Whether `model` can chat. An embedding model cannot.
    pub fn can_chat(&self, model: &str, cancel: &Cancel) -> bool {
        match self.show(model, cancel).unwrap_or_default()["capabilities"].as_array() {
            Some(capabilities) => capabilities.contains(&json!("completion")),
            None => !model.contains("embed"),
        }
    }

    /// Downloads this client's model. `progress` gets a status, and the bytes done and due of one layer.
    pub(crate) fn pull(&self, cancel: &Cancel, progress: &mut dyn FnMut(&str, u64, u64)) -> Result<(), Error> {
        let mut take = |line: &Value, _: &mut Draft| {
            let bytes = |name| line[name].as_u64().unwrap_or(0);
            progress(line["status"].as_str().unwrap_or_default(), bytes("completed"), bytes("total"));
            line["status"] == "success"
        };
        let body = json!({"model": self.model});
        self.service.stream("/api/pull", &body, Framing::Lines, &mut Draft::new(&mut |_| Flow::More), cancel, &mut take)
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
    let trained = format!("{}.context_length", info["general.architecture"].as_str().unwrap_or_default());
    let trained = info[trained].as_u64().map(|length| length as usize).filter(|length| *length > 0);
    let own = parameter("num_ctx").find_map(|value| value.parse::<usize>().ok()).filter(|length| *length > 0);
    Details {
        parameters: info["general.parameter_count"].as_u64().filter(|count| *count > 0).or_else(|| size(show)),
        trained_window: trained,
        own_window: own,
        own: SAMPLING.map(|(name, _)| parameter(name).find_map(|value| value.parse().ok())),
        stop: parameter("stop").map(|value| serde_json::from_str(value).unwrap_or(value.to_string())).collect(),
    }
}

/// The number of parameters from a size such as `3.1B` or `360M`.
fn size(show: &Value) -> Option<u64> {
    let size = show["details"]["parameter_size"].as_str()?.trim();
    let units = [('K', 1e3), ('M', 1e6), ('B', 1e9), ('T', 1e12)];
    let count =
        units.iter().find_map(|(letter, unit)| Some(size.strip_suffix(*letter)?.parse::<f64>().ok()? * unit))?;
    (count > 0.0).then_some(count as u64)
}
