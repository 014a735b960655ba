//! The command. Only this folder prints or reads the environment.
//!
//! Imports run one way: `commands` → `chat` → `connect` → `show` → `settings` → `console`.

mod chat;
mod commands;
mod connect;
mod console;
mod settings;
mod show;

use std::process::ExitCode;

use crate::{Cancel, model};
use chat::session::Session;
use chat::{question, repl};
use commands::{compare, demo, doctor, eval, inspect, replay, shells, view};
use console::terminal;
use settings::Settings;
use settings::args::{Cli, Command};

/// Why the command ends with something other than success.
#[derive(Debug)]
enum Failure {
    /// The trace or the observation has said why.
    NoAnswer,
    Usage(String),
    /// The message is empty if the trace has shown it.
    Service(String),
    Interrupted,
    /// Whoever reads our output has seen enough, as `head` does.
    ClosedPipe,
}

impl From<String> for Failure {
    fn from(message: String) -> Self {
        Self::Usage(message)
    }
}

impl From<model::Error> for Failure {
    fn from(error: model::Error) -> Self {
        if error.kind() == model::ErrorKind::Cancelled { Self::Interrupted } else { Self::Service(error.to_string()) }
    }
}

impl Failure {
    fn show(&self) {
        if let Self::Usage(message) | Self::Service(message) = self
            && !message.is_empty()
        {
            terminal::error(message);
        }
    }
}

/// Runs the `thinkloop` command.
pub fn main() -> ExitCode {
    let Err(failure) = run(settings::twice::parse()) else { return ExitCode::SUCCESS };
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
    let mut settings = Settings::new(&cli, cancel)?;

    match cli.command {
        Some(Command::Tool { name, input }) => inspect::tool(&settings, &name, input),
        Some(Command::Parse { tools }) => inspect::parse(&settings, &tools),
        Some(Command::Replay(replay)) => replay::run(&replay, &settings),
        Some(Command::View { runs, out }) => view::run(&runs, out, &settings),
        Some(Command::Eval(eval)) => eval::run(&eval, &settings),
        Some(Command::Profile { name }) => terminal::print(settings::profile::open(&name)?.text()),
        Some(Command::Doctor) => doctor::run(&settings),
        Some(Command::Completions { shell }) => shells::completions(shell),
        None if cli.demo => demo::run(&mut settings, cli.lang),
        None if cli.compare => compare::run(&settings, question::given(&settings, &cli.question)?),
        Some(Command::Code { undo: true, .. }) => terminal::print(&chat::changes::undo_last(&settings)?),
        Some(Command::Code { task, .. }) => converse(&settings, &task),
        None => converse(&settings, &cli.question),
    }
}

/// One question if there is one, and otherwise the REPL.
fn converse(settings: &Settings, words: &[String]) -> Result<(), Failure> {
    match question::given(settings, words)? {
        Some(question) => Session::start(settings)?.ask_with_files(&question, &question::typed(settings, words)),
        None => repl::run(Session::start(settings)?),
    }
}
