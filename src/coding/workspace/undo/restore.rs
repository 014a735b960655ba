//! Reverses the changes of a turn: all of them, or none. Undo and redo both call it.

use std::collections::BTreeMap;
use std::{fs, io};

use super::log::{Log, Turn};
use super::names;
use super::snapshot::{Change, Content, Snapshot, is_real};
use crate::coding::workspace::atomic;

/// Reverses `turn`. Afterwards `turn` holds what this did, so reversing it again is a redo.
pub fn reverse(log: &Log, turn: &mut Turn) -> io::Result<()> {
    let steps = plan(log, &turn.changes)?;
    if let Err(error) = apply(log, &steps) {
        let outcome = match plan(log, &steps).and_then(|steps| apply(log, &steps)) {
            Ok(()) => "Nothing was changed",
            Err(_) => "Only some files were restored",
        };
        return Err(io::Error::other(format!(
            "{outcome}. {error}. Fix that, and try again"
        )));
    }
    for (old, new) in std::mem::take(&mut turn.moves).into_iter().rev() {
        match move_back(log, &old, &new) {
            Ok(()) => turn.moves.push((new, old)),
            Err(_) => turn.left_out.push(new),
        }
    }
    // A folder stays if it holds ignored files, or new files of the user's.
    for step in steps.iter().rev() {
        if step.before.content == Content::Folder && step.after.content == Content::Missing {
            _ = fs::remove_dir(log.path(&step.name));
        }
    }
    turn.changes = steps;
    Ok(())
}

/// Renames `new` to `old`, but never over another file or through a link.
fn move_back(log: &Log, old: &str, new: &str) -> io::Result<()> {
    let paths = [log.path(new), log.path(old)];
    let has_real_folders = paths.iter().all(|path| path.parent().is_some_and(is_real));
    let [from, to] = paths;
    if !has_real_folders || to.symlink_metadata().is_ok() {
        return Err(io::ErrorKind::AlreadyExists.into());
    }
    fs::rename(from, to)
}

/// The steps back from the present files, in order of name. Fails if someone else changed a file.
fn plan(log: &Log, changes: &[Change]) -> io::Result<Vec<Change>> {
    let mut by_name: BTreeMap<&String, Vec<&Change>> = BTreeMap::new();
    for change in changes {
        by_name.entry(&change.name).or_default().push(change);
    }
    let now = Snapshot::of_paths(
        log,
        by_name.keys().copied().cloned().collect(),
        &Snapshot::default(),
    )?;
    let mut steps = Vec::new();
    let mut conflicts = Vec::new();
    for (name, changes) in by_name {
        let present = now.state(name);
        let original = &changes[0].before;
        if present.matches(original) {
            continue;
        }
        // A write is recorded before it is made, so a change may never have happened.
        let mut state = &present;
        for change in changes.iter().rev() {
            if state.matches(&change.after) {
                state = &change.before;
            }
        }
        if !state.matches(original) || now.left_out.contains_key(name) {
            conflicts.push(name.as_str());
        }
        steps.push(Change {
            name: name.clone(),
            before: present,
            after: original.clone(),
        });
    }
    if !conflicts.is_empty() {
        let names = names::list(&conflicts);
        return Err(io::Error::other(format!(
            "Nothing was changed, because edits to {names} would be lost. \
             Take those edits back first"
        )));
    }
    Ok(steps)
}

fn apply(log: &Log, steps: &[Change]) -> io::Result<()> {
    let ids: Vec<_> = steps.iter().filter_map(|step| step.after.id()).collect();
    let files: BTreeMap<_, _> = ids.iter().copied().zip(log.objects().read(&ids)?).collect();
    let failed = |step: &Change, error| {
        io::Error::other(format!(
            "Cannot restore {}: {error}",
            names::list(&[&*step.name])
        ))
    };
    // A folder is emptied before it is removed, and created before it is filled.
    for step in steps.iter().rev() {
        remove(log, step).map_err(|error| failed(step, error))?;
    }
    for step in steps {
        let bytes = step.after.id().map(|id| &files[id][..]);
        create(log, step, bytes.unwrap_or_default()).map_err(|error| failed(step, error))?;
    }
    // Last, because a folder's mode may forbid writing in it.
    for step in steps
        .iter()
        .rev()
        .filter(|step| step.after.content == Content::Folder)
    {
        atomic::set_mode(&log.path(&step.name), step.after.mode)?;
    }
    Ok(())
}

fn remove(log: &Log, step: &Change) -> io::Result<()> {
    let path = log.path(&step.name);
    match (&step.before.content, &step.after.content) {
        (Content::Missing, _)
        | (Content::File(_), Content::File(_))
        | (Content::Folder, Content::Folder) => Ok(()),
        (Content::Folder, Content::Missing) if path.read_dir()?.next().is_some() => Ok(()),
        (Content::Folder, _) => fs::remove_dir(path),
        _ => fs::remove_file(path),
    }
}

fn create(log: &Log, step: &Change, bytes: &[u8]) -> io::Result<()> {
    if step.after.content == Content::Missing {
        return Ok(());
    }
    let path = log.path(&step.name);
    let folder = path.parent().unwrap_or(&path);
    if !log
        .workspace
        .resolve(folder)
        .is_ok_and(|resolved| resolved.real == folder)
    {
        return Err(io::Error::other("its folder is now a link"));
    }
    fs::create_dir_all(folder)?;
    match &step.after.content {
        #[cfg(unix)]
        Content::Link(target) => std::os::unix::fs::symlink(names::decode(target), path),
        #[cfg(windows)]
        Content::Link(target) => std::os::windows::fs::symlink_file(target, path),
        Content::Folder => fs::create_dir_all(path),
        _ => atomic::write(&path, bytes, step.after.mode, Some(&log.store)),
    }
}
