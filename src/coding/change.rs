//! How the file tools change a file: check the new text, ask the user, record the change, write.

use std::collections::HashMap;
use std::fs;
use std::io::{self, Read};
use std::path::Path;
use std::time::Duration;

use super::encoding::Storage;
use super::page::{self, Page};
use super::workspace::CheckedPath;
use super::{Workspace, atomic, check_cancelled, placeholder, syntax};
use crate::Event;
use crate::text::{self, REDACTED, lf, redact};
use crate::tool::{Context, ToolError};

/// The most tokens of changed lines that the model is shown.
const SHOWN: usize = 160;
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
        Some(Self {
            text: storage.decode(&bytes)?,
            storage,
            bytes,
        })
    }
}

/// The file at `target`, or `None` if there is none.
pub fn load(target: &CheckedPath) -> Result<Option<TextFile>, ToolError> {
    if !target
        .real
        .try_exists()
        .map_err(|error| target.unreadable(&error))?
    {
        return Ok(None);
    }
    let mut bytes = Vec::new();
    target
        .open()?
        .take(LARGEST as u64 + 1)
        .read_to_end(&mut bytes)
        .map_err(|error| target.unreadable(&error))?;
    if bytes.len() > LARGEST {
        return Err(target.error(TOO_LARGE));
    }
    let file = TextFile::of(bytes);
    file.map(Some).ok_or_else(|| {
        target.error("is binary or damaged, so it was left alone. Change it with bash.")
    })
}

/// A file that may be changed, as it was found.
pub struct Change<'a> {
    pub workspace: &'a Workspace,
    path: &'a str,
    pub target: CheckedPath,
    pub before: Option<TextFile>,
}

impl<'a> Change<'a> {
    pub fn begin(workspace: &'a Workspace, path: &'a str) -> Result<Self, ToolError> {
        if path.trim().is_empty() || path.ends_with(std::path::is_separator) {
            return Err("The path has no file name. Give one, such as src/main.py.".into());
        }
        let target = workspace.resolve(path)?;
        // A hook or a setting written there would run as a command that nobody was asked about.
        let in_git = |path: &str| {
            Path::new(path)
                .iter()
                .any(|part| part.eq_ignore_ascii_case(".git"))
        };
        if in_git(path) || in_git(&target.name) {
            return Err(
                target.error("is inside .git, which is never written to. Use a git command.")
            );
        }
        let before = load(&target)?;
        if before.is_some() && !writable(&target.real) {
            return Err(target.error("is read-only. Ask the user whether it should be changed."));
        }
        #[cfg(unix)]
        if target
            .real
            .metadata()
            .is_ok_and(|file| std::os::unix::fs::MetadataExt::nlink(&file) > 1)
        {
            return Err(target.error(
                "has other hard links, which would keep the old text. Change it with bash.",
            ));
        }
        Ok(Self {
            workspace,
            path,
            target,
            before,
        })
    }

    /// The file's text, which is empty if there is no file.
    pub fn old(&self) -> &str {
        self.before.as_ref().map_or("", |file| &file.text)
    }

    /// Whether the model had seen all that the file holds when it made this call.
    pub fn is_known(&self, context: &Context) -> bool {
        let is_blank = self.old().trim().is_empty();
        is_blank
            || self
                .workspace
                .seen()
                .knows(&self.target.real, self.old(), context)
    }

    /// Refuses to write `[key]` over a real key.
    pub fn check_keys(&self, text: &str) -> Result<(), ToolError> {
        let blanks = |text: &str| text.matches(REDACTED).count();
        if blanks(text) > blanks(self.old())
            && redact(self.old(), &self.workspace.secrets) != self.old()
        {
            let why = "holds a key that you see as [key], and this would destroy it. Use edit_file on other lines.";
            return Err(self.target.error(why));
        }
        Ok(())
    }

    fn check_placeholder(&self, text: &str) -> Result<(), ToolError> {
        let Some((comment, count)) = placeholder::find(self.old(), text) else {
            return Ok(());
        };
        Err(self.target.error(&format!(
            "was not changed: `{}` would replace {}. Write out every line that should stay. \
             If they should go, remove them first, and add the comment in a second edit.",
            text::shorten(&comment, 20),
            page::lines(count)
        )))
    }

    /// `text` in the file's encoding. If the encoding is a guess, only ASCII can be added safely.
    fn encode(&self, text: &str) -> Result<Vec<u8>, ToolError> {
        let storage = self
            .before
            .as_ref()
            .map_or(Storage::PLAIN, |file| file.storage);
        let is_safe = !storage.is_guess() || adds_only_ascii(self.old(), text);
        match storage.encode(text) {
            Some(bytes) if bytes.len() > LARGEST => Err(self.target.error(TOO_LARGE)),
            Some(bytes) if is_safe => Ok(bytes),
            _ => Err(self.target.error(GUESSED)),
        }
    }

