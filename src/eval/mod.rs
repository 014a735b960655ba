//! Measuring an agent: tasks, scoring, and the comparison. docs/eval.md has the rules.

mod report;
mod score;
mod stats;
mod table;
mod task;

pub use report::{Attempt, Combination, Report};
pub use task::{Task, parse_tasks, world_tasks};

/// The bundled worlds: each has pages, cities, and tasks that they answer.
pub const WORLDS: [(&str, &str); 4] = [
    ("practice", include_str!("../../data/worlds/practice.json")),
    ("reworded", include_str!("../../data/worlds/reworded.json")),
    ("tune", include_str!("../../data/worlds/tune.json")),
    ("confirm", include_str!("../../data/worlds/confirm.json")),
];
