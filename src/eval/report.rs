//! Adds up the runs of an evaluation. No score is stored: each is computed from its run file.

use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::path::PathBuf;

use chrono::NaiveDate;
use serde::Serialize;

use super::coding_task::CheckResult;
use super::cost::Cost;
use super::judge::{Verdict, judge};
use super::stats;
use super::task::Task;
use crate::run::Entry;
use crate::{Event, Guard};

/// One run of one task.
#[derive(Debug, Default, Serialize)]
pub struct Attempt {
    /// The task's number, from 1.
    pub task: usize,
    pub kind: String,
    pub question: String,
    pub seed: Option<u32>,
    pub answer: Option<String>,
    pub right: bool,
    /// Whether the answer is wrong only because it is too long.
    pub too_long: bool,
    /// How the model service failed, if it did.
    pub error: Option<String>,
    /// The result of a coding task's check.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub check: Option<CheckResult>,
    #[serde(flatten)]
    pub cost: Cost,
    pub run: Option<PathBuf>,
}

impl Attempt {
    /// `today` is the day on which the answer was given.
    pub fn of_answer(number: usize, task: &Task, answer: Option<&str>, today: NaiveDate) -> Self {
        let verdict = answer.map(|answer| judge(task, answer, today));
        Self {
            task: number,
            kind: task.kind.clone(),
            question: task.question.clone(),
            answer: answer.map(String::from),
            right: verdict == Some(Verdict::Right),
            too_long: verdict == Some(Verdict::TooLong),
            ..Self::default()
        }
    }

    pub fn of_run(number: usize, task: &Task, entries: &[Entry], today: NaiveDate) -> Self {
        let last = entries.last().map(|entry| &entry.event);
        let answer = match last {
            Some(Event::End { outcome, .. }) => outcome.answer(),
            _ => None,
        };
        let mut attempt = Self::of_answer(number, task, answer, today);
        attempt.cost = Cost::of(entries);
        if let Some(Event::Failure { error }) = last {
            attempt.error = Some(error.clone());
        }
        attempt
    }

    /// The check alone decides whether a coding task is right.
    pub fn set_check(&mut self, check: CheckResult) {
        self.right = check.passed;
        self.check = Some(check);
    }
}

/// One model in one mode, over all tasks. Its cost is the total of its runs.
#[derive(Debug, Default, Serialize)]
pub struct Combination {
    pub model: String,
    /// The protocol, or what replaced the agent.
    pub mode: String,
    /// The agent's profile.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub profile: Option<String>,
    #[serde(flatten)]
    pub score: Score,
    pub interval: [f64; 2],
    pub too_long: usize,
    /// How many files were damaged, if the tasks are coding tasks.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub damaged: Option<usize>,
    #[serde(flatten)]
    pub cost: Cost,
    pub kinds: BTreeMap<String, Score>,
    pub runs: Vec<Attempt>,
    /// How many runs of each task were right.
    #[serde(skip)]
    right_by_task: BTreeMap<usize, usize>,
}

#[derive(Debug, Default, Serialize)]
pub struct Score {
    pub right: usize,
    pub total: usize,
}

impl Combination {
    pub fn add(&mut self, run: Attempt) {
        let right = usize::from(run.right);
        for score in [
            &mut self.score,
            self.kinds.entry(run.kind.clone()).or_default(),
        ] {
            score.right += right;
            score.total += 1;
        }
        *self.right_by_task.entry(run.task).or_default() += right;
        // Repeats of a task are not independent trials, so only more tasks narrow the interval.
        let share = self.score.right as f64 / self.score.total as f64;
        self.interval = stats::interval(share, self.right_by_task.len());
        self.too_long += usize::from(run.too_long);
        if let Some(check) = &run.check {
            *self.damaged.get_or_insert(0) += check.damaged.len();
        }
        self.cost.add(&run.cost);
        self.runs.push(run);
    }

    pub fn name(&self) -> String {
        match &self.profile {
            Some(profile) => format!("{} {} {profile}", self.model, self.mode),
            None => format!("{} {}", self.model, self.mode),
        }
    }
}

/// A comparison of two combinations, task by task.
#[derive(Debug, Serialize)]
pub struct Difference {
    pub better: String,
    pub worse: String,
    pub wins: usize,
    pub losses: usize,
    pub p: f64,
    /// Whether it is too large to come from chance.
    pub significant: bool,
}

impl Difference {
    fn between(a: &Combination, b: &Combination) -> Self {
        let pairs = a.right_by_task.values().zip(b.right_by_task.values());
        let count = |order| pairs.clone().filter(|(a, b)| a.cmp(b) == order).count();
        let (wins, losses) = (count(Ordering::Greater), count(Ordering::Less));
        if wins < losses {
            return Self::between(b, a);
        }
        let p = stats::sign_test(wins, losses);
        Self {
            better: a.name(),
            worse: b.name(),
            wins,
            losses,
            p,
            significant: p < 0.05,
        }
    }
}

/// The result of an evaluation. It prints as Markdown tables, and serializes to the JSON of
/// `thinkloop eval --json`.
#[derive(Debug, Serialize)]
pub struct Report {
    pub(crate) without: Vec<Guard>,
    pub(crate) combinations: Vec<Combination>,
    pub(crate) differences: Vec<Difference>,
}

impl Report {
    /// How many runs were right.
    pub fn right(&self) -> usize {
        self.runs().filter(|run| run.right).count()
    }

    /// How many runs there were.
    pub fn total(&self) -> usize {
        self.runs().count()
    }

    /// The question of each wrong run, with its answer or the service's error.
    pub fn mistakes(&self) -> Vec<String> {
        let line = |run: &Attempt| {
            let result = run.answer.as_deref().or(run.error.as_deref());
            format!("{} → {}", run.question, result.unwrap_or("(no answer)"))
        };
        self.runs().filter(|run| !run.right).map(line).collect()
    }

    pub(crate) fn runs(&self) -> impl Iterator<Item = &Attempt> {
        self.combinations.iter().flat_map(|row| &row.runs)
    }

    pub(crate) fn new(combinations: Vec<Combination>, without: Vec<Guard>) -> Self {
        let mut differences = Vec::new();
        for (at, a) in combinations.iter().enumerate() {
            for b in &combinations[at + 1..] {
                differences.push(Difference::between(a, b));
            }
        }
        Self {
            without,
            combinations,
            differences,
        }
    }
}
