//! `@path` in a request attaches that file.
//!
//! Only what the user typed is searched for paths. Piped text could otherwise name any file.

use std::path::Path;

use crate::cli::console::{input, terminal};
use crate::cli::settings::env::expand_home;
use crate::text;

const MAX_BYTES: usize = 8 << 20;

/// The name and text of each file that `typed` attaches. Together they are cut to `room` tokens.
pub fn files(typed: &str, mut room: usize) -> Vec<(String, String)> {
    let mut files: Vec<(String, String)> = Vec::new();
    for name in names(typed) {
        if files.iter().any(|(attached, _)| attached == name) {
            continue;
        }
        let whole = match input::read_file(&expand_home(name), MAX_BYTES) {
            Ok(whole) => whole,
            Err(problem) => {
                terminal::notice(&format!("@{name} is not attached. {problem}"));
                continue;
            }
        };
        let mut shown = text::head(&whole, room).to_string();
        room = room.saturating_sub(text::tokens(&shown));
        if shown.len() < whole.len() {
            terminal::notice(&format!(
                "Only the start of {name} fits in the window. --context gives more room."
            ));
            shown += "\n[The rest of the file is not shown.]";
        }
        files.push((name.into(), shown));
    }
    files
}

/// The position after each `@`, unless it is inside a word, as in an e-mail address.
pub fn starts(typed: &str) -> impl Iterator<Item = usize> {
    let is_in_a_word =
        |at: usize| typed[..at].ends_with(|c: char| c.is_ascii_alphanumeric() || c == '`');
    typed
        .match_indices('@')
        .filter(move |(at, _)| !is_in_a_word(*at))
        .map(|(at, _)| at + 1)
}

/// The path after each `@`, if a file is there. Any other `@`, such as a decorator's, is only text.
fn names(typed: &str) -> Vec<&str> {
    let mut names = Vec::new();
    for start in starts(typed) {
        let line = typed[start..].lines().next().unwrap_or_default();
        let written = line.strip_prefix(['"', '\'']).unwrap_or(line);
        match longest_file(written) {
            Some(name) => names.push(name),
            None => notice_a_missing_file(written),
        }
    }
    names
}

/// The longest start of `written` that names a file. A path may hold spaces, and punctuation or
/// Chinese words may follow it with no space.
fn longest_file(written: &str) -> Option<&str> {
    let ends = written
        .char_indices()
        .take(300)
        .map(|(at, c)| at + c.len_utf8());
    let ends_a_word = |end: &usize| {
        let rest = written[*end..]
            .strip_prefix(['.', '-', '_'])
            .unwrap_or(&written[*end..]);
        !rest.starts_with(|c: char| c.is_ascii_alphanumeric() || c == '/')
    };
    ends.filter(ends_a_word)
        .map(|end| &written[..end])
        .filter(|name| expand_home(name).is_file())
        .last()
}

fn notice_a_missing_file(written: &str) {
    let word = written
        .split(char::is_whitespace)
        .next()
        .unwrap_or_default();
    let word = word.trim_end_matches(|c: char| !c.is_alphanumeric());
    let cause = if expand_home(word).is_dir() {
        "it is a folder. Name a file, or use --docs"
    } else if word.contains('/') || Path::new(word).extension().is_some() {
        "there is no such file"
    } else {
        return;
    };
    terminal::notice(&format!("@{word} is not attached, because {cause}."));
}
