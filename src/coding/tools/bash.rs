//! `bash`: runs one command. It checks the denylist, asks the user, and calls `shell`.

use std::time::Duration;

use super::Workspace;
use crate::coding::check_cancelled;
use crate::coding::shell::process::End;
use crate::coding::shell::{self, denylist};
use crate::tool::{Args, Context, ToolError};
use crate::{Spec, Type, text};

pub fn spec() -> Spec {
    let description = if cfg!(windows) {
        "Run a cmd.exe command."
    } else {
        "Run a shell command."
    };
    Spec::new("bash", description)
        .required("command", Type::String, "the command")
        .optional("timeout", Type::Integer, "seconds, default 120")
}

pub fn run(workspace: &Workspace, args: &Args, context: &mut Context) -> Result<String, ToolError> {
    let command = args.text("command");
    if command.trim().is_empty() || command.contains('\0') {
        return Err("The command is empty or holds a NUL. Give one such as `ls`.".into());
    }
    if cfg!(windows) && command.trim().contains('\n') {
        return Err("cmd.exe would run only the first line. Join the lines with &&.".into());
    }
    let Ok(seconds @ 1..) = u64::try_from(args.integer("timeout").unwrap_or(120)) else {
        return Err("The timeout must be 1 second or more. Raise it, or leave it out.".into());
    };
    if let Some(harm) = denylist::harm(command) {
        return Err(format!(
            "Refused: this command could {harm}. It is never run. Do the task without it."
        )
        .into());
    }
    workspace
        .permission
        .ask("bash", command, None, context.cancel)?;

    let (end, output) = workspace.record_command(context.cancel, || {
        check_cancelled(context.cancel)?;
        shell::run(
            workspace.root(),
            command,
            &workspace.hidden,
            Duration::from_secs(seconds),
            context.cancel,
        )
        .map_err(|error| {
            ToolError::new(format!(
                "The shell could not be run ({error}). Tell the user."
            ))
        })
    })?;
    let status = match end {
        End::Exited(status) => match status.code() {
            Some(code) => format!("[Exit status {code}]"),
            None => format!("[Ended by {status}]"),
        },
        End::TimedOut => {
            format!(
                "[Stopped after {seconds} s. Raise `timeout`, \
                 or end the command with & to leave it running.]"
            )
        }
        End::Cancelled => "[The user interrupted the command. Ask what to do next.]".into(),
    };
    let output = output.show(context.room.saturating_sub(text::tokens(&status) + 1));
    let observation = if output.is_empty() {
        status
    } else {
        format!("{output}\n{status}")
    };
    // A command that fails, such as a test, is not a failure of the tool.
    if matches!(end, End::Exited(_)) {
        Ok(observation)
    } else {
        Err(ToolError::passing(observation))
    }
}
