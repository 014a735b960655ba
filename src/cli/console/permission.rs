//! Asking the user before a tool writes or runs anything.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use super::{input, terminal};
use crate::tools::ToolError;
use crate::tools::code::{Permission, REFUSED};
use crate::{Cancel, text};

pub struct Asker {
    yes_to_all: bool,
    /// The tools that the user has allowed for good.
    always: Mutex<Vec<String>>,
    /// Tells the trace that the user has seen the diff which it is about to get.
    diff_shown: Arc<AtomicBool>,
}

impl Asker {
    pub fn new(yes_to_all: bool, diff_shown: Arc<AtomicBool>) -> Self {
        Self { yes_to_all, always: Mutex::default(), diff_shown }
    }

    /// Lets `tools` run without asking.
    pub fn allowing(self, tools: &[String]) -> Self {
        Self { always: Mutex::new(tools.iter().map(|tool| tool.trim().into()).collect()), ..self }
    }
}

impl Permission for Asker {
    fn ask(&self, tool: &str, what: &str, diff: Option<&str>, cancel: &Cancel) -> Result<(), ToolError> {
        let mut always = self.always.lock().unwrap_or_else(PoisonError::into_inner);
        if self.yes_to_all || always.iter().any(|allowed| allowed == tool) {
            return Ok(());
        }
        if !terminal::attended() {
            return Err(ToolError::refused(format!(
                "{tool} was refused: there is no terminal to ask for permission. Tell the user to allow it with --yes."
            )));
        }
        // What is agreed to can be seen whole, with its control codes spelled out.
        terminal::line(terminal::BOLD, &format!("{tool}: {}", text::escaped(what).replace('\n', "\n  ")));
        let is_cut = diff.is_some_and(|diff| !terminal::diff(diff));
        let view = if is_cut { "[v]iew all, " } else { "" };
        loop {
            input::forget_typed();
            let typed =
                input::line(&format!("Allow? [y]es, [n]o, {view}[a]lways for {tool}, or say what to do instead: "));
            match typed.as_deref().map(str::to_lowercase).as_deref() {
                Some("v" | "view") => diff.into_iter().for_each(terminal::whole_diff),
                Some("y" | "yes") => break,
                Some("a" | "always") => break always.push(tool.into()),
                Some("n" | "no") => return Err(ToolError::refused(REFUSED)),
                // Nothing, or one wrong letter, is a slip of the finger.
                Some(slip) if slip.len() < 2 => {}
                Some(_) => {
                    let words = typed.unwrap_or_default();
                    return Err(ToolError::refused(format!("The user did not allow this, and said: {words}")));
                }
                None => {
                    cancel.cancel();
                    return Err(ToolError::passing("The user interrupted this, and nothing was done."));
                }
            }
        }
        self.diff_shown.store(diff.is_some(), Ordering::Relaxed);
        Ok(())
    }
}
