//! Looking back at what the file tools changed, and taking it back.

use std::{fs, io};

use super::Workspace;
use super::change;
use super::journal::Record;
use super::parses::{self, Syntax};
use crate::Cancel;

/// What undoing did to one file.
#[derive(Debug)]
pub(crate) enum Undone {
    Restored,
    /// Only as far back as a change that something else made during the turn.
    Partly,
    /// The turn had created it.
    Removed,
    /// It has changed since, so it was left alone.
    Kept,
    Failed(io::Error),
}

impl Workspace {
    /// Puts back what the file tools changed in the last turn in which they changed anything.
    pub(crate) fn undo(&self) -> Result<Vec<(String, Undone)>, String> {
        let mut journal = self.journal();
        if journal.last_turn.is_empty() {
            journal.load_last_turn()?;
        }
        let mut results = Vec::new();
        // A file that is left alone stays on record, so that it can be tried again.
        journal.last_turn.retain(|name, record| {
            let undone = self.put_back(name, record).unwrap_or_else(Undone::Failed);
            let left = matches!(undone, Undone::Kept | Undone::Failed(_));
            results.push((name.clone(), undone));
            left
        });
        if !results.is_empty() {
            journal.save_last_turn();
        }
        Ok(results)
    }

    fn put_back(&self, name: &str, record: &Record) -> io::Result<Undone> {
        // A link that has taken the file's place is a change too.
        let Some(place) = self.place(name).ok().filter(|place| place.name == name) else { return Ok(Undone::Kept) };
        let Ok(now) = change::bytes(&place) else { return Ok(Undone::Kept) };
        let before = record.before.as_ref().map(|bytes| &bytes.0);
        if now.as_ref() != before {
            if now.as_ref() != Some(&record.after.0) {
                return Ok(Undone::Kept);
            }
            match before {
                Some(bytes) => change::swap_in(&place.real, bytes, true)?,
                None => fs::remove_file(&place.real)?,
            }
        }
        // Only an empty folder can be removed this way.
        let made = |folder: &&std::path::Path| record.new_folders.contains(&self.name(folder));
        place.real.ancestors().skip(1).take_while(made).for_each(|folder| _ = fs::remove_dir(folder));
        Ok(match before {
            _ if record.shared => Undone::Partly,
            Some(_) => Undone::Restored,
            None => Undone::Removed,
        })
    }

    /// A unified diff for each file that the file tools have changed, from then to what is on disk now.
    pub(crate) fn diffs(&self) -> Vec<String> {
        let names: Vec<_> = self.journal().originals.keys().cloned().collect();
        let one = |name: &String| match self.place(name).and_then(|place| change::load(&place)) {
            Ok(now) => change::diff(
                name,
                self.original(name).flatten().as_deref(),
                now.as_ref().map(|file| file.text.as_str()),
            ),
            Err(_) => format!("Files a/{name} and b/{name} differ\n"),
        };
        names.iter().map(one).filter(|diff| !diff.is_empty()).collect()
    }

    /// The files that this turn has changed and left with a syntax error.
    pub(crate) fn broken(&self, cancel: &Cancel) -> Vec<String> {
        let is_broken = |name: &String| {
            let Ok(Some(now)) = self.place(name).and_then(|place| change::load(&place)) else { return false };
            let original = self.original(name).flatten().unwrap_or_default();
            matches!(parses::check(name, &original, &now.text, cancel), Syntax::Broken(_))
        };
        let journal = self.journal();
        let names: Vec<_> = journal.last_turn.keys().filter(|_| journal.open).cloned().collect();
        drop(journal);
        names.into_iter().filter(is_broken).collect()
    }
}
