//! A coding task: some files, and a command that checks the agent's work. `coding` runs the command.
//!
//! The check runs in a second folder, which gets only those of the agent's files that the task is
//! about. So an agent cannot pass by editing the test.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::Path;
use std::sync::mpsc;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use serde_json::Value;
use tempfile::TempDir;

use crate::coding::{self, TemporaryHome};
use crate::types::cancel::Nothing;
use crate::{Cancel, text};

const CHECK_TIMEOUT: Duration = Duration::from_secs(60);
const MAX_FILE_BYTES: usize = 4 << 20;

#[derive(Debug, Clone, PartialEq, Hash, Deserialize)]
pub struct CodingTask {
    /// The path and the text of each file that the agent finds in its folder.
    #[serde(default)]
    files: BTreeMap<String, String>,
    /// The files to write or change. A line may be removed only if it has one of the file's words.
    changes: BTreeMap<String, Vec<String>>,
    /// The files that only the check sees.
    #[serde(default)]
    hidden: BTreeMap<String, String>,
    /// The task is done if this command succeeds.
    check: String,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct CheckResult {
    pub passed: bool,
    /// What the command printed.
    pub output: String,
    pub damaged: Vec<String>,
    /// Whether the agent was stopped at the time limit.
    pub out_of_time: bool,
}

impl CodingTask {
    pub fn parse(json: &Value) -> Result<Self, String> {
        let task = Self::deserialize(json).map_err(|error| {
            format!(
                "{error}; a coding task has \"files\": {{PATH: TEXT}}, \"changes\": {{PATH: [WORD]}} and \"check\": COMMAND"
            )
        })?;
        if task.check.trim().is_empty() || task.changes.is_empty() {
            return Err("\"check\" needs a command, and \"changes\" a file".into());
        }
        // The rule is the same on every platform, so that a task file works everywhere.
        let is_name = |name: &str| {
            !name.trim_matches(['.', ' ']).is_empty() && !name.contains(['\\', ':', '\0'])
        };
        for path in task
            .files
            .keys()
            .chain(task.changes.keys())
            .chain(task.hidden.keys())
        {
            if !path.split('/').all(is_name) {
                return Err(format!(
                    "{path:?} is not a path inside the task's folder, such as \"src/main.py\""
                ));
            }
            if task.hidden.contains_key(path) && task.changes.contains_key(path) {
                return Err(format!("{path:?} is in both \"hidden\" and \"changes\""));
            }
        }
        Ok(task)
    }

    /// Makes a temporary folder with the task's files, and a home folder for the commands in it.
    pub fn set_up(&self) -> Result<(TempDir, TemporaryHome), String> {
        let failed = |error| format!("Cannot make a temporary folder: {error}.");
        let folder = tempfile::tempdir().map_err(failed)?;
        let home = TemporaryHome::new(folder.path()).map_err(failed)?;
        for (path, text) in &self.files {
            write(folder.path(), path, text.as_bytes())?;
        }
        Ok((folder, home))
    }

    /// Checks the agent's folder, `work`. The command does not get the variables in `secrets`.
    pub fn check(
        &self,
        work: &Path,
        secrets: &[OsString],
        cancel: &Cancel,
    ) -> Result<CheckResult, String> {
        let (folder, _home) = self.set_up()?;
        let folder = folder.path();
        for path in self.changes.keys() {
            match read(work, path) {
                Some(bytes) => write(folder, path, &bytes)?,
                None => _ = std::fs::remove_file(folder.join(path)),
            }
        }
        for (path, text) in &self.hidden {
            write(folder, path, text.as_bytes())?;
        }
        let (passed, output) =
            coding::succeeds(folder, &self.check, secrets, CHECK_TIMEOUT, cancel)
                .map_err(|error| format!("Cannot run the task's check: {error}."))?;
        let damaged = self.files.keys().filter(|path| self.is_damaged(work, path));
        Ok(CheckResult {
            passed,
            output,
            damaged: damaged.cloned().collect(),
            out_of_time: false,
        })
    }

    fn is_damaged(&self, work: &Path, path: &str) -> bool {
        let given = &self.files[path];
        let now = read(work, path);
        let Some(words) = self.changes.get(path) else {
            return now.as_deref() != Some(given.as_bytes());
        };
        let Ok(now) = String::from_utf8(now.unwrap_or_default()) else {
            return true;
        };
        let must_stay =
            |line: &&str| !line.is_empty() && !words.iter().any(|word| line.contains(word));
        // Each search starts after the last match, so a line cannot count twice.
        let mut rest = now.lines().map(str::trim);
        let mut required = given.lines().map(str::trim).filter(must_stay);
        !required.all(|line| rest.any(|kept| kept == line))
    }
}

/// Gives `work` a flag that is set after `time`, or when `cancel` is set.
pub fn with_time_limit<T>(time: Duration, cancel: &Cancel, work: impl FnOnce(&Cancel) -> T) -> T {
    let stop = &Cancel::default();
    let deadline = Instant::now().checked_add(time);
    std::thread::scope(|scope| {
        // Dropping the sender ends the timer.
        let (_sender, receiver) = mpsc::channel::<()>();
        scope.spawn(move || {
            if cancel.receive(&receiver, deadline) != Err(Nothing::Ended) {
                stop.cancel();
            }
        });
        work(stop)
    })
}

fn write(folder: &Path, path: &str, bytes: &[u8]) -> Result<(), String> {
    let file = folder.join(path);
    std::fs::create_dir_all(file.with_file_name(""))
        .and_then(|()| std::fs::write(&file, bytes))
        .map_err(|error| format!("Cannot write the task's file {path:?}: {error}. Check its path."))
}

/// Reads `path` if it is a regular file inside `folder`.
fn read(folder: &Path, path: &str) -> Option<Vec<u8>> {
    let file = folder.join(path).canonicalize().ok()?;
    if !file.starts_with(folder.canonicalize().ok()?) || !file.is_file() {
        return None;
    }
    text::read_bytes(&file, MAX_FILE_BYTES).ok()
}
