//! Checks that a path stays inside the working folder. Every file tool starts here.

use std::path::{Component, Path, PathBuf, Prefix};
use std::{fs, io};

use super::Workspace;
use crate::text;
use crate::tool::ToolError;
use crate::tools::secrets::holds_secrets;

const OUTSIDE: &str = "leads outside the working folder. Use a relative path that stays inside it.";

/// A path that is known to be inside the working folder. It need not exist.
#[derive(PartialEq)]
pub struct CheckedPath {
    /// Absolute, with no link and no `..` left in it.
    pub real: PathBuf,
    /// Relative to the working folder.
    pub name: String,
    /// Whether it usually holds secrets. Its text is then shown only with permission.
    pub is_secret: bool,
}

impl Workspace {
    /// Where `path` really leads, if that is inside the working folder.
    pub fn resolve(&self, path: impl AsRef<Path>) -> Result<CheckedPath, ToolError> {
        let path = path.as_ref();
        let refuse = |why| {
            ToolError::new(format!(
                "{} {why}",
                text::shorten(&path.to_string_lossy(), 40)
            ))
        };
        // Windows signs in to the host as soon as a program looks at `\\host\share`.
        if matches!(path.components().next(), Some(Component::Prefix(start)) if !is_disk(start.kind()))
        {
            return Err(refuse(OUTSIDE));
        }
        let real = follow(&self.root.join(path), &mut 40);
        let real = real.ok_or_else(|| refuse("is a loop of links. Use another path."))?;
        // `~` means the home folder, not a new folder of that name.
        if !real.starts_with(&self.root) || path.starts_with("~") {
            return Err(refuse(OUTSIDE));
        }
        let is_secret = holds_secrets(&self.root.join(path)) || holds_secrets(&real);
        Ok(CheckedPath {
            name: self.name(&real),
            real,
            is_secret,
        })
    }

    /// `path` as the model is shown it: relative, with `/` on every platform.
    pub fn name(&self, path: &Path) -> String {
        let name = path
            .strip_prefix(&self.root)
            .unwrap_or(path)
            .to_string_lossy();
        if name.is_empty() {
            ".".into()
        } else {
            name.replace(std::path::MAIN_SEPARATOR, "/")
        }
    }
}

fn is_disk(start: Prefix) -> bool {
    matches!(start, Prefix::Disk(_) | Prefix::VerbatimDisk(_))
}

/// Like `canonicalize`, but the path need not exist. Writing to a dangling link creates its target,
/// so those are followed too, `hops` times at most.
fn follow(path: &Path, hops: &mut u32) -> Option<PathBuf> {
    let mut real = PathBuf::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir => _ = real.pop(),
            Component::Prefix(_) | Component::RootDir => real.push(part),
            Component::Normal(name) => {
                let next = real.join(name);
                real = match (next.canonicalize(), next.read_link()) {
                    (Ok(found), _) => found,
                    (_, Ok(target)) => {
                        *hops = hops.checked_sub(1)?;
                        follow(&real.join(target), hops)?
                    }
                    _ => next,
                };
            }
        }
    }
    Some(real)
}

impl CheckedPath {
    /// Opens a regular file for reading.
    /// Anything else is refused unopened: a FIFO would wait for ever.
    pub fn open(&self) -> Result<fs::File, ToolError> {
        match fs::metadata(&self.real).map_err(|error| self.unreadable(&error))? {
            found if found.is_file() => {
                fs::File::open(&self.real).map_err(|error| self.unreadable(&error))
            }
            found if found.is_dir() => {
                Err(self.error("is a folder. Use list_files to find a file in it."))
            }
            _ => Err(self.error("is a pipe, socket or device. Choose a regular file.")),
        }
    }

    pub fn unreadable(&self, error: &io::Error) -> ToolError {
        match error.kind() {
            io::ErrorKind::NotFound => {
                self.error("does not exist. Use list_files or glob to find the right path.")
            }
            kind => self.error(&format!(
                "cannot be read ({kind}). Check the path with list_files."
            )),
        }
    }

    /// A sentence about this path. A long name is cut, so that the rest of the sentence fits.
    pub fn message(&self, what: &str) -> String {
        format!("{} {what}", text::shorten(&self.name, 40))
    }

    pub fn error(&self, what: &str) -> ToolError {
        ToolError::new(self.message(what))
    }
}
