//! The files under a folder, in order of name, without `.git` and what `.gitignore` names, unless git tracks it.
//!
//! The `ignore` crate's own walker is not used. Outside a repository it obeys every `.gitignore` up
//! to `/`, so one in the home folder could hide a whole project.

use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{fs, io};

use ignore::gitignore::{Gitignore, GitignoreBuilder};

use super::page::Page;
use super::workspace::Place;
use super::{Workspace, go_on};
use crate::Cancel;
use crate::tools::ToolError;

pub struct Entry {
    pub path: PathBuf,
    /// A link to a folder is not one, so a walk can neither leave the working folder nor go in circles.
    pub is_folder: bool,
    /// Whether it is met only because git tracks it, or something in it.
    is_ignored: bool,
}

pub struct Walk {
    /// The entries still to come, the next one last.
    pending: Vec<Entry>,
    /// The rules of each folder above the current entry, the nearest last.
    rules: Vec<Gitignore>,
    start: PathBuf,
    /// The files that git tracks. It is asked only once something is ignored.
    tracked: OnceCell<BTreeSet<PathBuf>>,
    /// Whether to enter the folders that are met.
    pub deep: bool,
    pub ignored: usize,
    pub unreadable: usize,
}

impl Walk {
    /// A walk of the folder at `start`, or of that one file. Naming an ignored path is asking to see it.
    pub fn new(workspace: &Workspace, start: &Place) -> Result<Self, ToolError> {
        let root = workspace.root();
        let top = root.ancestors().find(|folder| folder.join(".git").exists()).unwrap_or(root);
        let above = start.real.ancestors().skip(1).take_while(|folder| folder.starts_with(top));
        let mut rules: Vec<_> = above.filter_map(rules_of).collect();
        rules.reverse();
        let (pending, tracked, ignored, unreadable) = Default::default();
        let mut walk = Self { pending, rules, start: start.real.clone(), tracked, deep: true, ignored, unreadable };
        if fs::metadata(&start.real).map_err(|error| start.unreadable(&error))?.is_dir() {
            walk.enter(&start.real, false).map_err(|error| start.unreadable(&error))?;
        } else {
            walk.pending.push(Entry { path: start.real.clone(), is_folder: false, is_ignored: false });
        }
        Ok(walk)
    }

    pub fn next(&mut self, cancel: &Cancel) -> Result<Option<Entry>, ToolError> {
        go_on(cancel)?;
        let Some(entry) = self.pending.pop() else { return Ok(None) };
        if entry.is_folder && self.deep && self.enter(&entry.path, entry.is_ignored).is_err() {
            self.unreadable += 1;
        }
        Ok(Some(entry))
    }

    fn enter(&mut self, folder: &Path, inside_ignored: bool) -> io::Result<()> {
        self.rules.retain(|rules| folder.starts_with(rules.path()));
        self.rules.extend(rules_of(folder));
        let mut entries = Vec::new();
        for found in fs::read_dir(folder)? {
            let found = found?;
            let (path, is_folder) = (found.path(), found.file_type()?.is_dir());
            let verdict = self.rules.iter().rev().map(|rules| rules.matched(&path, is_folder)).find(|v| !v.is_none());
            let is_ignored = inside_ignored || verdict.is_some_and(|verdict| verdict.is_ignore());
            if is_ignored && !self.is_tracked(&path) {
                self.ignored += 1;
            } else if found.file_name() != ".git" {
                entries.push(Entry { path, is_folder, is_ignored });
            }
        }
        entries.sort_by(|a, b| b.path.cmp(&a.path));
        self.pending.extend(entries);
        Ok(())
    }

    /// Whether git tracks `path`, or anything in it.
    fn is_tracked(&self, path: &Path) -> bool {
        let tracked = self.tracked.get_or_init(|| tracked_in(&self.start));
        tracked.range(path.to_path_buf()..).next().is_some_and(|file| file.starts_with(path))
    }

    /// Says what the walk did not see, where that could be mistaken for nothing being there.
    pub fn confess(&self, page: &mut Page) {
        if self.unreadable > 0 {
            page.note(format!("Unreadable paths skipped: {}.", self.unreadable));
        }
        if self.ignored > 0 && page.shown() == 0 {
            page.note("What .gitignore names was skipped. To see it, give it as path or use bash.");
        }
    }
}

fn tracked_in(folder: &Path) -> BTreeSet<PathBuf> {
    // A repository's own settings can name a program for git to run.
    let arguments = ["-c", "core.fsmonitor=false", "ls-files", "-z"];
    let listed = Command::new("git").args(arguments).current_dir(folder).stdin(Stdio::null()).output();
    let names = listed.map(|output| output.stdout).unwrap_or_default();
    String::from_utf8_lossy(&names).split_terminator('\0').map(|name| folder.join(name)).collect()
}

fn rules_of(folder: &Path) -> Option<Gitignore> {
    let mut rules = GitignoreBuilder::new(folder);
    for file in [folder.join(".git/info/exclude"), folder.join(".gitignore")] {
        // Like git, pass over a bad rule and keep the others.
        if file.is_file() {
            rules.add(file);
        }
    }
    rules.build().ok().filter(|rules| !rules.is_empty())
}
