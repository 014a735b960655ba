//! The state of the working folder at one moment, and the changes between two such states.
//! `Walk` lists the files, and `Objects` stores their bytes.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, Metadata};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};

use super::log::Log;
use super::names;
use crate::Cancel;
use crate::coding::workspace::text_file::LARGEST;
use crate::coding::workspace::walk::Walk;

const MOST_PATHS: usize = 50_000;
/// An ignored folder with more paths usually holds build output or packages.
const MOST_IGNORED_PATHS: usize = 200;
const MOST_BYTES: u64 = 1 << 30;
const TOO_LARGE: &str = "The folder has over 50,000 files or 1 GiB, which is too much for a \
    snapshot. Work in a smaller folder, or list more in .gitignore";

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub enum Content {
    #[default]
    Missing,
    /// The id of the file's bytes.
    File(String),
    /// The link's target.
    Link(String),
    Folder,
}

/// What is at one path.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct State {
    pub content: Content,
    /// The Unix permissions, if they are known.
    pub mode: Option<u32>,
}

impl State {
    pub fn new(content: Content) -> Self {
        Self {
            content,
            mode: None,
        }
    }

    pub fn matches(&self, other: &Self) -> bool {
        self.content == other.content
            && self
                .mode
                .zip(other.mode)
                .is_none_or(|(one, other)| one == other)
    }

    pub fn id(&self) -> Option<&str> {
        if let Content::File(id) = &self.content {
            Some(id)
        } else {
            None
        }
    }
}

#[derive(Serialize, Deserialize)]
pub struct Change {
    pub name: String,
    pub before: State,
    pub after: State,
}

/// The old and the new name of a path that snapshots leave out.
pub type Move = (String, String);

#[derive(Serialize, Deserialize)]
pub struct Entry {
    /// For a path that is left out, this is `Missing`.
    pub state: State,
    /// A hash of the size and times. While it stays the same, the file is not read again.
    version: Option<u64>,
    /// Stays the same when the file is renamed.
    identity: u64,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Snapshot {
    pub time: Option<SystemTime>,
    pub entries: BTreeMap<String, Entry>,
    /// Paths that are ignored, too large or unreadable, and each nested `.git`.
    pub left_out: BTreeMap<String, Entry>,
    /// The contents of small ignored folders, so that a move or a deletion there is noticed.
    inside_ignored: BTreeMap<String, Entry>,
}

/// What happened between two snapshots.
#[derive(Default)]
pub struct Difference {
    pub changes: Vec<Change>,
    pub moves: Vec<Move>,
    /// The other changed paths, which cannot be restored.
    pub left_out: Vec<String>,
    /// Paths that were left out, and are gone.
    pub deleted: Vec<String>,
}

impl Snapshot {
    /// A snapshot of the whole folder. It has the `required` paths even if they are ignored.
    pub fn of_folder(
        log: &Log,
        required: BTreeSet<String>,
        earlier: &Self,
        cancel: &Cancel,
    ) -> io::Result<Self> {
        let mut walk = Walk::of_root(log.workspace).map_err(io::Error::other)?;
        // THINKLOOP_HOME may be inside the working folder.
        walk.excluded = log.store.ancestors().take(3).map(Into::into).collect();
        let mut names = required;
        let mut left_out = Vec::new();
        let mut bytes = 0;
        while let Some(entry) = walk.next(cancel).map_err(io::Error::other)? {
            if entry.is_folder {
                left_out.push(entry.path.join(".git"));
            }
            let size = entry.path.symlink_metadata().map_or(0, |file| file.len());
            if size > LARGEST as u64 {
                left_out.push(entry.path);
            } else {
                names.insert(log.name(&entry.path));
                bytes += size;
            }
            if names.len() > MOST_PATHS || bytes > MOST_BYTES {
                return Err(io::Error::other(TOO_LARGE));
            }
        }
        let mut snapshot = Self::of_paths(log, names, earlier)?;
        for path in walk.ignored.iter().flat_map(|path| list_if_small(path)) {
            if let Ok(metadata) = path.symlink_metadata()
                && !snapshot.has(&log.name(&path))
            {
                snapshot
                    .inside_ignored
                    .insert(log.name(&path), Entry::of(&metadata));
            }
        }
        for path in [left_out, walk.ignored, walk.unreadable].concat() {
            let name = log.name(&path);
            if let Ok(metadata) = path.symlink_metadata()
                && snapshot.state(&name).id().is_none()
            {
                snapshot.left_out.insert(name, Entry::of(&metadata));
            }
        }
        Ok(snapshot)
    }

    /// A snapshot of some paths. Files that have not changed since `earlier` are not read.
    pub fn of_paths(log: &Log, names: BTreeSet<String>, earlier: &Self) -> io::Result<Self> {
        let now = SystemTime::now();
        let mut snapshot = Self {
            time: Some(now),
            ..Self::default()
        };
        let mut unread = Vec::new();
        for name in &names {
            let path = log.path(name);
            let Ok(metadata) = path.symlink_metadata() else {
                continue;
            };
            // A path that passes through a link belongs to another file.
            if let Some((parent, _)) = name.rsplit_once('/')
                && snapshot.state(parent).content != Content::Folder
                && !is_real(&log.path(parent))
            {
                continue;
            }
            let mut entry = Entry::of(&metadata);
            entry.state.content = match earlier.entries.get(name) {
                Some(old) if old.version == entry.version => old.state.content.clone(),
                _ if metadata.is_symlink() => Content::Link(names::encode(&path.read_link()?)),
                // After `mv a A`, macOS and Windows still find the file under its old name.
                _ if !is_real(&path) => continue,
                _ if metadata.is_dir() => Content::Folder,
                _ if metadata.is_file() && fs::File::open(&path).is_ok() => {
                    unread.push(name.as_str());
                    Content::Missing
                }
                _ => {
                    snapshot.left_out.insert(name.clone(), entry);
                    continue;
                }
            };
            entry.state.mode = mode(&metadata);
            // File times are coarse. A file that just changed can change again and keep its time.
            if metadata.modified()? + Duration::from_secs(2) > now {
                entry.version = None;
            }
            snapshot.entries.insert(name.clone(), entry);
        }
        for (name, id) in unread.iter().zip(log.objects().add_files(&unread)?) {
            if let Some(entry) = snapshot.entries.get_mut(*name) {
                entry.state.content = Content::File(id);
            }
        }
        Ok(snapshot)
    }

