//! Stand-ins for what a coding agent touches. No real command runs, and no real file is read.

use std::sync::{Condvar, Mutex};
use std::time::Duration;

/// A scripted person at the keyboard, who always types the same line.
pub struct User {
    line: &'static str,
    pub prompts: Vec<String>,
}

impl User {
    pub fn typing(line: &'static str) -> Self {
        Self {
            line,
            prompts: Vec::new(),
        }
    }

    /// Shows a prompt, and returns the line that was typed, with its line end.
    pub fn ask(&mut self, prompt: &str) -> String {
        self.prompts.push(prompt.into());
        self.line.into()
    }
}

/// Only notes the commands that it is given.
#[derive(Default)]
pub struct Shell {
    pub commands: Vec<String>,
}

impl Shell {
    /// Returns the command's output.
    pub fn run(&mut self, command: &str) -> String {
        self.commands.push(command.into());
        format!("output of {command}")
    }
}

/// A tool call. Each names a file.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Call {
    Read(&'static str),
    Write(&'static str),
}

impl Call {
    pub fn is_read(&self) -> bool {
        matches!(self, Self::Read(_))
    }
}

/// Slow file tools, which notice what runs beside what.
pub struct Files {
    company: usize,
    seen: Mutex<Seen>,
    changed: Condvar,
}

#[derive(Default)]
struct Seen {
    running: Vec<Call>,
    groups: Vec<Vec<Call>>,
}

impl Files {
    /// A call waits for a while until `company` calls are running.
    /// So calls that can meet do, on a busy machine too.
    pub fn expecting(company: usize) -> Self {
        Self {
            company,
            seen: Mutex::default(),
            changed: Condvar::new(),
        }
    }

    /// Runs a call, and returns its result. Several threads may do so at once.
    pub fn run(&self, call: &Call) -> String {
        let mut seen = self.seen.lock().expect("nothing panics under this lock");
        seen.running.push(*call);
        let group = seen.running.clone();
        seen.groups.push(group);
        self.changed.notify_all();
        let alone = |seen: &mut Seen| seen.groups.iter().all(|group| group.len() < self.company);
        drop(
            self.changed
                .wait_timeout_while(seen, Duration::from_secs(1), alone),
        );

        let (Call::Read(file) | Call::Write(file)) = call;
        std::thread::sleep(Duration::from_millis(if file.starts_with("big") {
            150
        } else {
            30
        }));
        self.seen
            .lock()
            .expect("nothing panics under this lock")
            .running
            .retain(|other| other != call);
        format!("{} {file}", if call.is_read() { "read" } else { "wrote" })
    }

    /// What was running, each time that a call began.
    pub fn running(&self) -> Vec<Vec<Call>> {
        self.seen
            .lock()
            .expect("nothing panics under this lock")
            .groups
            .clone()
    }
}
