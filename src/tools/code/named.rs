//! Finds the files that a request names, for the guard `named-files`.

use super::{Workspace, change};

/// The most words of a request that are tried as a path.
const TRIED: usize = 200;
/// A larger file is too long for any profile to attach.
const LARGEST: u64 = 256 << 10;

/// The name and text of each file of the working folder that `request` names.
pub fn files(workspace: &Workspace, request: &str) -> Vec<(String, String)> {
    let words = request.split(|c: char| !c.is_ascii_alphanumeric() && !"._-/".contains(c));
    let paths = words.map(|word| word.trim_end_matches('.')).filter(|word| word.contains('.'));
    paths.take(TRIED).filter_map(|path| load(workspace, path)).collect()
}

fn load(workspace: &Workspace, path: &str) -> Option<(String, String)> {
    let place = workspace.place(path).ok()?;
    // A hidden file, such as `.env`, waits until the model asks for it.
    let is_hidden = place.name.split('/').any(|part| part.starts_with('.'));
    if is_hidden || place.real.metadata().ok()?.len() > LARGEST {
        return None;
    }
    let file = change::load(&place).ok()??;
    Some((place.name, file.text))
}
