//! Whether a file still parses. A checker gets only the text, in an empty folder, so that it can
//! neither run the project's code nor obey the project's settings.

use std::io::{Seek, Write};
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use super::process::{self, End};
use crate::{Cancel, text};

const PATIENCE: Duration = Duration::from_secs(10);

pub const PYTHON: &str = if cfg!(windows) { "python" } else { "python3" };
const COMPILE: &str = "\
import sys
try: compile(sys.stdin.buffer.read().decode(), 'file', 'exec')
except SyntaxError as e: sys.exit('line %s: %s' % (e.lineno, e.msg))";

#[derive(Debug, PartialEq)]
pub enum Syntax {
    Sound,
    /// With what the checker said.
    Broken(String),
    /// No checker is at hand, or it did not finish.
    Unknown,
}

/// The syntax of `text`, in a file that held `original` before the model first changed it.
pub fn check(name: &str, original: &str, text: &str, cancel: &Cancel) -> Syntax {
    let kind = Path::new(name).extension().unwrap_or_default().to_string_lossy().to_lowercase();
    match parse(&kind, text, cancel) {
        // A checker that refuses the original too does not know the dialect, or is not really installed.
        Syntax::Broken(_) if parse(&kind, original, cancel) != Syntax::Sound => Syntax::Unknown,
        syntax => syntax,
    }
}

fn parse(kind: &str, text: &str, cancel: &Cancel) -> Syntax {
    let ask = |command: &[&str]| run(command, text, cancel).unwrap_or(Syntax::Unknown);
    let script = || ask(&["node", "--input-type=commonjs", "--check"]);
    let module = || ask(&["node", "--input-type=module", "--check"]);
    match kind {
        "json" if text.trim().is_empty() => Syntax::Sound,
        "json" => verdict(serde_json::from_str::<serde::de::IgnoredAny>(text)),
        "toml" => verdict(text.parse::<toml::Table>()),
        "py" => ask(&[PYTHON, "-I", "-S", "-W", "ignore", "-c", COMPILE]),
        "sh" | "bash" if cfg!(unix) => ask(&["bash", "-O", "extglob", "-n"]),
        "rs" => ask(&["rustfmt", "--edition", "2021"]),
        "cjs" => script(),
        "mjs" => module(),
        // It may be either. Only a module gets past its own `import` to the real mistake.
        "js" if script() == Syntax::Sound => Syntax::Sound,
        "js" => module(),
        _ => Syntax::Unknown,
    }
}

fn verdict<T>(result: Result<T, impl ToString>) -> Syntax {
    result.map_or_else(|error| broken(&error.to_string()), |_| Syntax::Sound)
}

/// The first lines say where and what. The rest is the checker's own stack.
fn broken(said: &str) -> Syntax {
    let lines = said.lines().filter(|line| line.contains(char::is_alphanumeric)).take(3);
    Syntax::Broken(lines.map(|line| text::shorten(line.trim(), 25)).collect::<Vec<_>>().join(" / "))
}

fn run(words: &[&str], text: &str, cancel: &Cancel) -> std::io::Result<Syntax> {
    let (empty, mut input) = (tempfile::tempdir()?, tempfile::tempfile()?);
    input.write_all(text.as_bytes())?;
    input.rewind()?;
    let mut command = Command::new(words[0]);
    command.args(&words[1..]).current_dir(&empty).stdin(input);
    // These two name code to run first.
    command.env_remove("NODE_OPTIONS").env_remove("BASH_ENV");
    Ok(match process::run(command, PATIENCE, cancel)? {
        (End::Exited(status), _) if status.success() => Syntax::Sound,
        (End::Exited(status), output) if status.code().is_some() => broken(&output.show(2000)),
        _ => Syntax::Unknown,
    })
}
