//! The saved conversations. Each is a run file: `saved/NAME.jsonl` if the user named it, and
//! otherwise a file in `conversations/`, which has a folder for each working folder.

use std::fs::DirEntry;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::{Run, Writer};
use crate::text;

pub struct Store {
    named: PathBuf,
    /// The conversations of the working folder.
    here: PathBuf,
    /// `ask` or `code`. Each continues only its own conversations.
    kind: &'static str,
}

impl Store {
    pub fn new(home: &Path, folder: &Path, kind: &'static str) -> Self {
        let folder = text::fingerprint(&folder.to_string_lossy());
        Self {
            named: home.join("saved"),
            here: home.join("conversations").join(folder),
            kind,
        }
    }

    /// Starts the file of a new conversation with `lines`.
    pub fn start(&self, lines: &str) -> Result<Writer, String> {
        private_folder(&self.here)?;
        let time = chrono::Local::now().format("%Y%m%d-%H%M%S");
        let name = format!(
            "{}-{time}-{:06x}.jsonl",
            self.kind,
            fastrand::u32(..1 << 24)
        );
        let path = self.here.join(name);
        let mut writer = Writer::open(&path)?;
        // After a full disk, `-c` must not find the unfinished file in place of the last real one.
        writer
            .write(lines)
            .inspect_err(|_| _ = std::fs::remove_file(&path))?;
        Ok(writer)
    }

    /// Opens the working folder's last conversation, as [`Writer::resume`] does.
    pub fn last(&self) -> Result<(Run, Option<Writer>), String> {
        let (_, path) = newest_first(&self.here)
            .find(|(name, _)| name.starts_with(self.kind))
            .ok_or("This folder has no conversation to continue. Leave out -c.")?;
        Writer::resume(&path)
    }

    pub fn save(&self, name: &str, conversation: &mut Writer) -> Result<(), String> {
        let path = self.named.join(file_name(name)?);
        let bytes = conversation.read()?;
        if std::fs::read(&path).is_ok_and(|older| !bytes.starts_with(&older)) {
            return Err(format!(
                "Another conversation is saved as `{name}`. Choose another name."
            ));
        }
        private_folder(&self.named)?;
        super::replace(&path, &bytes)
    }

    pub fn load(&self, name: &str) -> Result<Run, String> {
        for folder in [&self.named, &self.here] {
            let path = folder.join(file_name(name)?);
            if path.is_file() {
                return super::open(&path);
            }
        }
        Err(format!(
            "No conversation is called `{name}`. /sessions lists them."
        ))
    }

    /// The named conversations, then the working folder's last ten.
    pub fn list(&self) -> impl Iterator<Item = (String, PathBuf)> {
        newest_first(&self.named).chain(newest_first(&self.here).take(10))
    }
}

/// A name has no separator and no leading dot, so it cannot lead out of its folder.
fn file_name(name: &str) -> Result<String, String> {
    let is_valid = name.starts_with(char::is_alphanumeric)
        && name
            .chars()
            .all(|c| c.is_alphanumeric() || "-_. ".contains(c))
        && name.chars().count() <= 60;
    if !is_valid {
        return Err(format!(
            "`{name}` cannot be a name. Use up to 60 letters, digits, `-` and `_`."
        ));
    }
    Ok(format!("{name}.jsonl"))
}

/// The name and the path of each conversation in `folder`.
fn newest_first(folder: &Path) -> impl Iterator<Item = (String, PathBuf)> {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    let mut files: Vec<_> = entries.filter_map(conversation).collect();
    files.sort();
    files.into_iter().rev().map(|(_, name, path)| (name, path))
}

fn conversation(entry: DirEntry) -> Option<(SystemTime, String, PathBuf)> {
    let name = entry.file_name().to_str()?.strip_suffix(".jsonl")?.into();
    let file = entry.metadata().ok()?;
    (file.is_file() && file.len() > 0).then_some((file.modified().ok()?, name, entry.path()))
}

/// Creates a folder that only its owner can open, unless it exists.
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
