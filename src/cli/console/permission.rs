//! Asks the user before a tool writes or runs anything, and before a web request once the
//! conversation holds private text. The tools call it through [`Permission`].

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::{input, terminal};
use crate::coding::{Permission, REFUSED};
use crate::tool::ToolError;
use crate::{Cancel, text};

/// Tells the trace that the user has already seen the next diff.
pub static DIFF_SHOWN: AtomicBool = AtomicBool::new(false);

#[derive(Default)]
pub struct Asker {
    yes_to_all: bool,
    /// The tools that run without asking. The answer "always" adds one.
    allowed: Mutex<Vec<String>>,
}

impl Asker {
    pub fn new(yes_to_all: bool, allowed: Vec<String>) -> Self {
        Self {
            yes_to_all,
            allowed: Mutex::new(allowed),
        }
    }
}

impl Permission for Asker {
    fn ask(
        &self,
        tool: &str,
        what: &str,
        diff: Option<&str>,
        cancel: &Cancel,
    ) -> Result<(), ToolError> {
        let mut allowed = self.allowed.lock().unwrap_or_else(PoisonError::into_inner);
        if self.yes_to_all || allowed.iter().any(|name| name == tool) {
            return Ok(());
        }
        let interrupted = ToolError::passing("The user interrupted this, and nothing was done.");
        // Ctrl-C at one question also ends the questions that wait for it.
        if cancel.is_cancelled() {
            return Err(interrupted);
        }
        if !terminal::is_attended() {
            return Err(ToolError::refused(format!(
                "{tool} was refused: there is no terminal to ask for permission. Tell the user to allow it with --yes."
            )));
        }
        // Show the whole request, with its control codes spelled out.
        let request = text::escaped(what).replace('\n', "\n  ");
        terminal::line(terminal::BOLD, &format!("{tool}: {request}"));
        let is_cut = diff.is_some_and(|diff| !terminal::diff(diff));
        let view = if is_cut { "[v]iew all, " } else { "" };
        let prompt =
            format!("Allow? [y]es, [n]o, {view}[a]lways for {tool}, or say what to do instead: ");
        loop {
            input::discard_typed();
            let Some(typed) = input::line(&prompt) else {
                cancel.cancel();
                return Err(interrupted);
            };
            match &*typed.to_lowercase() {
                "v" | "view" => terminal::whole_diff(diff.unwrap_or_default()),
                "y" | "yes" => break,
                "a" | "always" => break allowed.push(tool.into()),
                "n" | "no" => return Err(ToolError::refused(REFUSED)),
                // An empty line or one wrong letter is a typing mistake.
                typo if typo.len() < 2 => {}
                _ => {
                    return Err(ToolError::refused(format!(
                        "The user did not allow this, and said: {typed}"
                    )));
                }
            }
        }
        DIFF_SHOWN.store(diff.is_some(), Ordering::Relaxed);
        Ok(())
    }
}

/// Holds an [`Asker`] while the conversation is private, because a model can copy any text that it
/// has read into a query or a URL. Clones share one state.
#[derive(Clone, Default)]
pub struct Privacy(Arc<Mutex<Option<Asker>>>);

impl Privacy {
    pub fn mark_private(&self) {
        // `--yes` and `--allow-tool` do not apply to this asker.
        self.asker().get_or_insert_default();
    }

    /// Starts a new conversation. An earlier "always" is forgotten too.
    pub fn reset(&self) {
        *self.asker() = None;
    }

    /// Decides whether `tool` may send `request` to the web.
    pub fn approve(&self, tool: &str, request: &str, cancel: &Cancel) -> Result<(), ToolError> {
        let Some(asker) = &*self.asker() else {
            return Ok(());
        };
        if !terminal::is_attended() {
            return Err(ToolError::refused(format!(
                "{tool} was refused: this conversation holds private text, and there is no terminal to ask for \
                 permission to use the web. Tell the user to allow it with --web."
            )));
        }
        let request =
            format!("{request}\n(This goes to the web, and the model has read private text.)");
        asker.ask(tool, &request, None, cancel)
    }

    fn asker(&self) -> MutexGuard<'_, Option<Asker>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
