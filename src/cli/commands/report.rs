//! What `doctor` says of the settings: each one's value and source, and the variables that mean
//! nothing.

use crate::cli::settings::env::{self, KEYS, SETTINGS, without_password};
use crate::cli::settings::precedence::{Choice, Source};
use crate::cli::settings::{Settings, file};

/// These are never read from `.env`. The last two are for the scripts.
const ENVIRONMENT_ONLY: [&str; 3] = [file::VARIABLE, "THINKLOOP_CACHE", "THINKLOOP_RELEASE_URL"];

pub fn file(settings: &Settings) -> String {
    let path = settings.file.display();
    if settings.file.exists() {
        format!("Settings are read from {path}.")
    } else if settings.file.is_absolute() {
        format!("Settings that should stay go in {path}, which is not there yet.")
    } else {
        format!("No settings file is read. {} can name one.", file::VARIABLE)
    }
}

/// A line for each key of the settings file, and for each other variable that is set.
pub fn values(settings: &Settings) -> Vec<String> {
    let mut lines: Vec<String> = settings
        .choices
        .iter()
        .map(|choice| line(choice, settings))
        .collect();
    for name in KEYS.into_iter().chain(SETTINGS) {
        let Some(value) = settings.env.get(name) else {
            continue;
        };
        if settings
            .choices
            .iter()
            .any(|choice| [Source::Variable(name), Source::DotEnv(name)].contains(&choice.source))
        {
            continue;
        }
        let value = if KEYS.contains(&name) {
            "is set".into()
        } else {
            format!("= {}", env::shown(name, &value))
        };
        let place = if env::own(name).is_some() {
            "the environment"
        } else {
            ".env"
        };
        lines.push(format!("{name} {value}, from {place}"));
    }
    lines
}

fn line(
    Choice {
        key,
        values,
        source,
    }: &Choice,
    settings: &Settings,
) -> String {
    let value = match (*key, source) {
        ("provider", _) => settings.provider.to_string(),
        ("max_steps", _) => settings.max_steps().to_string(),
        ("profile", Source::Default) => "by the model's size".into(),
        ("mode", Source::Default) => "the profile's".into(),
        ("think", Source::Default) => "false".into(),
        ("model" | "base_url" | "temperature", Source::Default) => "the provider's".into(),
        ("context", Source::Default) => "the model's".into(),
        ("tools", Source::Default) => "all".into(),
        (_, Source::Default) => "none".into(),
        ("base_url", _) => without_password(&values.concat()),
        ("mcp", _) => values
            .iter()
            .map(|command| server(command))
            .collect::<Vec<_>>()
            .join("; "),
        _ => values.join("; "),
    };
    format!("{key} = {value}, {source}")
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

/// A warning for each `THINKLOOP_` variable that has no effect.
pub fn unused_variables(settings: &Settings) -> Vec<String> {
    let known = [&SETTINGS[..], &ENVIRONMENT_ONLY].concat();
    let mut warnings = Vec::new();
    let mut own: Vec<String> = std::env::vars_os()
        .map(|(name, _)| name.to_string_lossy().into())
        .collect();
    own.sort();
    for (place, names) in [
        ("the environment", own),
        (".env", settings.env.dot_env.keys().cloned().collect()),
    ] {
        for name in names
            .iter()
            .filter(|name| name.to_uppercase().starts_with("THINKLOOP_"))
        {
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
    // Compare without the shared prefix, or every name would be a close match.
    let endings: Vec<&str> = known
        .iter()
        .map(|name| name.trim_start_matches("THINKLOOP_"))
        .collect();
    match similar::get_close_matches(name.trim_start_matches("THINKLOOP_"), &endings, 1, 0.7)
        .first()
    {
        Some(close) => format!("Did you mean THINKLOOP_{close}?"),
        None => "Remove it, and use a flag or the settings file.".into(),
    }
}
