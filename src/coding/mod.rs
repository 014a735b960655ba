//! The coding agent's set of tools. The `thinkloop code` command and your own program get the same
//! set.

use std::io;
use std::path::Path;
use std::sync::Arc;

use crate::Cancel;
use crate::agent::SubAgent;
use crate::tools::code::{self, Permission, REFUSED, Workspace};
use crate::tools::{Calculator, Tool, ToolError, environment};

/// A write or a command that waits to be approved.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Proposal<'a> {
    /// The tool that asks, such as `edit_file` or `bash`.
    pub tool: &'a str,
    /// The command, or the file's path in the folder.
    pub what: &'a str,
    /// The change to the file, as a unified diff. A command has none.
    pub diff: Option<&'a str>,
}

/// The tools of `thinkloop code`, working in `folder`. `approve` decides on each write and each
/// command.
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
    let named =
        |error: io::Error| io::Error::new(error.kind(), format!("Cannot work in {}: {error}", folder.display()));
    let workspace = Workspace::new(folder, Arc::new(Approver(approve))).map_err(named)?;
    Ok(tools(&Arc::new(workspace.hide(environment::secret_names()))))
}

/// The file and shell tools, the calculator and the sub-agent.
pub(crate) fn tools(workspace: &Arc<Workspace>) -> Vec<Arc<dyn Tool>> {
    let mut tools = code::tools(workspace);
    tools.push(Arc::new(Calculator::default()));
    tools.push(Arc::new(SubAgent));
    tools
}

struct Approver<F>(F);

impl<F: Fn(&Proposal) -> bool + Send + Sync> Permission for Approver<F> {
    fn ask(&self, tool: &str, what: &str, diff: Option<&str>, _: &Cancel) -> Result<(), ToolError> {
        if self.0(&Proposal { tool, what, diff }) { Ok(()) } else { Err(ToolError::refused(REFUSED)) }
    }
}
