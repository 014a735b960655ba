//! The `thinkloop` command. Only this folder prints, or takes settings from the environment.
//!
//! Imports run one way: `commands` → `chat` → `connect` → `show` → `settings` → `console`.

mod chat;
mod commands;
mod connect;
mod console;
mod settings;
mod show;

use std::process::ExitCode;

use clap::CommandFactory;

use crate::{Cancel, model};
use chat::session::Session;
use chat::{question::Question, repl};
use commands::{compare, demo, doctor, eval, inspect, replay, view};
use console::terminal;
use settings::args::{Cli, Command};
use settings::{Settings, env::Env, trust};

/// Why the command failed.
#[derive(Debug)]
enum Failure {
    /// The trace or the observation has said why.
    NoAnswer,
    Usage(String),
    /// The message is empty if the trace has shown it.
    Service(String),
    Interrupted,
    /// The program that reads our output has closed the pipe, as `head` does.
    ClosedPipe,
}

impl From<String> for Failure {
    fn from(message: String) -> Self {
        Self::Usage(message)
    }
}

impl From<&str> for Failure {
    fn from(message: &str) -> Self {
        Self::Usage(message.into())
    }
}

impl From<model::Error> for Failure {
    fn from(error: model::Error) -> Self {
        if error.kind() == model::ErrorKind::Cancelled {
            Self::Interrupted
        } else {
            Self::Service(error.to_string())
        }
    }
}

impl Failure {
    /// Adds `remedy` to a failure of the model service.
    fn with_remedy(self, remedy: &str) -> Self {
        match self {
            Self::Service(message) => Self::Service(message + remedy),
            other => other,
        }
    }

    fn message(&self) -> &str {
        match self {
            Self::Usage(message) | Self::Service(message) => message,
            _ => "",
        }
    }

    fn show(&self) {
        if !self.message().is_empty() {
            terminal::error(self.message());
        }
    }
}

/// Runs the `thinkloop` command.
pub fn main() -> ExitCode {
    let Err(failure) = run(settings::args::parse()) else {
        return ExitCode::SUCCESS;
    };
    failure.show();
    ExitCode::from(match failure {
        Failure::ClosedPipe => 0,
        Failure::NoAnswer => 1,
        Failure::Usage(_) => 2,
        Failure::Service(_) => 3,
        Failure::Interrupted => 130,
    })
}

fn run(cli: Cli) -> Result<(), Failure> {
    let cancel = Cancel::default();
    let on_ctrl_c = cancel.clone();
    // Without a handler, Ctrl-C still ends the program.
    ctrlc::set_handler(move || on_ctrl_c.cancel()).ok();
    // These need no settings, so they work even when a setting is wrong.
    match &cli.command {
        Some(Command::Profile { name }) => {
            return terminal::print(settings::open_profile(name)?.text());
        }
        Some(Command::Completions { shell }) => return completions(*shell),
        Some(Command::Trust { revoke }) => return trust::command(&Env::load()?, *revoke),
        _ => {}
    }
    let mut env = Env::load()?;
    trust::decide(&mut env)?;
    let settings = Settings::new(&cli, env, cancel)?;

    match cli.command {
        Some(Command::Tool { name, input }) => inspect::tool(&settings, &name, input),
        Some(Command::Parse { tools }) => inspect::parse(&settings, &tools),
        Some(Command::Replay(replay)) => replay::run(&replay, settings),
        Some(Command::View { runs, out }) => view::run(&runs, out, &settings),
        Some(Command::Eval(eval)) => eval::run(&eval, settings),
        Some(Command::Doctor) => doctor::run(&settings),
        Some(Command::Code { undo: true, .. }) => {
            terminal::print(&chat::changes::undo_last(&settings)?)
        }
        Some(Command::Code { redo: true, .. }) => {
            terminal::print(&chat::changes::redo_last(&settings)?)
        }
        Some(Command::Code { task, .. }) => converse(settings, &task),
        _ if cli.demo => demo::run(settings, cli.lang),
        _ if cli.compare => compare::run(&settings, Question::given(&settings, &cli.question)?),
        _ => converse(settings, &cli.question),
    }
}

/// Asks the question if there is one, and otherwise starts the REPL.
fn converse(settings: Settings, words: &[String]) -> Result<(), Failure> {
    match Question::given(&settings, words)? {
        Some(question) => Session::start(settings)?.ask(&question),
        None => repl::run(Session::start(settings)?),
    }
}

fn completions(shell: clap_complete::Shell) -> Result<(), Failure> {
    // If clap wrote straight to standard output, a closed pipe would make it panic.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "thinkloop", &mut script);
    terminal::print(&String::from_utf8_lossy(&script))
}
