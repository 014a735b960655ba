//! `cargo learn watch`: checks again each time that the learner saves an exercise.

use std::io::IsTerminal;
use std::time::Duration;

use kit::tr;

use crate::course::Exercise;
use crate::{Result, say};

const PAUSE: Duration = Duration::from_millis(300);

/// Runs `check` now and after each change, until it passes.
pub fn on_each_save(all: &[Exercise], check: impl Fn() -> Result<bool>) {
    // Comparing the text works with every editor and file system, and the files are small.
    let stamps = || -> Vec<_> { all.iter().map(Exercise::stamp).collect() };
    loop {
        // This comes first, so that a save during the check is noticed.
        let checked = stamps();
        if std::io::stdout().is_terminal() {
            say("\x1b[2J\x1b[H");
        }
        match check() {
            Ok(true) => return,
            Ok(false) => {}
            // The next save may cure an unreadable file.
            Err(message) => say(&message),
        }
        say(&tr!(
            "\nWaiting for you to save. Ctrl-C leaves.",
            "\n保存后会自动重新检查，按 Ctrl-C 退出。"
        ));
        while stamps() == checked {
            std::thread::sleep(PAUSE);
        }
        // An editor may save in two steps.
        std::thread::sleep(PAUSE);
    }
}
