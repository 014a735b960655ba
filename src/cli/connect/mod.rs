//! Makes a model client from the settings: chooses the service, its key and one of its models.

mod human;

use std::sync::Arc;

use url::Url;

use crate::cli::Failure;
use crate::cli::console::{input, spinner, terminal};
use crate::cli::settings::args::Provider;
use crate::cli::settings::precedence::{Source, variables_of};
use crate::cli::settings::{Settings, env};
use crate::cli::show::prompt;
use crate::model::{
    self, Anthropic, ErrorKind, Model, Ollama, OpenAi, Options, Scripted, anthropic, ollama,
    openai, retry,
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

/// The model that the settings name, or else the default.
pub fn model(settings: &Settings) -> Result<Arc<dyn Model>, Failure> {
    named(settings, settings.flags.model.first().cloned())
}

pub fn named(settings: &Settings, name: Option<String>) -> Result<Arc<dyn Model>, Failure> {
    if let Some(path) = &settings.flags.script {
        let replies: Vec<String> = serde_json::from_str(&input::read_file(path, 1 << 20)?)
            .map_err(|error| {
                format!("{} is not a JSON list of replies: {error}.", path.display())
            })?;
        return Ok(Arc::new(Scripted::new(replies)));
    }
    let mut options = options(settings)?;
    if settings.flags.show_prompt {
        options.tap = Some(prompt::tap(settings, &options));
    }
    let usage = |error: model::Error| error.to_string();
    Ok(match settings.provider {
        Provider::Ollama => {
            let name = name.map_or_else(|| choose_installed(settings, &options), Ok)?;
            let model = Ollama::new(&name, options).map_err(usage)?;
            // Fetch the details now, while Ctrl-C can end the wait.
            retry_while_busy(settings, || model.details(&settings.cancel))?;
            let profile = settings.profile_for(&model).profile;
            if let Some(tokens) = profile.table(settings.job()).window {
                model.prefer_window(tokens.into());
            }
            Arc::new(model)
        }
        Provider::Openai => {
            let name = name.map_or_else(|| choose_served(settings, &options), Ok)?;
            Arc::new(OpenAi::new(&name, options).map_err(usage)?)
        }
        Provider::Anthropic => {
            Arc::new(Anthropic::new(name.as_deref().unwrap_or(CLAUDE), options).map_err(usage)?)
        }
        Provider::Human => Arc::new(Human::new(settings)),
    })
}

/// Waits for a busy server, with a notice. During a run, the agent does this itself.
pub fn retry_while_busy<T>(
    settings: &Settings,
    ask: impl Fn() -> Result<T, model::Error>,
) -> Result<T, model::Error> {
    retry::while_busy(
        &settings.cancel,
        &mut |error, wait| {
            terminal::notice(&format!(
                "{error} Trying again in {:.1} s.",
                wait.as_secs_f64()
            ))
        },
        ask,
    )
}

pub fn options(settings: &Settings) -> Result<Options, String> {
    let (key_name, default_url) = match settings.provider {
        Provider::Ollama => ("OLLAMA_API_KEY", ""),
        Provider::Openai => ("OPENAI_API_KEY", openai::BASE_URL),
        Provider::Anthropic => ("ANTHROPIC_API_KEY", anthropic::BASE_URL),
        Provider::Human => return Ok(Options::default()),
    };
    let url = parse_address(
        settings,
        settings.flags.base_url.as_deref().unwrap_or(default_url),
    )?;
    let mut api_key = key_for(settings, key_name, &url);
    let is_ollama = settings.provider == Provider::Ollama;
    // A server on this machine rarely needs a key.
    let needs_key = if is_ollama {
        http::is_at(&url, "ollama.com") && url.scheme() == "https"
    } else {
        !http::is_loopback(&url)
    };
    if needs_key && api_key.is_none() {
        let address = http::shown(&url);
        if settings.env.dot_env.contains_key(key_name) {
            return Err(format!(
                "{key_name} in .env is for the address in that file, not {address}. To use both: thinkloop trust"
            ));
        }
        return Err(format!(
            "{key_name} is not set. Put it in the environment or in .env (any text, if {address} needs no key)."
        ));
    }
    // A password in the address goes in the same header as a key.
    if is_ollama && !needs_key && !url.username().is_empty() {
        api_key = None;
    }
    let in_file = settings.env.dot_env.get(key_name);
    let if_key_refused = (in_file.is_some() && in_file != api_key.as_ref()).then(|| {
        format!("The key came from {key_name} in the environment, which hides the one in .env. To use that one, unset the variable.")
    });
    let flags = &settings.flags;
    Ok(Options {
        proxy: env::proxies().for_url(&url),
        base_url: Some(url.into()),
        api_key,
        think: flags.think,
        temperature: flags.temperature,
        seed: flags.seed,
        context: flags.context.map(|tokens| tokens as usize),
        timeout: flags.timeout,
        tap: None,
        if_key_refused,
    })
}

fn parse_address(settings: &Settings, text: &str) -> Result<Url, String> {
    if settings.provider == Provider::Ollama {
        ollama::parse_host(text)
    } else {
        http::parse_base(text)
    }
}

/// The key to send to `url`. If `.env` has both an address and a key, they belong together.
fn key_for(settings: &Settings, name: &str, url: &Url) -> Option<String> {
    let env = &settings.env;
    if matches!(settings.source("base_url"), Source::DotEnv(_)) {
        return env.dot_env.get(name).cloned().or_else(|| env::own(name));
    }
    let (_, address_variables) = variables_of(settings.provider);
    let address = address_variables
        .iter()
        .find_map(|variable| env.dot_env.get(*variable));
    let is_url = |address: &String| {
        parse_address(settings, address).is_ok_and(|other| other.origin() == url.origin())
    };
    if env.is_trusted || address.is_none_or(is_url) {
        env.get(name)
    } else {
        env::own(name)
    }
}

/// The model to use when none is named: a known service's default, or else one that the server
/// lists.
fn choose_served(settings: &Settings, options: &Options) -> Result<String, Failure> {
    let base = http::parse_base(options.base_url.as_deref().unwrap_or(openai::BASE_URL))?;
    if let Some((_, usual)) = HOSTED.iter().find(|(domain, _)| http::is_at(&base, domain)) {
        return Ok(usual.to_string());
    }
    let address = http::shown(&base);
    let usual = HOSTED[0].1;
    let server = OpenAi::new(usual, options.clone()).map_err(|error| error.to_string())?;
    let names = match retry_while_busy(settings, || server.models(&settings.cancel)) {
        Err(error) if error.kind() == ErrorKind::Cancelled => return Err(error.into()),
        // Whatever else is wrong, the chat request will report it.
        listed => listed.unwrap_or_default(),
    };
    // A server with no list may take any name. One that has OpenAI's model is a gateway to OpenAI.
    if names.is_empty() || names.iter().any(|name| name == usual) {
        return Ok(usual.into());
    }
    // On the internet, the first of many may be the most expensive.
    if names.len() > 1 && base.scheme() == "https" && !http::is_loopback(&base) {
        let some = text::shorten(&names.join(", "), 60);
        return Err(format!(
            "{address} has {} models. Choose one with -m: {some}",
            names.len()
        )
        .into());
    }
    terminal::dim(&format!(
        "Using the server's model {}. Choose another with -m.",
        names[0]
    ));
    Ok(names[0].clone())
}

/// The names of the models that Ollama has.
pub fn installed(settings: &Settings) -> Result<Vec<String>, Failure> {
    let server = Ollama::new("", options(settings)?)?;
    Ok(retry_while_busy(settings, || {
        server.installed(&settings.cancel)
    })?)
}

/// Whether `name` is one of `installed`. To Ollama, a name with no tag means `:latest`.
pub fn is_among(name: &str, installed: &[String]) -> bool {
    installed
        .iter()
        .any(|known| known == name || known.strip_suffix(":latest") == Some(name))
}

/// The installed model to use when none is named.
fn choose_installed(settings: &Settings, options: &Options) -> Result<String, Failure> {
    let server = Ollama::new(SMALL, options.clone())?;
    let cancel = &settings.cancel;
    let mut installed = installed(settings)?;
    // The preferred model comes first, and a model that runs on ollama.com comes last.
    installed.sort_by_key(|name| (name != PREFERRED, env::is_cloud_model(name)));
    if let Some(name) = installed
        .into_iter()
        .find(|name| server.can_chat(name, cancel))
    {
        terminal::dim(&format!(
            "Using the installed model {name}. Choose another with -m."
        ));
        return Ok(name);
    }
    let offer = format!("Ollama has no chat model. Download {SMALL} (about 3.4 GB)? [Y/n] ");
    let agrees =
        || input::choice(&offer).is_some_and(|answer| answer.is_empty() || answer.starts_with('y'));
    if !(settings.flags.yes || terminal::is_attended() && agrees()) {
        return Err(Failure::Service(format!(
            "Ollama has no chat model. Get one with: ollama pull {SMALL}"
        )));
    }
    pull(&server, settings)?;
    Ok(SMALL.into())
}

fn pull(server: &Ollama, settings: &Settings) -> Result<(), Failure> {
    let bar = spinner::bar("{msg} {wide_bar} {bytes}/{total_bytes} {eta}");
    let pulled = server.pull(&settings.cancel, &mut |status, done, total| {
        let status = text::printable(status);
        if bar.is_hidden() && bar.message() != status {
            terminal::dim(&status);
        }
        bar.set_message(status);
        bar.set_length(total);
        bar.set_position(done);
    });
    bar.finish_and_clear();
    let remedy = format!(" To continue: ollama pull {SMALL}");
    pulled.map_err(|error| Failure::from(error).with_remedy(&remedy))
}
