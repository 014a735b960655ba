//! Tab completion for the slash commands and their arguments.

use rustyline::completion::Completer;

use super::slash::COMMANDS;
use crate::text;

#[derive(Default)]
pub struct Completion {
    pub models: Vec<String>,
    pub conversations: Vec<String>,
}

impl Completer for Completion {
    type Candidate = String;

    fn complete(&self, line: &str, cursor: usize, _: &rustyline::Context) -> rustyline::Result<(usize, Vec<String>)> {
        let (command, typed) = line[..cursor].split_once(' ').unwrap_or(("", &line[..cursor]));
        let choices: Vec<&str> = match command {
            "" if typed.starts_with('/') => COMMANDS.iter().map(|(name, ..)| *name).collect(),
            "/mode" => vec!["react", "calls"],
            "/model" => self.models.iter().map(String::as_str).collect(),
            "/load" => self.conversations.iter().map(String::as_str).collect(),
            _ => Vec::new(),
        };
        Ok((
            cursor - typed.len(),
            choices.into_iter().filter(|choice| choice.starts_with(typed)).map(text::printable).collect(),
        ))
    }
}

// rustyline wants one helper for all four of its extras. We use only completion.
impl rustyline::Helper for Completion {}
impl rustyline::highlight::Highlighter for Completion {}
impl rustyline::validate::Validator for Completion {}
impl rustyline::hint::Hinter for Completion {
    type Hint = String;
}
