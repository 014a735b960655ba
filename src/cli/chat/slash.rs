//! The REPL's slash commands.

use clap::ValueEnum;

use super::changes;
use super::offer;
use super::session::Session;
use crate::cli::console::terminal::{self, DIM, PLAIN};
use crate::cli::settings::args::Provider;
use crate::cli::{Failure, connect};
use crate::coding::{Direction, Scope, Workspace};
use crate::run::{self, Store};
use crate::{Event, Mode, text};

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
    ("/load", "NAME", "go on with one of them"),
    ("/clear", "", "start a new conversation"),
    ("/help", "", "show this"),
    ("/bye", "", "leave (also quit, exit, q and Ctrl-D)"),
];

pub fn run(session: &mut Session, command: &str, argument: &str) -> Result<(), Failure> {
    let said = match command {
        "/model" => model(session, argument)?,
        "/mode" => mode(session, argument)?,
        "/tools" => offer::list(&session.agent, session.mode),
        "/compact" => compact(session)?,
        "/tokens" => {
            let costs = session.output.tally.report(
                &session
                    .settings
                    .env
                    .get("THINKLOOP_PRICES")
                    .unwrap_or_default(),
            )?;
            format!(
                "{costs}The context holds {} of {} tokens.",
                session.agent.used(),
                session.agent.window()
            )
        }
        "/diff" => changes::diff(
            workspace(session)?,
            argument == "all",
            &session.settings.secrets(),
        )?,
        "/undo" => changes::reverse(workspace(session)?, Direction::Undo, Scope::Conversation)?,
        "/redo" => changes::reverse(workspace(session)?, Direction::Redo, Scope::Conversation)?,
        "/save" => save(session, argument)?,
        "/sessions" => sessions(store(&session.store)?),
        "/load" if argument.is_empty() => "Say which: /load NAME. /sessions lists them.".into(),
        "/load" => {
            let run = store(&session.store)?.load(argument)?;
            session.take_up(run, None)?;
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
    if !said.is_empty() {
        terminal::line(PLAIN, &said);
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
    session.switch(connect::named(&session.settings, Some(name))?, session.mode);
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
    session.output.trace.spin("summarising");
    let summarised = session
        .agent
        .summarise(&mut |event| session.output.event(event));
    session.output.trace.settle();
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

fn store(store: &Option<Store>) -> Result<&Store, String> {
    store
        .as_ref()
        .ok_or("There is nowhere to keep conversations. Set THINKLOOP_HOME.".into())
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
    store(&session.store)?.save(&name, file)?;
    Ok(format!("Saved. Go on from here with: /load {name}"))
}

fn sessions(store: &Store) -> String {
    let all = store.list();
    for (name, path) in &all {
        terminal::show(PLAIN, &format!("{name}  "));
        terminal::line(
            DIM,
            &run::open(path).map_or_else(|problem| problem, |run| first_question(&run)),
        );
    }
    if all.is_empty() {
        "There are no saved conversations.".into()
    } else {
        String::new()
    }
}

fn first_question(run: &run::Run) -> String {
    let first = run.entries.iter().find_map(|entry| {
        if let Event::Question { text } = &entry.event {
            Some(&**text)
        } else {
            None
        }
    });
    format!(
        "{}  {}",
        run.header.day(),
        text::shorten(&text::one_line(first.unwrap_or_default()), 15)
    )
}
