//! The one way that a file is changed: check, ask, check again, swap it in whole, report.

use std::fs;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::encoding::Storage;
use super::workspace::Place;
use super::{Workspace, go_on};
use crate::Event;
use crate::text::{REDACTED, lf, redact};
use crate::tools::{Context, ToolError};

/// The largest file that is held in memory to be changed.
pub const LARGEST: usize = 8 << 20;
pub const TOO_LARGE: &str = "is or would be over 8 MiB. Change it with a bash command.";

/// A file whose bytes can be rebuilt exactly from these two.
#[derive(PartialEq)]
pub struct TextFile {
    pub text: String,
    storage: Storage,
}

/// The file at `place`, or `None` if there is none.
pub fn load(place: &Place) -> Result<Option<TextFile>, ToolError> {
    if !place.real.try_exists().map_err(|error| place.unreadable(&error))? {
        return Ok(None);
    }
    let mut bytes = Vec::new();
    place.open()?.take(LARGEST as u64 + 1).read_to_end(&mut bytes).map_err(|error| place.unreadable(&error))?;
    if bytes.len() > LARGEST {
        return Err(place.error(TOO_LARGE));
    }
    let file = Storage::of(&bytes).and_then(|storage| Some(TextFile { text: storage.decode(&bytes)?, storage }));
    file.map(Some).ok_or_else(|| place.error("is binary or damaged, so it was left alone. Change it with bash."))
}

/// A file that may be changed, as it was found.
pub struct Change<'a> {
    workspace: &'a Workspace,
    path: &'a str,
    pub place: Place,
    pub before: Option<TextFile>,
}

impl<'a> Change<'a> {
    pub fn begin(workspace: &'a Workspace, path: &'a str) -> Result<Self, ToolError> {
        if path.trim().is_empty() || path.ends_with(std::path::is_separator) {
            return Err("The path has no file name. Give one, such as src/main.py.".into());
        }
        let place = workspace.place(path)?;
        // A hook or a setting written there would run as a command that nobody was asked about.
        let in_git = |path: &str| Path::new(path).iter().any(|part| part.eq_ignore_ascii_case(".git"));
        if in_git(path) || in_git(&place.name) {
            return Err(place.error("is inside .git, which is never written to. Use a git command."));
        }
        let before = load(&place)?;
        if before.is_some() && !writable(&place.real) {
            return Err(place.error("is read-only. Ask the user whether it should be changed."));
        }
        Ok(Self { workspace, path, place, before })
    }

    /// Makes `text` the file's content, if the user agrees.
    pub fn commit(&self, tool: &str, text: &str, context: &mut Context) -> Result<(), ToolError> {
        let Self { workspace, path, place, before } = self;
        let storage = before.as_ref().map_or(Storage::PLAIN, |file| file.storage);
        let bytes = storage.encode(text).ok_or_else(|| {
            let encoding = storage.encoding.name();
            place.error(&format!("is in {encoding}, which lacks a character of the new text. Write it as an escape."))
        })?;
        if bytes.len() > LARGEST {
            return Err(place.error(TOO_LARGE));
        }
        let old = before.as_ref().map(|file| file.text.as_str());
        let blanks = |text: &str| text.matches(REDACTED).count();
        if old.is_some_and(|old| blanks(text) > blanks(old) && redact(old, &workspace.secrets) != old) {
            return Err(place
                .error("holds a key that you see as [key], and this would destroy it. Use edit_file on other lines."));
        }
        let diff = diff(&place.name, old, Some(text));
        workspace.permission.ask(tool, &place.name, Some(&diff), context.cancel)?;
        go_on(context.cancel)?;

        // The user may have thought for minutes, with the file open in an editor.
        if !Self::begin(workspace, path).is_ok_and(|now| now.place == *place && now.before == *before) {
            let what = "changed while the user was being asked, so it was left alone. Read it, then try again.";
            return Err(ToolError::passing(place.says(what)));
        }
        swap_in(&place.real, &bytes, before.is_some())
            .map_err(|error| place.error(&format!("could not be written ({}). Tell the user.", error.kind())))?;
        workspace.originals().entry(place.real.clone()).or_insert_with(|| old.map(String::from));
        (context.report)(&Event::Diff { path: place.name.clone(), diff });
        Ok(())
    }
}

impl Workspace {
    /// A unified diff of every file that the file tools have changed, from then to what is on disk now.
    pub(crate) fn diff(&self) -> String {
        let one = |(path, before): (&PathBuf, &Option<String>)| {
            let name = self.name(path);
            match self.place(path).and_then(|place| load(&place)) {
                Ok(now) => diff(&name, before.as_deref(), now.as_ref().map(|file| file.text.as_str())),
                Err(_) => format!("Files a/{name} and b/{name} differ\n"),
            }
        };
        self.originals().iter().map(one).collect()
    }
}

/// A rename would replace even a read-only file, so this has to be asked first.
fn writable(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|found| !found.permissions().readonly())
        && fs::OpenOptions::new().write(true).open(path).is_ok()
}

/// Writes beside `path` and renames, so that a crash or a full disk leaves the old file whole.
fn swap_in(path: &Path, bytes: &[u8], exists: bool) -> io::Result<()> {
    let folder = path.parent().ok_or(io::ErrorKind::InvalidInput)?;
    fs::create_dir_all(folder)?;
    // A temporary file is private. A new file is made the ordinary way, so that the umask sets its mode.
    let mut draft = if exists {
        tempfile::NamedTempFile::new_in(folder)?
    } else {
        tempfile::Builder::new().make_in(folder, |path| fs::File::create_new(path))?
    };
    draft.write_all(bytes)?;
    if exists {
        let old = fs::metadata(path)?;
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, fchown};
            // Only root may give a file away, so keeping the group and the owner is a best effort.
            _ = fchown(draft.as_file(), None, Some(old.gid()));
            _ = fchown(draft.as_file(), Some(old.uid()), None);
        }
        draft.as_file().set_permissions(old.permissions())?;
    }
    draft.as_file().sync_all()?;
    if exists { draft.persist(path) } else { draft.persist_noclobber(path) }?;
    Ok(())
}

/// A unified diff. `None` is a file that does not exist.
pub fn diff(name: &str, old: Option<&str>, new: Option<&str>) -> String {
    if old == new {
        return String::new();
    }
    let label = |side, text: Option<&str>| text.map_or("/dev/null".into(), |_| format!("{side}/{name}"));
    let header = format!("--- {}\n+++ {}\n", label("a", old), label("b", new));
    let (old, new) = (old.unwrap_or_default(), new.unwrap_or_default());
    // Line ends are noise on a screen, unless they are all that changed.
    let (old, new) = Some((lf(old), lf(new))).filter(|(old, new)| old != new).unwrap_or((old.into(), new.into()));
    // When time is up the diff is still right, only longer than it need be.
    let diff = similar::TextDiff::configure().timeout(Duration::from_secs(1)).diff_lines(old.as_str(), new.as_str());
    format!("{header}{}", diff.unified_diff())
}
