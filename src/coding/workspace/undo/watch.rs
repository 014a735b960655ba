//! Finds what a command changed, by taking a snapshot before it and another after it.
//!
//! The first snapshot waits in a locked file. If thinkloop is killed, the lock is released, and
//! the next process that opens the log takes the second snapshot.

use std::fs::{self, File};
use std::io;
use std::path::PathBuf;
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::time::{Duration, SystemTime};

use super::log::{LATEST, Log, TurnId, read_json};
use super::names;
use super::snapshot::{Change, Content, Difference, Snapshot};
use crate::Cancel;

/// How often the file's time is updated. After a kill, that time says when the kill happened.
const HEARTBEAT: Duration = Duration::from_millis(100);

pub struct Watch {
    path: PathBuf,
    before: Snapshot,
    _lock: File,
    /// Dropping this stops the heartbeat.
    _stop: Sender<()>,
}

impl Log<'_> {
    pub fn start_watch(&mut self, id: TurnId, cancel: &Cancel) -> io::Result<Watch> {
        let latest = read_json(&self.store.join(LATEST))?;
        let before = Snapshot::of_folder(self, self.changed_paths(), &latest, cancel)?;
        let name = format!("{}-{}.watch", id.conversation, id.turn);
        let lock = self.write_json(&name, &before)?;
        lock.lock()?;

        let (stop, stopped) = mpsc::channel();
        let file = lock.try_clone()?;
        std::thread::Builder::new().spawn(move || {
            while stopped.recv_timeout(HEARTBEAT) == Err(RecvTimeoutError::Timeout) {
                _ = file.set_modified(SystemTime::now());
            }
        })?;
        Ok(Watch {
            path: self.store.join(name),
            before,
            _lock: lock,
            _stop: stop,
        })
    }

    pub fn finish_watch(&mut self, id: TurnId, watch: Watch) -> io::Result<()> {
        self.record_since(id, &watch.before, None)?;
        fs::rename(watch.path, self.store.join(LATEST))
    }

    pub fn watch_files(&self) -> io::Result<Vec<PathBuf>> {
        let paths = fs::read_dir(&self.store)?
            .flatten()
            .map(|entry| entry.path());
        Ok(paths
            .filter(|path| {
                path.extension()
                    .is_some_and(|extension| extension == "watch")
            })
            .collect())
    }

    pub fn finish_killed_commands(&mut self) -> io::Result<()> {
        for path in self.watch_files()? {
            if File::open(&path)?.try_lock().is_err() {
                continue;
            }
            let stem = path.file_stem().unwrap_or_default().to_string_lossy();
            let numbers: Vec<u64> = stem.split('-').flat_map(str::parse).collect();
            let [conversation, turn] = numbers[..] else {
                continue;
            };
            let killed = path.metadata()?.modified()? + 3 * HEARTBEAT;
            self.record_since(
                TurnId { conversation, turn },
                &read_json(&path)?,
                Some(killed),
            )?;
            fs::remove_file(path)?;
        }
        Ok(())
    }

    /// Adds to a turn what has changed since the snapshot `before`.
    fn record_since(
        &mut self,
        id: TurnId,
        before: &Snapshot,
        killed: Option<SystemTime>,
    ) -> io::Result<()> {
        // A file that the command added to .gitignore must not look deleted.
        let required = before.entries.keys().cloned().collect();
        let after = match Snapshot::of_folder(self, required, before, &Cancel::default()) {
            Ok(after) => after,
            Err(error) => {
                self.turn(id).problem = Some(error.to_string());
                return self.save();
            }
        };
        let Difference {
            mut changes,
            moves,
            left_out,
            deleted,
        } = before.compare(&after, self);

        // Another conversation may have changed files while the command ran.
        for other in self
            .turns
            .done
            .iter()
            .filter(|turn| turn.id != id && turn.time > before.time)
        {
            for theirs in &other.changes {
                changes
                    .retain(|ours| ours.name != theirs.name || !ours.after.matches(&theirs.after));
            }
        }
        if changes.is_empty() && moves.is_empty() && left_out.is_empty() && deleted.is_empty() {
            return Ok(());
        }
        let is_after_kill = |change: &mut Change| {
            let modified = self
                .path(&change.name)
                .symlink_metadata()
                .and_then(|file| file.modified());
            killed.is_some() && modified.ok() > killed && change.after.content != Content::Folder
        };
        let late: Vec<_> = changes
            .extract_if(.., is_after_kill)
            .map(|change| change.name)
            .collect();

        let turn = self.turn(id);
        if !late.is_empty() {
            let names = names::list(&late);
            turn.problem = Some(format!(
                "thinkloop was killed during a command, and {names} changed after that"
            ));
        }
        turn.changes.extend(changes);
        turn.deleted.extend(deleted.into_iter().take(10));
        // A change deep inside an ignored folder is not seen, so every left-out path is named.
        let mut others = after.left_out;
        others.retain(|name, _| !moves.iter().any(|(_, new)| new == name));
        turn.moves.extend(moves);
        for name in left_out.into_iter().chain(others.into_keys()).take(100) {
            if !turn.left_out.contains(&name) {
                turn.left_out.push(name);
            }
        }
        self.save()
    }
}
