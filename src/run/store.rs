//! Saved conversations. Each is a run file: `saved/NAME.jsonl` if the user named it, and otherwise
//! one in `conversations/`, under the folder where it was held.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::{Entry, Header, Run, Writer, line};
use crate::text;

pub struct Store {
    saved: PathBuf,
    /// This folder's conversations.
    here: PathBuf,
    /// `ask` or `code`. Each continues only its own conversations.
    kind: &'static str,
}

impl Store {
    pub fn new(home: &Path, folder: &Path, kind: &'static str) -> Self {
        let here = home
            .join("conversations")
            .join(text::fingerprint(&folder.to_string_lossy()));
        Self {
            saved: home.join("saved"),
            here,
            kind,
        }
    }

    /// Starts a file for a new conversation.
    pub fn start(&self, header: &Header) -> Result<Writer, String> {
        self.start_with(header, &[])
    }

    fn start_with(&self, header: &Header, entries: &[Entry]) -> Result<Writer, String> {
        private_folder(&self.here)?;
        let name = format!(
            "{}-{}-{:06x}.jsonl",
            self.kind,
            chrono::Local::now().format("%Y%m%d-%H%M%S"),
            fastrand::u32(..1 << 24)
        );
        let path = self.here.join(name);
        let mut writer = Writer::open(&path)?;
        let written = std::iter::once(line(header))
            .chain(entries.iter().map(line))
            .try_for_each(|line| writer.write(&line));
        // What a full disk left unfinished would pass for the last conversation, and hide the real one.
        written
            .map(|()| writer)
            .inspect_err(|_| _ = std::fs::remove_file(&path))
    }

    /// Starts a new conversation that holds all of `run`, whose own file stays as it is.
    pub fn copy(&self, run: &Run) -> Result<Writer, String> {
        self.start_with(&run.header, &run.entries)
    }

    /// This folder's last conversation, opened for going on with.
    pub fn last(&self) -> Result<(Run, Writer), String> {
        let (_, path) = files(&self.here)
            .into_iter()
            .find(|(name, _)| name.starts_with(self.kind))
            .ok_or("This folder has no conversation to continue. Leave out -c.")?;
        // Locked before it is read, so that nobody adds to it in between.
        let mut writer = Writer::open(&path)?;
        let bytes = writer.read()?;
        let run =
            super::parse(&bytes).map_err(|problem| format!("{}: {problem}", path.display()))?;
        // New lines cannot follow half a line, or text that an editor has saved in its own way.
        let writer = if bytes.starts_with(b"{\"") && bytes.ends_with(b"\n") {
            writer
        } else {
            self.copy(&run)?
        };
        Ok((run, writer))
    }

    pub fn save(&self, name: &str, conversation: &mut Writer) -> Result<(), String> {
        let (path, bytes) = (self.saved.join(file_name(name)?), conversation.read()?);
        if std::fs::read(&path).is_ok_and(|older| !bytes.starts_with(&older)) {
            return Err(format!(
                "Another conversation is saved as `{name}`. Choose another name."
            ));
        }
        private_folder(&self.saved)?;
        let write = || {
            let mut file = tempfile::NamedTempFile::new_in(&self.saved)?;
            file.write_all(&bytes)?;
            file.as_file().sync_all()?;
            file.persist(&path).map(drop).map_err(|failed| failed.error)
        };
        write().map_err(|error| {
            format!(
                "Cannot write {}: {error}. Free some space, or set THINKLOOP_HOME.",
                path.display()
            )
        })
    }

    pub fn load(&self, name: &str) -> Result<Run, String> {
        let file = file_name(name)?;
        let path = [self.saved.join(&file), self.here.join(&file)]
            .into_iter()
            .find(|path| path.is_file());
        super::open(
            &path.ok_or_else(|| {
                format!("No conversation is called `{name}`. /sessions lists them.")
            })?,
        )
    }

    /// The named conversations, then this folder's last ten. Each list has the newest first.
    pub fn list(&self) -> Vec<(String, PathBuf)> {
        files(&self.saved)
            .into_iter()
            .chain(files(&self.here).into_iter().take(10))
            .collect()
    }
}

/// With no separator and no leading dot, a name cannot leave its folder.
fn file_name(name: &str) -> Result<String, String> {
    let allowed = name.starts_with(char::is_alphanumeric)
        && name
            .chars()
            .all(|c| c.is_alphanumeric() || "-_. ".contains(c));
    let file = (allowed && name.chars().count() <= 60).then(|| format!("{name}.jsonl"));
    file.ok_or_else(|| {
        format!("`{name}` cannot be a name. Use up to 60 letters, digits, `-` and `_`.")
    })
}

fn files(folder: &Path) -> Vec<(String, PathBuf)> {
    let entry = |entry: std::fs::DirEntry| {
        let name = entry
            .file_name()
            .to_str()?
            .strip_suffix(".jsonl")?
            .to_string();
        let about = entry
            .metadata()
            .ok()
            .filter(|about| about.is_file() && about.len() > 0)?;
        Some((
            about.modified().unwrap_or(SystemTime::UNIX_EPOCH),
            name,
            entry.path(),
        ))
    };
    let mut files: Vec<_> = std::fs::read_dir(folder)
        .into_iter()
        .flatten()
        .flatten()
        .filter_map(entry)
        .collect();
    files.sort();
    files
        .into_iter()
        .rev()
        .map(|(_, name, path)| (name, path))
        .collect()
}

pub fn private_folder(path: &Path) -> Result<(), String> {
    let mut builder = std::fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(path).map_err(|error| {
        format!(
            "Cannot make {}: {error}. Set THINKLOOP_HOME to a folder of yours.",
            path.display()
        )
    })
}
