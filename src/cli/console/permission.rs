//! Asking the user before a tool writes or runs anything.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use super::{input, terminal};
use crate::tools::ToolError;
use crate::tools::code::Permission;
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
            return Err(format!(
                "{tool} was refused: there is no terminal to ask for permission. Tell the user to allow it with --yes."
            )
            .into());
        }
        // What is agreed to is shown whole, with its control codes spelled out.
        terminal::line(terminal::BOLD, &format!("{tool}: {}", text::escaped(what).replace('\n', "\n  ")));
        diff.into_iter().for_each(terminal::diff);
        loop {
            match input::choice(&format!("Allow? [y]es, [n]o, [a]lways for {tool}: ")).as_deref() {
                Some("y" | "yes") => break,
                Some("a" | "always") => break always.push(tool.into()),
                Some("n" | "no") => {
                    return Err(
                        "The user refused this. Do not try it again. Do something else, or ask what they want.".into(),
                    );
                }
                Some(_) => {}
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
