//! The list of turns that changed a working folder. Every process that works there shares it.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::names;
use super::objects::Objects;
use super::snapshot::{Change, Content, Move, Snapshot, State};
use crate::coding::Workspace;

const TURNS: &str = "turns.json";
/// The latest snapshot. The next one reads only the files that differ from it.
pub const LATEST: &str = "snapshot.json";
const MOST_TURNS: usize = 50;
const OLDEST: Duration = Duration::from_secs(30 * 24 * 60 * 60);

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct TurnId {
    pub conversation: u64,
    pub turn: u64,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Turn {
    pub id: TurnId,
    /// When the last change was recorded.
    pub time: Option<SystemTime>,
    /// In the order in which they happened.
    pub changes: Vec<Change>,
    /// Paths that no snapshot holds, and that a command renamed.
    pub moves: Vec<Move>,
    /// Paths that its commands may have changed, but that no snapshot holds.
    pub left_out: Vec<String>,
    /// Paths that no snapshot holds, and that a command deleted.
    pub deleted: Vec<String>,
    /// Why some of its changes are not recorded.
    pub problem: Option<String>,
}

impl Turn {
    /// Why an undo could lose work. The reason is given only once, so a second undo goes ahead.
    pub fn take_risk(&mut self) -> Option<String> {
        let deleted = names::list(&std::mem::take(&mut self.deleted));
        // A file that the turn wrote may be the only copy of a deleted one.
        let wrote_a_file = self
            .changes
            .iter()
            .any(|change| change.after.id().is_some());
        if self.problem.is_none() && !deleted.is_empty() && wrote_a_file {
            return Some(format!(
                "it wrote files and deleted {deleted}, which snapshots leave out"
            ));
        }
        self.problem.take()
    }
}

#[derive(Default, Serialize, Deserialize)]
pub struct Turns {
    pub done: Vec<Turn>,
    /// The changes of an undone turn are those that the undo made.
    pub undone: Vec<Turn>,
    /// The conversation that `-c` continues.
    pub last_conversation: u64,
    /// What the model of each conversation has not been told yet.
    pub notes: BTreeMap<u64, String>,
}

/// The turns, locked against other processes until this is dropped.
pub struct Log<'a> {
    pub workspace: &'a Workspace,
    pub store: PathBuf,
    pub turns: Turns,
    _lock: File,
}

impl<'a> Log<'a> {
    pub fn open(workspace: &'a Workspace, store: &Path) -> io::Result<Self> {
        // Snapshots hold secrets, so only the user may enter the store.
        let mut folders = fs::DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut folders, 0o700);
        let created = folders
            .recursive(true)
            .create(store)
            .and_then(|()| File::create(store.join("lock")));
        let lock = created.map_err(|error| {
            io::Error::other(format!("Cannot write {}: {error}", store.display()))
        })?;
        lock.lock()?;

