//! Runs a process, and stops it with all its children after a timeout or Ctrl-C.

use std::io::{self, PipeReader, Read};
use std::process::{Child, Command, ExitStatus};
use std::time::{Duration, Instant};

use super::output::Output;
use crate::Cancel;
use crate::types::cancel::POLL;

/// How much a background job may print, unread, before its pipe is closed.
const BACKGROUND_OUTPUT: u64 = 64 << 20;

#[derive(Clone, Copy)]
pub enum End {
    Exited(ExitStatus),
    TimedOut,
    Cancelled,
}

/// The system's shell and its fallback, each set to run `command`.
pub fn shells(command: &str) -> [Command; 2] {
    os::SHELLS.map(|name| {
        let mut shell = Command::new(name);
        os::pass(&mut shell, command);
        shell
    })
}

pub fn run(mut command: Command, limit: Duration, cancel: &Cancel) -> io::Result<(End, Output)> {
    // One pipe for both streams keeps errors in their place among the other output.
    let (pipe, writer) = io::pipe()?;
    os::detach(&mut command);
    let mut child = command.stdout(writer.try_clone()?).stderr(writer).spawn()?;
    let mut output = Output::default();
    let end = wait(&mut child, &pipe, &mut output, limit, cancel);
    if !matches!(end, Ok(End::Exited(_))) {
        os::stop(&mut child);
    }
    collect(&pipe, &mut output)?;
    // A background job still holds the pipe. With no reader, its next write would end it.
    _ = std::thread::Builder::new().spawn(move || {
        _ = child.wait();
        io::copy(&mut pipe.take(BACKGROUND_OUTPUT), &mut io::sink())
    });
    Ok((end?, output))
}

/// Waits for the shell to end, not the pipe: a background job may keep that open for ever.
fn wait(
    child: &mut Child,
    pipe: &PipeReader,
    output: &mut Output,
    limit: Duration,
    cancel: &Cancel,
) -> io::Result<End> {
    let start = Instant::now();
    let mut pause = Duration::ZERO;
    loop {
        match child.try_wait()? {
            Some(status) => return Ok(End::Exited(status)),
            None if cancel.is_cancelled() => return Ok(End::Cancelled),
            None if start.elapsed() >= limit => return Ok(End::TimedOut),
            None => {}
        }
        // Poll at once while there is output. Otherwise wait longer each time.
        pause = if collect(pipe, output)? > 0 {
            Duration::ZERO
        } else {
            POLL.min(pause * 2 + Duration::from_micros(100))
        };
        std::thread::sleep(pause);
    }
}

/// Takes only what is in the pipe already, so it never blocks.
fn collect(pipe: &PipeReader, output: &mut Output) -> io::Result<u64> {
    io::copy(&mut pipe.take(os::waiting(pipe)?), output)
}

#[cfg(unix)]
mod os {
    use std::os::fd::AsRawFd;
    use std::os::unix::process::CommandExt;

    use super::*;

    pub const SHELLS: [&str; 2] = ["bash", "sh"];

    pub fn pass(shell: &mut Command, command: &str) {
        shell.args(["-c", "--", command]);
    }

    /// In a session of its own the command has no terminal to take, and one process group to stop.
    pub fn detach(command: &mut Command) {
        // SAFETY: `setsid` neither allocates nor locks, so it may be called between fork and exec.
        unsafe {
            command.pre_exec(|| {
                if libc::setsid() < 0 {
                    Err(io::Error::last_os_error())
                } else {
                    Ok(())
                }
            })
        };
    }

    pub fn waiting(pipe: &PipeReader) -> io::Result<u64> {
        let mut bytes: libc::c_int = 0;
        // SAFETY: the descriptor is open, and FIONREAD writes one int.
        let failed = unsafe { libc::ioctl(pipe.as_raw_fd(), libc::FIONREAD, &mut bytes) } < 0;
        if failed {
            Err(io::Error::last_os_error())
        } else {
            Ok(bytes.unsigned_abs().into())
        }
    }

    /// Sends SIGTERM first, so that programs such as git can remove their lock files.
    pub fn stop(child: &mut Child) {
        /// The time that a command gets to clean up after SIGTERM.
        const GRACE: Duration = Duration::from_millis(200);
        let Ok(group) = libc::pid_t::try_from(child.id()) else {
            return;
        };
        // SAFETY: no memory is involved.
        // The shell has not been reaped, so the id is still its group's.
        let send = |signal| unsafe { libc::killpg(group, signal) };
        send(libc::SIGTERM);
        std::thread::sleep(GRACE);
        send(libc::SIGKILL);
    }
}

#[cfg(windows)]
mod os {
    use std::os::windows::io::{AsRawHandle, RawHandle};
    use std::os::windows::process::CommandExt;
    use std::ptr::null_mut;

    use super::*;

    pub const SHELLS: [&str; 2] = ["cmd", r"C:\Windows\System32\cmd.exe"];
    const CREATE_NO_WINDOW: u32 = 0x0800_0000;

    #[link(name = "kernel32")]
    unsafe extern "system" {
        fn PeekNamedPipe(
            pipe: RawHandle,
            to: *mut u8,
            size: u32,
            read: *mut u32,
            all: *mut u32,
            left: *mut u32,
        ) -> i32;
    }

    pub fn pass(shell: &mut Command, command: &str) {
        shell.raw_arg(format!("/D /S /C \"{command}\""));
    }

    /// With a hidden console of its own the command cannot take the user's.
    pub fn detach(command: &mut Command) {
        command.creation_flags(CREATE_NO_WINDOW);
    }

    pub fn waiting(pipe: &PipeReader) -> io::Result<u64> {
        let mut bytes = 0;
        // SAFETY: the handle is open, and the one pointer that is not null points to a u32.
        let failed = unsafe {
            PeekNamedPipe(
                pipe.as_raw_handle(),
                null_mut(),
                0,
                null_mut(),
                &mut bytes,
                null_mut(),
            )
        } == 0;
        if failed {
            Err(io::Error::last_os_error())
        } else {
            Ok(bytes.into())
        }
    }

    pub fn stop(child: &mut Child) {
        _ = Command::new("taskkill")
            .args(["/T", "/F", "/PID", &child.id().to_string()])
            .output();
        _ = child.kill();
    }
}
