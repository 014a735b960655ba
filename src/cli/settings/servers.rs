//! Reads a value of `--mcp`: a command, a URL, or JSON in the `mcpServers` format of other clients.
//! `chat/tools.rs` starts the servers.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::Value;

use super::env;
use crate::cli::console::input;
use crate::tools::environment::is_secret;
use crate::{http, text};

const EXAMPLE: &str =
    r#"{"mcpServers": {"time": {"command": "uvx", "args": ["mcp-server-time"]}}}"#;
/// The headers whose values are not secrets.
const ORDINARY_HEADERS: [&str; 3] = ["accept", "content-type", "user-agent"];

/// One server. It has a `command` or a `url`. Other keys, such as `autoApprove`, are ignored.
#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct Entry {
    /// What messages call it. Its arguments and its URL's path may hold a password.
    #[serde(skip)]
    pub name: String,
    pub command: Option<String>,
    pub args: Vec<String>,
    pub env: BTreeMap<String, String>,
    pub cwd: Option<PathBuf>,
    #[serde(alias = "serverUrl", alias = "httpUrl")]
    pub url: Option<String>,
    pub headers: BTreeMap<String, String>,
    #[serde(skip)]
    pub secrets: Vec<String>,
}

/// The servers that one value names. A relative path to a file starts at `folder`.
pub fn read(value: &str, folder: &Path) -> Result<Vec<Entry>, String> {
    let value = value.trim();
    let path = folder.join(env::expand_home(value));
    let is_file =
        value.to_lowercase().ends_with(".json") && (path.is_file() || !value.contains(' '));
    let mut entries = if value.starts_with("http://") || value.starts_with("https://") {
        let url = http::parse_base(value)
            .map_err(|_| "--mcp: the URL is not valid. Check its host and port.")?;
        vec![Entry {
            name: url.origin().ascii_serialization(),
            url: Some(value.into()),
            ..Entry::default()
        }]
    } else if value.starts_with('{') {
        from_json(value).map_err(|problem| format!("--mcp: {problem}"))?
    } else if is_file {
        let json = input::read_file(&path, 1 << 20)?;
        from_json(&json).map_err(|problem| format!("{}: {problem}", path.display()))?
    } else {
        vec![from_command(value)?]
    };
    entries.iter_mut().for_each(Entry::find_secrets);
    Ok(entries)
}

/// Splits `NAME=value program arguments` as a shell would. No shell runs it.
fn from_command(line: &str) -> Result<Entry, String> {
    // On Windows, a backslash is part of a path.
    let line = line.replace(std::path::MAIN_SEPARATOR, "/");
    let words = shlex::split(&line).ok_or("--mcp: a quote in the command is not closed.")?;
    let variables: Vec<_> = words.iter().map_while(|word| variable(word)).collect();
    let (program, arguments) = words[variables.len()..]
        .split_first()
        .ok_or("--mcp needs the command that starts a server, such as: --mcp mcp-server-time")?;
    Ok(Entry {
        name: env::expand_home(program).display().to_string(),
        command: Some(program.clone()),
        args: arguments.into(),
        env: variables.into_iter().collect(),
        ..Entry::default()
    })
}

fn variable(word: &str) -> Option<(String, String)> {
    let (name, value) = word.split_once('=')?;
    let is_name = !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    is_name.then(|| (name.into(), value.into()))
}

fn from_json(json: &str) -> Result<Vec<Entry>, String> {
    let file: Value = serde_json::from_str(json)
        .map_err(|error| format!("this is not valid JSON ({error}). Write it like {EXAMPLE}"))?;
    // VS Code calls the list `servers`.
    let servers = file["mcpServers"]
        .as_object()
        .or(file["servers"].as_object());
    let servers = servers.ok_or(format!(
        "there is no \"mcpServers\". Write it like {EXAMPLE}"
    ))?;
    let mut entries = Vec::new();
    for (name, server) in servers
        .iter()
        .filter(|(_, server)| server["disabled"] != true)
    {
        let entry = entry(server).map_err(|problem| format!("the server `{name}` {problem}."))?;
        entries.push(Entry {
            name: name.clone(),
            ..entry
        });
    }
    Ok(entries)
}

fn entry(server: &Value) -> Result<Entry, String> {
    if server["type"] == "sse" || server["transportType"] == "sse" {
        return Err(r#"uses the old HTTP+SSE transport. Give its Streamable HTTP URL with "type": "http", or add "disabled": true"#.into());
    }
    // serde's message would quote the wrong value, which may be a secret.
    let mut entry = Entry::deserialize(server).map_err(|_| {
        "has a value of the wrong type. `args` is a list of texts, and every other value is a text in quotes"
    })?;
    if entry.command.is_some() == entry.url.is_some() {
        return Err("needs either a `command` or a `url`".into());
    }
    let texts = entry
        .command
        .iter_mut()
        .chain(&mut entry.args)
        .chain(&mut entry.url);
    for text in texts
        .chain(entry.env.values_mut())
        .chain(entry.headers.values_mut())
    {
        *text = expand(text, &mut entry.secrets)?;
    }
    Ok(entry)
}

/// Fills in `${NAME}` and `${NAME:-default}` from the environment, and never from `.env`.
fn expand(text: &str, secrets: &mut Vec<String>) -> Result<String, String> {
    let mut expanded = String::new();
    let mut end = 0;
    for found in text::pattern(r"\$\{(?:env:)?(\w+)(?::-([^}]*))?\}").captures_iter(text) {
        let name = &found[1];
        let default = found.get(2).map(|default| default.as_str().into());
        let value = env::own(name).or(default).ok_or(format!(
            "needs the variable {name}. Set it in the environment"
        ))?;
        expanded += &text[end..found.get_match().start()];
        expanded += &value;
        end = found.get_match().end();
        if is_secret(name, &value) {
            secrets.push(value);
        }
    }
    Ok(expanded + &text[end..])
}

impl Entry {
    fn find_secrets(&mut self) {
        let arguments = self.args.iter().filter_map(|word| word.split_once('='));
        let variables = self.env.iter().map(|(name, value)| (&**name, &**value));
        for (name, value) in variables.chain(arguments) {
            if is_secret(name, value) {
                self.secrets.push(value.into());
            }
        }
        for (name, value) in &self.headers {
            if !ORDINARY_HEADERS.contains(&&*name.to_lowercase()) {
                // The token of `Bearer TOKEN` may also appear alone.
                self.secrets
                    .extend(value.rsplit(' ').next().map(String::from));
            }
        }
        if let Some(Ok(url)) = self.url.as_deref().map(http::parse_base) {
            self.secrets.extend(url.password().map(String::from));
            let parameters = url
                .query_pairs()
                .filter(|(name, value)| is_secret(name, value));
            self.secrets
                .extend(parameters.map(|(_, value)| value.into()));
        }
    }
}
