//! Telling the user what the file tools changed: `/diff`, `/undo`, and the warnings after a turn.

use super::code;
use crate::cli::console::permission::Asker;
use crate::cli::console::terminal;
use crate::cli::settings::Settings;
use crate::tools::code::{Undone, Workspace};
use crate::{Cancel, text};

/// Keeps the record of changes on disk, so that it outlives this process.
pub fn keep(workspace: &Workspace, settings: &Settings) {
    // With no home, the user is told that the conversation is not saved either.
    if keep_journal(workspace, settings).is_ok() && settings.flags.resume {
        workspace.journal().load_originals().unwrap_or_else(|problem| terminal::notice(&problem));
    }
}

fn keep_journal(workspace: &Workspace, settings: &Settings) -> Result<(), String> {
    let folder = text::fingerprint(&workspace.root().to_string_lossy());
    workspace.journal().store = Some(settings.home()?.join("changes").join(folder));
    Ok(())
}

/// `thinkloop code --undo`, which needs no model.
pub fn undo_last(settings: &Settings) -> Result<String, String> {
    let workspace = code::workspace(settings, Asker::new(false, Default::default()))?;
    keep_journal(&workspace, settings)?;
    undo(&workspace)
}

/// Called before the model gets a request. Returns what the model should know about the files.
pub fn begin_turn(workspace: &Workspace) -> Option<String> {
    workspace.journal().begin_turn();
    None
}

pub fn diff(workspace: &Workspace, all: bool, secrets: &[String]) -> String {
    let (diffs, mut whole) = (workspace.diffs(), true);
    for diff in diffs.iter().map(|diff| text::redact(diff, secrets)) {
        if all { terminal::whole_diff(&diff) } else { whole &= terminal::diff(&diff) }
    }
    match (diffs.is_empty(), whole) {
        (true, _) => "The file tools have changed nothing.".into(),
        (_, false) => "/diff all shows every line.".into(),
        _ => String::new(),
    }
}

pub fn undo(workspace: &Workspace) -> Result<String, String> {
    let results = workspace.undo()?;
    let line = |(name, undone): &(String, Undone)| match undone {
        Undone::Restored => format!("Restored {name}.\n"),
        Undone::Partly => format!("Restored {name}, back to where a command or you changed it during the turn.\n"),
        Undone::Removed => format!("Removed {name}, which was new.\n"),
        Undone::Kept => format!("Left {name} alone: it has changed since.\n"),
        Undone::Failed(error) => format!("Cannot put back {name}: {error}. Mend that, and undo again.\n"),
    };
    let lines = if results.is_empty() {
        "There is nothing to undo.\n".into()
    } else {
        results.iter().map(line).collect::<String>()
    };
    let said = lines + "Commands are not undone.";
    if results.iter().any(|(_, undone)| matches!(undone, Undone::Failed(_))) { Err(said) } else { Ok(said) }
}

/// Called after the turn. Says what the model's answer may leave out.
pub fn end_turn(workspace: &Workspace, cancel: &Cancel) {
    for name in workspace.broken(cancel) {
        terminal::notice(&format!(
            "{name} has a syntax error now. /undo or `thinkloop code --undo` takes the turn back."
        ));
    }
    if let Some(problem) = workspace.journal().problem.take() {
        terminal::notice(&format!("This turn cannot be undone after thinkloop ends. {problem}"));
    }
}