    pub fn state(&self, name: &str) -> State {
        self.entries
            .get(name)
            .map(|entry| entry.state.clone())
            .unwrap_or_default()
    }

    fn has(&self, name: &str) -> bool {
        [&self.entries, &self.left_out, &self.inside_ignored]
            .iter()
            .any(|paths| paths.contains_key(name))
    }

    pub fn compare(&self, later: &Self, log: &Log) -> Difference {
        let mut found = Difference::default();
        let later_paths = later.entries.iter().chain(&later.left_out);
        let new_names: BTreeMap<_, _> = later_paths
            .filter(|(name, _)| !self.has(name))
            .map(|(name, entry)| (entry.identity, name))
            .collect();
        let mut moved = BTreeSet::new();
        for (old, entry) in self.left_out.iter().chain(&self.inside_ignored) {
            if is_under(old, |path| moved.contains(path))
                || log.path(old).symlink_metadata().is_ok()
            {
                continue;
            }
            if let Some(&new) = new_names.get(&entry.identity) {
                found.moves.push((old.clone(), new.clone()));
                moved.extend([old.as_str(), new]);
            } else {
                found.deleted.push(old.clone());
            }
        }

        // A file that was moved here from outside looks new, but may be the only copy.
        let identities: BTreeSet<_> = self.entries.values().map(|entry| entry.identity).collect();
        let was_moved_in = |name: &str| {
            log.path(name).symlink_metadata().is_ok_and(|metadata| {
                let created = created(&metadata).map(|time| time + Duration::from_millis(20));
                created < self.time && !identities.contains(&identity(&metadata))
            })
        };
        for name in BTreeSet::from_iter(self.entries.keys().chain(later.entries.keys())) {
            let change = Change {
                name: name.clone(),
                before: self.state(name),
                after: later.state(name),
            };
            if change.before.matches(&change.after) || is_under(name, |path| moved.contains(path)) {
                continue;
            }
            if change.before.content == Content::Missing
                && (is_under(name, |path| self.left_out.contains_key(path)) || was_moved_in(name))
            {
                found.left_out.push(name.clone());
            } else {
                found.changes.push(change);
            }
        }
        for name in self.left_out.keys().chain(later.left_out.keys()) {
            let version = |snapshot: &Self| snapshot.left_out.get(name).map(|entry| entry.version);
            if version(self) != version(later) && !moved.contains(name.as_str()) {
                found.left_out.push(name.clone());
            }
        }
        found
    }
}

impl Entry {
    fn of(metadata: &Metadata) -> Self {
        Self {
            state: State::default(),
            version: Some(version(metadata)),
            identity: identity(metadata),
        }
    }
}

/// Every path under `folder`, or none if there are many. Links are not followed.
fn list_if_small(folder: &Path) -> Vec<PathBuf> {
    let mut paths = vec![folder.to_path_buf()];
    let mut next = 0;
    while let Some(path) = paths.get(next) {
        if !path.is_symlink()
            && let Ok(entries) = path.read_dir()
        {
            paths.extend(
                entries
                    .flatten()
                    .take(MOST_IGNORED_PATHS)
                    .map(|entry| entry.path()),
            );
        }
        if paths.len() > MOST_IGNORED_PATHS {
            return Vec::new();
        }
        next += 1;
    }
    paths.split_off(1)
}

/// Whether `name`, or a folder above it, passes `test`.
fn is_under(name: &str, test: impl Fn(&str) -> bool) -> bool {
    Path::new(name)
        .ancestors()
        .filter_map(Path::to_str)
        .any(test)
}

/// Whether `path` exists under exactly this name, and passes through no link.
pub fn is_real(path: &Path) -> bool {
    path.canonicalize().is_ok_and(|real| real == path)
}

fn created(metadata: &Metadata) -> Option<SystemTime> {
    metadata.created().or(metadata.modified()).ok()
}

fn hash(value: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(value)
}

#[cfg(unix)]
use std::os::unix::fs::MetadataExt;

#[cfg(unix)]
pub fn mode(metadata: &Metadata) -> Option<u32> {
    (!metadata.is_symlink()).then(|| metadata.mode() & 0o7777)
}

#[cfg(unix)]
fn version(metadata: &Metadata) -> u64 {
    hash((
        metadata.ino(),
        metadata.len(),
        metadata.modified().ok(),
        metadata.ctime(),
        metadata.ctime_nsec(),
    ))
}

#[cfg(unix)]
fn identity(metadata: &Metadata) -> u64 {
    hash((metadata.ino(), created(metadata)))
}

#[cfg(not(unix))]
pub fn mode(_: &Metadata) -> Option<u32> {
    None
}

#[cfg(not(unix))]
fn version(metadata: &Metadata) -> u64 {
    hash((metadata.len(), metadata.modified().ok(), created(metadata)))
}

#[cfg(not(unix))]
fn identity(metadata: &Metadata) -> u64 {
    hash(created(metadata))
}
