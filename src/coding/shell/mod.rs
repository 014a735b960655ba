//! Runs a command in the system's shell, for the `bash` tool and for the checks of `eval`.
//! `process` starts and stops the shell, `output` keeps what it prints, and `home` sets `HOME`.

pub mod denylist;
pub mod home;
mod output;
pub mod process;

use std::ffi::OsString;
use std::io::{self, ErrorKind};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use output::Output;
use process::End;

use crate::Cancel;

/// Runs the check of an evaluation. Returns whether it succeeded in time, and its output.
pub fn succeeds(
    folder: &Path,
    command: &str,
    hidden: &[OsString],
    limit: Duration,
    cancel: &Cancel,
) -> io::Result<(bool, String)> {
    let (end, output) = run(folder, command, hidden, limit, cancel)?;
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

/// Runs `command` in `folder`, without the `hidden` variables.
pub fn run(
    folder: &Path,
    command: &str,
    hidden: &[OsString],
    limit: Duration,
    cancel: &Cancel,
) -> io::Result<(End, Output)> {
    let start = |mut shell: Command| {
        home::apply(&mut shell, folder);
        for name in hidden {
            shell.env_remove(name);
        }
        shell.current_dir(folder).stdin(Stdio::null());
        process::run(shell, limit, cancel)
    };
    let [usual, fallback] = process::shells(command);
    match start(usual) {
        Err(error) if error.kind() == ErrorKind::NotFound => start(fallback),
        result => result,
    }
}
