//! Writes run files, line by line. Only their owner can read them.

use std::fs::{File, OpenOptions, TryLockError};
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::{Entry, Header, Run};
use crate::text;

/// Windows' code for a file that another process does not share.
const SHARING_VIOLATION: i32 = 32;

/// An open run file. It is locked, so that no other process adds to it.
pub struct Writer {
    pub file: File,
    path: PathBuf,
}

impl Writer {
    /// Starts a run file. It replaces an older run file, but no other file.
    pub fn create(path: &Path) -> Result<Self, String> {
        let writer = Self::open(path)?;
        if holds_other_data(&writer.file, r#"{"type":"run""#) {
            return Err(format!(
                "{} exists and is not a run file. Choose another name.",
                path.display()
            ));
        }
        if path.is_file() {
            make_private(&writer.file);
            writer.file.set_len(0).map_err(cannot_write(path))?;
        }
        Ok(writer)
    }

    /// Opens or creates `path`, to add lines to it.
    pub fn open(path: &Path) -> Result<Self, String> {
        // Windows cannot empty a file that is open for appending, so `write` seeks to the end.
        let mut options = private_options();
        // A lock on Windows would keep readers out too. There we share only reading and deleting.
        #[cfg(windows)]
        std::os::windows::fs::OpenOptionsExt::share_mode(&mut options, 0b101);
        let file = options.read(true).open(path);
        let is_in_use = match &file {
            // Some file systems have no locks, so any other error is ignored.
            Ok(file) => cfg!(unix) && matches!(file.try_lock(), Err(TryLockError::WouldBlock)),
            Err(error) => cfg!(windows) && error.raw_os_error() == Some(SHARING_VIOLATION),
        };
        if is_in_use && path.is_file() {
            return Err(format!(
                "{} is in use by another thinkloop. Close that one first.",
                path.display()
            ));
        }
        let file = file.map_err(cannot_write(path))?;
        let path = path.into();
        Ok(Self { file, path })
    }

    /// Opens and reads a run file. There is no writer if new lines cannot follow: after half a
    /// line, or after an editor has changed the encoding.
    pub fn resume(path: &Path) -> Result<(Run, Option<Self>), String> {
        let mut writer = Self::open(path)?;
        let bytes = writer.read()?;
        let run =
            super::parse(&bytes).map_err(|problem| format!("{}: {problem}", path.display()))?;
        let can_append = bytes.starts_with(b"{\"") && bytes.ends_with(b"\n");
        Ok((run, can_append.then_some(writer)))
    }

    /// Nothing is buffered, so a killed process loses at most the line that it was writing.
    pub fn write(&mut self, lines: &str) -> Result<(), String> {
        // A pipe cannot seek.
        _ = self.file.seek(io::SeekFrom::End(0));
        let written = self.file.write_all(lines.as_bytes());
        written.map_err(cannot_write(&self.path))
    }

    /// Reads the whole file.
    pub fn read(&mut self) -> Result<Vec<u8>, String> {
        let mut bytes = Vec::new();
        self.file
            .rewind()
            .and_then(|()| self.file.read_to_end(&mut bytes))
            .map_err(|error| format!("Cannot read {}: {error}.", self.path.display()))?;
        Ok(bytes)
    }
}

/// Whether `file` is a regular file with content that does not begin with `start`.
pub fn holds_other_data(mut file: &File, start: &str) -> bool {
    let mut bytes = vec![0; start.len()];
    file.metadata()
        .is_ok_and(|file| file.is_file() && file.len() > 0)
        && (file.read_exact(&mut bytes).is_err() || bytes != start.as_bytes())
}

/// Replaces `path` in one step, so that a failure leaves the old file whole.
pub fn replace(path: &Path, bytes: &[u8]) -> Result<(), String> {
    let replace = || {
        let mut file = tempfile::NamedTempFile::new_in(path.with_file_name(""))?;
        file.write_all(bytes)?;
        file.as_file().sync_all()?;
        file.persist(path)?;
        Ok(())
    };
    replace().map_err(cannot_write(path))
}

/// Writes a file that only its owner can read, even if others could read the old one.
#[cfg(feature = "cli")]
pub fn write_private(path: &Path, text: &str) -> Result<(), String> {
    let file = private_options().truncate(true).open(path);
    let mut file = file.map_err(cannot_write(path))?;
    make_private(&file);
    file.write_all(text.as_bytes()).map_err(cannot_write(path))
}

/// Lets only the owner read `file`, if it is a regular file. On Windows, its folder decides.
pub fn make_private(file: &File) {
    if file.metadata().is_ok_and(|file| file.is_file()) {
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

fn cannot_write(path: &Path) -> impl Fn(io::Error) -> String {
    |error| {
        let remedy = match error.kind() {
            io::ErrorKind::StorageFull
            | io::ErrorKind::QuotaExceeded
            | io::ErrorKind::FileTooLarge => "Free some space",
            _ => "Check the folder",
        };
        let path = path.display();
        format!("Cannot write {path}: {error}. {remedy}, or choose another place.")
    }
}

/// The text of a whole run file.
pub fn to_text(header: &Header, entries: &[Entry]) -> String {
    line(header) + &entries.iter().map(line).collect::<String>()
}

/// `value` as one line of JSON. It may go to a terminal, so it escapes more than JSON requires.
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