    /// Makes `text` the file's content, if the user agrees. Returns a note on any syntax error.
    pub fn commit(
        &self,
        tool: &str,
        text: &str,
        context: &mut Context,
    ) -> Result<String, ToolError> {
        let Self {
            workspace,
            target,
            before,
            ..
        } = self;
        let bytes = self.encode(text)?;
        self.check_keys(text)?;
        if !workspace.by_hand {
            self.check_placeholder(text)?;
        }
        let diff = diff(
            &target.name,
            before.as_ref().map(|file| file.text.as_str()),
            Some(text),
        );
        workspace
            .permission
            .ask(tool, &target.name, Some(&diff), context.cancel)?;
        check_cancelled(context.cancel)?;
        self.write(&bytes)?;

        // If the model read the file before this edit, count the new version as read.
        if self.is_known(context) {
            workspace.seen().wrote(&target.real, text, context);
        }
        (context.report)(&Event::Diff {
            path: target.name.clone(),
            diff,
        });
        Ok(syntax::note(self, text, context.cancel))
    }

    fn write(&self, bytes: &[u8]) -> Result<(), ToolError> {
        let Self {
            workspace,
            path,
            target,
            before,
        } = self;
        let failed = |error: io::Error| {
            target.error(&format!(
                "could not be written ({}). Tell the user.",
                error.kind()
            ))
        };
        let folder = target.real.parent().unwrap_or(workspace.root());
        let missing = folder.ancestors().take_while(|folder| !folder.exists());
        let new_folders: Vec<_> = missing.map(|folder| workspace.name(folder)).collect();
        fs::create_dir_all(folder).map_err(failed)?;

        // The user or another process may have changed the file since it was loaded.
        let _lock = atomic::lock(folder).map_err(failed)?;
        if !Self::begin(workspace, path)
            .is_ok_and(|now| now.target == *target && now.before == *before)
        {
            let what = "changed while this edit was waiting, so it was left alone. Read it, then try again.";
            return Err(ToolError::passing(target.message(what)));
        }
        let store = workspace.recorder().store.clone();
        let write = || atomic::write(&target.real, bytes, None, store.as_deref());
        let old = before.as_ref().map(|file| &file.bytes[..]);
        workspace
            .record_write(&target.name, old, bytes, &new_folders, write)
            .map_err(failed)
    }

    /// The changed lines of `new`, each group with one line before and after it.
    pub fn changed_lines(&self, new: &str, room: usize) -> String {
        if self.target.is_secret {
            return String::new();
        }
        let old = lf(self.old());
        let new = lf(new);
        let lines: Vec<_> = new.lines().collect();
        let mut shown = String::new();
        for group in compare(&old, &new).grouped_ops(1) {
            let (Some(first), Some(last)) = (group.first(), group.last()) else {
                continue;
            };
            let start = first.new_range().start;
            let left = SHOWN.min(room / 2).saturating_sub(text::tokens(&shown));
            let mut page = Page::holding(left.max(20));
            for line in &lines[start..last.new_range().end] {
                page.push(line);
            }
            if left > 0 && page.shown() > 0 {
                shown += &page.fenced(&format!(
                    "\nLines {}-{} are now:",
                    start + 1,
                    start + page.shown()
                ));
            }
            if left == 0 || page.full || page.clipped {
                return shown + "\n[The other changed lines are not shown.]";
            }
        }
        shown
    }
}

fn adds_only_ascii(old: &str, new: &str) -> bool {
    // How many of each other character the old text has, and the new text has not used.
    let mut unused = HashMap::new();
    for c in old.chars().filter(|c| !c.is_ascii()) {
        *unused.entry(c).or_insert(0) += 1;
    }
    for c in new.chars().filter(|c| !c.is_ascii()) {
        *unused.entry(c).or_insert(0) -= 1;
    }
    unused.values().all(|count| *count >= 0)
}

/// A rename would replace even a read-only file, so this has to be asked first.
fn writable(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|found| !found.permissions().readonly())
        && fs::OpenOptions::new().write(true).open(path).is_ok()
}

/// A unified diff of two versions that may not be text.
pub fn diff_bytes(name: &str, old: Option<Vec<u8>>, new: Option<Vec<u8>>) -> String {
    let text = |bytes: Option<Vec<u8>>| {
        bytes
            .map(|bytes| TextFile::of(bytes).map(|file| file.text).ok_or(()))
            .transpose()
    };
    match (text(old), text(new)) {
        (Ok(old), Ok(new)) if old != new => diff(name, old.as_deref(), new.as_deref()),
        _ => format!("Files a/{name} and b/{name} differ\n"),
    }
}

/// A unified diff. `None` is a file that does not exist.
pub fn diff(name: &str, old: Option<&str>, new: Option<&str>) -> String {
    if old == new {
        return String::new();
    }
    let label =
        |side, text: Option<&str>| text.map_or("/dev/null".into(), |_| format!("{side}/{name}"));
    let header = format!("--- {}\n+++ {}\n", label("a", old), label("b", new));
    let old = old.unwrap_or_default();
    let new = new.unwrap_or_default();
    // Show line ends only if nothing else changed.
    let (old, new) = if lf(old) == lf(new) {
        (old.into(), new.into())
    } else {
        (lf(old), lf(new))
    };
    format!("{header}{}", compare(&old, &new).unified_diff())
}

pub fn compare<'a>(old: &'a str, new: &'a str) -> similar::TextDiff<'a, 'a, 'a, str> {
    // After the timeout the diff is still correct, but may be longer.
    similar::TextDiff::configure()
        .timeout(Duration::from_secs(1))
        .diff_lines(old, new)
}
