//! Reads what the user gives: an answer at the terminal, or a text file.

use std::path::Path;

use rustyline::config::{Behavior, Config};

use super::terminal;
use crate::text;

/// Reads a text file of at most `limit` bytes. A notice says if its encoding was guessed.
pub fn read_file(path: &Path, limit: usize) -> Result<String, String> {
    let bytes = text::read_bytes(path, limit)?;
    let text = text::decode_file(path, &bytes)?;
    terminal::notice_guess(&path.display().to_string(), &bytes);
    Ok(text)
}

/// Line editing on the terminal itself, so that standard output holds only answers.
pub fn editing() -> rustyline::config::Builder {
    Config::builder().behavior(Behavior::PreferTerm)
}

/// Discards unread keystrokes, so that they cannot answer a question that the user has not seen.
pub fn discard_typed() {
    #[cfg(unix)]
    // SAFETY: no memory is involved.
    unsafe {
        libc::tcflush(libc::STDIN_FILENO, libc::TCIFLUSH);
    }
    #[cfg(windows)]
    {
        use std::os::windows::io::{AsRawHandle, RawHandle};
        #[link(name = "kernel32")]
        unsafe extern "system" {
            fn FlushConsoleInputBuffer(console: RawHandle) -> i32;
        }
        // SAFETY: no memory is involved, and a handle that is not a console only returns an error.
        unsafe { FlushConsoleInputBuffer(std::io::stdin().as_raw_handle()) };
    }
}

/// Asks a short question, and returns the answer in lower case. `None` is Ctrl-C or Ctrl-D.
pub fn choice(prompt: &str) -> Option<String> {
    line(prompt).map(|answer| answer.to_lowercase())
}

/// Asks a short question, and returns the answer as it was typed.
pub fn line(prompt: &str) -> Option<String> {
    let mut editor = rustyline::DefaultEditor::with_config(editing().build()).ok()?;
    editor
        .readline(&text::printable(prompt))
        .ok()
        .map(|answer| answer.trim().into())
}
