//! Runs a server as a child process. It stops when our process does, and so do its own children,
//! such as the `node` that `npx` starts.

use std::io;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use crate::types::cancel::POLL;

/// How long a server gets to exit: after its input is closed, and again after SIGTERM.
const GRACE_PERIOD: Duration = Duration::from_millis(500);

pub struct Process {
    pub child: Child,
    group: os::Group,
}

impl Process {
    /// Starts `command` with a pipe for each of its three standard streams.
    pub fn start(command: &mut Command) -> io::Result<Self> {
        let group = os::Group::attach(command)?;
        command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        let child = command.spawn()?;
        Ok(Self { child, group })
    }

    pub fn has_exited(&mut self) -> bool {
        !matches!(self.child.try_wait(), Ok(None))
    }

    fn exits_soon(&mut self) -> bool {
        let started = Instant::now();
        while !self.has_exited() && started.elapsed() < GRACE_PERIOD {
            std::thread::sleep(POLL);
        }
        self.has_exited()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        if !self.exits_soon() {
            self.group.terminate(&self.child);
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

    /// After `kill -9` none of our code runs, but the system still closes our pipes. This shell
    /// waits for that, and then kills its own process group, which `kill` calls 0.
    const WATCHDOG: &str = "trap '' TERM HUP; read -r line; kill -TERM 0; sleep 0.5; kill -KILL 0";

    /// The process group of the watchdog, the server and its children. Ctrl-C at the terminal does
    /// not reach it, so the server is still running for the next question.
    pub struct Group {
        watchdog: Child,
    }

    impl Group {
        pub fn attach(command: &mut Command) -> io::Result<Self> {
            let watchdog = Command::new("/bin/sh")
                .args(["-c", WATCHDOG])
                .env_clear()
                .process_group(0)
                .stdin(Stdio::piped())
                .stdout(Stdio::null())
                .stderr(Stdio::null())
                .spawn()
                .map_err(|error| io::Error::other(format!("it needs /bin/sh ({error})")))?;
            command.process_group(watchdog.id().cast_signed());
            Ok(Self { watchdog })
        }

        pub fn terminate(&self, _: &Child) {
            self.signal(libc::SIGTERM);
        }

        fn signal(&self, signal: libc::c_int) {
            // SAFETY: no memory is involved. The watchdog has not been reaped, so its id still names
            // this group.
            unsafe { libc::killpg(self.watchdog.id().cast_signed(), signal) };
        }
    }

    impl Drop for Group {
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

    pub struct Group;

    impl Group {
        /// With a hidden console of its own, the server does not get the user's Ctrl-C.
        pub fn attach(command: &mut Command) -> io::Result<Self> {
            command.creation_flags(CREATE_NO_WINDOW);
            Ok(Self)
        }

        pub fn terminate(&self, server: &Child) {
            _ = Command::new("taskkill")
                .args(["/T", "/F", "/PID", &server.id().to_string()])
                .output();
        }
    }
}
