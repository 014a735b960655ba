//! `bash`: one command, with a time limit and bounded output.

use std::ffi::OsString;
use std::io::{self, ErrorKind};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use super::output::Output;
use super::process::{self, End};
use super::{Workspace, check_cancelled, denylist, home};
use crate::tool::{Args, Context, ToolError};
use crate::{Cancel, Spec, Type, text};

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
        in_shell(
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
                "[Stopped after {seconds} s. Raise `timeout`, or end the command with & to leave it running.]"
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

/// Runs the check of an evaluation. Returns whether it succeeded in time, and its output.
pub fn succeeds(
    folder: &Path,
    command: &str,
    hidden: &[OsString],
    limit: Duration,
    cancel: &Cancel,
) -> io::Result<(bool, String)> {
    let (end, output) = in_shell(folder, command, hidden, limit, cancel)?;
    let late = if matches!(end, End::TimedOut) {
        format!("[Stopped after {} s]", limit.as_secs())
    } else {
        String::new()
    };
    Ok((
        matches!(end, End::Exited(status) if status.success()),
        output.show(500) + &late,
    ))
}

fn in_shell(
    folder: &Path,
    command: &str,
    hidden: &[OsString],
    limit: Duration,
    cancel: &Cancel,
) -> io::Result<(End, Output)> {
    let run = |mut shell: Command| {
        home::apply(&mut shell, folder);
        for name in hidden {
            shell.env_remove(name);
        }
        shell.current_dir(folder).stdin(Stdio::null());
        process::run(shell, limit, cancel)
    };
    let [usual, other] = process::shells(command);
    run(usual).or_else(|error| {
        if error.kind() == ErrorKind::NotFound {
            run(other)
        } else {
            Err(error)
        }
    })
}
