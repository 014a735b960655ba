//! Shows the user what the agent changed: `/diff`, `/undo`, `/redo` and the warnings after a turn.
//! The workspace keeps the record.

use std::path::Path;
use std::process::Command;

use super::code;
use crate::cli::console::permission::Asker;
use crate::cli::console::terminal;
use crate::cli::settings::Settings;
use crate::coding::{Direction, NO_GIT, Scope, Workspace};
use crate::{Cancel, text};

/// Makes the workspace record its changes under `THINKLOOP_HOME`.
pub fn keep(workspace: &Workspace, settings: &Settings) {
    if let Err(problem) = set_store(workspace, settings) {
        terminal::notice(&format!("Changes cannot be undone. {problem}"));
    } else if Command::new("git").arg("--version").output().is_err() {
        terminal::notice(&format!("{NO_GIT}."));
    }
    workspace.recorder().has_other_tools = !settings.flags.mcp.is_empty();
    workspace.begin_conversation(settings.flags.resume);
}

fn set_store(workspace: &Workspace, settings: &Settings) -> Result<(), String> {
    let folder = text::fingerprint(&workspace.root().to_string_lossy());
    workspace.recorder().store = Some(settings.home()?.join("changes").join(folder));
    Ok(())
}

/// `thinkloop code --undo`, which needs no model.
pub fn undo_last(settings: &Settings) -> Result<String, String> {
    reverse_last(settings, Direction::Undo)
}

/// `thinkloop code --redo`.
pub fn redo_last(settings: &Settings) -> Result<String, String> {
    reverse_last(settings, Direction::Redo)
}

fn reverse_last(settings: &Settings, direction: Direction) -> Result<String, String> {
    let workspace = code::workspace_in(
        Path::new("."),
        settings,
        Asker::new(false, Default::default()),
    )?;
    set_store(&workspace, settings)?;
    reverse(&workspace, direction, Scope::Folder)
}

pub fn reverse(
    workspace: &Workspace,
    direction: Direction,
    scope: Scope,
) -> Result<String, String> {
    let verb = if direction == Direction::Undo {
        "undo"
    } else {
        "redo"
    };
    Ok(
        match workspace
            .reverse_turn(direction, scope)
            .map_err(|error| format!("{error}."))?
        {
            Some(report) => text::escaped(&report),
            None if scope == Scope::Folder => format!("There is nothing to {verb}."),
            None => format!(
                "This conversation has nothing to {verb}. `thinkloop code --{verb}` covers the others too."
            ),
        },
    )
}

/// Called before the model gets a request. Returns what the model should know about the files.
pub fn begin_turn(workspace: &Workspace) -> Option<String> {
    let note = workspace.take_undo_note();
    workspace.begin_turn();
    note.map(|note| note + "Read these files again before you change them.")
}

/// Called after the turn. Says what the model's answer may leave out.
pub fn end_turn(workspace: &Workspace, cancel: &Cancel) {
    if let Some(problem) = workspace.end_turn() {
        terminal::notice(&format!("This turn cannot be fully undone. {problem}."));
    }
    for name in workspace.newly_broken(cancel) {
        terminal::notice(&format!(
            "{name} has a syntax error now. /undo or `thinkloop code --undo` takes the turn back."
        ));
    }
}

pub fn diff(workspace: &Workspace, all: bool, secrets: &[String]) -> Result<String, String> {
    let diffs = workspace.diffs().map_err(|error| format!("{error}."))?;
    let mut is_whole = true;
    for diff in diffs.iter().map(|diff| text::redact(diff, secrets)) {
        if all {
            terminal::whole_diff(&diff)
        } else {
            is_whole &= terminal::diff(&diff)
        }
    }
    Ok(match (diffs.is_empty(), is_whole) {
        (true, _) => "This conversation has changed nothing.".into(),
        (_, false) => "/diff all shows every line.".into(),
        _ => String::new(),
    })
}
