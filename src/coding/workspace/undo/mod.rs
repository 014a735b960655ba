//! Undo, redo and `/diff`. The tools record their changes here, and the CLI takes them back.
//!
//! A file tool records the one file that it writes. A command could change any file, so `watch`
//! compares snapshots. Both add to the `log`, and `restore` reverses a turn of that log.

mod log;
mod names;
mod objects;
mod restore;
mod snapshot;
mod watch;

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};

use log::{Log, Turn, TurnId};
pub use objects::NO_GIT;
use snapshot::{Content, Snapshot};
use watch::Watch;

use super::text_file::TextFile;
use super::{Workspace, diff};
use crate::{Cancel, text};

/// This process's part in the log.
#[derive(Default)]
pub struct Recorder {
    /// The folder of the log. With none, nothing is recorded.
    pub store: Option<PathBuf>,
    /// Whether an MCP server may write in the folder. The whole turn is then watched.
    pub has_other_tools: bool,
    id: TurnId,
    watch: Option<Watch>,
    has_recorded: bool,
    /// Why a change of this turn could not be recorded.
    problem: Option<String>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Direction {
    Undo,
    Redo,
}

/// Whose turns may be undone.
#[derive(Clone, Copy, PartialEq)]
pub enum Scope {
    Conversation,
    Folder,
}

impl Workspace {
    /// Starts a new conversation, or with `resume` continues the last one of this folder.
    pub fn begin_conversation(&self, resume: bool) {
        let mut conversation = fastrand::u64(1..);
        if resume && let Ok(Some(log)) = self.existing_log() {
            conversation = log.turns.last_conversation;
        }
        self.recorder().id.conversation = conversation;
    }

    /// Makes this the conversation that `-c` continues.
    /// Returns what was undone since its last turn.
    pub fn take_undo_note(&self) -> Option<String> {
        let conversation = self.recorder().id.conversation;
        let mut log = self.existing_log().ok()??;
        log.turns.last_conversation = conversation;
        let note = log.turns.notes.remove(&conversation);
        _ = log.save();
        note
    }

    pub fn begin_turn(&self) {
        self.recorder().id.turn = fastrand::u64(..);
        self.watch_other_tools();
    }

    /// Returns why the turn cannot be undone, if it cannot.
    pub fn end_turn(&self) -> Option<String> {
        self.finish_watch();
        let has_recorded = std::mem::take(&mut self.recorder().has_recorded);
        if has_recorded && let Ok(Some(mut log)) = self.existing_log() {
            // If this fails, the next turn tries again.
            _ = log.prune();
        }
        self.recorder().problem.take()
    }

    /// Runs a command, and records what it changed.
    pub fn record_command<T>(&self, cancel: &Cancel, run: impl FnOnce() -> T) -> T {
        self.start_watch(cancel);
        let result = run();
        self.finish_watch();
        self.watch_other_tools();
        result
    }

    /// Records a write and then makes it. In this order, a kill cannot leave a write unrecorded.
    pub(super) fn record_write<T>(
        &self,
        path: &Path,
        before: Option<&[u8]>,
        after: &[u8],
        new_folders: &[&Path],
        write: impl FnOnce() -> T,
    ) -> T {
        self.finish_watch();
        self.record(&Cancel::default(), |log, id| {
            let changes = log.file_changes(path, before, after, new_folders)?;
            log.turn(id).changes.extend(changes);
            Ok(())
        });
        let result = write();
        self.watch_other_tools();
        result
    }

    fn watch_other_tools(&self) {
        if self.recorder().has_other_tools {
            self.start_watch(&Cancel::default());
        }
    }

    fn start_watch(&self, cancel: &Cancel) {
        if self.recorder().watch.is_none() {
            let watch = self.record(cancel, |log, id| log.start_watch(id, cancel));
            self.recorder().watch = watch;
        }
    }

    fn finish_watch(&self) {
        let watch = self.recorder().watch.take();
        if let Some(watch) = watch {
            self.record(&Cancel::default(), |log, id| log.finish_watch(id, watch));
        }
    }

    /// Updates the log. A failure does not stop the tool, but marks the turn as incomplete.
    fn record<T>(
        &self,
        cancel: &Cancel,
        update: impl FnOnce(&mut Log, TurnId) -> io::Result<T>,
    ) -> Option<T> {
        let mut recorder = self.recorder();
        let id = recorder.id;
        let store = recorder.store.clone()?;
        let result = Log::open(self, &store).and_then(|mut log| {
            let result = update(&mut log, id);
            if let Err(error) = &result
                && !cancel.is_cancelled()
            {
                log.turn(id).problem = Some(error.to_string());
            }
            if let Some(turn) = log.turns.done.iter_mut().find(|turn| turn.id == id) {
                // An earlier failure may have kept the log from being written at all.
                turn.problem = turn.problem.take().or(recorder.problem.take());
                recorder.problem = turn.problem.clone();
            }
            log.turns.last_conversation = id.conversation;
            log.save()?;
            Ok(result.ok())
        });
        recorder.has_recorded = true;
        result
            .inspect_err(|error| recorder.problem = Some(error.to_string()))
            .ok()?
    }

