//! Asking the user at the terminal.

use rustyline::config::{Behavior, Config};

use crate::text;

/// Line editing on the terminal itself, so that standard output holds only answers.
pub fn editing() -> rustyline::config::Builder {
    Config::builder().behavior(Behavior::PreferTerm)
}

/// Asks a short question, and returns the answer in lower case. `None` is Ctrl-C or Ctrl-D.
pub fn choice(prompt: &str) -> Option<String> {
    let mut editor = rustyline::DefaultEditor::with_config(editing().build()).ok()?;
    editor.readline(&text::printable(prompt)).ok().map(|answer| answer.trim().to_lowercase())
}
