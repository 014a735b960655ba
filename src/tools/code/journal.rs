//! What the file tools changed, byte for byte. It is kept outside the project, so it needs no git.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

const LAST_TURN: &str = "last-turn.json";
const ORIGINALS: &str = "originals.json";

/// A file's bytes, in a form that JSON can hold.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Bytes(pub Vec<u8>);

impl From<Bytes> for String {
    fn from(bytes: Bytes) -> Self {
        STANDARD.encode(bytes.0)
    }
}

impl TryFrom<String> for Bytes {
    type Error = base64::DecodeError;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        STANDARD.decode(text).map(Self)
    }
}

/// What one turn did to one file.
#[derive(Serialize, Deserialize)]
pub struct Record {
    /// `None` means that there was no such file.
    pub before: Option<Bytes>,
    pub after: Bytes,
    /// The folders above it that the turn made.
    pub new_folders: Vec<String>,
    /// Whether something else changed the file in mid-turn. `before` then includes that change.
    pub shared: bool,
}

/// Files are named relative to the working folder.
#[derive(Default)]
pub struct Journal {
    /// The folder that keeps it across restarts, if any.
    pub store: Option<PathBuf>,
    /// The last turn that changed a file.
    pub last_turn: BTreeMap<String, Record>,
    /// Each file as it was before the conversation first changed it.
    pub originals: BTreeMap<String, Option<Bytes>>,
    /// Whether `last_turn` is the turn that is going on.
    pub open: bool,
    /// Why the last save failed.
    pub problem: Option<String>,
}

impl Journal {
    pub fn add(&mut self, name: &str, mut record: Record) {
        if !std::mem::replace(&mut self.open, true) {
            self.last_turn.clear();
        }
        self.originals.entry(name.into()).or_insert_with(|| record.before.clone());
        // Whichever new file is undone last must take their common folders with it.
        let others = self.last_turn.values().flat_map(|other| &other.new_folders);
        let common: BTreeSet<_> = others.filter(|folder| Path::new(name).starts_with(folder)).cloned().collect();
        record.new_folders.extend(common);
        match self.last_turn.remove(name) {
            Some(first) if record.before.as_ref() == Some(&first.after) => {
                record = Record { after: record.after, ..first };
            }
            Some(_) => record.shared = true,
            None => {}
        }
        self.last_turn.insert(name.into(), record);
        self.save_last_turn();
        self.save(ORIGINALS, serde_json::to_vec(&self.originals));
    }

    /// Ends the last turn, and with it whatever an earlier conversation left for `/diff`.
    pub fn begin_turn(&mut self) {
        self.open = false;
        if let Some(store) = self.store.as_ref().filter(|_| self.originals.is_empty()) {
            _ = std::fs::remove_file(store.join(ORIGINALS));
        }
    }

    pub fn save_last_turn(&mut self) {
        self.save(LAST_TURN, serde_json::to_vec(&self.last_turn));
    }

    pub fn load_last_turn(&mut self) -> Result<(), String> {
        self.load(LAST_TURN).map(|last_turn| self.last_turn = last_turn)
    }

    pub fn load_originals(&mut self) -> Result<(), String> {
        self.load(ORIGINALS).map(|originals| self.originals = originals)
    }

    fn save(&mut self, name: &str, json: serde_json::Result<Vec<u8>>) {
        let Some(store) = &self.store else { return };
        let path = store.join(name);
        if let Err(error) = json.map_err(io::Error::from).and_then(|json| write(store, &path, &json)) {
            // An older turn must not pass for the last one.
            _ = std::fs::remove_file(&path);
            self.problem = Some(format!("Cannot write {}: {error}.", path.display()));
        }
    }

    fn load<T: DeserializeOwned + Default>(&self, name: &str) -> Result<T, String> {
        let Some(path) = self.store.as_ref().map(|store| store.join(name)).filter(|path| path.exists()) else {
            return Ok(T::default());
        };
        let loaded = std::fs::read(&path).and_then(|json| Ok(serde_json::from_slice(&json)?));
        loaded.map_err(|error| format!("Cannot read the record of changes, {}: {error}. Delete it.", path.display()))
    }
}

/// All or nothing, and readable only by the user.
fn write(store: &Path, path: &Path, json: &[u8]) -> io::Result<()> {
    let mut folders = std::fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut folders, 0o700);
    folders.recursive(true).create(store)?;
    let mut draft = tempfile::NamedTempFile::new_in(store)?;
    draft.write_all(json)?;
    draft.persist(path)?;
    Ok(())
}