    /// The log, unless nothing was ever recorded in this folder.
    fn existing_log(&self) -> io::Result<Option<Log<'_>>> {
        let store = self.recorder().store.clone();
        store
            .filter(|store| store.exists())
            .map(|store| Log::open(self, &store))
            .transpose()
    }

    /// Undoes or redoes the newest turn in `scope`, and says what that did.
    /// `None` means no such turn.
    pub fn reverse_turn(&self, direction: Direction, scope: Scope) -> io::Result<Option<String>> {
        let conversation = self.recorder().id.conversation;
        let Some(mut log) = self.existing_log()? else {
            return Ok(None);
        };
        if !log.watch_files()?.is_empty() {
            return Err(io::Error::other(
                "Another thinkloop is changing this folder. Wait for its turn to end",
            ));
        }
        let turns = if direction == Direction::Undo {
            &mut log.turns.done
        } else {
            &mut log.turns.undone
        };
        let found = turns
            .iter()
            .rposition(|turn| scope == Scope::Folder || turn.id.conversation == conversation);
        let Some(at) = found else { return Ok(None) };
        if let Some(problem) = turns[at].take_risk() {
            log.save()?;
            return Err(io::Error::other(format!(
                "Nothing was changed, because the last turn was not fully recorded: {problem}.\n\
                 Undo again to take back only the part that was recorded"
            )));
        }

        let mut turn = turns.remove(at);
        restore::reverse(&log, &mut turn)?;
        let report = describe(&turn);
        let (turns, verb) = match direction {
            Direction::Undo => (&mut log.turns.undone, "undid"),
            Direction::Redo => (&mut log.turns.done, "redid"),
        };
        let note = log.turns.notes.entry(turn.id.conversation).or_default();
        *note += &format!(
            "The user {verb} one of your turns.\n{}\n",
            text::shorten(&report, 150)
        );
        turns.push(turn);
        log.save()?;
        Ok(Some(report))
    }

    /// A unified diff for each file that this conversation changed, up to what is on disk now.
    pub fn diffs(&self) -> io::Result<Vec<String>> {
        let conversation = self.recorder().id.conversation;
        let Some(log) = self.existing_log()? else {
            return Ok(Vec::new());
        };
        let turns = log
            .turns
            .done
            .iter()
            .filter(|turn| turn.id.conversation == conversation);
        let mut originals = BTreeMap::new();
        for change in turns.flat_map(|turn| &turn.changes) {
            originals
                .entry(change.name.clone())
                .or_insert(&change.before);
        }
        let now = Snapshot::of_paths(
            &log,
            originals.keys().cloned().collect(),
            &Snapshot::default(),
        )?;
        let bytes = |content| match content {
            Content::File(id) => log.objects().read(&[&id]).map(|mut files| files.pop()),
            Content::Link(target) => Ok(Some(format!("a link to {target}\n").into_bytes())),
            Content::Missing | Content::Folder => Ok(None),
        };
        let mut diffs = Vec::new();
        for (name, original) in originals {
            let old = bytes(original.content.clone())?;
            let new = bytes(now.state(&name).content)?;
            if old != new {
                diffs.push(diff_bytes(&names::list(&[&*name]), old, new));
            }
        }
        Ok(diffs)
    }
}

/// A unified diff of two versions that may not be text.
fn diff_bytes(name: &str, old: Option<Vec<u8>>, new: Option<Vec<u8>>) -> String {
    let decode = |bytes| TextFile::decode(bytes).map(|file| file.text).ok_or(());
    match (old.map(decode).transpose(), new.map(decode).transpose()) {
        (Ok(old), Ok(new)) if old != new => diff::unified(name, old.as_deref(), new.as_deref()),
        _ => format!("Files a/{name} and b/{name} differ\n"),
    }
}

/// A line for each file that an undo or a redo changed.
fn describe(turn: &Turn) -> String {
    let mut lines = Vec::new();
    for change in &turn.changes {
        match (&change.before.content, &change.after.content) {
            (Content::Folder, Content::Missing) | (_, Content::Folder) => {}
            (_, Content::Missing) => lines.push(format!("Removed {}.", change.name)),
            _ => lines.push(format!("Restored {}.", change.name)),
        }
    }
    for (old, new) in &turn.moves {
        lines.push(format!("Moved {old} to {new}."));
    }
    if turn.changes.is_empty() && lines.is_empty() {
        lines.push("That turn has no file to restore.".into());
    } else if lines.is_empty() {
        lines.push("That turn changed only folders. They were restored.".into());
    }
    if !turn.left_out.is_empty() {
        lines.push(format!(
            "Snapshots leave out ignored and large files, so these stay as they are: {}",
            names::list(&turn.left_out)
        ));
    }
    names::decode(&lines.join("\n")).to_string_lossy().into()
}
