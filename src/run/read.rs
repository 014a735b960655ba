//! Reads a run file. `text` decodes its bytes.

use std::path::Path;

use serde_json::Value;

use super::{Entry, Header, VERSION};
use crate::agent::History;
use crate::{Event, text};

/// An old file may have events of these guards, which no longer exist.
const REMOVED_GUARDS: [&str; 5] = ["detour", "enough", "leads", "reminder", "rut"];

pub struct Run {
    pub header: Header,
    pub entries: Vec<Entry>,
    /// Whether an unfinished last line was left out. A killed writer may leave one.
    pub truncated: bool,
}

impl Run {
    pub fn history(&self) -> History {
        history(&self.entries)
    }

    pub fn events(&self) -> impl DoubleEndedIterator<Item = &Event> {
        self.entries.iter().map(|entry| &entry.event)
    }

    /// The position and the text of each question.
    #[cfg(feature = "cli")]
    pub fn questions(&self) -> Vec<(usize, &str)> {
        let mut questions = Vec::new();
        for (at, event) in self.events().enumerate() {
            if let Event::Question { text } = event {
                questions.push((at, text.as_str()));
            }
        }
        questions
    }
}

/// The conversation after the last of `entries`.
pub fn history(entries: &[Entry]) -> History {
    let mut history = History::default();
    entries.iter().for_each(|entry| history.apply(&entry.event));
    history
}

pub fn open(path: &Path) -> Result<Run, String> {
    read_with(path, parse)
}

/// Passes the bytes of the file to `parse`, and adds the path to its error.
pub fn read_with<T>(path: &Path, parse: impl Fn(&[u8]) -> Result<T, String>) -> Result<T, String> {
    parse(&text::read_bytes(path, 1 << 30)?)
        .map_err(|problem| format!("{}: {problem}", path.display()))
}

/// Decodes UTF-8, or UTF-16 with a BOM. Any other byte is damage, so no encoding is guessed.
pub fn decode(mut bytes: &[u8]) -> Result<String, String> {
    if let Err(error) = std::str::from_utf8(bytes)
        && text::utf16(bytes).is_none()
    {
        // A killed writer may have stopped inside the last character, which is not an error.
        bytes = &bytes[..error.valid_up_to()];
        if error.error_len().is_some() {
            let number = bytes.split(|byte| *byte == b'\n').count();
            return Err(format!(
                "line {number} is not UTF-8. Save the file as UTF-8."
            ));
        }
    }
    text::decode(bytes).ok_or("it is not a text file. Make a run file with --record FILE.".into())
}

pub fn parse(bytes: &[u8]) -> Result<Run, String> {
    let text = decode(bytes)?;
    let numbered = text.split_inclusive('\n').zip(1..);
    let mut lines = numbered.filter(|(line, _)| !line.trim().is_empty());
    let mut run = Run {
        header: header(lines.next().unwrap_or_default().0)?,
        entries: Vec::new(),
        truncated: false,
    };
    for (line, number) in lines {
        match serde_json::from_str(line).or_else(|error| removed_guard(line).ok_or(error)) {
            Ok(entry) => run.entries.push(entry),
            Err(_) if !line.ends_with('\n') && line.starts_with('{') => run.truncated = true,
            Err(error) => return Err(format!("line {number} {}", explain(&error.to_string()))),
        }
    }
    Ok(run)
}

fn header(line: &str) -> Result<Header, String> {
    let header: Value = serde_json::from_str(line).unwrap_or_default();
    match header["version"].as_u64() {
        Some(VERSION) if header["type"] == "run" => serde_json::from_value(header)
            .map_err(|error| format!("its header is damaged ({error}).")),
        Some(version @ VERSION..) if header["type"] == "run" => Err(format!(
            "it has format version {version}, and this thinkloop reads version {VERSION}. Update thinkloop."
        )),
        _ => Err(
            "it does not start with a run file's header. Make a run file with --record FILE."
                .into(),
        ),
    }
}

/// Rewords serde's error, which lists every known type and counts lines from the event.
fn explain(error: &str) -> String {
    let before = |end| text::shorten(error.split(end).next().unwrap_or_default(), 25);
    match before(",").strip_prefix("unknown variant ") {
        Some(name) => format!(
            "has {name}, which this thinkloop does not know. Update thinkloop, or fix that line."
        ),
        None => format!(
            "is damaged ({}). Fix that line, or use another file.",
            before(" at line")
        ),
    }
}

/// Reads the event of a removed guard as a note under the guard's name.
fn removed_guard(line: &str) -> Option<Entry> {
    let mut entry: Value = serde_json::from_str(line).ok()?;
    let mut event = &mut entry;
    while event["type"] == "sub" {
        event = &mut event["event"];
    }
    let name = REMOVED_GUARDS
        .iter()
        .find(|name| event["guard"] == **name)?;
    event["type"] = "note".into();
    event["by"] = (*name).into();
    serde_json::from_value(entry).ok()
}
