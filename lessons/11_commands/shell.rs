//! Running a command, so that it can neither hang the agent nor flood its history.

use std::io::{Read, Seek};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use crate::support::Result;

const TIME_LIMIT: Duration = Duration::from_secs(30);
const OUTPUT_LIMIT: u64 = 2000;

pub fn run(folder: &Path, command: &str) -> Result<String> {
    let (shell, switch) = if cfg!(windows) {
        ("cmd", "/C")
    } else {
        ("sh", "-c")
    };
    // Both streams go to one file. A full pipe would block the command until we read it.
    let mut log = tempfile::tempfile()?;
    let mut child = Command::new(shell)
        .args([switch, command])
        .current_dir(folder)
        .env_remove("OPENAI_API_KEY") // the model has no business with your key
        .stdin(Stdio::null()) // and nobody is there to type
        .stdout(log.try_clone()?)
        .stderr(log.try_clone()?)
        .spawn()?;

    let started = Instant::now();
    let ending = loop {
        if let Some(status) = child.try_wait()? {
            break status
                .code()
                .map_or("ended by a signal".to_string(), |code| {
                    format!("exit status {code}")
                });
        }
        if started.elapsed() > TIME_LIMIT {
            // This ends the shell. What the shell started may live on; src/ ends the whole group.
            child.kill()?;
            break format!("stopped after {TIME_LIMIT:?}");
        }
        std::thread::sleep(Duration::from_millis(20));
    };

    let cut = if log.metadata()?.len() > OUTPUT_LIMIT {
        "\n(the rest is cut)\n"
    } else {
        ""
    };
    let mut output = Vec::new();
    log.rewind()?;
    log.take(OUTPUT_LIMIT).read_to_end(&mut output)?;
    // A command that fails is not our failure. Its output is just what the model needs to see.
    Ok(format!(
        "{}{cut}({ending})",
        String::from_utf8_lossy(&output)
    ))
}
