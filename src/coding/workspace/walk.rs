//! Lists the files under a folder, in order of name. `.git` and ignored files are skipped.
//!
//! The `ignore` crate reads the rules. Its own walker is not used, because it cannot report what it
//! skipped, or include an ignored file that git tracks.

use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{fs, io};

use ignore::gitignore::{Gitignore, GitignoreBuilder};

use super::Workspace;
use super::paths::CheckedPath;
use crate::Cancel;
use crate::coding::check_cancelled;
use crate::tool::ToolError;

pub struct Entry {
    pub path: PathBuf,
    /// False for a link to a folder, so that a walk cannot leave the working folder or loop.
    pub is_folder: bool,
    /// Whether it is ignored, and is listed only because git tracks it or a file in it.
    is_ignored: bool,
}

pub struct Walk {
    /// The entries still to come, the next one last.
    pending: Vec<Entry>,
    /// The rules of each folder above the current entry, the nearest last.
    rules: Vec<Gitignore>,
    start: PathBuf,
    /// The files that git tracks. Git is called only when a path is ignored.
    tracked: OnceCell<BTreeSet<PathBuf>>,
    /// Whether to enter subfolders.
    pub deep: bool,
    /// Paths to skip without a note.
    pub excluded: Vec<PathBuf>,
    pub ignored: Vec<PathBuf>,
    pub unreadable: Vec<PathBuf>,
}

impl Walk {
    /// A walk of the folder at `start`, or of that one file. `start` itself may be ignored.
    pub fn new(workspace: &Workspace, start: &CheckedPath) -> Result<Self, ToolError> {
        let mut walk = Self {
            pending: Vec::new(),
            rules: rules_above(workspace.root(), &start.real),
            start: start.real.clone(),
            tracked: OnceCell::new(),
            deep: true,
            excluded: Vec::new(),
            ignored: Vec::new(),
            unreadable: Vec::new(),
        };
        if fs::metadata(&start.real)
            .map_err(|error| start.unreadable(&error))?
            .is_dir()
        {
            walk.enter(&start.real, false)
                .map_err(|error| start.unreadable(&error))?;
        } else {
            walk.pending.push(Entry {
                path: start.real.clone(),
                is_folder: false,
                is_ignored: false,
            });
        }
        Ok(walk)
    }

    pub fn of_root(workspace: &Workspace) -> Result<Self, ToolError> {
        Self::new(workspace, &workspace.resolve("")?)
    }

    pub fn next(&mut self, cancel: &Cancel) -> Result<Option<Entry>, ToolError> {
        check_cancelled(cancel)?;
        while self
            .pending
            .pop_if(|entry| self.excluded.contains(&entry.path))
            .is_some()
        {}
        let Some(entry) = self.pending.pop() else {
            return Ok(None);
        };
        if entry.is_folder && self.deep && self.enter(&entry.path, entry.is_ignored).is_err() {
            self.unreadable.push(entry.path.clone());
        }
        Ok(Some(entry))
    }

    fn enter(&mut self, folder: &Path, inside_ignored: bool) -> io::Result<()> {
        self.rules.retain(|rules| folder.starts_with(rules.path()));
        self.rules.extend(rules_of(folder));
        let mut entries = Vec::new();
        for found in fs::read_dir(folder)? {
            let found = found?;
            let path = found.path();
            let is_folder = found.file_type()?.is_dir();
            let verdict = self
                .rules
                .iter()
                .rev()
                .map(|rules| rules.matched(&path, is_folder))
                .find(|v| !v.is_none());
            let is_ignored = inside_ignored || verdict.is_some_and(|verdict| verdict.is_ignore());
            if is_ignored && !self.is_tracked(&path) {
                self.ignored.push(path);
            } else if found.file_name() != ".git" {
                entries.push(Entry {
                    path,
                    is_folder,
                    is_ignored,
                });
            }
        }
        entries.sort_by(|a, b| b.path.cmp(&a.path));
        self.pending.extend(entries);
        Ok(())
    }

    /// Whether git tracks `path`, or anything in it.
    fn is_tracked(&self, path: &Path) -> bool {
        let tracked = self.tracked.get_or_init(|| tracked_in(&self.start));
        tracked
            .range(path.to_path_buf()..)
            .next()
            .is_some_and(|file| file.starts_with(path))
    }
}

/// Whether a `.gitignore`, or the user's own git settings, ignore the file at `path`.
pub fn is_ignored(root: &Path, path: &Path) -> bool {
    let rules = rules_above(root, path);
    let mut verdicts = rules
        .iter()
        .rev()
        .map(|rules| rules.matched_path_or_any_parents(path, false));
    if verdicts
        .find(|verdict| !verdict.is_none())
        .is_some_and(|verdict| verdict.is_ignore())
    {
        return true;
    }
    let check = git(path.parent().unwrap_or(root))
        .arg("check-ignore")
        .arg("--")
        .arg(path)
        .output();
    check.is_ok_and(|output| output.status.success())
}

/// The git program, for reading the project's own repository.
pub fn git(folder: &Path) -> Command {
    let mut git = Command::new("git");
    // A repository's own settings can name a program for git to run.
    git.args(["-c", "core.fsmonitor=false", "--no-optional-locks"])
        .current_dir(folder)
        .stdin(Stdio::null());
    git
}

/// The rules of the folders above `path`, the nearest last.
/// Outside a repository they end at `root`.
fn rules_above(root: &Path, path: &Path) -> Vec<Gitignore> {
    let top = root
        .ancestors()
        .find(|folder| folder.join(".git").exists())
        .unwrap_or(root);
    let above = path
        .ancestors()
        .skip(1)
        .take_while(|folder| folder.starts_with(top));
    let mut rules: Vec<_> = above.filter_map(rules_of).collect();
    rules.reverse();
    rules
}

fn tracked_in(folder: &Path) -> BTreeSet<PathBuf> {
    let listed = git(folder).args(["ls-files", "-z"]).output();
    let names = listed.map(|output| output.stdout).unwrap_or_default();
    String::from_utf8_lossy(&names)
        .split_terminator('\0')
        .map(|name| folder.join(name))
        .collect()
}

fn rules_of(folder: &Path) -> Option<Gitignore> {
    let mut rules = GitignoreBuilder::new(folder);
    for file in [folder.join(".git/info/exclude"), folder.join(".gitignore")] {
        // Like git, skip a bad rule and keep the others.
        if file.is_file() {
            rules.add(file);
        }
    }
    rules.build().ok().filter(|rules| !rules.is_empty())
}
