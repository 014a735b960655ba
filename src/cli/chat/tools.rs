//! Chooses the model's tools. `--mcp` adds a server's tools, and `--tools` picks among all of them.

use std::process::Command;
use std::sync::Arc;

use super::code::hidden_variables;
use crate::cli::Failure;
use crate::cli::console::terminal;
use crate::cli::settings::Settings;
use crate::cli::settings::env::expand_home;
use crate::cli::settings::precedence::Source;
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

    for line in &settings.flags.mcp {
        let command = command(line, settings)?;
        // Messages name only the program, because its arguments may hold a password.
        let program = command.get_program().display().to_string();
        let mut server = Server::new(command).beside(names(&tools));
        if let Some(timeout) = settings.flags.timeout {
            server = server.timeout(timeout);
        }
        let offered = server
            .open(&settings.cancel, permit.clone())
            .map_err(|error| failure(&program, error, settings))?;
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

/// Splits `NAME=value program arguments` as a shell would. No shell runs it.
fn command(line: &str, settings: &Settings) -> Result<Command, String> {
    // On Windows, a backslash is part of a path.
    let line = line.replace(std::path::MAIN_SEPARATOR, "/");
    let words = shlex::split(&line).ok_or("--mcp: a quote in the command is not closed.")?;
    let variables: Vec<_> = words.iter().map_while(|word| variable(word)).collect();
    let (program, arguments) = words[variables.len()..]
        .split_first()
        .ok_or("--mcp needs the command that starts a server, such as: --mcp mcp-server-time")?;
    let mut command = Command::new(expand_home(program));
    command.args(arguments.iter().map(|word| expand_home(word)));
    // In a cloned project, `python -m server` or `npx server` would run the project's code.
    if settings.source("mcp") == Source::File {
        command.current_dir(settings.file.with_file_name(""));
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
    command.envs(variables);
    Ok(command)
}

fn variable(word: &str) -> Option<(&str, &str)> {
    let (name, value) = word.split_once('=')?;
    let is_name = !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    is_name.then_some((name, value))
}

fn failure(program: &str, error: Error, settings: &Settings) -> Failure {
    let remedy = match error {
        Error::Cancelled => return Failure::Interrupted,
        Error::Start(_) => "Install it, or give its whole path.",
        Error::Late(..) => {
            "Check that it speaks MCP on standard input and output. --timeout gives it longer."
        }
        _ => "Check the command, or leave this server out.",
    };
    text::redact(
        &format!("--mcp {program}: {error}\n{remedy}"),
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
