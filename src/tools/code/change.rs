//! The one way that a file is changed: check, ask, check again, swap it in whole, report.

use std::collections::HashMap;
use std::fs;
use std::io::{self, Read, Write};
use std::path::Path;
use std::time::Duration;

use super::encoding::Storage;
use super::journal::{Bytes, Record};
use super::workspace::Place;
use super::{Workspace, go_on};
use crate::Event;
use crate::text::{REDACTED, lf, redact};
use crate::tools::{Context, ToolError};

/// The largest file that is held in memory to be changed.
pub const LARGEST: usize = 8 << 20;
pub const TOO_LARGE: &str = "is or would be over 8 MiB. Change it with a bash command.";
const GUESSED: &str = "is not UTF-8 and its encoding is only a guess, so nothing was written: only ASCII can be added \
safely. Ask the user to save it as UTF-8.";

/// A file whose bytes can be rebuilt exactly from its text.
#[derive(PartialEq)]
pub struct TextFile {
    pub text: String,
    storage: Storage,
    bytes: Vec<u8>,
}

impl TextFile {
    fn of(bytes: Vec<u8>) -> Option<Self> {
        let storage = Storage::of(&bytes)?;
        Some(Self { text: storage.decode(&bytes)?, storage, bytes })
    }
}

/// The bytes of the file at `place`, or `None` if there is none.
pub fn bytes(place: &Place) -> Result<Option<Vec<u8>>, ToolError> {
    if !place.real.try_exists().map_err(|error| place.unreadable(&error))? {
        return Ok(None);
    }
    let mut bytes = Vec::new();
    place.open()?.take(LARGEST as u64 + 1).read_to_end(&mut bytes).map_err(|error| place.unreadable(&error))?;
    if bytes.len() > LARGEST { Err(place.error(TOO_LARGE)) } else { Ok(Some(bytes)) }
}

pub fn load(place: &Place) -> Result<Option<TextFile>, ToolError> {
    let binary = || place.error("is binary or damaged, so it was left alone. Change it with bash.");
    bytes(place)?.map(|bytes| TextFile::of(bytes).ok_or_else(binary)).transpose()
}

/// A file that may be changed, as it was found.
pub struct Change<'a> {
    pub workspace: &'a Workspace,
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

    /// The file's text, which is empty if there is no file.
    pub fn old(&self) -> &str {
        self.before.as_ref().map_or("", |file| &file.text)
    }

    /// Whether the model had seen all that the file holds when it made this call.
    pub fn is_known(&self, context: &Context) -> bool {
        let is_blank = self.old().trim().is_empty();
        is_blank || self.workspace.seen().knows(&self.place.real, self.old(), context)
    }

    pub fn spares_keys(&self, text: &str) -> Result<(), ToolError> {
        let blanks = |text: &str| text.matches(REDACTED).count();
        if blanks(text) > blanks(self.old()) && redact(self.old(), &self.workspace.secrets) != self.old() {
            let why = "holds a key that you see as [key], and this would destroy it. Use edit_file on other lines.";
            return Err(self.place.error(why));
        }
        Ok(())
    }

    /// `text` in the file's encoding. If that is a guess, only what is there already is sure to get the right bytes.
    fn encode(&self, text: &str) -> Result<Vec<u8>, ToolError> {
        let storage = self.before.as_ref().map_or(Storage::PLAIN, |file| file.storage);
        let is_sure = !storage.is_guess() || adds_only_ascii(self.old(), text);
        match storage.encode(text).filter(|_| is_sure) {
            Some(bytes) if bytes.len() > LARGEST => Err(self.place.error(TOO_LARGE)),
            Some(bytes) => Ok(bytes),
            None => Err(self.place.error(GUESSED)),
        }
    }

    /// Makes `text` the file's content, if the user agrees.
    pub fn commit(&self, tool: &str, text: &str, context: &mut Context) -> Result<(), ToolError> {
        let Self { workspace, path, place, before } = self;
        let bytes = self.encode(text)?;
        self.spares_keys(text)?;
        let old = before.as_ref().map(|file| file.text.as_str());
        let diff = diff(&place.name, old, Some(text));
        workspace.permission.ask(tool, &place.name, Some(&diff), context.cancel)?;
        go_on(context.cancel)?;

        // The user may have thought for minutes, with the file open in an editor.
        if !Self::begin(workspace, path).is_ok_and(|now| now.place == *place && now.before == *before) {
            let what = "changed while the user was being asked, so it was left alone. Read it, then try again.";
            return Err(ToolError::passing(place.says(what)));
        }
        let missing = place.real.ancestors().skip(1).take_while(|folder| !folder.exists());
        let new_folders = missing.map(|folder| workspace.name(folder)).collect();
        swap_in(&place.real, &bytes, before.is_some())
            .map_err(|error| place.error(&format!("could not be written ({}). Tell the user.", error.kind())))?;

        let before = before.as_ref().map(|file| Bytes(file.bytes.clone()));
        workspace.journal().add(&place.name, Record { before, after: Bytes(bytes), new_folders, shared: false });
        // Whoever knew the file, and made the change, knows it still.
        if self.is_known(context) {
            workspace.seen().wrote(&place.real, text, context);
        }
        (context.report)(&Event::Diff { path: place.name.clone(), diff });
        Ok(())
    }
}

impl Workspace {
    /// A file's text before the conversation first changed it. `Some(None)` is a file that it created.
    pub(super) fn original(&self, name: &str) -> Option<Option<String>> {
        let bytes = self.journal().originals.get(name)?.clone();
        Some(bytes.and_then(|bytes| TextFile::of(bytes.0)).map(|file| file.text))
    }
}

fn adds_only_ascii(old: &str, new: &str) -> bool {
    let mut spare = HashMap::new();
    old.chars().filter(|c| !c.is_ascii()).for_each(|c| *spare.entry(c).or_insert(0) += 1);
    new.chars().filter(|c| !c.is_ascii()).for_each(|c| *spare.entry(c).or_insert(0) -= 1);
    spare.values().all(|count| *count >= 0)
}

/// A rename would replace even a read-only file, so this has to be asked first.
fn writable(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|found| !found.permissions().readonly())
        && fs::OpenOptions::new().write(true).open(path).is_ok()
}

/// Writes beside `path` and renames, so that a crash or a full disk leaves the old file whole.
pub fn swap_in(path: &Path, bytes: &[u8], exists: bool) -> io::Result<()> {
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
    format!("{header}{}", compare(&old, &new).unified_diff())
}

pub fn compare<'a>(old: &'a str, new: &'a str) -> similar::TextDiff<'a, 'a, 'a, str> {
    // When time is up the diff is still right, only longer than it need be.
    similar::TextDiff::configure().timeout(Duration::from_secs(1)).diff_lines(old, new)
}
