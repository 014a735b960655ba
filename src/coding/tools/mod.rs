//! The file tools and the shell tool. Each file has a tool's `spec`, which the model reads, and its
//! `run`. `page` keeps a result within its token limit.

mod append_file;
mod bash;
mod edit_file;
mod glob;
mod grep;
mod list_files;
mod page;
pub mod read_file;
mod write_file;

use std::sync::Arc;

use super::Workspace;
use crate::Spec;
use crate::tool::{Args, Context, Tool, ToolError};

/// Every file and shell tool, working in `workspace`.
pub fn file_and_shell_tools(workspace: &Arc<Workspace>) -> Vec<Arc<dyn Tool>> {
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
            read_file::named_files(&self.workspace, question)
        } else {
            Vec::new()
        }
    }
}
