//! The coding agent's tools: four that look, three that change a file, and a shell.

mod append_file;
mod approve;
mod bash;
mod change;
mod edit_file;
mod encoding;
mod example;
mod glob;
mod grep;
mod joined;
mod journal;
mod line_ends;
mod lines;
mod list_files;
mod loose;
mod lost;
mod named;
mod output;
mod page;
mod parses;
mod process;
mod read_file;
mod renamed;
mod review;
mod seen;
mod tested;
#[cfg(test)]
mod tests;
mod undo;
mod walk;
mod workspace;
mod write_file;

use std::sync::Arc;

pub use approve::{Proposal, coding};
pub(crate) use bash::succeeds;
pub(crate) use list_files::few as few_files;
pub(crate) use named::NamedFiles;
pub(crate) use undo::Undone;
pub(crate) use workspace::Workspace;

use super::{Args, Context, Effect, Example, Tool, ToolError};
use crate::{Cancel, Spec};

pub(crate) const REFUSED: &str =
    "The user refused this. Do not try it again. Do something else, or ask what they want.";

/// Whoever decides if a change may be made.
pub(crate) trait Permission: Send + Sync {
    /// Asked after every check has passed and before anything changes. `what` is the path or the
    /// command. An error is a refusal, and the model reads it.
    fn ask(&self, tool: &str, what: &str, diff: Option<&str>, cancel: &Cancel) -> Result<(), ToolError>;
}

/// Every file and shell tool, working in `workspace`.
pub(crate) fn tools(workspace: &Arc<Workspace>) -> Vec<Arc<dyn Tool>> {
    let tool = |spec: Spec, run: Run, read_only, listed| -> Arc<dyn Tool> {
        Arc::new(CodeTool { workspace: Arc::clone(workspace), spec, run, read_only, listed })
    };
    // In a small folder there is nothing to look for. Given `end_line`, a small model reads a single line.
    let is_small = few_files(workspace, &Cancel::default()).is_some();
    let if_large = if is_small { Listed::No } else { Listed::Whole };
    vec![
        tool(read_file::spec(), read_file::run, true, Listed::Without(&["end_line"])),
        tool(list_files::spec(), list_files::run, true, if_large),
        tool(glob::spec(), glob::run, true, if_large),
        tool(grep::spec(), grep::run, true, if is_small { Listed::No } else { Listed::Without(&["path", "glob"]) }),
        tool(write_file::spec(), write_file::run, false, Listed::Without(&["careful"])),
        tool(edit_file::spec(), edit_file::run, false, Listed::Whole),
        tool(append_file::spec(), append_file::run, false, if_large),
        tool(bash::spec(), bash::run, false, Listed::Without(&["timeout"])),
    ]
}

/// How much of a tool the prompt shows.
#[derive(Clone, Copy)]
enum Listed {
    Whole,
    /// All but these arguments.
    Without(&'static [&'static str]),
    No,
}

type Run = fn(&Workspace, &Args, &mut Context) -> Result<String, ToolError>;

struct CodeTool {
    workspace: Arc<Workspace>,
    spec: Spec,
    run: Run,
    read_only: bool,
    listed: Listed,
}

impl Tool for CodeTool {
    fn spec(&self) -> Spec {
        self.spec.clone()
    }

    fn run(&self, args: &Args, context: &mut Context) -> Result<String, ToolError> {
        // Until it gets as far as trying.
        context.effect = Effect::Nothing;
        (self.run)(&self.workspace, args, context)
    }

    fn read_only(&self) -> bool {
        self.read_only
    }

    fn listed(&self) -> Option<Spec> {
        let mut spec = self.spec();
        match self.listed {
            Listed::Whole => {}
            Listed::Without(names) => spec.params.retain(|param| !names.contains(&&*param.name)),
            Listed::No => return None,
        }
        Some(spec)
    }

    fn examples(&self) -> Vec<Example> {
        if self.spec == edit_file::spec() { example::examples() } else { Vec::new() }
    }
}

/// Gives up if the user has asked to stop.
fn go_on(cancel: &Cancel) -> Result<(), ToolError> {
    if cancel.is_cancelled() {
        return Err(ToolError::passing(
            "The user interrupted this call, and nothing was changed. Ask what to do next.",
        ));
    }
    Ok(())
}
