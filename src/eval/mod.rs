//! Measures an agent: reads tasks, runs and scores each, and compares the results. docs/eval.md
//! has the rules.
//!
//! ```
//! use thinkloop::Agent;
//! use thinkloop::eval::{self, Tasks};
//! use thinkloop::model::Scripted;
//!
//! # let folder = tempfile::tempdir()?;
//! # let path = folder.path().join("tasks.jsonl");
//! std::fs::write(&path, r#"
//!     {"question": "What is 6 times 7?", "accept": ["42"]}
//!     {"question": "Who wrote Emma?", "accept": ["Austen"]}
//! "#)?;
//! let tasks = Tasks::read(&path)?;
//!
//! let model = Scripted::new(["Action: Finish[It is 42.]", "Action: Finish[Dickens did.]"]);
//! let report = eval::score(&tasks, |_task| Agent::new(model.clone()))?;
//!
//! assert_eq!((report.right(), report.total()), (1, 2));
//! assert_eq!(report.mistakes(), ["Who wrote Emma? → Dickens did."]);
//! println!("{report}");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#[cfg(feature = "cli")]
pub(crate) mod baseline;
pub(crate) mod coding_task;
mod cost;
mod judge;
mod report;
pub(crate) mod score;
mod stats;
mod table;
mod task;
mod tasks;

pub use report::Report;
pub(crate) use report::{Attempt, Combination};
pub use score::{score, score_coding};
pub use task::Task;
pub use tasks::Tasks;

/// Why an evaluation failed. A wrong answer is not an error.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The tasks cannot be read or set up. The text has the cause and the remedy.
    #[error("{0}")]
    Tasks(String),
    /// The model service cannot be reached.
    #[error(transparent)]
    Model(#[from] crate::model::Error),
}

/// The bundled worlds: each has pages, cities, and tasks that they answer.
#[cfg(any(test, feature = "cli"))]
pub(crate) const WORLDS: [(&str, &str); 6] = [
    ("practice", include_str!("../../data/worlds/practice.json")),
    ("reworded", include_str!("../../data/worlds/reworded.json")),
    ("tune", include_str!("../../data/worlds/tune.json")),
    ("confirm", include_str!("../../data/worlds/confirm.json")),
    (
        "code-tune",
        include_str!("../../data/worlds/code-tune.json"),
    ),
    (
        "code-confirm",
        include_str!("../../data/worlds/code-confirm.json"),
    ),
];
