//! The REPL's slash commands.

use clap::ValueEnum;

use super::session::{Session, store};
use super::{changes, tools};
use crate::cli::console::{spinner, terminal};
use crate::cli::settings::args::Provider;
use crate::cli::{Failure, connect};
use crate::coding::{Direction, Scope, Workspace};
use crate::{Mode, run, text};

/// Each command, its argument and its line of help.
pub const COMMANDS: [(&str, &str, &str); 14] = [
    ("/model", "[NAME]", "show or change the model"),
    ("/mode", "[react|calls]", "show or change the protocol"),
    ("/tools", "", "list the tools that the model has"),
    ("/compact", "", "summarise the old turns now"),
    ("/tokens", "", "show the tokens used, and their cost"),
    ("/diff", "[all]", "show what this conversation has changed"),
    ("/undo", "", "take back the last turn that changed files"),
    ("/redo", "", "take back the last undo"),
    ("/save", "[NAME]", "keep this conversation under a name"),
    ("/sessions", "", "list the saved conversations"),
    ("/load", "NAME", "continue one of them"),
    ("/clear", "", "start a new conversation"),
    ("/help", "", "show this"),
    ("/bye", "", "leave (also quit, exit, q and Ctrl-D)"),
];

pub fn run(session: &mut Session, command: &str, argument: &str) -> Result<(), Failure> {
    let message = match command {
        "/model" => model(session, argument)?,
        "/mode" => mode(session, argument)?,
        "/tools" => tools::list(&session.agent, session.mode),
        "/compact" => compact(session)?,
        "/tokens" => {
            let prices = session.settings.env.get("THINKLOOP_PRICES");
            let costs = session.output.tally.report(&prices.unwrap_or_default())?;
            let (used, window) = (session.agent.used(), session.agent.window());
            format!("{costs}The context holds {used} of {window} tokens.")
        }
        "/diff" => changes::diff(
            workspace(session)?,
            argument == "all",
            &session.settings.secrets(),
        )?,
        "/undo" => changes::reverse(workspace(session)?, Direction::Undo, Scope::Conversation)?,
        "/redo" => changes::reverse(workspace(session)?, Direction::Redo, Scope::Conversation)?,
        "/save" => save(session, argument)?,
        "/sessions" => sessions(session)?,
        "/load" if argument.is_empty() => "Say which: /load NAME. /sessions lists them.".into(),
        "/load" => {
            let run = store(&session.settings)?.load(argument)?;
            session.resume(run, None)?;
            if let Some(workspace) = &session.workspace {
                workspace.begin_conversation(false);
                // `-c` now continues the loaded conversation, which has no note yet.
                workspace.take_undo_note();
            }
            String::new()
        }
        "/clear" => {
            session.clear();
            if let Some(workspace) = &session.workspace {
                workspace.begin_conversation(false);
            }
            "The conversation is forgotten.".into()
        }
        "/help" | "/?" => help(),
        other => return Err(format!("There is no command {other}. /help lists them.").into()),
    };
    if !message.is_empty() {
        terminal::plain(&message);
    }
    session.output.check()
}

fn help() -> String {
    let keys = [
        ("\"\"\"", "", "start and end a question of several lines"),
        ("Ctrl-C", "", "cancel the turn"),
        ("@PATH", "", "attach a file to the question"),
        ("Tab", "", "complete a command or a path"),
    ];
    let lines = COMMANDS
        .iter()
        .chain(&keys)
        .map(|(name, argument, help)| format!("{:21}{help}", format!("{name} {argument}")));
    lines.collect::<Vec<_>>().join("\n")
}

/// The models that Ollama has. Other services are not asked.
pub fn installed(session: &Session) -> Option<Vec<String>> {
    (session.settings.provider == Provider::Ollama)
        .then(|| connect::installed(&session.settings).ok())?
}

fn model(session: &mut Session, name: &str) -> Result<String, Failure> {
    let installed = installed(session);
    if name.is_empty() {
        let others = installed
            .map(|names| format!(" Installed: {}.", names.join(", ")))
            .unwrap_or_default();
        return Ok(format!("The model is {}.{others}", session.model.name()));
    }
    if installed.is_some_and(|names| !connect::is_among(name, &names)) {
        return Err(format!("{name} is not installed. Get it with: ollama pull {name}").into());
    }
    session.switch(
        connect::named(&session.settings, Some(name.into()))?,
        session.mode,
    );
    let chosen = session.settings.profile_for(&*session.model);
    Ok(format!(
        "The model is now {name}. Its profile is {}, {}.",
        chosen.profile.name(),
        chosen.reason
    ))
}

fn mode(session: &mut Session, name: &str) -> Result<String, Failure> {
    if name.is_empty() {
        return Ok(format!(
            "The mode is {}. Change it with /mode react or /mode calls.",
            session.mode
        ));
    }
    let mode = Mode::from_str(name, true)
        .map_err(|_| format!("There is no mode `{name}`. Use react or calls."))?;
    session.switch(session.model.clone(), mode);
    Ok(format!("The mode is now {mode}."))
}

fn compact(session: &mut Session) -> Result<String, Failure> {
    spinner::start("summarising");
    let summarised = session
        .agent
        .summarise(&mut |event| session.output.event(event));
    session.output.trace.end_line();
    Ok(if summarised? {
        String::new()
    } else {
        "There are no old turns to summarise.".into()
    })
}

fn workspace(session: &Session) -> Result<&Workspace, String> {
    session
        .workspace
        .as_deref()
        .ok_or("Only `thinkloop code` changes files.".into())
}

fn save(session: &mut Session, name: &str) -> Result<String, String> {
    let file = session
        .output
        .saved
        .as_mut()
        .ok_or("There is nothing to save yet. Ask something first.")?;
    let name = if name.is_empty() {
        chrono::Local::now().format("%Y-%m-%d-%H%M%S").to_string()
    } else {
        name.into()
    };
    store(&session.settings)?.save(&name, file)?;
    Ok(format!("Saved. Continue from here with: /load {name}"))
}

fn sessions(session: &Session) -> Result<String, String> {
    let mut lines = Vec::new();
    for (name, path) in store(&session.settings)?.list() {
        let summary = run::open(&path).map_or_else(|problem| problem, summary);
        lines.push(format!("{name}  {summary}"));
    }
    if lines.is_empty() {
        return Ok("There are no saved conversations.".into());
    }
    Ok(lines.join("\n"))
}

/// The day of a conversation, and the start of its first question.
fn summary(run: run::Run) -> String {
    let (_, question) = run.questions().first().copied().unwrap_or_default();
    format!(
        "{}  {}",
        run.header.day(),
        text::shorten(&text::one_line(question), 15)
    )
}
