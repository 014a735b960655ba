//! Finds the files that a request names, for the guard `named-files`.

use super::{Workspace, change, walk};

/// The most words of a request that are tried as a path.
const TRIED: usize = 200;
/// A larger file is too long for any profile to attach.
const LARGEST: u64 = 256 << 10;

/// The name and text of each file of the working folder that `request` names.
pub fn files(workspace: &Workspace, request: &str) -> Vec<(String, String)> {
    let words = request.split(|c: char| !c.is_ascii_alphanumeric() && !"._-/".contains(c));
    let paths = words
        .map(|word| word.trim_end_matches('.'))
        .filter(|word| word.contains('.'));
    paths
        .take(TRIED)
        .filter_map(|path| load(workspace, path))
        .collect()
}

fn load(workspace: &Workspace, path: &str) -> Option<(String, String)> {
    let target = workspace.resolve(path).ok()?;
    // A private file is not sent only because its name was mentioned.
    let is_hidden = target.name.split('/').any(|part| part.starts_with('.'));
    if is_hidden || target.is_secret || target.real.metadata().ok()?.len() > LARGEST {
        return None;
    }
    if walk::is_ignored(workspace.root(), &target.real) {
        return None;
    }
    let file = change::load(&target).ok()??;
    Some((target.name, file.text))
}
