//! Checks whether a changed file still parses. Calls `shell::process` for an installed checker.
//!
//! A checker gets only the text, in an empty folder. So it cannot run the project's code, or read
//! the project's settings.

use std::io::{Seek, Write};
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use super::Workspace;
use super::change::Change;
use super::text_file::TextFile;
use crate::coding::shell::process::{self, End};
use crate::{Cancel, text};

const TIME_LIMIT: Duration = Duration::from_secs(10);

pub const PYTHON: &str = if cfg!(windows) { "python" } else { "python3" };
const COMPILE: &str = "\
import sys
try: compile(sys.stdin.buffer.read().decode(), 'file', 'exec')
except SyntaxError as e: sys.exit('line %s: %s' % (e.lineno, e.msg))";

#[derive(Debug, PartialEq)]
enum Syntax {
    Valid,
    /// With the checker's message.
    Broken(String),
    /// No checker is installed, or it did not finish.
    Unknown,
}

/// A note for the model, if its changes have left the file with a syntax error.
pub fn note(change: &Change, text: &str, cancel: &Cancel) -> String {
    let name = &change.target.name;
    let was_broken_by_model = change.workspace.broken().remove(name).is_some();
    let Syntax::Broken(error) = parse(name, text, cancel) else {
        return String::new();
    };
    // A checker that rejects the old text too may not know this dialect.
    if !was_broken_by_model && parse(name, &change.old, cancel) != Syntax::Valid {
        return String::new();
    }
    change.workspace.broken().insert(name.clone(), false);
    // The checker quotes lines of the file.
    let detail = if change.target.is_secret { "" } else { &error };
    format!("\n[Syntax error: the file does not parse now. Fix it. {detail}]")
}

impl Workspace {
    /// The files that the tools have left with a syntax error since the last call.
    pub fn newly_broken(&self, cancel: &Cancel) -> Vec<String> {
        let mut names = Vec::new();
        for (name, is_reported) in self
            .broken()
            .iter_mut()
            .filter(|(_, is_reported)| !**is_reported)
        {
            *is_reported = true;
            let Ok(Some(file)) = self
                .resolve(name)
                .and_then(|target| TextFile::load(&target))
            else {
                continue;
            };
            if matches!(parse(name, &file.text, cancel), Syntax::Broken(_)) {
                names.push(name.clone());
            }
        }
        names
    }
}

fn parse(name: &str, text: &str, cancel: &Cancel) -> Syntax {
    let extension = Path::new(name)
        .extension()
        .unwrap_or_default()
        .to_string_lossy()
        .to_lowercase();
    let ask = |command: &[&str]| run(command, text, cancel).unwrap_or(Syntax::Unknown);
    let script = || ask(&["node", "--input-type=commonjs", "--check"]);
    let module = || ask(&["node", "--input-type=module", "--check"]);
    match extension.as_str() {
        "json" if text.trim().is_empty() => Syntax::Valid,
        "json" => from_result(serde_json::from_str::<serde::de::IgnoredAny>(text)),
        "toml" => from_result(text.parse::<toml::Table>()),
        "py" => ask(&[PYTHON, "-I", "-S", "-W", "ignore", "-c", COMPILE]),
        "sh" | "bash" if cfg!(unix) => ask(&["bash", "-O", "extglob", "-n"]),
        "rs" => ask(&["rustfmt", "--edition", "2021"]),
        "cjs" => script(),
        "mjs" => module(),
        // It may be either. Only a module gets past its own `import` to the real mistake.
        "js" if script() == Syntax::Valid => Syntax::Valid,
        "js" => module(),
        _ => Syntax::Unknown,
    }
}

fn from_result<T>(result: Result<T, impl ToString>) -> Syntax {
    result.map_or_else(|error| broken(&error.to_string()), |_| Syntax::Valid)
}

/// The first lines say where and what. The rest is the checker's stack trace.
fn broken(message: &str) -> Syntax {
    let lines = message
        .lines()
        .filter(|line| line.contains(char::is_alphanumeric))
        .take(3);
    Syntax::Broken(
        lines
            .map(|line| text::shorten(line.trim(), 25))
            .collect::<Vec<_>>()
            .join(" / "),
    )
}

fn run(words: &[&str], text: &str, cancel: &Cancel) -> std::io::Result<Syntax> {
    let empty = tempfile::tempdir()?;
    let mut input = tempfile::tempfile()?;
    input.write_all(text.as_bytes())?;
    input.rewind()?;
    let mut command = Command::new(words[0]);
    command.args(&words[1..]).current_dir(&empty).stdin(input);
    // These variables name code that the checker would run first.
    command.env_remove("NODE_OPTIONS").env_remove("BASH_ENV");
    Ok(match process::run(command, TIME_LIMIT, cancel)? {
        (End::Exited(status), _) if status.success() => Syntax::Valid,
        (End::Exited(status), output) if status.code().is_some() => broken(&output.show(2000)),
        _ => Syntax::Unknown,
    })
}
