//! A temporary home folder for the commands that run in one folder. `eval` gives one to each task.
//!
//! A program builds the tools for a task itself, from the folder's path alone. So `bash` looks
//! the home folder up by that path.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::{env, io};

/// Toolchains are found through the real home folder, unless their variable is set.
const TOOLCHAINS: [(&str, &str); 6] = [
    ("RUSTUP_HOME", ".rustup"),
    ("PYENV_ROOT", ".pyenv"),
    ("RBENV_ROOT", ".rbenv"),
    ("ASDF_DATA_DIR", ".asdf"),
    ("VOLTA_HOME", ".volta"),
    ("MISE_DATA_DIR", ".local/share/mise"),
];

/// Until this is dropped, commands in the folder get an empty home folder.
pub struct TemporaryHome {
    folder: PathBuf,
    _home: tempfile::TempDir,
}

impl TemporaryHome {
    pub fn new(folder: &Path) -> io::Result<Self> {
        let folder = folder.canonicalize()?;
        let home = tempfile::tempdir()?;
        homes().insert(folder.clone(), home.path().into());
        Ok(Self {
            folder,
            _home: home,
        })
    }
}

impl Drop for TemporaryHome {
    fn drop(&mut self) {
        homes().remove(&self.folder);
    }
}

fn homes() -> MutexGuard<'static, BTreeMap<PathBuf, PathBuf>> {
    static HOMES: Mutex<BTreeMap<PathBuf, PathBuf>> = Mutex::new(BTreeMap::new());
    HOMES.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Gives `command` the temporary home of `folder`, if there is one.
pub fn apply(command: &mut Command, folder: &Path) {
    let Some(home) = folder
        .canonicalize()
        .ok()
        .and_then(|folder| homes().get(&folder).cloned())
    else {
        return;
    };
    for name in [
        "HOME",
        "USERPROFILE",
        "APPDATA",
        "LOCALAPPDATA",
        "XDG_RUNTIME_DIR",
    ] {
        command.env(name, &home);
    }
    for (kind, path) in [
        ("CONFIG", ".config"),
        ("CACHE", ".cache"),
        ("DATA", ".local/share"),
        ("STATE", ".local/state"),
    ] {
        command.env(format!("XDG_{kind}_HOME"), home.join(path));
    }
    for (name, path) in TOOLCHAINS {
        let path = env::home_dir().unwrap_or_default().join(path);
        if env::var_os(name).is_none() && path.is_dir() {
            command.env(name, path);
        }
    }
}
