//! Finding a live model, and posting to it.

use std::io::BufReader;
use std::net::IpAddr;
use std::time::Duration;

use serde_json::Value;
use ureq::http::Uri;

use super::{Result, address, note};

/// On a CPU, minutes of silence are normal.
pub const PATIENCE: Option<Duration> = Some(Duration::from_secs(900));

/// Keys that a learner may have set, and where each is good.
pub const KEYS: [(&str, &str); 5] = [
    ("OPENAI_API_KEY", "https://api.openai.com/v1"),
    ("DEEPSEEK_API_KEY", "https://api.deepseek.com"),
    ("MOONSHOT_API_KEY", "https://api.moonshot.cn/v1"),
    (
        "DASHSCOPE_API_KEY",
        "https://dashscope.aliyuncs.com/compatible-mode/v1",
    ),
    ("ANTHROPIC_API_KEY", "https://api.anthropic.com/v1"),
];

#[derive(Clone, Copy, PartialEq)]
pub enum Api {
    Ollama,
    OpenAi,
}

pub struct Service {
    pub model: String,
    pub url: String,
    pub http: ureq::Agent,
    pub key: Option<String>,
}

impl Service {
    pub fn new(model: &str, url: &str, patience: Option<Duration>) -> Self {
        let config = ureq::Agent::config_builder()
            .proxy(if is_local(url) {
                None
            } else {
                ureq::Proxy::try_from_env()
            })
            .http_status_as_error(false)
            .timeout_connect(Some(Duration::from_secs(10)))
            .timeout_global(patience);
        #[cfg(feature = "remote")]
        let config = config.tls_config(address::tls());
        let url = url.trim_end_matches('/').into();
        Self {
            model: model.into(),
            url,
            http: config.build().into(),
            key: None,
        }
    }
}

fn is_local(url: &str) -> bool {
    let uri: Uri = url.parse().unwrap_or_default();
    let host = uri.host().unwrap_or_default().trim_matches(['[', ']']);
    host == "localhost" || host.parse().is_ok_and(|ip: IpAddr| ip.is_loopback())
}

pub fn variable(name: &str) -> Option<String> {
    std::env::var(name)
        .ok()
        .map(|value| value.trim().to_string())
        .filter(|value| !value.is_empty())
}

/// Says so if a key is set and none is `used`, since its owner expects that it is.
pub fn note_ignored_keys(used: Option<&str>, replaying: bool) {
    if used.is_some() {
        return;
    }
    let named = variable("OPENAI_BASE_URL").is_some();
    for (name, home) in KEYS.iter().filter(|(name, _)| variable(name).is_some()) {
        let set = format!("set OPENAI_BASE_URL (such as {home}) and THINKLOOP_MODEL");
        let remedy = match (replaying, named) {
            (true, true) => "leave out --replay".to_string(),
            (true, false) => format!("leave out --replay, and {set}"),
            (false, true) => format!("put it in OPENAI_API_KEY, or set OPENAI_BASE_URL to {home}"),
            (false, false) => set,
        };
        note(&format!("{name} is ignored. To use it, {remedy}"));
    }
    if std::fs::read_to_string(".env").is_ok_and(|file| file.contains("_API_KEY")) {
        note(
            "the key in .env is ignored. To use it, set OPENAI_API_KEY, OPENAI_BASE_URL and THINKLOOP_MODEL in the shell",
        );
    }
}

/// Ollama's model, or `None` if there is none.
pub fn ollama(api: Api) -> Result<Option<Service>> {
    let mut ollama = Service::new("", &address::ollama()?, PATIENCE);
    let installed = installed(&ollama).unwrap_or_default();
    let Some(first) = installed.first() else {
        if variable("OLLAMA_HOST").is_some() {
            note("no chat model answers at OLLAMA_HOST");
        }
        return Ok(None);
    };
    ollama.model = variable("OLLAMA_MODEL").unwrap_or_else(|| first.clone());
    if !installed
        .iter()
        .any(|name| *name == ollama.model || *name == format!("{}:latest", ollama.model))
    {
        let (model, installed) = (&ollama.model, installed.join(", "));
        return Err(format!(
            "Ollama has {installed}, but not {model}. Get it with: ollama pull {model}"
        )
        .into());
    }
    if api == Api::OpenAi {
        ollama.url += "/v1";
    }
    Ok(Some(ollama))
}

/// Ollama's chat models, newest first, and those that run here before those in its cloud.
fn installed(ollama: &Service) -> Result<Vec<String>> {
    let request = ollama.http.get(format!("{}/api/tags", ollama.url));
    let mut response = request
        .config()
        .timeout_global(Some(Duration::from_secs(5)))
        .build()
        .call()?;
    let tags: Value = serde_json::from_str(&response.body_mut().read_to_string()?)?;
    let names = tags["models"]
        .as_array()
        .into_iter()
        .flatten()
        .filter_map(|model| model["name"].as_str());
    let mut names: Vec<_> = names
        .filter(|name| !name.contains("embed"))
        .map(String::from)
        .collect();
    names.sort_by_key(|name| name.ends_with("cloud"));
    Ok(names)
}

pub fn post(
    http: &ureq::Agent,
    url: &str,
    key: Option<&str>,
    body: &Value,
) -> Result<BufReader<ureq::BodyReader<'static>>> {
    let mut request = http.post(url).content_type("application/json");
    if let Some(key) = key {
        request = request.header("authorization", format!("Bearer {key}"));
    }
    let response = request.send(body.to_string()).map_err(|error| {
        format!(
            "The model service did not answer ({error}). Check that it is running, and its address."
        )
    })?;
    let (status, mut body) = (response.status(), response.into_body());
    if status.is_success() {
        return Ok(BufReader::new(body.into_reader()));
    }
    let text = body.read_to_string().unwrap_or_default();
    let error = &serde_json::from_str::<Value>(&text).unwrap_or_default()["error"];
    let said = error["message"]
        .as_str()
        .or(error.as_str())
        .unwrap_or(&text);
    let said = key.map_or(said.to_string(), |key| said.replace(key, "[key]"));
    let said: String = said.chars().take(1000).collect();
    Err(match status.as_u16() {
        400 => said,
        401 | 403 => format!("The service refused the key. Check OPENAI_API_KEY. It said: {said}"),
        _ => format!(
            "The service answered {status}. Check its address and the model's name. It said: {said}"
        ),
    }
    .into())
}
