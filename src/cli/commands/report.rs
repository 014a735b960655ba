//! What `doctor` says of the settings: each one's value and source, and the variables that mean nothing.

use crate::cli::settings::choice::{Choice, Source};
use crate::cli::settings::{KEYS, Settings, env, file};
use crate::http;

/// Ours, beside those that a key of the settings file stands for.
const OTHERS: [&str; 10] = [
    "THINKLOOP_HOME",
    "THINKLOOP_PRICES",
    "THINKLOOP_CONTACT",
    "THINKLOOP_SEARXNG_URL",
    "THINKLOOP_DUCKDUCKGO_URL",
    "THINKLOOP_BING_URL",
    "THINKLOOP_WIKIPEDIA_URL",
    "THINKLOOP_GEOCODING_URL",
    "THINKLOOP_WEATHER_URL",
    "THINKLOOP_WTTR_URL",
];
const LIKE_KEYS: [&str; 5] =
    ["THINKLOOP_PROFILE", "THINKLOOP_PROVIDER", "THINKLOOP_MODEL", "THINKLOOP_CONTEXT", "THINKLOOP_MAX_STEPS"];
/// These are never read from `.env`. The last two are for the scripts.
const ENVIRONMENT_ONLY: [&str; 3] = [file::VARIABLE, "THINKLOOP_CACHE", "THINKLOOP_RELEASE_URL"];

pub fn file(settings: &Settings) -> String {
    match &settings.file.path {
        Some(path) if path.exists() => format!("Settings are read from {}.", path.display()),
        Some(path) => format!("Settings that should stay go in {}, which is not there yet.", path.display()),
        None => format!("No settings file is read. {} can name one.", file::VARIABLE),
    }
}

/// A line for each key of the settings file, and for each other variable that is set.
pub fn values(settings: &Settings) -> Vec<String> {
    let mut lines: Vec<String> = settings.choices.0.iter().map(|choice| line(choice, settings)).collect();
    for name in KEYS.into_iter().chain(OTHERS) {
        let Some(value) = settings.env.get(name) else { continue };
        let value = if KEYS.contains(&name) { "is set".into() } else { format!("= {}", without_password(&value)) };
        let place = if env::own(name).is_some() { "the environment" } else { ".env" };
        lines.push(format!("{name} {value}, from {place}"));
    }
    lines
}

fn line(Choice { name, values, source }: &Choice, settings: &Settings) -> String {
    let value = match (*name, source) {
        ("provider", _) => settings.provider.to_string(),
        ("max_steps", _) => settings.max_steps.to_string(),
        ("profile", Source::Default) => "by the model's size".into(),
        ("mode", Source::Default) => "the profile's".into(),
        ("think", Source::Default) => "false".into(),
        ("model" | "base_url" | "temperature", Source::Default) => "the provider's".into(),
        ("context", Source::Default) => "the model's".into(),
        ("tools", Source::Default) => "all".into(),
        (_, Source::Default) => "none".into(),
        ("base_url", _) => without_password(&values.concat()),
        ("mcp", _) => values.iter().map(|command| server(command)).collect::<Vec<_>>().join("; "),
        _ => values.join("; "),
    };
    format!("{name} = {value}, {source}")
}

/// A server's command, without what follows any `=`.
fn server(command: &str) -> String {
    let shown = |word: &String| match word.split_once('=') {
        Some((name, _)) => format!("{}=…", without_password(name)),
        None => without_password(word),
    };
    let words = shlex::split(&command.replace('\\', "/")).unwrap_or_default();
    words.iter().map(shown).collect::<Vec<_>>().join(" ")
}

/// People paste this report when they ask for help.
fn without_password(value: &str) -> String {
    match (http::parse_base(value), value.rsplit_once('@')) {
        (Ok(url), _) => http::shown(&url),
        (_, Some((login, host))) if login.contains(':') => host.into(),
        _ => value.into(),
    }
}

/// A warning for each `THINKLOOP_` variable that has no effect.
pub fn meaningless(settings: &Settings) -> Vec<String> {
    let known = [&OTHERS[..], &LIKE_KEYS, &ENVIRONMENT_ONLY].concat();
    let mut warnings = Vec::new();
    for (place, names) in [("the environment", env::own_names()), (".env", settings.env.names_in_file())] {
        for name in names.iter().filter(|name| name.to_uppercase().starts_with("THINKLOOP_")) {
            let remedy = if !known.contains(&&**name) {
                remedy(&name.to_uppercase(), &known)
            } else if place == ".env" && ENVIRONMENT_ONLY.contains(&&**name) {
                "It is read from the environment alone.".into()
            } else {
                continue;
            };
            warnings.push(format!("{name} in {place} means nothing. {remedy}"));
        }
    }
    warnings
}

fn remedy(name: &str, known: &[&str]) -> String {
    // With the prefix that they share, all would be close.
    let endings: Vec<&str> = known.iter().map(|name| name.trim_start_matches("THINKLOOP_")).collect();
    match similar::get_close_matches(name.trim_start_matches("THINKLOOP_"), &endings, 1, 0.7).first() {
        Some(close) => format!("Did you mean THINKLOOP_{close}?"),
        None => "Remove it, and use a flag or the settings file.".into(),
    }
}
