//! From run files to numbers. Nothing else is stored, so a score can always be checked against its runs.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::Serialize;

use super::{Task, score, stats};
use crate::run::Run;
use crate::{Event, Guard, Mode};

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
    /// How the model service failed, if it did.
    pub error: Option<String>,
    #[serde(flatten)]
    pub cost: Cost,
    pub run: PathBuf,
}

#[derive(Debug, Clone, Default, Serialize)]
pub struct Cost {
    pub steps: usize,
    pub malformed: usize,
    pub repeats: usize,
    pub prompt_tokens: u64,
    pub generated_tokens: u64,
    pub seconds: f64,
}

impl Attempt {
    pub fn score(number: usize, task: &Task, run: &Run, path: PathBuf) -> Self {
        let (kind, question, seed) = (task.kind.clone(), task.question.clone(), run.header.settings.seed);
        let mut attempt = Self { task: number, kind, question, seed, run: path, ..Self::default() };
        let cost = &mut attempt.cost;
        for entry in &run.entries {
            cost.seconds = entry.ms as f64 / 1000.0;
            let usage = entry.event.usage().unwrap_or_default();
            cost.prompt_tokens += usage.prompt;
            cost.generated_tokens += usage.generated;
            match &entry.event {
                Event::Step { .. } => cost.steps += 1,
                Event::Malformed { .. } => cost.malformed += 1,
                Event::Guard { guard: Guard::Repeats, .. } => cost.repeats += 1,
                Event::End { outcome, .. } => attempt.answer = outcome.answer().map(String::from),
                Event::Failure { error } => attempt.error = Some(error.clone()),
                _ => {}
            }
        }
        // "Today" is the day of the run, also when an evaluation is resumed later.
        let today = run.header.day().parse().unwrap_or_default();
        attempt.right = attempt.answer.as_ref().is_some_and(|answer| score::is_right(answer, &task.accept, today));
        attempt
    }
}

/// One model in one mode, over all tasks. Its cost is the sum of its runs'.
#[derive(Debug, Serialize)]
pub struct Combination {
    pub model: String,
    pub mode: Mode,
    #[serde(flatten)]
    pub score: Score,
    pub interval: [f64; 2],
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
    pub fn new(model: &str, mode: Mode, runs: Vec<Attempt>) -> Self {
        let (mut score, mut cost, mut kinds) = (Score::default(), Cost::default(), BTreeMap::<_, Score>::new());
        for run in &runs {
            for score in [&mut score, kinds.entry(run.kind.clone()).or_default()] {
                score.right += usize::from(run.right);
                score.total += 1;
            }
            cost.steps += run.cost.steps;
            cost.malformed += run.cost.malformed;
            cost.repeats += run.cost.repeats;
            cost.prompt_tokens += run.cost.prompt_tokens;
            cost.generated_tokens += run.cost.generated_tokens;
            cost.seconds += run.cost.seconds;
        }
        // Repeats of a task are not independent trials, so only more tasks narrow the interval.
        let interval = stats::interval(score.right as f64 / score.total.max(1) as f64, right_by_task(&runs).len());
        Self { model: model.into(), mode, score, interval, cost, kinds, runs }
    }

    pub fn name(&self) -> String {
        format!("{} {}", self.model, self.mode)
    }
}

fn right_by_task(runs: &[Attempt]) -> BTreeMap<usize, usize> {
    let mut right = BTreeMap::new();
    runs.iter().for_each(|run| *right.entry(run.task).or_default() += usize::from(run.right));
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

#[derive(Debug, Serialize)]
pub struct Report {
    pub without: Vec<Guard>,
    pub combinations: Vec<Combination>,
    pub differences: Vec<Difference>,
}

impl Report {
    pub fn new(combinations: Vec<Combination>, without: Vec<Guard>) -> Self {
        let mut differences = Vec::new();
        for (at, a) in combinations.iter().enumerate() {
            for b in &combinations[at + 1..] {
                let (of_a, of_b) = (right_by_task(&a.runs), right_by_task(&b.runs));
                let count = |order| of_a.values().zip(of_b.values()).filter(|(a, b)| a.cmp(b) == order).count();
                let (more, fewer) = (count(std::cmp::Ordering::Greater), count(std::cmp::Ordering::Less));
                let (better, worse, wins, losses) =
                    if more >= fewer { (a, b, more, fewer) } else { (b, a, fewer, more) };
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
        Self { without, combinations, differences }
    }
}
