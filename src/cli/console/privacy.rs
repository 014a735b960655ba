//! Asks the user before a web request, once the conversation holds private text.
//!
//! A model can copy anything that it has read into a query or a URL.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::permission::Asker;
use super::terminal;
use crate::Cancel;
use crate::coding::Permission;
use crate::tool::ToolError;

/// Clones share one state. It holds an [`Asker`] while the conversation is private.
#[derive(Clone, Default)]
pub struct Privacy(Arc<Mutex<Option<Asker>>>);

impl Privacy {
    pub fn mark_private(&self) {
        // `--yes` and `--allow-tool` do not answer this question.
        self.asker()
            .get_or_insert_with(|| Asker::new(false, Arc::default()));
    }

    /// For a new conversation. An earlier "always" is forgotten too.
    pub fn reset(&self) {
        *self.asker() = None;
    }

    /// Decides whether `tool` may send `request` to the web.
    pub fn approve(&self, tool: &str, request: &str, cancel: &Cancel) -> Result<(), ToolError> {
        let Some(asker) = &*self.asker() else {
            return Ok(());
        };
        if !terminal::attended() {
            return Err(ToolError::refused(format!(
                "{tool} was refused: this conversation holds private text, and there is no terminal to ask for \
                 permission to use the web. Tell the user to allow it with --web."
            )));
        }
        asker.ask(
            tool,
            &format!("{request}\n(This goes to the web, and the model has read private text.)"),
            None,
            cancel,
        )
    }

    fn asker(&self) -> MutexGuard<'_, Option<Asker>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
