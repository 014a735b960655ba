//! Asking the user before a tool writes or runs anything.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use super::{input, terminal};
use crate::coding::{Permission, REFUSED};
use crate::tool::ToolError;
use crate::{Cancel, text};

const INTERRUPTED: &str = "The user interrupted this, and nothing was done.";

pub struct Asker {
    yes_to_all: bool,
    /// The tools that the user has answered "always" for.
    always: Mutex<Vec<String>>,
    /// Tells the trace that the user has seen the diff which it is about to get.
    diff_shown: Arc<AtomicBool>,
}

impl Asker {
    pub fn new(yes_to_all: bool, diff_shown: Arc<AtomicBool>) -> Self {
        Self {
            yes_to_all,
            always: Mutex::default(),
            diff_shown,
        }
    }

    /// Lets `tools` run without asking.
    pub fn allowing(self, tools: &[String]) -> Self {
        Self {
            always: Mutex::new(tools.iter().map(|tool| tool.trim().into()).collect()),
            ..self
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
        let mut always = self.always.lock().unwrap_or_else(PoisonError::into_inner);
        if self.yes_to_all || always.iter().any(|allowed| allowed == tool) {
            return Ok(());
        }
        // Ctrl-C at one question also ends those that wait behind it.
        if cancel.is_cancelled() {
            return Err(ToolError::passing(INTERRUPTED));
        }
        if !terminal::attended() {
            return Err(ToolError::refused(format!(
                "{tool} was refused: there is no terminal to ask for permission. Tell the user to allow it with --yes."
            )));
        }
        // Show the whole request, with its control codes spelled out.
        terminal::line(
            terminal::BOLD,
            &format!("{tool}: {}", text::escaped(what).replace('\n', "\n  ")),
        );
        let is_cut = diff.is_some_and(|diff| !terminal::diff(diff));
        let view = if is_cut { "[v]iew all, " } else { "" };
        loop {
            input::discard_typed();
            let typed = input::line(&format!(
                "Allow? [y]es, [n]o, {view}[a]lways for {tool}, or say what to do instead: "
            ));
            match typed.as_deref().map(str::to_lowercase).as_deref() {
                Some("v" | "view") => terminal::whole_diff(diff.unwrap_or_default()),
                Some("y" | "yes") => break,
                Some("a" | "always") => break always.push(tool.into()),
                Some("n" | "no") => return Err(ToolError::refused(REFUSED)),
                // Nothing, or one wrong letter, is a typing mistake.
                Some(typo) if typo.len() < 2 => {}
                Some(_) => {
                    let words = typed.unwrap_or_default();
                    return Err(ToolError::refused(format!(
                        "The user did not allow this, and said: {words}"
                    )));
                }
                None => {
                    cancel.cancel();
                    return Err(ToolError::passing(INTERRUPTED));
                }
            }
        }
        self.diff_shown.store(diff.is_some(), Ordering::Relaxed);
        Ok(())
    }
}
