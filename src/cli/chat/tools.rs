//! Chooses the model's tools. `--mcp` adds a server's tools, and `--tools` picks among all of them.

use std::path::PathBuf;
use std::process::Command;
use std::sync::Arc;

use super::code::hidden_variables;
use crate::cli::Failure;
use crate::cli::console::terminal;
use crate::cli::settings::Settings;
use crate::cli::settings::env::{self, expand_home};
use crate::cli::settings::servers::Entry;
use crate::coding::Permission;
use crate::tool::{Args, Tool};
use crate::tools::mcp::{Error, Server};
use crate::{Agent, Cancel, Mode, Spec, text};

pub type Tools = Vec<Arc<dyn Tool>>;

/// Those of the `bundled` tools and the servers' tools that the user picked.
pub fn picked(settings: &Settings, bundled: Tools) -> Result<Tools, Failure> {
    let mut tools = with_servers(settings, bundled)?;
    let known = names(&tools);
    let unknown = |flag, names: &[String]| {
        let name = names.iter().find(|name| !known.contains(name))?;
        let known = known.join(", ");
        Some(format!(
            "{flag}: there is no tool called `{name}`. The tools are: {known}."
        ))
    };
    if let Some(problem) = unknown("--tools", &settings.flags.tools) {
        return Err(problem.into());
    }
    if let Some(problem) = unknown("--allow-tool", &settings.flags.allow_tool) {
        terminal::notice(&problem);
    }
    // This stops a server that has no tool left.
    tools.retain(|tool| is_picked(settings, &tool.spec().name));
    Ok(tools)
}

fn is_picked(settings: &Settings, tool: &String) -> bool {
    settings.flags.tools.is_empty() || settings.flags.tools.contains(tool)
}

pub fn names(tools: &Tools) -> Vec<String> {
    tools.iter().map(|tool| tool.spec().name).collect()
}

/// Starts every server, and adds its tools to `tools`.
pub fn with_servers(settings: &Settings, mut tools: Tools) -> Result<Tools, Failure> {
    let asker = settings.asker();
    let privacy = settings.privacy.clone();
    let permit = Arc::new(move |tool: &str, args: &Args, cancel: &Cancel| {
        asker.ask(tool, &args.to_string(), None, cancel)?;
        // A server's result is private text, even if it is an error.
        privacy.mark_private();
        Ok(())
    });

    for entry in &settings.servers {
        let program = &entry.name;
        let failed = |error| failure(program, error, settings);
        let server = match &entry.url {
            Some(url) => Server::at(url, &entry.headers)
                .map_err(failed)?
                .through(&env::proxies()),
            None => Server::new(command(entry, settings)),
        };
        let mut server = server.beside(names(&tools));
        if let Some(timeout) = settings.flags.timeout {
            server = server.timeout(timeout);
        }
        let (offered, notices) = server
            .open(&settings.cancel, permit.clone())
            .map_err(failed)?;
        notices.iter().for_each(|notice| terminal::notice(notice));
        if offered.is_empty() {
            terminal::notice(&format!("The MCP server {program} has no tools."));
        }
        for tool in offered {
            let (name, own_name) = (tool.spec().name, &tool.own_name);
            if name != *own_name && is_picked(settings, &name) {
                terminal::notice(&format!(
                    "The tool {own_name} of {program} is called {name} here."
                ));
            }
            tools.push(Arc::new(tool));
        }
    }
    Ok(tools)
}

fn command(entry: &Entry, settings: &Settings) -> Command {
    let mut command = Command::new(program(entry.command.as_deref().unwrap_or_default()));
    command.args(entry.args.iter().map(|word| expand_home(word)));
    let folder = settings
        .mcp_folder()
        .join(entry.cwd.clone().unwrap_or_default());
    if !folder.as_os_str().is_empty() {
        command.current_dir(folder);
    }
    for name in hidden_variables(settings) {
        command.env_remove(name);
    }
    // `Server` removes every secret that the command does not set itself.
    for name in &settings.flags.pass_env {
        if let Some(value) = std::env::var_os(name) {
            command.env(name, value);
        }
    }
    command.envs(&entry.env);
    command
}

/// On Windows, `npx` is the script `npx.cmd`, and `Command` looks only for `npx.exe`.
fn program(name: &str) -> PathBuf {
    let path = std::env::var_os("PATH").unwrap_or_default();
    let folders = std::env::split_paths(&path).filter(|folder| folder.is_absolute());
    let mut scripts = folders.map(|folder| folder.join(format!("{name}.cmd")));
    let script = scripts.find(|script| cfg!(windows) && script.is_file());
    script.unwrap_or_else(|| expand_home(name))
}

fn failure(program: &str, error: Error, settings: &Settings) -> Failure {
    let remedy = match error {
        Error::Cancelled => return Failure::Interrupted,
        Error::Start(_) => "Install it, or give its whole path.",
        Error::Late(..) => "Check that it is an MCP server.",
        Error::Status(_) => "",
        _ => "Check its command or URL, or leave this server out.",
    };
    text::redact(
        format!("--mcp {program}: {error}\n{remedy}").trim_end(),
        &settings.secrets(),
    )
    .into()
}

/// The tokens that a tool's description takes in every request.
fn tokens(spec: &Spec, mode: Mode) -> usize {
    text::tokens(&match mode {
        Mode::React => spec.line(),
        Mode::Calls => format!("{} {} {}", spec.name, spec.description, spec.schema()),
    })
}

/// What `/tools` shows.
pub fn list(agent: &Agent, mode: Mode) -> String {
    let specs = agent.specs();
    let width = specs.iter().map(|spec| spec.name.len()).max().unwrap_or(0);
    let mut lines = String::new();
    for spec in &specs {
        let description = text::shorten(&text::one_line(&spec.description), 14);
        lines += &format!(
            "{:width$} {:>4} tokens  {description}\n",
            spec.name,
            tokens(spec, mode)
        );
    }
    lines + &cost(agent, mode).1
}

/// Warns if a server has made the tools take more than a quarter of the window.
pub fn warn_if_too_many(settings: &Settings, agent: &Agent, mode: Mode) {
    let (total, sentence) = cost(agent, mode);
    if !settings.flags.mcp.is_empty() && total > agent.window() / 4 {
        terminal::notice(&format!(
            "{sentence} Pick a few with --tools NAME,NAME, or give more room with --context."
        ));
    }
}

/// The tokens of all the tools, and a sentence that reports them.
fn cost(agent: &Agent, mode: Mode) -> (usize, String) {
    let total = agent.specs().iter().map(|spec| tokens(spec, mode)).sum();
    let tools = terminal::counted(agent.specs().len(), "tool");
    let window = agent.window();
    (
        total,
        format!("Describing {tools} takes about {total} of the window's {window} tokens."),
    )
}
