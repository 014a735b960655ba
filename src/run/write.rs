//! Writing a run file as the run goes.

use std::fs::{File, OpenOptions, TryLockError};
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};

use serde::Serialize;

use crate::text;

pub struct Writer {
    file: File,
    path: PathBuf,
}

impl Writer {
    /// Starts a run file. It replaces an older run file, and no other kind.
    pub fn create(path: &Path) -> Result<Self, String> {
        let mut writer = Self::open(path)?;
        if writer
            .file
            .metadata()
            .is_ok_and(|file| file.is_file() && file.len() > 0)
        {
            let mut start = [0; 13];
            if writer.file.read_exact(&mut start).is_err() || &start != br#"{"type":"run""# {
                return Err(format!(
                    "{} exists and is not a run file. Choose another name.",
                    path.display()
                ));
            }
            make_private(&writer.file);
            writer
                .file
                .set_len(0)
                .map_err(|error| writer.explain(&error))?;
        }
        Ok(writer)
    }

    /// Opens `path` for adding lines, for this process alone. A new file is private to its owner.
    pub fn open(path: &Path) -> Result<Self, String> {
        // Windows cannot empty a file that is open for appending, so `write` finds the end itself.
        let file = private_options().read(true).open(path).map_err(|error| {
            format!(
                "Cannot write {}: {error}. Check the folder.",
                path.display()
            )
        })?;
        match file.try_lock() {
            Err(TryLockError::WouldBlock) if path.is_file() => Err(format!(
                "{} is in use by another thinkloop. Close that one first.",
                path.display()
            )),
            // Some file systems have no locks.
            _ => Ok(Self {
                file,
                path: path.into(),
            }),
        }
    }

    /// Each line is one unbuffered write, so a killed process loses at most the line that it was
    /// writing.
    pub fn write(&mut self, line: &str) -> Result<(), String> {
        // A pipe has no end to go to.
        _ = self.file.seek(io::SeekFrom::End(0));
        self.file
            .write_all(line.as_bytes())
            .map_err(|error| self.explain(&error))
    }

    /// Waits until the lines are on the disk, so that they survive a power cut.
    pub fn sync(&self) {
        // Some file systems cannot do this.
        _ = self.file.sync_data();
    }

    /// All that the file holds.
    pub fn read(&mut self) -> Result<Vec<u8>, String> {
        let mut bytes = Vec::new();
        let read = self
            .file
            .rewind()
            .and_then(|()| self.file.read_to_end(&mut bytes));
        read.map(|_| bytes)
            .map_err(|error| format!("Cannot read {}: {error}.", self.path.display()))
    }

    fn explain(&self, error: &io::Error) -> String {
        format!(
            "Cannot write {}: {error}. Free some space, or choose another place.",
            self.path.display()
        )
    }
}

/// Writes a file that only its owner can read, even if it replaces one that others could read.
pub fn write_private(path: &Path, text: &str) -> io::Result<()> {
    let mut file = private_options().truncate(true).open(path)?;
    make_private(&file);
    file.write_all(text.as_bytes())
}

/// Lets only the owner read `file`, if it is a regular file. On Windows, its folder decides.
pub fn make_private(file: &File) {
    if file.metadata().is_ok_and(|about| about.is_file()) {
        // Some file systems have no permissions.
        #[cfg(unix)]
        file.set_permissions(std::os::unix::fs::PermissionsExt::from_mode(0o600))
            .ok();
    }
}

fn private_options() -> OpenOptions {
    let mut options = OpenOptions::new();
    options.write(true).create(true);
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options
}

/// `value` as one line of JSON. It may go to a terminal, so it escapes more than JSON demands.
pub fn line(value: &impl Serialize) -> String {
    let mut line = String::new();
    for c in serde_json::to_string(value).unwrap_or_default().chars() {
        if text::is_control(c) || matches!(c, '\u{2028}' | '\u{2029}') {
            line += &format!("\\u{:04x}", c as u32);
        } else {
            line.push(c);
        }
    }
    line + "\n"
}
