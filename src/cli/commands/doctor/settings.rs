//! What `doctor` reports about the settings: each value with its source, and the variables that have
//! no effect.

use super::{Doctor, Fail, Pass, Reported, Skip, Warn};
use crate::cli::settings::env::{self, KEYS, SETTINGS, without_password};
use crate::cli::settings::precedence::{Choice, Source};
use crate::cli::settings::{Settings, trust};

const PREFIX: &str = "THINKLOOP_";
/// These are never read from `.env`. The last two are for the scripts.
const ENVIRONMENT_ONLY: [&str; 3] = [
    "THINKLOOP_CONFIG",
    "THINKLOOP_CACHE",
    "THINKLOOP_RELEASE_URL",
];

impl Doctor<'_> {
    pub(super) fn settings(&mut self) -> Reported {
        let settings = self.settings;
        let path = settings.file.display();
        if settings.file.exists() {
            self.report("file", Pass, format!("Settings are read from {path}."))?;
        } else if settings.file.is_absolute() {
            self.report(
                "file",
                Skip,
                format!("Settings that should stay go in {path}, which is not there yet."),
            )?;
        } else {
            self.report(
                "file",
                Skip,
                "No settings file is read. THINKLOOP_CONFIG can name one.",
            )?;
        }
        for choice in &settings.choices {
            let Choice { key, source, .. } = choice;
            self.report(
                "setting",
                Pass,
                format!("{key} = {}, {source}", value(choice, settings)),
            )?;
        }
        for line in KEYS
            .into_iter()
            .chain(SETTINGS)
            .filter_map(|name| other_variable(name, settings))
        {
            self.report("setting", Pass, line)?;
        }
        let mut own: Vec<_> = std::env::vars_os()
            .map(|(name, _)| name.display().to_string())
            .collect();
        own.sort();
        let dot_env = settings.env.dot_env.keys().cloned().collect();
        for (place, names) in [("the environment", own), (".env", dot_env)] {
            for name in names {
                if let Some(remedy) = remedy_if_unused(&name, place == ".env") {
                    self.report(
                        "variable",
                        Warn,
                        format!("{name} in {place} means nothing. {remedy}"),
                    )?;
                }
            }
        }
        if let Some(warning) = trust::warning(&settings.env) {
            self.report("trust", Warn, warning)?;
        }
        for folder in settings.flags.docs.iter().filter(|folder| !folder.exists()) {
            self.report(
                "docs",
                Fail,
                format!("{} is not there. Correct the path.", folder.display()),
            )?;
        }
        Ok(())
    }
}

fn value(choice: &Choice, settings: &Settings) -> String {
    let values = &choice.values;
    match choice.key {
        "provider" => settings.provider.to_string(),
        "max_steps" => settings.max_steps().to_string(),
        key if values.is_empty() => default(key).into(),
        "base_url" => without_password(&values[0]),
        "mcp" => Vec::from_iter(values.iter().map(|line| server(line))).join("; "),
        _ => values.join("; "),
    }
}

fn default(key: &str) -> &str {
    match key {
        "profile" => "by the model's size",
        "mode" => "the profile's",
        "think" => "false",
        "model" | "base_url" | "temperature" => "the provider's",
        "context" => "the model's",
        "tools" => "all",
        _ => "none",
    }
}

/// A server's command, without the text after any `=`.
fn server(command: &str) -> String {
    let shown = |word: &String| match word.split_once('=') {
        Some((name, _)) => format!("{}=…", without_password(name)),
        None => without_password(word),
    };
    let words = shlex::split(&command.replace('\\', "/")).unwrap_or_default();
    words.iter().map(shown).collect::<Vec<_>>().join(" ")
}

/// The line for a variable that is set, unless a setting's line has named it.
fn other_variable(name: &'static str, settings: &Settings) -> Option<String> {
    let value = settings.env.get(name)?;
    let (source, place) = match env::own(name) {
        Some(_) => (Source::Variable(name), "the environment"),
        None => (Source::DotEnv(name), ".env"),
    };
    if KEYS.contains(&name) {
        return Some(format!("{name} is set, from {place}"));
    }
    let is_named = settings
        .choices
        .iter()
        .any(|choice| choice.source == source);
    (!is_named).then(|| format!("{name} = {}, from {place}", env::shown(name, &value)))
}

fn remedy_if_unused(name: &str, in_dot_env: bool) -> Option<String> {
    let upper = name.to_uppercase();
    // Compare without the prefix, or every name would be a close match.
    let ending = upper.strip_prefix(PREFIX)?;
    if ENVIRONMENT_ONLY.contains(&name) {
        return in_dot_env.then(|| "It is read from the environment alone.".into());
    }
    if SETTINGS.contains(&name) {
        return None;
    }
    let known = SETTINGS.iter().chain(&ENVIRONMENT_ONLY);
    let endings: Vec<_> = known.filter_map(|name| name.strip_prefix(PREFIX)).collect();
    Some(
        match similar::get_close_matches(ending, &endings, 1, 0.7).first() {
            Some(close) => format!("Did you mean {PREFIX}{close}?"),
            None => "Remove it, and use a flag or the settings file.".into(),
        },
    )
}
