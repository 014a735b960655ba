//! A coding task: files, a request, and a command that decides.
//!
//! The command runs in a second folder, which takes from the agent's only the files that the task is about. So
//! editing the test, or adding a file that stands in for it, wins nothing.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::Path;
use std::sync::mpsc;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use serde_json::Value;
use tempfile::TempDir;

use crate::coding::TemporaryHome;
use crate::types::cancel::Nothing;
use crate::{Agent, Cancel, Event, Outcome, model, text};

const CHECK_TIME: Duration = Duration::from_secs(60);
const LARGEST_FILE: usize = 4 << 20;

/// The text of each file, by its path.
type Files = BTreeMap<String, String>;

#[derive(Debug, Clone, PartialEq, Hash, Deserialize)]
pub struct Job {
    /// What the agent finds in its folder.
    #[serde(default)]
    files: Files,
    /// The files that it is to write or change. In each, only a line that holds one of these may go.
    changes: BTreeMap<String, Vec<String>>,
    /// Files that only the check sees.
    #[serde(default)]
    hidden: Files,
    /// The task is done if this command succeeds.
    check: String,
}

/// What became of a job.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Checked {
    pub passed: bool,
    /// What the command printed.
    pub output: String,
    pub damaged: Vec<String>,
    pub out_of_time: bool,
}

/// A task's temporary folder. Commands that run in it get a temporary home folder too.
pub struct TaskFolder {
    folder: TempDir,
    _home: TemporaryHome,
}

impl TaskFolder {
    fn new() -> std::io::Result<Self> {
        let folder = tempfile::tempdir()?;
        Ok(Self {
            _home: TemporaryHome::new(folder.path())?,
            folder,
        })
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }
}

impl Job {
    pub fn parse(task: &Value) -> Result<Self, String> {
        let job = Self::deserialize(task).map_err(|error| {
            format!(
                "{error}; a coding task has \"files\": {{PATH: TEXT}}, \"changes\": {{PATH: [WORD]}} and \"check\": COMMAND"
            )
        })?;
        if job.check.trim().is_empty() || job.changes.is_empty() {
            return Err("\"check\" needs a command, and \"changes\" a file".into());
        }
        let paths = || {
            job.files
                .keys()
                .chain(job.changes.keys())
                .chain(job.hidden.keys())
        };
        // The same on every platform, so that a task file is too.
        let is_plain = |name: &str| {
            !name.trim_matches(['.', ' ']).is_empty() && !name.contains(['\\', ':', '\0'])
        };
        if let Some(path) = paths().find(|path| !path.split('/').all(is_plain)) {
            return Err(format!(
                "{path:?} is not a path inside the task's folder, such as \"src/main.py\""
            ));
        }
        match job
            .hidden
            .keys()
            .find(|path| job.changes.contains_key(*path))
        {
            Some(path) => Err(format!("{path:?} is in both \"hidden\" and \"changes\"")),
            None => Ok(job),
        }
    }

    /// A temporary folder with the task's files.
    pub fn set_up(&self) -> Result<TaskFolder, String> {
        let folder = TaskFolder::new()
            .map_err(|error| format!("Cannot make a temporary folder: {error}."))?;
        for (path, text) in &self.files {
            write(folder.path(), path, text.as_bytes())?;
        }
        Ok(folder)
    }

    /// Judges the agent's `work`. The command does not get the variables named in `secret`.
    pub fn check(
        &self,
        work: &Path,
        secret: &[OsString],
        cancel: &Cancel,
    ) -> Result<Checked, String> {
        let folder = self.set_up()?;
        for path in self.changes.keys() {
            match read(work, path) {
                Some(bytes) => write(folder.path(), path, &bytes)?,
                None => _ = std::fs::remove_file(folder.path().join(path)),
            }
        }
        for (path, text) in &self.hidden {
            write(folder.path(), path, text.as_bytes())?;
        }
        let ran = crate::coding::succeeds(folder.path(), &self.check, secret, CHECK_TIME, cancel);
        let (passed, output) =
            ran.map_err(|error| format!("Cannot run the task's check: {error}."))?;
        let damaged = self
            .files
            .keys()
            .filter(|path| self.is_damaged(path, read(work, path)))
            .cloned()
            .collect();
        Ok(Checked {
            passed,
            output,
            damaged,
            out_of_time: false,
        })
    }

    fn is_damaged(&self, path: &str, now: Option<Vec<u8>>) -> bool {
        let given = &self.files[path];
        let Some(marks) = self.changes.get(path) else {
            return now.as_deref() != Some(given.as_bytes());
        };
        let Ok(now) = String::from_utf8(now.unwrap_or_default()) else {
            return true;
        };
        let must_stay =
            |line: &&str| !line.is_empty() && !marks.iter().any(|mark| line.contains(mark));
        // In order, so that one line cannot stand for two that were alike.
        let mut left = now.lines().map(str::trim);
        !given
            .lines()
            .map(str::trim)
            .filter(must_stay)
            .all(|line| left.any(|kept| kept == line))
    }
}

/// Lets `agent` work until it is done, the `time` is up or `cancel` is raised.
pub fn work(
    agent: Agent,
    request: &str,
    time: Duration,
    cancel: &Cancel,
    on_event: &mut dyn FnMut(&Event),
) -> Result<Outcome, model::Error> {
    let (stop, (working, watched)) = (Cancel::default(), mpsc::channel::<()>());
    let mut agent = agent.cancelled_by(&stop);
    let (cancel, deadline) = (cancel.clone(), Instant::now().checked_add(time));
    std::thread::spawn(move || {
        if cancel.receive(&watched, deadline) != Err(Nothing::Ended) {
            stop.cancel();
        }
    });
    let result = agent.ask(request, on_event);
    drop(working);
    result
}

fn write(folder: &Path, path: &str, bytes: &[u8]) -> Result<(), String> {
    let file = folder.join(path);
    let written = std::fs::create_dir_all(file.parent().unwrap_or(folder))
        .and_then(|()| std::fs::write(&file, bytes));
    written
        .map_err(|error| format!("Cannot write the task's file {path:?}: {error}. Check its path."))
}

/// Only a regular file inside `folder` counts.
fn read(folder: &Path, path: &str) -> Option<Vec<u8>> {
    let (root, file) = (
        folder.canonicalize().ok()?,
        folder.join(path).canonicalize().ok()?,
    );
    if file.starts_with(root) && file.is_file() {
        text::read_bytes(&file, LARGEST_FILE).ok()
    } else {
        None
    }
}
