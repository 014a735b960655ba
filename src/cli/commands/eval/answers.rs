//! `--answers`: scores another program's answers, so that every agent gets the same scorer.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Deserialize;

use super::progress;
use crate::cli::console::{input, terminal};
use crate::eval::{Attempt, Combination, Tasks};
use crate::text;

#[derive(Deserialize)]
struct Given {
    question: String,
    answer: String,
}

/// A task with no answer is wrong. Of two answers to one question, the later counts.
pub fn score(path: &Path, tasks: &Tasks) -> Result<Combination, String> {
    if tasks.are_coding {
        return Err("--answers scores questions, and these are coding tasks. Leave it out.".into());
    }
    let mut answers = BTreeMap::new();
    for given in serde_json::Deserializer::from_str(&input::read_file(path, 16 << 20)?).into_iter()
    {
        let Given { question, answer } = given.map_err(|error| {
            format!(
                r#"{}: {error}. Give each a line like {{"question": "…", "answer": "…"}}"#,
                path.display()
            )
        })?;
        answers.insert(question.trim().to_string(), answer);
    }
    let mut row = Combination::default();
    row.model = path.file_stem().unwrap_or_default().display().to_string();
    row.mode = "given".into();
    let today = chrono::Local::now().date_naive();
    for (number, task) in tasks.numbered() {
        let answer = answers.get(&task.question).map(|text| text.trim());
        let attempt = Attempt::of_answer(number, &task, answer, today);
        progress::show(
            &format!("[{}/{}]", row.runs.len() + 1, tasks.count()),
            &attempt,
            false,
        );
        row.add(attempt);
    }
    for run in &row.runs {
        answers.remove(&run.question);
    }
    if let Some(question) = answers.keys().next() {
        let count = terminal::counted(answers.len(), "answer");
        let question = text::shorten(question, 20);
        terminal::notice(&format!(
            "{count} matched none of these tasks, such as the one to: {question}"
        ));
    }
    Ok(row)
}
