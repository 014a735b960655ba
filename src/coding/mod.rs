//! The coding agent's tools: four that read, three that change a file, and a shell.
//!
//! Each tool has a file of its own. `workspace` checks paths, `change` writes files, and `undo`
//! records what was changed.

mod append_file;
mod atomic;
mod bash;
mod change;
mod denylist;
mod edit_file;
mod encoding;
mod facts;
mod glob;
mod grep;
mod home;
mod line_ends;
mod lines;
mod list_files;
mod named;
mod output;
mod page;
mod placeholder;
mod process;
mod read_file;
mod seen;
mod syntax;
#[cfg(test)]
mod tests;
mod undo;
mod walk;
mod workspace;
mod write_file;

use std::io;
use std::path::Path;
use std::sync::Arc;

pub(crate) use bash::succeeds;
pub(crate) use home::TemporaryHome;
pub(crate) use undo::{Direction, NO_GIT, Scope};
pub(crate) use workspace::Workspace;

use crate::agent::SubAgent;
use crate::tool::{Args, Context, Tool, ToolError};
use crate::tools::Calculator;
use crate::tools::environment::secret_names;
use crate::{Cancel, Spec};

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

/// Every file and shell tool, working in `workspace`.
pub(crate) fn file_and_shell_tools(workspace: &Arc<Workspace>) -> Vec<Arc<dyn Tool>> {
    let tool = |spec: Spec, run: Run, read_only| -> Arc<dyn Tool> {
        Arc::new(CodeTool {
            workspace: Arc::clone(workspace),
            spec,
            run,
            read_only,
        })
    };
    vec![
        tool(read_file::spec(), read_file::run, true),
        tool(list_files::spec(), list_files::run, true),
        tool(glob::spec(), glob::run, true),
        tool(grep::spec(), grep::run, true),
        tool(write_file::spec(), write_file::run, false),
        tool(edit_file::spec(), edit_file::run, false),
        tool(append_file::spec(), append_file::run, false),
        tool(bash::spec(), bash::run, false),
    ]
}

type Run = fn(&Workspace, &Args, &mut Context) -> Result<String, ToolError>;

struct CodeTool {
    workspace: Arc<Workspace>,
    spec: Spec,
    run: Run,
    read_only: bool,
}

impl Tool for CodeTool {
    fn spec(&self) -> Spec {
        self.spec.clone()
    }

    fn run(&self, args: &Args, context: &mut Context) -> Result<String, ToolError> {
        (self.run)(&self.workspace, args, context)
    }

    fn read_only(&self) -> bool {
        self.read_only
    }

    fn background(&self, room: usize) -> Option<String> {
        Some(self.workspace.facts().describe(room))
    }

    fn named_files(&self, question: &str) -> Vec<(String, String)> {
        if self.spec.name == "read_file" {
            named::files(&self.workspace, question)
        } else {
            Vec::new()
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
