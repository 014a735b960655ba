//! The coding agent's tools: four that read, three that change a file, and a shell.
//!
//! `tools` has one file for each tool. The tools call `workspace` for everything in the working
//! folder (paths, writes and undo), and `shell` to run a command.

mod shell;
#[cfg(test)]
mod tests;
mod tools;
mod workspace;

use std::io;
use std::path::Path;
use std::sync::Arc;

pub(crate) use shell::home::TemporaryHome;
pub(crate) use shell::succeeds;
pub(crate) use tools::file_and_shell_tools;
pub(crate) use workspace::Workspace;
pub(crate) use workspace::undo::{Direction, NO_GIT, Scope};

use crate::Cancel;
use crate::agent::SubAgent;
use crate::tool::{Tool, ToolError};
use crate::tools::Calculator;
use crate::tools::environment::secret_names;

pub(crate) const REFUSED: &str =
    "The user refused this. Do not try it again. Do something else, or ask what they want.";

/// Decides whether a tool may write, run a command or read a file of secrets.
pub(crate) trait Permission: Send + Sync {
    /// Asked after every check has passed and before anything changes. `what` is the path or the
    /// command. An error is a refusal, and the model reads it.
    fn ask(
        &self,
        tool: &str,
        what: &str,
        diff: Option<&str>,
        cancel: &Cancel,
    ) -> Result<(), ToolError>;
}

/// A write, a command, or a read of a file of secrets, that waits to be approved.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Proposal<'a> {
    /// The tool that asks, such as `edit_file` or `bash`.
    pub tool: &'a str,
    /// The command, or the file's path in the folder.
    pub what: &'a str,
    /// The change to the file, as a unified diff. A command or a read has none.
    pub diff: Option<&'a str>,
}

/// The tools of `thinkloop code`, working in `folder`. `approve` decides on each write, each
/// command, and each read of a file of secrets.
///
/// They also give the agent the facts about the project: its files, git, and its `AGENTS.md`.
/// The file tools stay inside `folder`. A command that you approve has all your program's rights.
/// It inherits the environment, except for the variables that look like a password, a key or a
/// token.
///
/// ```
/// use thinkloop::model::Scripted;
/// use thinkloop::{Agent, Call, Reply, tools};
///
/// let folder = tempfile::tempdir()?;
/// let only_files = tools::coding(folder.path(), |proposal| proposal.diff.is_some())?;
/// let model = Scripted::new([
///     Reply::from(Call::new("write_file", r#"{"path": "hello.txt", "content": "hello"}"#)),
///     Reply::from(Call::new("bash", r#"{"command": "rm hello.txt"}"#)),
///     Reply::from("I wrote hello.txt."),
/// ]);
/// Agent::coding(model).tools(only_files).ask("Write hello.txt.", |_| {})?;
///
/// assert_eq!(std::fs::read_to_string(folder.path().join("hello.txt"))?, "hello");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn coding(
    folder: impl AsRef<Path>,
    approve: impl Fn(&Proposal) -> bool + Send + Sync + 'static,
) -> io::Result<Vec<Arc<dyn Tool>>> {
    let folder = folder.as_ref();
    let named = |error: io::Error| {
        io::Error::new(
            error.kind(),
            format!("Cannot work in {}: {error}", folder.display()),
        )
    };
    let workspace = Workspace::new(folder, Arc::new(Approver(approve))).map_err(named)?;
    Ok(tools(&Arc::new(workspace.hide(secret_names()))))
}

/// The file and shell tools, the calculator and the sub-agent.
pub(crate) fn tools(workspace: &Arc<Workspace>) -> Vec<Arc<dyn Tool>> {
    let mut tools = file_and_shell_tools(workspace);
    tools.push(Arc::new(Calculator::default()));
    tools.push(Arc::new(SubAgent));
    tools
}

struct Approver<F>(F);

impl<F: Fn(&Proposal) -> bool + Send + Sync> Permission for Approver<F> {
    fn ask(&self, tool: &str, what: &str, diff: Option<&str>, _: &Cancel) -> Result<(), ToolError> {
        if self.0(&Proposal { tool, what, diff }) {
            Ok(())
        } else {
            Err(ToolError::refused(REFUSED))
        }
    }
}

/// Fails if the user has asked to stop.
fn check_cancelled(cancel: &Cancel) -> Result<(), ToolError> {
    if cancel.is_cancelled() {
        return Err(ToolError::passing(
            "The user interrupted this call, and nothing was changed. Ask what to do next.",
        ));
    }
    Ok(())
}
