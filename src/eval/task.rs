//! Parses one task: a question in our format or in GSM8K's, or a coding task.

use serde_json::Value;

use super::coding_task::CodingTask;
use super::judge::{self, Verdict};

/// A question and its right answers, or a coding task.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Task {
    /// The group that the report counts it in.
    pub kind: String,
    /// What the agent is asked.
    pub question: String,
    /// An answer is right if it holds any one of these. A coding task has none.
    pub accept: Vec<String>,
    /// The other side of a comparison, which a right answer must not name first.
    pub rival: Option<String>,
    /// How far a number in the answer may be from an accepted number. Its sign does not count.
    pub within: Option<f64>,
    pub(crate) coding: Option<CodingTask>,
}

impl Task {
    /// Whether `answer`, given today, is right.
    pub fn is_right(&self, answer: &str) -> bool {
        judge::judge(self, answer, chrono::Local::now().date_naive()) == Verdict::Right
    }

    pub(super) fn parse(json: &str) -> Result<Self, String> {
        if json.len() > 1 << 20 {
            return Err("it is larger than 1 MB".into());
        }
        let value: Value = serde_json::from_str(json)
            .map_err(|error| format!("it is not JSON (see column {})", error.column()))?;
        let mut task = Self {
            question: text(&value["question"]).ok_or("it has no \"question\"")?,
            ..Self::default()
        };
        let mut kind = "other";
        if let Some(accept) = value.get("accept").or(value.get("answers")) {
            task.accept = answers(accept)?;
        } else if let Some((_, result)) = value["answer"]
            .as_str()
            .and_then(|text| text.rsplit_once("#### "))
        {
            // GSM8K's answer is the calculation, and then `#### 72`.
            task.accept = answers(&result.into())?;
            kind = "maths";
        } else if value.get("answer").is_none() && value.get("check").is_some() {
            task.coding = Some(CodingTask::parse(&value)?);
            kind = "code";
        } else {
            task.accept = answers(&value["answer"])?;
        }
        if !value["rival"].is_null() {
            task.rival = Some(text(&value["rival"]).ok_or("\"rival\" must be one name")?);
        }
        if !value["within"].is_null() {
            let within = value["within"].as_f64().filter(|within| *within >= 0.0);
            task.within = Some(within.ok_or("\"within\" must be a number, 0 or more")?);
        }
        task.kind = value["kind"].as_str().unwrap_or(kind).into();
        Ok(task)
    }
}

fn answers(accept: &Value) -> Result<Vec<String>, &'static str> {
    let listed = accept
        .as_array()
        .map_or(std::slice::from_ref(accept), Vec::as_slice);
    let answers: Option<Vec<_>> = listed.iter().map(text).collect();
    answers
        .filter(|all| !all.is_empty())
        .ok_or("\"accept\" must list at least one answer, and none empty")
}

fn text(value: &Value) -> Option<String> {
    match value {
        Value::String(text) if !text.trim().is_empty() => Some(text.trim().into()),
        Value::Number(number) => Some(number.to_string()),
        _ => None,
    }
}
