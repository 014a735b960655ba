//! Reverses a list of changes: all of them, or none. Undo and redo both call it.

use std::collections::BTreeMap;
use std::{fs, io};

use super::log::Log;
use super::snapshot::{Change, Content, Snapshot};
use crate::coding::atomic;

/// Reverses `changes`, and returns the changes that this made.
pub fn reverse(log: &Log, changes: &[Change]) -> io::Result<Vec<Change>> {
    let steps = plan(log, changes)?;
    if let Err(error) = apply(log, &steps) {
        let outcome = match plan(log, &steps).and_then(|steps| apply(log, &steps)) {
            Ok(()) => "Nothing was changed",
            Err(_) => "Only some files were restored",
        };
        return Err(io::Error::other(format!(
            "{outcome}. {error}. Fix that, and try again"
        )));
    }
    Ok(steps)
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
        let names = conflicts.join(", ");
        let remedy = "Take those edits back first";
        return Err(io::Error::other(format!(
            "Nothing was changed, because edits to {names} would be lost. {remedy}"
        )));
    }
    Ok(steps)
}

fn apply(log: &Log, steps: &[Change]) -> io::Result<()> {
    let ids: Vec<_> = steps.iter().filter_map(|step| step.after.id()).collect();
    let files: BTreeMap<_, _> = ids.iter().copied().zip(log.objects().read(&ids)?).collect();
    let failed =
        |step: &Change, error| io::Error::other(format!("Cannot restore {}: {error}", step.name));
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
        atomic::set_mode(&log.workspace.root().join(&step.name), step.after.mode)?;
    }
    Ok(())
}

fn remove(log: &Log, step: &Change) -> io::Result<()> {
    let path = log.workspace.root().join(&step.name);
    match (&step.before.content, &step.after.content) {
        (Content::Missing, _)
        | (Content::File(_), Content::File(_))
        | (Content::Folder, Content::Folder) => Ok(()),
        // A folder stays if it holds ignored files, or new files of the user's.
        (Content::Folder, Content::Missing) if path.read_dir()?.next().is_some() => Ok(()),
        (Content::Folder, _) => fs::remove_dir(path),
        _ => fs::remove_file(path),
    }
}

fn create(log: &Log, step: &Change, bytes: &[u8]) -> io::Result<()> {
    if step.after.content == Content::Missing {
        return Ok(());
    }
    let path = log.workspace.root().join(&step.name);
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
        Content::Link(target) => std::os::unix::fs::symlink(target, path),
        #[cfg(windows)]
        Content::Link(target) => std::os::windows::fs::symlink_file(target, path),
        Content::Folder => fs::create_dir_all(path),
        _ => atomic::write(&path, bytes, step.after.mode, Some(&log.store)),
    }
}
