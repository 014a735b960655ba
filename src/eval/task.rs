//! Reading tasks. All are checked before any runs.

use serde::Serialize;
use serde_json::Value;

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Task {
    pub kind: String,
    pub question: String,
    /// An answer is right if it holds any one of these.
    pub accept: Vec<String>,
}

/// A task file: one JSON object on each line, or one JSON list of them.
pub fn parse_tasks(text: &str) -> Result<Vec<Task>, String> {
    if text.trim_start().starts_with('[') {
        return listed(&whole(text)?);
    }
    let read = |line: &str| {
        task(&serde_json::from_str(line).map_err(|error| format!("it is not JSON (see column {})", error.column()))?)
    };
    let lines = text.lines().enumerate().filter(|(_, line)| !line.trim().is_empty());
    collect(lines.map(|(index, line)| (format!("line {}", index + 1), read(line))))
}

/// The `tasks` of a world file.
pub fn world_tasks(json: &str) -> Result<Vec<Task>, String> {
    listed(&whole(json)?["tasks"])
}

fn whole(json: &str) -> Result<Value, String> {
    serde_json::from_str(json).map_err(|error| format!("it is not JSON ({error})."))
}

fn listed(tasks: &Value) -> Result<Vec<Task>, String> {
    let tasks = tasks.as_array().into_iter().flatten().enumerate();
    collect(tasks.map(|(index, value)| (format!("task {}", index + 1), task(value))))
}

fn collect(read: impl Iterator<Item = (String, Result<Task, String>)>) -> Result<Vec<Task>, String> {
    const FORM: &str = r#"Write each task on one line, like {"question": "What is 2+2?", "accept": ["4"]}"#;
    let (mut tasks, mut problems) = (Vec::new(), Vec::new());
    for (place, task) in read {
        match task {
            Ok(task) => tasks.push(task),
            Err(problem) => problems.push(format!("{place}: {problem}")),
        }
    }
    match problems.len() {
        0 if tasks.is_empty() => Err(format!("there are no tasks. {FORM}")),
        0 => Ok(tasks),
        count => {
            Err(format!("{}{}. {FORM}", problems[..count.min(5)].join("; "), if count > 5 { "; and more" } else { "" }))
        }
    }
}

fn task(value: &Value) -> Result<Task, String> {
    let question =
        value["question"].as_str().map(str::trim).filter(|text| !text.is_empty()).ok_or("it has no \"question\"")?;
    let accept =
        ["accept", "answers", "answer"].iter().find_map(|name| value.get(name)).ok_or("it has no \"accept\"")?;
    let text = |value: &Value| match value {
        Value::String(text) if !text.trim().is_empty() => Some(text.trim().to_string()),
        Value::Number(number) => Some(number.to_string()),
        _ => None,
    };
    let accept: Option<Vec<_>> =
        accept.as_array().map_or(std::slice::from_ref(accept), Vec::as_slice).iter().map(text).collect();
    let accept =
        accept.filter(|all| !all.is_empty()).ok_or("\"accept\" must list at least one answer, and none empty")?;
    Ok(Task { kind: value["kind"].as_str().unwrap_or("other").into(), question: question.into(), accept })
}
