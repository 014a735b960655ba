//! A copy of the package to try things in, so that no test touches a learner's files.

use std::path::Path;
use std::{fs, io};

/// Makes `to` a copy of `from`.
/// Its build folder is kept, which saves compiling the dependencies again.
pub fn package(from: &Path, to: &Path) -> io::Result<()> {
    fs::create_dir_all(to)?;
    for entry in fs::read_dir(to)? {
        let path = entry?.path();
        match path.is_dir() {
            true if path.ends_with("target") => {}
            true => fs::remove_dir_all(path)?,
            false => fs::remove_file(path)?,
        }
    }
    for entry in fs::read_dir(from)? {
        let entry = entry?;
        let (source, copy) = (entry.path(), to.join(entry.file_name()));
        match source.is_dir() {
            true if source.ends_with("target") => {}
            true => package(&source, &copy)?,
            // Written anew, because a copy may keep its old date and cargo would not rebuild it.
            false => fs::write(copy, fs::read(source)?)?,
        }
    }
    Ok(())
}
