//! Prints to the terminal. All output passes through here, which removes its control codes.

use std::io::{ErrorKind, IsTerminal, Write};

use anstyle::{AnsiColor, Style};

use crate::cli::Failure;
use crate::text::{self, printable};

pub const PLAIN: Style = Style::new();
pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const RED: Style = AnsiColor::Red.on_default();
pub const GREEN: Style = AnsiColor::Green.on_default();
pub const YELLOW: Style = AnsiColor::Yellow.on_default();
pub const CYAN: Style = AnsiColor::Cyan.on_default();
pub const MAGENTA: Style = AnsiColor::Magenta.on_default();

/// Writes to standard error, in colour if that is a terminal and `NO_COLOR` is not set.
pub fn show(style: Style, text: &str) {
    // If the trace cannot be written, there is nowhere to say so.
    anstream::stderr()
        .write_all(format!("{style}{}{style:#}", printable(text)).as_bytes())
        .ok();
}

pub fn line(style: Style, text: &str) {
    show(style, text);
    show(PLAIN, "\n");
}

pub fn plain(text: &str) {
    line(PLAIN, text);
}

pub fn dim(text: &str) {
    line(DIM, text);
}

pub fn notice(text: &str) {
    line(YELLOW, text);
}

/// A short text may fit several encodings, so the user is told about every guess.
pub fn notice_guess(what: &str, bytes: &[u8]) {
    if let Some(encoding) = text::guessed(bytes) {
        notice(&format!(
            "{what} is not UTF-8, so it is read as {encoding}. If that garbles it, save it as UTF-8."
        ));
    }
}

pub fn error(text: &str) {
    show(RED.bold(), "Error: ");
    plain(text);
}

/// Shows the start of a unified diff, and returns whether that was all of it.
pub fn diff(diff: &str) -> bool {
    let lines: usize = diff.split_inclusive('\n').take(200).map(str::len).sum();
    let start = text::head(&diff[..lines], 8000);
    whole_diff(start);
    let rest = &diff[start.len()..];
    if !rest.is_empty() {
        let count = counted(rest.lines().count(), "more line");
        notice(&format!("  … and {count} of diff, not shown."));
    }
    rest.is_empty()
}

/// Shows a unified diff in colour.
pub fn whole_diff(diff: &str) {
    for text in diff.lines() {
        let style = match text.chars().next() {
            _ if text.starts_with("+++ ") || text.starts_with("--- ") => BOLD,
            Some('+') => GREEN,
            Some('-') => RED,
            Some('@') => CYAN,
            _ => PLAIN,
        };
        line(style, &format!("  {}", text::escaped(text)));
    }
}

/// Writes a line to standard output.
pub fn print(text: &str) -> Result<(), Failure> {
    let line = printable(text.trim_end_matches('\n')) + "\n";
    std::io::stdout()
        .write_all(line.as_bytes())
        .map_err(|error| match error.kind() {
            ErrorKind::BrokenPipe => Failure::ClosedPipe,
            _ => Failure::Usage(format!(
                "Cannot write to standard output: {error}. Free some space, or send it elsewhere."
            )),
        })
}

/// Whether the trace goes to a terminal.
pub fn is_watched() -> bool {
    std::io::stderr().is_terminal()
}

/// Whether the user is at a terminal, and so can answer a question.
pub fn is_attended() -> bool {
    is_watched() && std::io::stdin().is_terminal()
}

/// `count` and `noun`, in the plural unless it is 1.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
