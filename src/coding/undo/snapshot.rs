//! The state of the working folder at one moment, and the changes between two such states.
//! `Walk` lists the files, and `Objects` stores their bytes.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, Metadata};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::io;
use std::path::Path;
use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};

use super::log::Log;
use crate::Cancel;
use crate::coding::change::LARGEST;
use crate::coding::walk::Walk;

const MOST_PATHS: usize = 50_000;
const MOST_BYTES: u64 = 1 << 30;
const TOO_LARGE: &str = "The folder has over 50,000 files or 1 GiB, which is too much for a snapshot. \
    Work in a smaller folder, or list more in .gitignore";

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

#[derive(Serialize, Deserialize)]
pub struct Entry {
    pub state: State,
    /// While this hash of the size and times is the same, the file is not read again.
    version: Option<u64>,
    /// Stays the same when the file is renamed.
    identity: u64,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Snapshot {
    pub time: Option<SystemTime>,
    pub entries: BTreeMap<String, Entry>,
    /// The version of each path that is ignored, too large or unreadable.
    pub left_out: BTreeMap<String, u64>,
}

impl Snapshot {
    /// A snapshot of the whole folder.
    /// The paths in `required` are included even if ignored or large.
    pub fn of_folder(
        log: &Log,
        required: BTreeSet<String>,
        earlier: &Self,
        cancel: &Cancel,
    ) -> io::Result<Self> {
        let workspace = log.workspace;
        let mut walk = Walk::of_root(workspace).map_err(io::Error::other)?;
        // THINKLOOP_HOME may be inside the working folder.
        walk.excluded = log
            .store
            .ancestors()
            .take(3)
            .map(Path::to_path_buf)
            .collect();
        let mut names = required;
        let mut left_out = Vec::new();
        let mut bytes = 0;
        while let Some(entry) = walk.next(cancel).map_err(io::Error::other)? {
            let size = entry
                .path
                .symlink_metadata()
                .map_or(0, |metadata| metadata.len());
            let is_utf8 = entry
                .path
                .strip_prefix(workspace.root())
                .is_ok_and(|name| name.to_str().is_some());
            if size > LARGEST as u64 || !is_utf8 {
                left_out.push(entry.path);
            } else {
                names.insert(workspace.name(&entry.path));
                bytes += size;
            }
            if names.len() > MOST_PATHS || bytes > MOST_BYTES {
                return Err(io::Error::other(TOO_LARGE));
            }
        }
        let mut snapshot = Self::of_paths(log, names, earlier)?;
        for path in [left_out, walk.ignored, walk.unreadable].concat() {
            let name = workspace.name(&path);
            if snapshot.state(&name).id().is_none() {
                snapshot.left_out.insert(
                    name,
                    path.symlink_metadata()
                        .map_or(0, |metadata| version(&metadata)),
                );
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
            let path = log.workspace.root().join(name);
            let Ok(metadata) = path.symlink_metadata() else {
                continue;
            };
            if !snapshot.has_real_parent(log.workspace.root(), name) {
                continue;
            }
            let version = version(&metadata);
            let content = match earlier.entries.get(name) {
                Some(entry) if entry.version == Some(version) => entry.state.content.clone(),
                _ if metadata.is_dir() => Content::Folder,
                _ if metadata.is_symlink() => {
                    Content::Link(path.read_link()?.to_string_lossy().into())
                }
                _ if metadata.is_file() && fs::File::open(&path).is_ok() => {
                    unread.push(name.as_str());
                    Content::Missing
                }
                _ => {
                    snapshot.left_out.insert(name.clone(), version);
                    continue;
                }
            };
            // File times are coarse, so a file that just changed could change again and keep its
            // time.
            let is_old = metadata.modified()? + Duration::from_secs(2) < now;
            let state = State {
                content,
                mode: mode(&metadata),
            };
            let entry = Entry {
                state,
                version: is_old.then_some(version),
                identity: identity(&metadata),
            };
            snapshot.entries.insert(name.clone(), entry);
        }
        for (name, id) in unread.iter().zip(log.objects().add_files(&unread)?) {
            snapshot
                .entries
                .entry(name.to_string())
                .and_modify(|entry| entry.state.content = Content::File(id));
        }
        Ok(snapshot)
    }

    /// Whether the path reaches its folder without passing through a link.
    fn has_real_parent(&self, root: &Path, name: &str) -> bool {
        let Some((parent, _)) = name.rsplit_once('/') else {
            return true;
        };
        self.state(parent).content == Content::Folder
            || root
                .join(parent)
                .canonicalize()
                .is_ok_and(|real| real == root.join(parent))
    }

    pub fn state(&self, name: &str) -> State {
        self.entries
            .get(name)
            .map(|entry| entry.state.clone())
            .unwrap_or_default()
    }

    /// The changes from this snapshot to `later`, and the changed paths that cannot be restored.
    pub fn compare(&self, later: &Self, root: &Path) -> (Vec<Change>, Vec<String>) {
        let identities: BTreeSet<_> = self.entries.values().map(|entry| entry.identity).collect();
        // A file that was moved here from an ignored folder looks new, but may be the only copy.
        let was_moved_in = |name: &str| {
            let Ok(metadata) = root.join(name).symlink_metadata() else {
                return false;
            };
            let created = created(&metadata).map(|time| time + Duration::from_millis(20));
            created < self.time && !identities.contains(&identity(&metadata))
        };
        let was_left_out = |name: &str| {
            Path::new(name)
                .ancestors()
                .any(|path| self.left_out.contains_key(&*path.to_string_lossy()))
        };

        let mut changes = Vec::new();
        let mut left_out = Vec::new();
        for name in BTreeSet::from_iter(self.entries.keys().chain(later.entries.keys())) {
            let change = Change {
                name: name.clone(),
                before: self.state(name),
                after: later.state(name),
            };
            if change.before.content == Content::Missing
                && (was_left_out(name) || was_moved_in(name))
            {
                left_out.push(name.clone());
            } else if !change.before.matches(&change.after) {
                changes.push(change);
            }
        }
        let names = self.left_out.keys().chain(later.left_out.keys());
        left_out.extend(
            names
                .filter(|name| self.left_out.get(*name) != later.left_out.get(*name))
                .cloned(),
        );
        (changes, left_out)
    }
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
