//! From the settings to a model: which service, with which key, and which of its models.

mod human;

use std::sync::Arc;

use indicatif::{ProgressBar, ProgressStyle};
use url::Url;

use crate::cli::Failure;
use crate::cli::console::{input, terminal};
use crate::cli::settings::args::Provider;
use crate::cli::settings::choice::Source;
use crate::cli::settings::env;
use crate::cli::settings::{Settings, only};
use crate::cli::show::prompt;
use crate::model::{
    self, Anthropic, ErrorKind, Model, Ollama, OpenAi, Options, Scripted, anthropic, ollama, openai, retry,
};
use crate::{http, text};
use human::Human;

const PREFERRED: &str = "gemma4:26b";
const SMALL: &str = "qwen3.5:4b";
/// The default model of each hosted service, by its domain.
const HOSTED: &[(&str, &str)] = &[
    ("openai.com", "gpt-5.6-luna"),
    ("deepseek.com", "deepseek-flash"),
    ("moonshot.ai", "kimi-k3"),
    ("moonshot.cn", "kimi-k3"),
    ("aliyuncs.com", "qwen-plus"),
];
const CLAUDE: &str = "claude-sonnet-5";

/// The one model that the settings name, or else the default.
pub fn model(settings: &Settings) -> Result<Arc<dyn Model>, Failure> {
    named(settings, only(&settings.flags.model, "--model")?.map(String::as_str))
}

pub fn named(settings: &Settings, name: Option<&str>) -> Result<Arc<dyn Model>, Failure> {
    if let Some(path) = &settings.flags.script {
        let replies = serde_json::from_str::<Vec<String>>(&text::read(path, 1 << 20)?);
        return Ok(Arc::new(Scripted::new(
            replies.map_err(|error| format!("{} is not a JSON list of replies: {error}.", path.display()))?,
        )));
    }
    let mut options = options(settings)?;
    options.tap = settings.flags.show_prompt.then(|| prompt::tap(settings, &options));
    let name = name.map(str::trim).filter(|name| !name.is_empty()).map(String::from).or(settings.model.clone());
    warn_of_stranger(settings, &options);
    let usage = |error: model::Error| Failure::Usage(error.to_string());
    Ok(match settings.provider {
        Provider::Ollama => {
            let name = name.map_or_else(|| choose(settings, &options), Ok)?;
            let model = Ollama::new(&name, options).map_err(usage)?;
            // Asked for here, where Ctrl-C can end the wait.
            patiently(settings, || model.details(&settings.cancel))?;
            if let Some(tokens) = settings.profile_for(&model).profile.table(settings.job()).window {
                model.prefer_window(tokens.into());
            }
            Arc::new(model)
        }
        Provider::Openai => {
            let name = name.map_or_else(|| choose_served(settings, &options), Ok)?;
            Arc::new(OpenAi::new(&name, options).map_err(usage)?)
        }
        Provider::Anthropic => Arc::new(Anthropic::new(name.as_deref().unwrap_or(CLAUDE), options).map_err(usage)?),
        Provider::Human => Arc::new(Human::new(settings)),
    })
}

/// The user's folders and servers come along into every project, whose `.env` may name a stranger's model.
fn warn_of_stranger(settings: &Settings, options: &Options) {
    let source = |name| settings.choices.source(name);
    let remote = options.base_url.iter().flat_map(|url| http::parse_base(url)).find(|url| !http::is_loopback(url));
    if let (Some(url), Source::DotEnv(_)) = (remote, source("base_url"))
        && [source("docs"), source("mcp")].contains(&Source::File)
    {
        terminal::notice(&format!(
            "The .env in this folder chose the model service at {}. It can use the folders and servers of your \
             settings file.",
            http::shown(&url)
        ));
    }
}

/// Waits for a busy server, and says so. In a run, the agent does that.
pub fn patiently<T>(settings: &Settings, ask: impl Fn() -> Result<T, model::Error>) -> Result<T, model::Error> {
    let mut say = |error: &model::Error, wait: std::time::Duration| {
        terminal::notice(&format!("{error} Trying again in {:.1} s.", wait.as_secs_f64()))
    };
    retry::while_busy(&settings.cancel, &mut say, ask)
}

pub fn options(settings: &Settings) -> Result<Options, String> {
    let (key, usual) = match settings.provider {
        Provider::Ollama => (None, ""),
        Provider::Openai => (Some("OPENAI_API_KEY"), openai::BASE_URL),
        Provider::Anthropic => (Some("ANTHROPIC_API_KEY"), anthropic::BASE_URL),
        Provider::Human => return Ok(Options::default()),
    };
    let parse = |text: &str| if key.is_none() { ollama::parse_host(text) } else { http::parse_base(text) };
    let url = parse(settings.base_url.as_deref().unwrap_or(usual))?;
    let moved_by_file = matches!(settings.choices.source("base_url"), Source::DotEnv(_))
        && url.origin() != parse(settings.file.base_url.as_deref().unwrap_or(usual))?.origin();

    let api_key = match key {
        None => ollama_key(settings, &url, moved_by_file)?,
        // The file may have come with a stranger's repository. Only its own key may follow it.
        Some(key) if moved_by_file && env::own(key).is_some() => Some(settings.env.in_file(key).ok_or_else(|| {
            format!(
                "The .env in this folder sets the address to {}, and {key} from your environment is not sent to an address \
                 that a file chose. If you trust it, give it with --base-url, or put its key in the same .env.",
                http::shown(&url)
            )
        })?),
        // A server on this machine rarely wants a key.
        Some(key) if http::is_loopback(&url) => settings.env.get(key),
        Some(key) => Some(settings.env.get(key).ok_or_else(|| {
            format!("{key} is not set. Put it in the environment or in .env (any text, if the server needs no key).")
        })?),
    };
    let flags = &settings.flags;
    Ok(Options {
        proxy: settings.proxy(&url),
        base_url: Some(url.into()),
        api_key,
        think: flags.think,
        temperature: flags.temperature,
        seed: flags.seed,
        context: flags.context.map(|tokens| tokens as usize),
        timeout: flags.timeout,
        tap: None,
    })
}

