//! Reading a run file back.

use std::path::Path;

use serde_json::Value;

use super::lesson::{self, Lesson};
use super::{Entry, Header, VERSION};
use crate::agent::History;
use crate::text;

pub struct Run {
    pub header: Header,
    pub entries: Vec<Entry>,
    /// Whether the last line was unfinished, as when the writer was killed. It is left out.
    pub torn: bool,
}

impl Run {
    /// The conversation as it stood at the end.
    pub fn history(&self) -> History {
        let mut history = History::default();
        self.entries
            .iter()
            .for_each(|entry| history.apply(&entry.event));
        history
    }
}

/// What `view` can draw.
pub enum Recording {
    Run(Box<Run>),
    Lesson(Lesson),
}

pub fn open(path: &Path) -> Result<Run, String> {
    match open_any(path)? {
        Recording::Run(run) => Ok(*run),
        Recording::Lesson(lesson) => Err(format!(
            "{}: it is a lesson's recording, not a run file. `thinkloop view` draws it, and its lesson plays it:\n  {}",
            path.display(),
            lesson.command(path)
        )),
    }
}

pub fn open_any(path: &Path) -> Result<Recording, String> {
    let bytes = text::read_bytes(path, 1 << 30)?;
    let (all, _, damaged) = text::utf16(&bytes)
        .unwrap_or(encoding_rs::UTF_8)
        .decode(&bytes);
    let recording = match lesson::parse(&all) {
        Some(_) if damaged => {
            Err("it is not UTF-8. Restore the recording with `git restore`.".into())
        }
        Some(lesson) => lesson.map(Recording::Lesson),
        None => parse(&bytes).map(|run| Recording::Run(Box::new(run))),
    };
    recording.map_err(|problem| format!("{}: {problem}", path.display()))
}

pub fn parse(bytes: &[u8]) -> Result<Run, String> {
    // A shell may have saved it as UTF-16. Nothing else is guessed at: a stray byte is damage.
    let (all, _, damaged) = text::utf16(bytes)
        .unwrap_or(encoding_rs::UTF_8)
        .decode(bytes);
    let numbered = all.split_inclusive('\n').zip(1..);
    let lines = numbered
        .flat_map(|(line, number)| line.split_inclusive('\r').map(move |line| (number, line)));
    let mut lines = lines.filter(|(_, line)| !line.trim().is_empty());

    let first: Value = lines
        .next()
        .and_then(|(_, line)| serde_json::from_str(line).ok())
        .unwrap_or_default();
    let header = match first["version"].as_u64().filter(|_| first["type"] == "run") {
        Some(VERSION) => serde_json::from_value(first)
            .map_err(|error| format!("its header is damaged ({error})."))?,
        Some(version) if version > VERSION => {
            return Err(format!(
                "it has format version {version}, and this thinkloop reads version {VERSION}. Update thinkloop."
            ));
        }
        _ => {
            return Err(
                "it does not start with a run file's header. Make a run file with --record FILE."
                    .into(),
            );
        }
    };
    let mut run = Run {
        header,
        entries: Vec::new(),
        torn: false,
    };
    for (number, line) in lines {
        match serde_json::from_str(line).or_else(|error| with_a_removed_guard(line).ok_or(error)) {
            Err(_) if !line.ends_with(['\n', '\r']) && line.starts_with('{') => run.torn = true,
            // A file that was cut inside its last character has no other damage.
            _ if damaged && line.contains('\u{fffd}') && !all.ends_with('\u{fffd}') => {
                return Err(format!(
                    "line {number} is not UTF-8. Save the file as UTF-8."
                ));
            }
            Ok(entry) => run.entries.push(entry),
            Err(error) => {
                let cause = error.to_string();
                if let Some(name) = cause
                    .strip_prefix("unknown variant ")
                    .and_then(|rest| rest.split(',').next())
                {
                    let name = text::shorten(name, 20);
                    return Err(format!(
                        "line {number} has {name}, which this thinkloop does not know. Update thinkloop, or mend that line."
                    ));
                }
                let cause = text::shorten(cause.split(" at line").next().unwrap_or_default(), 20);
                return Err(format!(
                    "line {number} is damaged ({cause}). Mend that line, or use another file."
                ));
            }
        }
    }
    Ok(run)
}

/// An old file may hold the words of a guard that no longer exists. They become a note under its name.
fn with_a_removed_guard(line: &str) -> Option<Entry> {
    const REMOVED: [&str; 5] = ["detour", "enough", "leads", "reminder", "rut"];
    let mut entry: Value = serde_json::from_str(line).ok()?;
    let mut event = &mut entry;
    while event["type"] == "sub" {
        event = &mut event["event"];
    }
    let name = event["guard"]
        .as_str()
        .filter(|name| REMOVED.contains(name))?
        .to_string();
    event["type"] = "note".into();
    event["by"] = name.into();
    serde_json::from_value(entry).ok()
}
