//! Undo, redo and `/diff`. The tools record their changes here, and the CLI takes them back.
//!
//! A file tool records the one file that it writes. A command could change any file, so `watch`
//! compares snapshots. Both add to the `log`, and `restore` reverses a turn of that log.

mod log;
mod objects;
mod restore;
mod snapshot;
mod watch;

use std::collections::BTreeMap;
use std::io;
use std::path::PathBuf;

use log::{Log, TurnId};
pub(crate) use objects::NO_GIT;
use snapshot::{Change, Content, Snapshot};
use watch::Watch;

use super::{Workspace, change};
use crate::{Cancel, text};

/// This process's part in the log.
#[derive(Default)]
pub(crate) struct Recorder {
    /// The folder of the log. With none, nothing is recorded.
    pub store: Option<PathBuf>,
    /// Whether tools that are not ours may write in the folder. The whole turn is then watched.
    pub has_other_tools: bool,
    id: TurnId,
    watch: Option<Watch>,
    has_recorded: bool,
    /// Why a change of this turn could not be recorded.
    problem: Option<String>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Direction {
    Undo,
    Redo,
}

/// Whose turns may be undone.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Scope {
    Conversation,
    Folder,
}

impl Workspace {
    /// Starts a new conversation, or with `resume` continues the last one of this folder.
    pub(crate) fn begin_conversation(&self, resume: bool) {
        let mut conversation = fastrand::u64(1..);
        if resume && let Ok(Some(log)) = self.existing_log() {
            conversation = log.turns.last_conversation;
        }
        self.recorder().id.conversation = conversation;
    }

    /// Makes this the conversation that `-c` continues.
    /// Returns what was undone since its last turn.
    pub(crate) fn take_undo_note(&self) -> Option<String> {
        let conversation = self.recorder().id.conversation;
        let mut log = self.existing_log().ok()??;
        log.turns.last_conversation = conversation;
        let note = log.turns.notes.remove(&conversation);
        _ = log.save();
        note
    }

    pub(crate) fn begin_turn(&self) {
        self.recorder().id.turn = fastrand::u64(..);
        self.watch_other_tools();
    }

    /// Returns why the turn cannot be undone, if it cannot.
    pub(crate) fn end_turn(&self) -> Option<String> {
        self.finish_watch();
        let has_recorded = std::mem::take(&mut self.recorder().has_recorded);
        if has_recorded && let Ok(Some(mut log)) = self.existing_log() {
            // If this fails, the next turn tries again.
            _ = log.prune();
        }
        self.recorder().problem.take()
    }

    /// Runs a command, and records what it changed.
    pub(super) fn record_command<T>(&self, cancel: &Cancel, run: impl FnOnce() -> T) -> T {
        self.start_watch(cancel);
        let result = run();
        self.finish_watch();
        self.watch_other_tools();
        result
    }

    /// Records a write and then makes it. In this order, a kill cannot leave a write unrecorded.
    pub(super) fn record_write<T>(
        &self,
        name: &str,
        before: Option<&[u8]>,
        after: &[u8],
        new_folders: &[String],
        write: impl FnOnce() -> T,
    ) -> T {
        self.finish_watch();
        self.record(&Cancel::default(), |log, id| {
            let changes = log.file_changes(name, before, after, new_folders)?;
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
    pub(crate) fn reverse_turn(
        &self,
        direction: Direction,
        scope: Scope,
    ) -> io::Result<Option<String>> {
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
        turn.changes = restore::reverse(&log, &turn.changes)?;
        let mut report = describe(&turn.changes);
        if !turn.left_out.is_empty() {
            let names = text::shorten(&turn.left_out.join(", "), 60);
            report += &format!(
                "\nSnapshots leave out ignored and large files, so these stay as they are: {names}"
            );
        }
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
    pub(crate) fn diffs(&self) -> io::Result<Vec<String>> {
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
                diffs.push(change::diff_bytes(&name, old, new));
            }
        }
        Ok(diffs)
    }
}

/// A line for each file that an undo or a redo changed.
fn describe(changes: &[Change]) -> String {
    let line = |change: &Change| match (&change.before.content, &change.after.content) {
        (Content::Folder, Content::Missing) | (_, Content::Folder) => None,
        (_, Content::Missing) => Some(format!("Removed {}.", change.name)),
        _ => Some(format!("Restored {}.", change.name)),
    };
    let lines: Vec<_> = changes.iter().filter_map(line).collect();
    if lines.is_empty() {
        "That turn has no file to restore.".into()
    } else {
        lines.join("\n")
    }
}
