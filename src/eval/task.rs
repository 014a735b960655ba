//! One task, in each of the forms that people write it in.

use serde_json::Value;

use super::job::Job;
use super::judge::{self, Verdict};

/// A question and its right answers, or a coding job.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Task {
    /// The group that the report counts it in.
    pub kind: String,
    /// What the agent is asked.
    pub question: String,
    /// An answer is right if it holds any one of these. A coding task has none.
    pub accept: Vec<String>,
    /// The other side of a comparison, which a right answer does not name first.
    pub rival: Option<String>,
    pub(crate) job: Option<Job>,
}

impl Task {
    /// Whether `answer`, given today, is right.
    pub fn is_right(&self, answer: &str) -> bool {
        self.judge(answer, chrono::Local::now().date_naive()) == Verdict::Right
    }

    pub(crate) fn judge(&self, answer: &str, today: chrono::NaiveDate) -> Verdict {
        judge::judge(self, answer, today)
    }

    pub(super) fn parse(json: &str) -> Result<Self, String> {
        if json.len() > 1 << 20 {
            return Err("it is larger than 1 MB".into());
        }
        let value: Value = serde_json::from_str(json)
            .map_err(|error| format!("it is not JSON (see column {})", error.column()))?;
        let question = text(&value["question"]).filter(|_| value["question"].is_string());
        let mut task = Self {
            question: question.ok_or("it has no \"question\"")?,
            ..Self::default()
        };
        let mut kind = "other";
        let accept = ["accept", "answers", "answer"]
            .iter()
            .find_map(|name| value.get(name));
        // GSM8K's answer is the working, then `#### 72`.
        let worked = value["answer"]
            .as_str()
            .and_then(|working| working.rsplit_once("#### "));
        match (accept, worked) {
            (None, _) if value.get("check").is_some() => {
                (task.job, kind) = (Some(Job::parse(&value)?), "code")
            }
            (None, _) => return Err("it has no \"accept\"".into()),
            (Some(accept), Some((_, result))) if *accept == value["answer"] => {
                (task.accept, kind) = (answers(&result.into())?, "maths");
            }
            (Some(accept), _) => task.accept = answers(accept)?,
        }
        if !value["rival"].is_null() {
            task.rival = Some(text(&value["rival"]).ok_or("\"rival\" must be one name")?);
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
