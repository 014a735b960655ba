//! Changes one file for `write_file`, `edit_file` or `append_file`.
//!
//! [`Change::begin`] loads the file. The tool works out the new text. [`Change::commit`] checks
//! that text (`placeholder`), asks the user, records the change (`undo`), writes the file
//! (`atomic`), and checks the result (`syntax`).

use std::path::Path;
use std::{fs, io};

use super::paths::CheckedPath;
use super::text_file::{LARGEST, TOO_LARGE, TextFile, count_lines, with_line_ends_of};
use super::{Workspace, atomic, diff, placeholder, syntax};
use crate::Event;
use crate::coding::check_cancelled;
use crate::text::{self, REDACTED, redact};
use crate::tool::{Context, ToolError};

const GUESSED: &str = "is not UTF-8 and its encoding is only a guess, so nothing was written: \
    only ASCII can be added safely. Ask the user to save it as UTF-8.";

/// A file that a tool is about to change. `before` is `None` for a new file.
pub struct Change<'a> {
    pub workspace: &'a Workspace,
    path: &'a str,
    pub target: CheckedPath,
    pub before: Option<TextFile>,
    /// The file's text with LF line ends, as the model sees it.
    pub old: String,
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
        let before = TextFile::load(&target)?;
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
            old: before
                .as_ref()
                .map_or(String::new(), |file| text::lf(&file.text)),
            before,
        })
    }

    /// Whether the model had seen all that the file holds when it made this call.
    pub fn is_known(&self, context: &Context) -> bool {
        let is_blank = self.old.trim().is_empty();
        is_blank
            || self
                .workspace
                .seen()
                .knows(&self.target.real, &self.old, context)
    }

    /// Refuses to write `[key]` over a real key.
    pub fn check_keys(&self, text: &str) -> Result<(), ToolError> {
        let blanks = |text: &str| text.matches(REDACTED).count();
        if blanks(text) > blanks(&self.old)
            && redact(&self.old, &self.workspace.secrets) != self.old
        {
            let why = "holds a key that you see as [key], and this would destroy it. \
                Use edit_file on other lines.";
            return Err(self.target.error(why));
        }
        Ok(())
    }

    fn check_placeholder(&self, text: &str) -> Result<(), ToolError> {
        let Some((comment, count)) = placeholder::find(&self.old, text) else {
            return Ok(());
        };
        Err(self.target.error(&format!(
            "was not changed: `{}` would replace {}. Write out every line that should stay. \
             If they should go, remove them first, and add the comment in a second edit.",
            text::shorten(&comment, 20),
            count_lines(count)
        )))
    }

    fn encode(&self, text: &str) -> Result<Vec<u8>, ToolError> {
        let bytes = match &self.before {
            Some(file) => file
                .encode(text)
                .ok_or_else(|| self.target.error(GUESSED))?,
            None => text.into(),
        };
        if bytes.len() > LARGEST {
            return Err(self.target.error(TOO_LARGE));
        }
        Ok(bytes)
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
        let old = before.as_ref().map(|file| file.text.as_str());
        let text = &with_line_ends_of(old.unwrap_or_default(), text);
        let bytes = self.encode(text)?;
        self.check_keys(text)?;
        if !workspace.by_hand {
            self.check_placeholder(text)?;
        }
        let diff = diff::unified(&target.name, old, Some(text));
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
            ..
        } = self;
        let failed = |error: io::Error| {
            target.error(&format!(
                "could not be written ({}). Tell the user.",
                error.kind()
            ))
        };
        let folder = target.real.parent().unwrap_or(workspace.root());
        let new_folders: Vec<_> = folder
            .ancestors()
            .take_while(|folder| !folder.exists())
            .collect();
        fs::create_dir_all(folder).map_err(failed)?;

        // The user or another process may have changed the file since it was loaded.
        let _lock = atomic::lock(folder).map_err(failed)?;
        if !Self::begin(workspace, path)
            .is_ok_and(|now| now.target == *target && now.before == *before)
        {
            let what = "changed while this edit was waiting, so it was left alone. \
                Read it, then try again.";
            return Err(ToolError::passing(target.message(what)));
        }
        let store = workspace.recorder().store.clone();
        let write = || atomic::write(&target.real, bytes, None, store.as_deref());
        let old = before.as_ref().map(|file| &file.bytes[..]);
        workspace
            .record_write(&target.real, old, bytes, &new_folders, write)
            .map_err(failed)
    }
}

/// A rename replaces even a read-only file, so the permission is checked first.
fn writable(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|found| !found.permissions().readonly())
        && fs::OpenOptions::new().write(true).open(path).is_ok()
}
