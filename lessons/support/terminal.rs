//! Printing, and reading what is typed.
//! A model's text could hold codes that command the terminal, so they are removed.

use std::io::{BufRead, IsTerminal, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc;
use std::time::Duration;

/// How long a lesson waits for a line from a pipe, which may stay open and silent.
const PIPE_WAIT: Duration = Duration::from_secs(3);

pub fn printable(text: &str) -> String {
    let reorders = |c: char| matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    text.chars()
        .filter(|&c| matches!(c, '\n' | '\t') || !c.is_control() && !reorders(c))
        .collect()
}

/// Prints at once, with no line end.
pub fn print(text: &str) {
    let mut out = std::io::stdout();
    if out
        .write_all(printable(text).as_bytes())
        .and_then(|()| out.flush())
        .is_err()
    {
        // The reader has left, as `head` does.
        std::process::exit(0);
    }
}

/// Prints `Label: text`, with any further lines indented.
pub fn show(label: &str, text: &str) {
    print(&format!(
        "{label}: {}\n",
        text.trim().replace('\n', "\n    ")
    ));
}

/// Prints a remark of the program's own.
pub fn note(text: &str) {
    print(&format!("[{text}]\n"));
}

/// Whether there is input to wait for: a terminal, or a pipe that has something in it.
pub fn somebody_types() -> bool {
    // Some programs give us a pipe that they never write to or close.
    // Once is enough to wait for it.
    static SILENT: AtomicBool = AtomicBool::new(false);
    if std::io::stdin().is_terminal() {
        return true;
    }
    if SILENT.load(Ordering::Relaxed) {
        return false;
    }
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || {
        sender.send(
            std::io::stdin()
                .lock()
                .fill_buf()
                .is_ok_and(|bytes| !bytes.is_empty()),
        )
    });
    let has_input = receiver.recv_timeout(PIPE_WAIT).unwrap_or(false);
    SILENT.store(!has_input, Ordering::Relaxed);
    has_input
}

/// Asks the user for a line. `None` means that nobody is there, or that the input has ended.
pub fn ask(prompt: &str) -> Option<String> {
    if !somebody_types() {
        return None;
    }
    print(prompt);
    let mut bytes = Vec::new();
    let ended = !matches!(
        std::io::stdin().lock().read_until(b'\n', &mut bytes),
        Ok(1..)
    );
    let line = String::from_utf8_lossy(&bytes)
        .trim_start_matches('\u{feff}')
        .trim_end()
        .to_string();
    // A terminal has shown the line already.
    if ended || !std::io::stdin().is_terminal() {
        print(&format!("{line}\n"));
    }
    (!ended).then_some(line)
}

/// Asks the user. With nobody there, the question is still shown, and the answer is empty.
pub fn read_line(prompt: &str) -> String {
    if !somebody_types() {
        print(&format!("{prompt}\n"));
    }
    ask(prompt).unwrap_or_default().trim().to_string()
}
