//! From runs to numbers. No score is stored, so each can be checked against its run file.

use std::collections::BTreeMap;
use std::path::PathBuf;

use chrono::NaiveDate;
use serde::Serialize;

use super::cost::Cost;
use super::job::Checked;
use super::judge::Verdict;
use super::stats;
use super::task::Task;
use crate::run::Entry;
use crate::{Event, Guard};

/// One run of one task.
#[derive(Debug, Clone, Default, Serialize)]
pub struct Attempt {
    /// The task's number, from 1.
    pub task: usize,
    pub kind: String,
    pub question: String,
    pub seed: Option<u32>,
    pub answer: Option<String>,
    pub right: bool,
    /// Whether the answer is wrong for its length alone.
    pub too_long: bool,
    /// How the model service failed, if it did.
    pub error: Option<String>,
    /// What became of a coding task.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub check: Option<Checked>,
    #[serde(flatten)]
    pub cost: Cost,
    pub run: Option<PathBuf>,
}

impl Attempt {
    /// `today` is the day on which the answer was given.
    pub fn of_answer(number: usize, task: &Task, answer: Option<&str>, today: NaiveDate) -> Self {
        let verdict = answer.map(|answer| task.judge(answer, today));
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

    pub fn of_run(
        number: usize,
        task: &Task,
        entries: &[Entry],
        check: Option<Checked>,
        today: NaiveDate,
    ) -> Self {
        let (mut answer, mut failure) = (None, None);
        for entry in entries {
            match &entry.event {
                Event::End { outcome, .. } => answer = outcome.answer(),
                Event::Failure { error } => failure = Some(error.clone()),
                _ => {}
            }
        }
        let attempt = Self::of_answer(number, task, answer, today);
        let right = check.as_ref().map_or(attempt.right, |check| check.passed);
        Self {
            right,
            check,
            error: failure,
            cost: Cost::of(entries),
            ..attempt
        }
    }
}

/// One model in one mode, over all tasks. Its cost is the sum of its runs'.
#[derive(Debug, Serialize)]
pub struct Combination {
    pub model: String,
    /// The protocol, or what stood in for the agent.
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
}

#[derive(Debug, Default, Serialize)]
pub struct Score {
    pub right: usize,
    pub total: usize,
}

impl Combination {
    pub fn new(model: &str, mode: &str, runs: Vec<Attempt>) -> Self {
        let (mut score, mut cost, mut kinds) = (
            Score::default(),
            Cost::default(),
            BTreeMap::<_, Score>::new(),
        );
        for run in &runs {
            for score in [&mut score, kinds.entry(run.kind.clone()).or_default()] {
                score.right += usize::from(run.right);
                score.total += 1;
            }
            cost.add(&run.cost);
        }
        // Repeats of a task are not independent trials, so only more tasks narrow the interval.
        let interval = stats::interval(
            score.right as f64 / score.total.max(1) as f64,
            right_by_task(&runs).len(),
        );
        let too_long = runs.iter().filter(|run| run.too_long).count();
        let damaged = runs
            .iter()
            .filter_map(|run| Some(run.check.as_ref()?.damaged.len()))
            .reduce(|a, b| a + b);
        Self {
            model: model.into(),
            mode: mode.into(),
            profile: None,
            score,
            interval,
            too_long,
            damaged,
            cost,
            kinds,
            runs,
        }
    }

    pub fn name(&self) -> String {
        match &self.profile {
            Some(profile) => format!("{} {} {profile}", self.model, self.mode),
            None => format!("{} {}", self.model, self.mode),
        }
    }
}

fn right_by_task(runs: &[Attempt]) -> BTreeMap<usize, usize> {
    let mut right = BTreeMap::new();
    runs.iter()
        .for_each(|run| *right.entry(run.task).or_default() += usize::from(run.right));
    right
}

/// Two combinations, task by task.
#[derive(Debug, Serialize)]
pub struct Difference {
    pub better: String,
    pub worse: String,
    pub wins: usize,
    pub losses: usize,
    pub p: f64,
    /// Whether it is too large to be chance.
    pub significant: bool,
}

/// The result of an evaluation. It prints as Markdown tables, and serializes as `thinkloop eval --json` does.
#[derive(Debug, Serialize)]
pub struct Report {
    pub(crate) without: Vec<Guard>,
    pub(crate) combinations: Vec<Combination>,
    pub(crate) differences: Vec<Difference>,
}

impl Report {
    /// How many runs were right.
    pub fn right(&self) -> usize {
        self.combinations
            .iter()
            .map(|combination| combination.score.right)
            .sum()
    }

    /// How many runs there were.
    pub fn total(&self) -> usize {
        self.combinations
            .iter()
            .map(|combination| combination.score.total)
            .sum()
    }

    /// For each wrong run, its question and what came of it: the answer, or how the service failed.
    pub fn mistakes(&self) -> Vec<String> {
        let runs = self
            .combinations
            .iter()
            .flat_map(|combination| &combination.runs);
        let line = |run: &Attempt| {
            let result = run
                .answer
                .as_deref()
                .or(run.error.as_deref())
                .unwrap_or("(no answer)");
            format!("{} → {result}", run.question)
        };
        runs.filter(|run| !run.right).map(line).collect()
    }

    pub(crate) fn new(combinations: Vec<Combination>, without: Vec<Guard>) -> Self {
        let mut differences = Vec::new();
        for (at, a) in combinations.iter().enumerate() {
            for b in &combinations[at + 1..] {
                let (of_a, of_b) = (right_by_task(&a.runs), right_by_task(&b.runs));
                let count = |order| {
                    of_a.values()
                        .zip(of_b.values())
                        .filter(|(a, b)| a.cmp(b) == order)
                        .count()
                };
                let (more, fewer) = (
                    count(std::cmp::Ordering::Greater),
                    count(std::cmp::Ordering::Less),
                );
                let (better, worse, wins, losses) = if more >= fewer {
                    (a, b, more, fewer)
                } else {
                    (b, a, fewer, more)
                };
                let p = stats::chance(wins, losses);
                differences.push(Difference {
                    better: better.name(),
                    worse: worse.name(),
                    wins,
                    losses,
                    p,
                    significant: p < 0.05,
                });
            }
        }
        Self {
            without,
            combinations,
            differences,
        }
    }
}
