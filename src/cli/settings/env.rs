//! Reads variables: from the process's own environment, and then from `.env` in the current folder.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex::Regex;

use crate::cli::console::{input, terminal};
use crate::model::ollama;
use crate::{Profile, http, text};

pub const KEYS: [&str; 3] = ["OLLAMA_API_KEY", "OPENAI_API_KEY", "ANTHROPIC_API_KEY"];
/// The other variables that `.env` may set.
pub const SETTINGS: [&str; 19] = [
    "THINKLOOP_MODEL",
    "OLLAMA_MODEL",
    "THINKLOOP_CONTEXT",
    "THINKLOOP_MAX_STEPS",
    "THINKLOOP_PRICES",
    "THINKLOOP_PROVIDER",
    "OLLAMA_HOST",
    "OPENAI_BASE_URL",
    "ANTHROPIC_BASE_URL",
    "THINKLOOP_PROFILE",
    "THINKLOOP_HOME",
    "THINKLOOP_CONTACT",
    "THINKLOOP_SEARXNG_URL",
    "THINKLOOP_DUCKDUCKGO_URL",
    "THINKLOOP_BING_URL",
    "THINKLOOP_WIKIPEDIA_URL",
    "THINKLOOP_GEOCODING_URL",
    "THINKLOOP_WEATHER_URL",
    "THINKLOOP_WTTR_URL",
];

#[derive(Clone)]
pub struct Env {
    /// What `.env` says, trusted or not.
    pub dot_env: BTreeMap<String, String>,
    pub is_trusted: bool,
}

impl Env {
    pub fn load() -> Result<Self, String> {
        let path = Path::new(".env");
        let mut dot_env = BTreeMap::new();
        // A Python environment is often a folder of that name.
        if path.is_file() {
            for (line, number) in input::read_file(path, 1 << 20)?.lines().zip(1..) {
                match parse(line) {
                    Some((name, Some(value))) => _ = dot_env.insert(name.into(), value.to_string()),
                    // The line itself is not shown, because it may hold a key.
                    Some((name, None)) => terminal::notice(&format!(
                        "Line {number} of .env is ignored. Write it as {name}=value, with any quotes closed."
                    )),
                    None => {}
                }
            }
        }
        dot_env.retain(|_, value| !value.is_empty());
        Ok(Self {
            dot_env,
            is_trusted: false,
        })
    }

    /// The variable from the environment, or else from `.env` if that may set it.
    pub fn get(&self, name: &str) -> Option<String> {
        own(name).or_else(|| {
            let value = self.dot_env.get(name)?;
            (self.is_trusted || !needs_trust(name, value)).then(|| value.clone())
        })
    }

    /// The names and values in `.env` that take effect only if the user trusts it.
    pub fn needing_trust(&self) -> Vec<(&str, &str)> {
        SETTINGS
            .into_iter()
            .filter_map(|name| Some((name, self.dot_env.get(name)?.as_str())))
            .filter(|(name, value)| needs_trust(name, value))
            .collect()
    }
}

/// Whether the value could send the user's data somewhere, or change the prompt.
fn needs_trust(name: &str, value: &str) -> bool {
    match name {
        "THINKLOOP_CONTEXT" | "THINKLOOP_MAX_STEPS" | "THINKLOOP_PRICES" => false,
        "THINKLOOP_MODEL" | "OLLAMA_MODEL" => is_cloud_model(value),
        "THINKLOOP_PROFILE" => Profile::built_in(value).is_none(),
        _ => !KEYS.contains(&name),
    }
}

/// Whether a local Ollama forwards this model to ollama.com. Ollama decides that by the tag, as in
/// `NAME:cloud` and `NAME:120b-cloud`, even for a model that is not installed.
pub fn is_cloud_model(name: &str) -> bool {
    let tag = name.rsplit_once(':').map_or("", |(_, tag)| tag);
    let tag = tag.trim().to_lowercase();
    tag == "cloud" || tag.ends_with("-cloud")
}

/// A variable of the process's own environment. An empty one counts as unset.
pub fn own(name: &str) -> Option<String> {
    let value = std::env::var_os(name)?;
    Some(value.to_string_lossy().trim().to_string()).filter(|value| !value.is_empty())
}

/// A variable that names a folder. A relative path is ignored, because it leads into the project.
pub fn own_folder(name: &str) -> Option<PathBuf> {
    own(name)
        .map(PathBuf::from)
        .filter(|path| path.is_absolute())
}

