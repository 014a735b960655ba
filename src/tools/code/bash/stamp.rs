//! Whether a command changed a file, as far as a quick look can tell.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// In a folder with more entries than this, we do not look.
const MOST: usize = 2000;

/// The size and time of everything in `root`. `None` means that there is no telling.
pub fn of(root: &Path) -> Option<BTreeMap<PathBuf, Option<(u64, SystemTime)>>> {
    let (mut stamp, mut folders) = (BTreeMap::new(), vec![root.to_path_buf()]);
    while let Some(folder) = folders.pop() {
        for entry in folder.read_dir().ok()? {
            let entry = entry.ok().filter(|_| stamp.len() < MOST)?;
            // Merely to look, or to run a test, changes these.
            if [".git", "__pycache__", ".pytest_cache"].iter().any(|name| entry.file_name() == *name) {
                continue;
            }
            let about = entry.metadata().ok()?;
            if about.is_dir() {
                folders.push(entry.path());
            }
            stamp.insert(entry.path(), Some((about.len(), about.modified().ok()?)).filter(|_| !about.is_dir()));
        }
    }
    Some(stamp)
}
