//! Which model answers. The variables are the lessons' own.

use std::sync::Arc;

use thinkloop::Cancel;
use thinkloop::model::{Model, Ollama, OpenAi, Options};

use crate::Result;
use crate::no_model::NoModel;

pub fn connect() -> Result<Arc<dyn Model>> {
    let mut options = Options::default();
    // The likeliest token every time, so that two scores differ by your change and not by luck.
    options.temperature = Some(0.0);

    if let Some(url) = variable("OPENAI_BASE_URL") {
        let name = variable("THINKLOOP_MODEL")
            .ok_or("OPENAI_BASE_URL is set, so name a model in THINKLOOP_MODEL.")?;
        options.base_url = Some(url);
        options.api_key = variable("OPENAI_API_KEY");
        eprintln!("[live: {name}]");
        return Ok(Arc::new(OpenAi::new(&name, options)?));
    }
    if variable("OPENAI_API_KEY").is_some() {
        eprintln!("OPENAI_API_KEY is not used until OPENAI_BASE_URL names its service.");
    }

    options.base_url = variable("OLLAMA_HOST");
    let (ollama, never) = (Ollama::new("", options.clone())?, Cancel::default());
    let installed = ollama.installed(&never).unwrap_or_default();
    let newest = || {
        installed
            .into_iter()
            .find(|name| ollama.can_chat(name, &never))
    };
    // A model that you name is always asked, so you see the error if it is missing.
    let named = variable("THINKLOOP_MODEL").or(variable("OLLAMA_MODEL"));
    let Some(name) = named.or_else(newest) else {
        eprintln!("[no chat model answers on Ollama]");
        return Ok(Arc::new(NoModel::new()?));
    };
    eprintln!("[live: {name}]");
    Ok(Arc::new(Ollama::new(&name, options)?))
}

fn variable(name: &str) -> Option<String> {
    let value = std::env::var(name).ok()?;
    Some(value.trim().to_string()).filter(|value| !value.is_empty())
}
