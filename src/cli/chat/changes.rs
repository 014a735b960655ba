//! Telling the user what the file tools changed: `/diff`, `/undo`, and the warnings after a turn.

use crate::cli::console::terminal;
use crate::tools::code::{Undone, Workspace};
use crate::{Cancel, text};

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

/// Says what the model's answer may not.
pub fn warn(workspace: &Workspace, cancel: &Cancel) {
    for name in workspace.broken(cancel) {
        terminal::notice(&format!(
            "{name} has a syntax error now. /undo or `thinkloop code --undo` takes the turn back."
        ));
    }
    if let Some(problem) = workspace.journal().problem.take() {
        terminal::notice(&format!("This turn cannot be undone after thinkloop ends. {problem}"));
    }
}
