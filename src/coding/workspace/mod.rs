//! The working folder, and what the tools remember about it.
//!
//! | to | see |
//! |---|---|
//! | check a path | `paths` |
//! | read | `walk` lists files, `lines` reads one, and `facts` describes the project |
//! | write | `change`, which calls the other files in order |
//! | take a turn back | `undo` |

mod atomic;
pub mod change;
pub mod diff;
pub mod facts;
pub mod lines;
pub mod paths;
mod placeholder;
pub mod seen;
pub mod syntax;
pub mod text_file;
pub mod undo;
pub mod walk;

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use facts::Facts;
use seen::Seen;
use undo::Recorder;

use super::Permission;

/// The folder that the tools work in.
pub struct Workspace {
    root: PathBuf,
    pub permission: Arc<dyn Permission>,
    pub hidden: Vec<OsString>,
    /// API keys. The model sees `[key]` in their place.
    secrets: Vec<String>,
    /// Whether a person calls the tools. The checks for a model's mistakes are then off.
    pub by_hand: bool,
    recorder: Mutex<Recorder>,
    /// The files that a tool left with a syntax error, and whether the user has been warned.
    broken: Mutex<BTreeMap<String, bool>>,
    seen: Mutex<Seen>,
    facts: OnceLock<Facts>,
}

impl Workspace {
    pub fn new(root: &Path, permission: Arc<dyn Permission>) -> io::Result<Self> {
        let root = root.canonicalize()?;
        if !root.is_dir() {
            return Err(io::ErrorKind::NotADirectory.into());
        }
        Ok(Self {
            root,
            permission,
            hidden: Vec::new(),
            secrets: Vec::new(),
            by_hand: false,
            recorder: Mutex::default(),
            broken: Mutex::default(),
            seen: Mutex::default(),
            facts: OnceLock::new(),
        })
    }

    /// Names environment variables that commands must not get.
    pub fn hide(mut self, names: Vec<OsString>) -> Self {
        self.hidden.extend(names);
        self
    }

    /// Names the keys that a write must not replace with `[key]`.
    pub fn keep(self, secrets: Vec<String>) -> Self {
        Self { secrets, ..self }
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn recorder(&self) -> MutexGuard<'_, Recorder> {
        self.recorder.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn broken(&self) -> MutexGuard<'_, BTreeMap<String, bool>> {
        self.broken.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn facts(&self) -> &Facts {
        self.facts.get_or_init(|| Facts::read(self))
    }

    pub fn seen(&self) -> MutexGuard<'_, Seen> {
        self.seen.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
