//! A lesson's `recordings/*.jsonl`.
//!
//! The first line names the model, the date and the question. Each further line is a step's request
//! with the chunks of its reply, or a tool's result.

use std::path::Path;

use serde_json::Value;

use super::wire::{list, text};
use super::{Result, lesson_folder};

pub type Recording = Vec<Value>;

/// The command that plays a recording.
pub fn command(header: &Value) -> String {
    let questions: String = text(&header["question"])
        .lines()
        .map(|line| format!(" \"{line}\""))
        .collect();
    let flags: String = list(&header["flags"])
        .iter()
        .map(|flag| format!(" {}", text(flag)))
        .collect();
    format!("  {}{questions}{flags}", super::command())
}

/// The first place where two requests differ. `place` names these two parts of them.
pub fn difference(place: &str, recorded: &Value, now: &Value) -> Option<String> {
    match (recorded, now) {
        _ if recorded == now => None,
        (Value::Object(old), Value::Object(new)) => old
            .keys()
            .chain(new.keys())
            .find_map(|key| difference(&format!("{place}.{key}"), &recorded[key], &now[key])),
        (Value::Array(old), Value::Array(new)) => (0..old.len().max(new.len())).find_map(|index| {
            difference(&format!("{place}[{index}]"), &recorded[index], &now[index])
        }),
        _ => {
            let [old, new] = [recorded, now].map(|part| {
                if part.is_null() {
                    "nothing".into()
                } else {
                    part.to_string()
                }
            });
            // In a long prompt, show the part that changed.
            let from = old
                .chars()
                .zip(new.chars())
                .take_while(|(a, b)| a == b)
                .count()
                .saturating_sub(30);
            let [old, new] = [old, new].map(|text| {
                let part: String = text.chars().skip(from).take(70).collect();
                let cut = |is_cut| if is_cut { "…" } else { "" };
                format!(
                    "{}{part}{}",
                    cut(from > 0),
                    cut(text.chars().count() > from + 70)
                )
            });
            Some(format!(
                "It differs at {place}:\n  recorded: {old}\n  now:      {new}"
            ))
        }
    }
}

pub fn read_all() -> Result<Vec<Recording>> {
    let folder = lesson_folder().join("recordings");
    let damaged = |path: &Path| {
        format!(
            "{} is missing or damaged. Restore it with `git restore`.",
            path.display()
        )
    };
    let mut files: Vec<_> = folder
        .read_dir()
        .map_err(|_| damaged(&folder))?
        .flatten()
        .map(|file| file.path())
        .collect();
    files.retain(|file| {
        file.extension()
            .is_some_and(|extension| extension == "jsonl")
    });
    files.sort();
    files
        .iter()
        .map(|file| read(file).ok_or_else(|| damaged(file).into()))
        .collect()
}

fn read(file: &Path) -> Option<Recording> {
    let text = std::fs::read_to_string(file).ok()?;
    let lines = serde_json::Deserializer::from_str(text.trim_start_matches('\u{feff}')).into_iter();
    lines
        .map(|line| line.ok())
        .collect::<Option<Recording>>()
        .filter(|lines| !lines.is_empty())
}
