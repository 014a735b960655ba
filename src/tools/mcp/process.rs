//! A child that cannot outlive us, nor can the children that it starts, as `npx` starts `node`.

use std::io::{self, PipeReader, PipeWriter};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use crate::types::cancel::POLL;

/// How long a server has to tidy up: after its input is closed, and again after it is asked to end.
const GRACE: Duration = Duration::from_millis(500);

pub struct Process {
    child: Child,
    family: os::Family,
}

impl Process {
    /// Gives the process with its standard input, output and error.
    pub fn start(command: &mut Command) -> io::Result<(Self, PipeWriter, PipeReader, PipeReader)> {
        let family = os::Family::around(command)?;
        let (their_input, input) = io::pipe()?;
        let (output, their_output) = io::pipe()?;
        let (errors, their_errors) = io::pipe()?;
        let child = command
            .stdin(their_input)
            .stdout(their_output)
            .stderr(their_errors)
            .spawn();
        // The command would keep the server's ends open, and we would never see a pipe close.
        command
            .stdin(Stdio::null())
            .stdout(Stdio::null())
            .stderr(Stdio::null());
        Ok((
            Self {
                child: child?,
                family,
            },
            input,
            output,
            errors,
        ))
    }

    pub fn has_exited(&mut self) -> bool {
        !matches!(self.child.try_wait(), Ok(None))
    }

    fn exits_soon(&mut self) -> bool {
        let started = Instant::now();
        while !self.has_exited() && started.elapsed() < GRACE {
            std::thread::sleep(POLL);
        }
        self.has_exited()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        if !self.exits_soon() {
            self.family.ask_to_end(&self.child);
            self.exits_soon();
        }
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

#[cfg(unix)]
mod os {
    use std::os::unix::process::CommandExt;

    use super::*;

    /// After `kill -9` no code of ours runs, but the system still closes our pipes. This shell waits for that,
    /// and then ends its own process group, which `kill` calls 0.
    const WATCHDOG: &str = "trap '' TERM HUP; read -r line; kill -TERM 0; sleep 0.5; kill -KILL 0";

    /// A process group of a watchdog, the server and its children. The terminal's Ctrl-C does not reach it,
    /// so the server is still there for the next question.
    pub struct Family {
        watchdog: Child,
    }

    impl Family {
        pub fn around(command: &mut Command) -> io::Result<Self> {
            let mut shell = Command::new("/bin/sh");
            shell.args(["-c", WATCHDOG]).env_clear().process_group(0);
            let watchdog = shell
                .stdin(Stdio::piped())
                .stdout(Stdio::null())
                .stderr(Stdio::null())
                .spawn();
            let watchdog = watchdog
                .map_err(|error| io::Error::other(format!("it needs /bin/sh ({error})")))?;
            command.process_group(watchdog.id().cast_signed());
            Ok(Self { watchdog })
        }

        pub fn ask_to_end(&self, _: &Child) {
            self.signal(libc::SIGTERM);
        }

        fn signal(&self, signal: libc::c_int) {
            // SAFETY: no memory is involved. The watchdog has not been reaped, so the id is still its group's.
            unsafe { libc::killpg(self.watchdog.id().cast_signed(), signal) };
        }
    }

    impl Drop for Family {
        fn drop(&mut self) {
            self.signal(libc::SIGKILL);
            _ = self.watchdog.wait();
        }
    }
}

#[cfg(windows)]
mod os {
    use std::os::windows::process::CommandExt;

    use super::*;

    const CREATE_NO_WINDOW: u32 = 0x0800_0000;

    pub struct Family;

    impl Family {
        /// With a hidden console of its own, the server does not get the user's Ctrl-C.
        pub fn around(command: &mut Command) -> io::Result<Self> {
            command.creation_flags(CREATE_NO_WINDOW);
            Ok(Self)
        }

        pub fn ask_to_end(&self, server: &Child) {
            _ = Command::new("taskkill")
                .args(["/T", "/F", "/PID", &server.id().to_string()])
                .output();
        }
    }
}