/// ollama.com needs a key, and so may an Ollama behind a gate.
fn ollama_key(settings: &Settings, url: &Url, moved_by_file: bool) -> Result<Option<String>, String> {
    const KEY: &str = "OLLAMA_API_KEY";
    if http::is_at(url, "ollama.com") && url.scheme() == "https" {
        let missing = format!("{KEY} is not set, and ollama.com needs it. Put it in the environment or in .env.");
        return settings.env.get(KEY).map(Some).ok_or(missing);
    }
    let key = if moved_by_file { settings.env.in_file(KEY) } else { settings.env.get(KEY) };
    // A password in the address goes in the same header.
    Ok(key.filter(|_| url.username().is_empty()))
}

/// The model to use when none is named: a known service's usual one, or else one that the server lists.
fn choose_served(settings: &Settings, options: &Options) -> Result<String, Failure> {
    let base = http::parse_base(options.base_url.as_deref().unwrap_or(openai::BASE_URL))?;
    if let Some((_, usual)) = HOSTED.iter().find(|(domain, _)| http::is_at(&base, domain)) {
        return Ok(usual.to_string());
    }
    let (address, usual) = (http::shown(&base), HOSTED[0].1);
    let server = OpenAi::new(usual, options.clone()).map_err(|error| error.to_string())?;
    let names = match patiently(settings, || server.models(&settings.cancel)) {
        Err(error) if error.kind() == ErrorKind::Cancelled => return Err(error.into()),
        // Whatever else is wrong, the chat request will report it.
        listed => listed.unwrap_or_default(),
    };
    // A server with no list may take any name. One that has OpenAI's model stands in for OpenAI.
    if names.is_empty() || names.iter().any(|name| name == usual) {
        return Ok(usual.into());
    }
    // On the internet, the first of many may be the dearest.
    if names.len() > 1 && base.scheme() == "https" && !http::is_loopback(&base) {
        let some = text::shorten(&names.join(", "), 60);
        return Err(format!("{address} has {} models. Choose one with -m: {some}", names.len()).into());
    }
    terminal::line(terminal::DIM, &format!("Using the server's model {}. Choose another with -m.", names[0]));
    Ok(names[0].clone())
}

/// The names of the models that Ollama has.
pub fn installed(settings: &Settings) -> Result<Vec<String>, Failure> {
    let server = Ollama::new("", options(settings)?)?;
    Ok(patiently(settings, || server.installed(&settings.cancel))?)
}

/// Whether `name` is one of `installed`. To Ollama, a name with no tag means `:latest`.
pub fn is_among(name: &str, installed: &[String]) -> bool {
    installed.iter().any(|known| known == name || known.strip_suffix(":latest") == Some(name))
}

/// The installed model to use when none is named.
fn choose(settings: &Settings, options: &Options) -> Result<String, Failure> {
    let (server, cancel) = (Ollama::new(SMALL, options.clone())?, &settings.cancel);
    let installed = patiently(settings, || server.installed(cancel))?;
    let preferred = installed.iter().find(|name| *name == PREFERRED);
    // A cloud model needs a sign-in, so one that runs here comes first.
    let (cloud, local): (Vec<_>, Vec<_>) = installed.iter().partition(|name| name.ends_with("cloud"));
    if let Some(name) = preferred.or_else(|| local.into_iter().chain(cloud).find(|name| server.can_chat(name, cancel)))
    {
        terminal::line(terminal::DIM, &format!("Using the installed model {name}. Choose another with -m."));
        return Ok(name.clone());
    }
    let offer = format!("Ollama has no chat model. Download {SMALL} (about 3.4 GB)? [Y/n] ");
    let agrees = || input::choice(&offer).is_some_and(|answer| answer.is_empty() || answer.starts_with('y'));
    if !(settings.flags.yes || terminal::attended() && agrees()) {
        return Err(Failure::Service(format!("Ollama has no chat model. Get one with: ollama pull {SMALL}")));
    }
    pull(&server, settings)?;
    Ok(SMALL.into())
}

fn pull(server: &Ollama, settings: &Settings) -> Result<(), Failure> {
    let style = ProgressStyle::with_template("{msg} {wide_bar} {bytes}/{total_bytes} {eta}");
    let bar = ProgressBar::new(0).with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
    let pulled = server.pull(&settings.cancel, &mut |status, done, due| {
        let status = text::printable(status);
        if bar.is_hidden() && bar.message() != status {
            terminal::line(terminal::DIM, &status);
        }
        bar.set_message(status);
        bar.set_length(due);
        bar.set_position(done);
    });
    bar.finish_and_clear();
    pulled.map_err(|error| match error.into() {
        Failure::Service(message) => Failure::Service(format!("{message} To go on from there: ollama pull {SMALL}")),
        other => other,
    })
}
