//! Describing a tool in JSON, and two tools that look at files. Lessons 10 to 13 borrow them.

use std::path::{Component, Path, PathBuf};

use crate::support::Result;
use serde_json::{Value, json};

/// A tool as the service wants it: a name, a description, and a JSON Schema of its arguments.
pub fn describe(name: &str, description: &str, arguments: &[&str]) -> Value {
    let mut schema = json!({"type": "object", "properties": {}, "required": arguments});
    for argument in arguments {
        schema["properties"][argument] = json!({"type": "string"});
    }
    let function = json!({"name": name, "description": description, "parameters": schema});
    json!({"type": "function", "function": function})
}

/// One argument of a call. The schema asks for it, but nothing forces a model to obey.
pub fn text<'a>(arguments: &'a Value, name: &str) -> Result<&'a str> {
    Ok(arguments[name].as_str().ok_or(format!(
        "the argument `{name}` is missing or is not a string"
    ))?)
}

pub fn list(folder: &Path) -> Result<String> {
    let mut names = Vec::new();
    for entry in folder.read_dir()? {
        names.push(entry?.file_name().to_string_lossy().into_owned());
    }
    names.sort();
    Ok(if names.is_empty() {
        "The folder is empty.".to_string()
    } else {
        names.join("\n")
    })
}

pub fn read(folder: &Path, path: &str) -> Result<String> {
    let text = std::fs::read_to_string(inside(folder, path)?);
    Ok(text.map_err(|error| {
        format!(
            "cannot read {path}: {}. List the files first.",
            error.kind()
        )
    })?)
}

/// The model chose this path, so it could be `/etc/passwd` or `../secret`. Allow only plain names.
pub fn inside(folder: &Path, path: &str) -> Result<PathBuf> {
    let is_plain = |part| matches!(part, Component::Normal(_) | Component::CurDir);
    if Path::new(path).components().all(is_plain) {
        Ok(folder.join(path))
    } else {
        Err(format!("{path} is outside the folder. Use a plain file name.").into())
    }
}