/// `path` in the user's home folder.
pub fn in_home(path: impl AsRef<Path>) -> Option<PathBuf> {
    std::env::home_dir()
        .filter(|home| home.is_absolute())
        .map(|home| home.join(path))
}

/// `path`, with `~/` expanded as a shell would.
pub fn expand_home(path: &str) -> PathBuf {
    let in_home = Path::new(path).strip_prefix("~").ok().and_then(in_home);
    in_home.unwrap_or(path.into())
}

pub fn current_folder() -> Result<PathBuf, String> {
    std::env::current_dir().map_err(|error| format!("Cannot find the current folder: {error}."))
}

/// The default for `THINKLOOP_HOME`.
pub fn default_home() -> Option<PathBuf> {
    let data = own_folder("XDG_DATA_HOME").or_else(|| own_folder("LOCALAPPDATA"));
    Some(data.or_else(|| in_home(".local/share"))?.join("thinkloop"))
}

/// `SCHEME_proxy` or else `all_proxy`, in either case. A proxy is never taken from `.env`.
pub fn proxies() -> http::Proxies {
    let proxy = |name| in_either_case(name).or_else(|| in_either_case("all_proxy"));
    http::Proxies {
        http: proxy("http_proxy"),
        https: proxy("https_proxy"),
        no_proxy: in_either_case("no_proxy").unwrap_or_default(),
    }
}

fn in_either_case(name: &str) -> Option<String> {
    own(name).or_else(|| own(&name.to_uppercase()))
}

/// A variable's value for the screen. An address is parsed first, so that it cannot hide its real
/// host.
pub fn shown(name: &str, value: &str) -> String {
    match name {
        "THINKLOOP_HOME" | "THINKLOOP_PROFILE" => value.into(),
        "OLLAMA_HOST" => ollama::parse_host(value)
            .map_or_else(|_| without_password(value), |url| http::shown(&url)),
        _ => without_password(value),
    }
}

pub fn without_password(value: &str) -> String {
    match (http::parse_base(value), value.rsplit_once('@')) {
        (Ok(url), _) => http::shown(&url),
        (_, Some((login, host))) if login.contains(':') => host.into(),
        _ => value.into(),
    }
}

/// If `line` is about one of our variables, returns its name, and its value if that is readable.
///
/// `$NAME` is never expanded. Otherwise a cloned repository could put a key into a URL.
fn parse(line: &str) -> Option<(&str, Option<&str>)> {
    static LINE: LazyLock<Regex> = LazyLock::new(|| {
        // People paste lines that were meant for their shell.
        let command = r"(?:export\s|set |SET |\$[eE]nv:)?";
        let name = r"(?:THINKLOOP|OLLAMA|OPENAI|ANTHROPIC)_\w*";
        text::pattern(&format!(r"^\s*{command}\s*({name})\s*(.*)"))
    });
    let (_, [name, rest]) = LINE.captures(line)?.extract();
    Some((name, rest.strip_prefix('=').and_then(value)))
}

fn value(text: &str) -> Option<&str> {
    let mut chars = text.trim_start().chars();
    let close = match chars.next() {
        Some(quote @ ('"' | '\'')) => quote,
        Some('“') => '”',
        _ => return text.split(" #").next()?.split("\t#").next().map(str::trim),
    };
    chars
        .as_str()
        .split_once(close)
        .map(|(inside, _)| inside.trim())
}

#[cfg(test)]
mod tests {
    #[test]
    fn reads_what_people_write_and_expands_nothing() {
        let url = "http://x/${OPENAI_API_KEY}";
        for (line, name, value) in [
            (
                "export OPENAI_API_KEY = \"a b#c\" # mine",
                "OPENAI_API_KEY",
                Some("a b#c"),
            ),
            ("OLLAMA_MODEL='m'", "OLLAMA_MODEL", Some("m")),
            ("OLLAMA_HOST=box:1 # lab", "OLLAMA_HOST", Some("box:1")),
            (
                &format!("THINKLOOP_BING_URL={url}"),
                "THINKLOOP_BING_URL",
                Some(url),
            ),
            ("ANTHROPIC_API_KEY=\"open", "ANTHROPIC_API_KEY", None),
            ("OLLAMA_MODEL: m", "OLLAMA_MODEL", None),
        ] {
            assert_eq!(super::parse(line), Some((name, value)));
        }
        for line in ["# OLLAMA_MODEL=m", "", "OTHER: whatever"] {
            assert_eq!(super::parse(line), None);
        }
    }
}
