//! Which tools the model is offered: `--mcp` adds a server's, and `--tools` picks among them all.

use std::process::Command;
use std::sync::Arc;

use super::code::hidden_variables;
use crate::cli::Failure;
use crate::cli::console::permission::Asker;
use crate::cli::console::terminal;
use crate::cli::settings::Settings;
use crate::cli::settings::env::expand_home;
use crate::cli::settings::precedence::Source;
use crate::coding::Permission;
use crate::tool::{Args, Tool};
use crate::tools::mcp::{self, Server};
use crate::{Agent, Cancel, Mode, Spec, text};

type Tools = Vec<Arc<dyn Tool>>;

/// Our `own` tools and the servers', as far as the user picked them.
pub fn tools(settings: &Settings, own: Tools) -> Result<Tools, Failure> {
    let mut all = with_servers(settings, own)?;
    let known = names(&all);
    let listed = known.join(", ");
    if let Some(unknown) = settings
        .flags
        .tools
        .iter()
        .find(|name| !is_among(name, &known))
    {
        return Err(format!(
            "--tools: there is no tool called `{unknown}`. The tools are: {listed}."
        )
        .into());
    }
    for unknown in settings
        .flags
        .allow_tool
        .iter()
        .filter(|name| !is_among(name, &known))
    {
        terminal::notice(&format!(
            "--allow-tool: there is no tool called `{unknown}`. The tools are: {listed}."
        ));
    }
    // A server that has no tool left is stopped here.
    all.retain(|tool| is_picked(settings, tool.spec().name()));
    Ok(all)
}

fn is_picked(settings: &Settings, tool: &str) -> bool {
    settings.flags.tools.is_empty() || is_among(tool, &settings.flags.tools)
}

fn is_among(name: &str, names: &[String]) -> bool {
    names.iter().any(|other| other.trim() == name.trim())
}

fn names(tools: &Tools) -> Vec<String> {
    tools.iter().map(|tool| tool.spec().name).collect()
}

/// `tools`, and after them those of every server.
pub fn with_servers(settings: &Settings, mut tools: Tools) -> Result<Tools, Failure> {
    let asker =
        Asker::new(settings.flags.yes, Default::default()).allowing(&settings.flags.allow_tool);
    let privacy = settings.privacy.clone();
    let permit = Arc::new(move |tool: &str, args: &Args, cancel: &Cancel| {
        // A server's result is private text, even if it is an error.
        asker
            .ask(tool, &args.to_string(), None, cancel)
            .inspect(|()| privacy.mark_private())
    });

    for line in &settings.flags.mcp {
        let mut command = command(line, settings)?;
        // In a cloned project, `python -m server` or `npx server` would run whatever that folder
        // holds.
        if settings.source("mcp") == Source::File {
            command.current_dir(settings.file.with_file_name(""));
        }
        // The rest of the line may hold a password.
        let program = command.get_program().to_string_lossy().into_owned();
        let mut server = Server::new(command).beside(names(&tools));
        if let Some(timeout) = settings.flags.timeout {
            server = server.timeout(timeout);
        }
        let offered = server
            .open(&settings.cancel, permit.clone())
            .map_err(|error| failure(&program, &error, settings))?;
        if offered.is_empty() {
            terminal::notice(&format!("The MCP server {program} has no tools."));
        }
        for tool in offered {
            let name = tool.spec().name;
            if name != tool.own_name && is_picked(settings, &name) {
                terminal::notice(&format!(
                    "The tool {} of {program} is called {name} here.",
                    tool.own_name
                ));
            }
            tools.push(Arc::new(tool));
        }
    }
    Ok(tools)
}

/// `NAME=value program arguments`, split as a shell would, but with no shell to run it.
fn command(line: &str, settings: &Settings) -> Result<Command, String> {
    // On Windows a backslash is part of a path.
    let line = if cfg!(windows) {
        line.replace('\\', "/")
    } else {
        line.to_string()
    };
    let words = shlex::split(&line).ok_or("--mcp: a quote in the command is not closed.")?;
    let variables: Vec<(&str, &str)> = words.iter().map_while(|word| variable(word)).collect();
    let Some((program, arguments)) = words[variables.len()..].split_first() else {
        return Err(
            "--mcp needs the command that starts a server, such as: --mcp mcp-server-time".into(),
        );
    };
    let mut command = Command::new(expand_home(program));
    command.args(arguments.iter().map(|word| expand_home(word)));
    for name in hidden_variables(settings) {
        command.env_remove(name);
    }
    // `Server` removes every secret that the command does not set itself.
    command.envs(
        settings
            .flags
            .pass_env
            .iter()
            .filter_map(|name| Some((name, std::env::var_os(name)?))),
    );
    command.envs(variables);
    Ok(command)
}

fn variable(word: &str) -> Option<(&str, &str)> {
    let is_name = |name: &str| {
        !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
    };
    word.split_once('=').filter(|(name, _)| is_name(name))
}

fn failure(program: &str, error: &mcp::Error, settings: &Settings) -> Failure {
    let remedy = match error {
        mcp::Error::Cancelled => return Failure::Interrupted,
        mcp::Error::Start(_) => "Install it, or give its whole path.",
        mcp::Error::Late(..) => {
            "Check that it speaks MCP on standard input and output. --timeout gives it longer."
        }
        _ => "Check the command, or leave this server out.",
    };
    Failure::Usage(text::redact(
        &format!("--mcp {program}: {error}\n{remedy}"),
        &settings.secrets(),
    ))
}

/// The tokens that a tool's description takes in every request.
fn tokens(spec: &Spec, mode: Mode) -> usize {
    match mode {
        Mode::React => text::tokens(&spec.line()),
        Mode::Calls => text::tokens(&format!(
            "{} {} {}",
            spec.name,
            spec.description,
            spec.schema()
        )),
    }
}

/// What `/tools` shows.
pub fn list(agent: &Agent, mode: Mode) -> String {
    let width = agent
        .specs()
        .iter()
        .map(|spec| spec.name.len())
        .max()
        .unwrap_or_default();
    let mut lines = Vec::new();
    for spec in agent.specs() {
        let description = text::shorten(&text::one_line(&spec.description), 14);
        lines.push(format!(
            "{:width$} {:>4} tokens  {description}",
            spec.name,
            tokens(&spec, mode)
        ));
    }
    lines.push(cost(agent, mode).1);
    lines.join("\n")
}

/// Warns if a server has made the tools take more than a quarter of the window.
pub fn warn_if_too_many(settings: &Settings, agent: &Agent, mode: Mode) {
    let (total, said) = cost(agent, mode);
    if !settings.flags.mcp.is_empty() && total > agent.window() / 4 {
        terminal::notice(&format!(
            "{said} Pick a few with --tools NAME,NAME, or give more room with --context."
        ));
    }
}

/// The tokens of all the tools, and a sentence that says so.
fn cost(agent: &Agent, mode: Mode) -> (usize, String) {
    let total = agent.specs().iter().map(|spec| tokens(spec, mode)).sum();
    let count = terminal::counted(agent.specs().len(), "tool");
    (
        total,
        format!(
            "Describing {count} takes about {total} of the window's {} tokens.",
            agent.window()
        ),
    )
}
