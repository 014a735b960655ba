//! Tab completion for the slash commands, their arguments, and `@path`.

use rustyline::completion::Completer;

use super::attach;
use super::slash::COMMANDS;
use crate::cli::settings::env;
use crate::text;

#[derive(Default)]
pub struct Completion {
    pub models: Vec<String>,
    pub conversations: Vec<String>,
}

impl Completer for Completion {
    type Candidate = String;

    fn complete(
        &self,
        line: &str,
        cursor: usize,
        _: &rustyline::Context,
    ) -> rustyline::Result<(usize, Vec<String>)> {
        if let Some(start) = attach::starts(&line[..cursor]).last() {
            return Ok((start, paths(&line[start..cursor])));
        }
        let (command, typed) = line[..cursor]
            .split_once(' ')
            .unwrap_or(("", &line[..cursor]));
        let choices: Vec<&str> = match command {
            "" if typed.starts_with('/') => COMMANDS.iter().map(|(name, ..)| *name).collect(),
            "/mode" => vec!["react", "calls"],
            "/model" => self.models.iter().map(String::as_str).collect(),
            "/load" => self.conversations.iter().map(String::as_str).collect(),
            _ => Vec::new(),
        };
        Ok((
            cursor - typed.len(),
            choices
                .into_iter()
                .filter(|choice| choice.starts_with(typed))
                .map(text::printable)
                .collect(),
        ))
    }
}

/// The files and folders whose paths start with `typed`. Hidden ones need their dot to be typed.
fn paths(typed: &str) -> Vec<String> {
    let (folder, start) = typed.split_at(typed.rfind('/').map_or(0, |at| at + 1));
    let entries = env::expand_home(if folder.is_empty() { "." } else { folder }).read_dir();
    let mut paths = Vec::new();
    for entry in entries.into_iter().flatten().flatten() {
        let name = entry.file_name().to_string_lossy().into_owned();
        let is_hidden = name.starts_with('.') && !start.starts_with('.');
        if name.starts_with(start) && !is_hidden && !name.contains(char::is_control) {
            paths.push(format!(
                "{folder}{}{}",
                text::printable(&name),
                if entry.path().is_dir() { "/" } else { "" }
            ));
        }
    }
    paths.sort();
    paths
}

// rustyline wants one helper for all four of its extras. We use only completion.
impl rustyline::Helper for Completion {}
impl rustyline::highlight::Highlighter for Completion {}
impl rustyline::validate::Validator for Completion {}
impl rustyline::hint::Hinter for Completion {
    type Hint = String;
}