        let turns = read_json(&store.join(TURNS))?;
        let mut log = Self {
            workspace,
            store: store.canonicalize()?,
            turns,
            _lock: lock,
        };
        log.import_old_record()?;
        log.finish_killed_commands()?;
        Ok(log)
    }

    /// The name under which the log stores `path`.
    pub fn name(&self, path: &Path) -> String {
        let relative = path.strip_prefix(self.workspace.root()).unwrap_or(path);
        names::encode(relative).replace(std::path::MAIN_SEPARATOR, "/")
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.workspace.root().join(names::decode(name))
    }

    pub fn objects(&self) -> Objects<'_> {
        Objects {
            store: &self.store,
            root: self.workspace.root(),
        }
    }

    /// The record of a turn that is about to get a change. It becomes the newest one.
    pub fn turn(&mut self, id: TurnId) -> &mut Turn {
        let Turns { done, undone, .. } = &mut self.turns;
        undone.retain(|turn| turn.id.conversation != id.conversation);
        let turn = done
            .iter()
            .position(|turn| turn.id == id)
            .map(|at| done.remove(at))
            .unwrap_or_default();
        let at = done.len();
        done.push(Turn {
            id,
            time: Some(SystemTime::now()),
            ..turn
        });
        &mut done[at]
    }

    /// Every path that a recorded turn changed.
    pub fn changed_paths(&self) -> BTreeSet<String> {
        self.turns
            .done
            .iter()
            .flat_map(|turn| &turn.changes)
            .map(|change| change.name.clone())
            .collect()
    }

    pub fn save(&self) -> io::Result<()> {
        self.write_json(TURNS, &self.turns).map(drop)
    }

    pub fn write_json(&self, name: &str, value: &impl Serialize) -> io::Result<File> {
        let mut file = tempfile::NamedTempFile::new_in(&self.store)?;
        file.write_all(&serde_json::to_vec(value)?)?;
        Ok(file.persist(self.store.join(name))?)
    }

    /// Deletes old turns, the bytes that nothing needs any more, and the stores of unused folders.
    pub fn prune(&mut self) -> io::Result<()> {
        let is_old = |time: SystemTime| time.elapsed().is_ok_and(|age| age > OLDEST);
        for turns in [&mut self.turns.done, &mut self.turns.undone] {
            turns.drain(..turns.len().saturating_sub(MOST_TURNS));
            turns.retain(|turn| !turn.time.is_some_and(is_old));
        }
        self.save()?;
        for store in fs::read_dir(self.store.with_file_name(""))? {
            let store = store?.path();
            if store
                .join(TURNS)
                .metadata()
                .and_then(|file| file.modified())
                .is_ok_and(is_old)
            {
                fs::remove_dir_all(store)?;
            }
        }
        if !self.watch_files()?.is_empty() {
            return Ok(());
        }
        let latest: Snapshot = read_json(&self.store.join(LATEST))?;
        let changes = self
            .turns
            .done
            .iter()
            .chain(&self.turns.undone)
            .flat_map(|turn| &turn.changes);
        let states = changes.flat_map(|change| [&change.before, &change.after]);
        let states = states.chain(latest.entries.values().map(|entry| &entry.state));
        self.objects().keep_only(states.filter_map(State::id))
    }

    /// Version 0.1 kept one turn, with the bytes of its files in Base64.
    fn import_old_record(&mut self) -> io::Result<()> {
        #[derive(Deserialize)]
        struct Record {
            before: Option<String>,
            after: String,
            new_folders: Vec<PathBuf>,
        }
        let path = self.store.join("last-turn.json");
        let records: BTreeMap<String, Record> = read_json(&path)?;
        if records.is_empty() {
            return Ok(());
        }
        let decode = |text| BASE64_STANDARD.decode(text).map_err(io::Error::other);
        let mut changes = Vec::new();
        for (name, record) in records {
            let before = record.before.map(decode).transpose()?;
            changes.extend(self.file_changes(
                &self.path(&name),
                before.as_deref(),
                &decode(record.after)?,
                &record.new_folders,
            )?);
        }
        self.turn(TurnId::default()).changes = changes;
        self.save()?;
        _ = fs::remove_file(self.store.join("originals.json"));
        fs::remove_file(path)
    }

    /// Stores both versions of a file, and describes the write that turns one into the other.
    pub fn file_changes(
        &self,
        path: &Path,
        before: Option<&[u8]>,
        after: &[u8],
        new_folders: &[impl AsRef<Path>],
    ) -> io::Result<Vec<Change>> {
        let mode = path
            .metadata()
            .ok()
            .as_ref()
            .and_then(super::snapshot::mode);
        let store = |bytes| {
            self.objects().add(bytes).map(|id| State {
                content: Content::File(id),
                mode,
            })
        };
        let before = before.map(store).transpose()?.unwrap_or_default();
        let mut changes = vec![Change {
            name: self.name(path),
            before,
            after: store(after)?,
        }];
        for folder in new_folders {
            changes.push(Change {
                name: self.name(folder.as_ref()),
                before: State::default(),
                after: State::new(Content::Folder),
            });
        }
        Ok(changes)
    }
}

/// A file that does not exist gives the default value.
pub fn read_json<T: DeserializeOwned + Default>(path: &Path) -> io::Result<T> {
    if !path.exists() {
        return Ok(T::default());
    }
    serde_json::from_slice(&fs::read(path)?).map_err(|error| {
        io::Error::other(format!(
            "Cannot read the record of changes, {}: {error}. Delete it",
            path.display()
        ))
    })
}
