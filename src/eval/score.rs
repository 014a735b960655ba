//! Scores an agent for a program that uses the library. `thinkloop eval` uses the same parts, and
//! adds run files and resuming.

use std::path::Path;
use std::time::{Duration, Instant};

use super::coding_task::with_time_limit;
use super::{Attempt, Combination, Error, Report, Task, Tasks};
use crate::model::{self, ErrorKind};
use crate::run::Entry;
use crate::tools::environment::secret_names;
use crate::{Agent, Cancel, Event, Outcome};

/// Asks each question of a new agent, which `agent` makes. If an agent is cancelled, the report has
/// only the earlier tasks.
pub fn score(tasks: &Tasks, mut agent: impl FnMut(&Task) -> Agent) -> Result<Report, Error> {
    if tasks.are_coding {
        return Err(Error::Tasks(
            "These are coding tasks, which run commands. Use `score_coding`.".into(),
        ));
    }
    let mut row = Combination::default();
    for (number, task) in tasks.numbered() {
        let (attempt, cancelled) = attempt(agent(&task), number, &task, &mut row)?;
        if cancelled {
            break;
        }
        row.add(attempt);
    }
    Ok(Report::new(vec![row], Vec::new()))
}

/// Gives each coding task to a new agent for at most `time`. `agent` makes the agent for the task's
/// temporary folder.
///
/// This runs each task's `check` command with this program's rights. The check, and the commands of
/// `tools::coding` in the task's folder, get a temporary home folder and no variable that looks like
/// a secret.
///
/// ```
/// use std::time::Duration;
/// use thinkloop::eval::{self, Tasks};
/// use thinkloop::model::Scripted;
/// use thinkloop::{Agent, Mode, tools};
///
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("jobs.jsonl");
/// std::fs::write(&path, r#"{"question": "Make out/a.txt.", "changes": {"out/a.txt": []}, "check": "cd out"}"#)?;
/// let model = Scripted::new([r#"Action: write_file[{"path": "out/a.txt", "content": "a"}]"#, "Action: Finish[Done.]"]);
///
/// let report = eval::score_coding(&Tasks::read(&path)?, Duration::from_secs(600), |folder| {
///     let tools = tools::coding(folder, |_| true).expect("the folder is there");
///     Agent::coding(model.clone()).mode(Mode::React).tools(tools)
/// })?;
/// assert_eq!(report.right(), 1);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn score_coding(
    tasks: &Tasks,
    time: Duration,
    mut agent: impl FnMut(&Path) -> Agent,
) -> Result<Report, Error> {
    let mut row = Combination::default();
    let never = Cancel::default();
    for (number, task) in tasks.numbered() {
        let Some(coding) = &task.coding else {
            return Err(Error::Tasks("These are questions. Use `score`.".into()));
        };
        let (folder, _home) = coding.set_up().map_err(Error::Tasks)?;
        let (mut attempt, cancelled) = with_time_limit(time, &never, |stop| {
            attempt(
                agent(folder.path()).cancelled_by(stop),
                number,
                &task,
                &mut row,
            )
        })?;
        let mut check = coding
            .check(folder.path(), &secret_names(), &never)
            .map_err(Error::Tasks)?;
        check.out_of_time = cancelled;
        attempt.set_check(check);
        row.add(attempt);
    }
    Ok(Report::new(vec![row], Vec::new()))
}

/// Runs one task, and names the agent's model and mode in `row`. Also returns whether the run was
/// cancelled.
fn attempt(
    mut agent: Agent,
    number: usize,
    task: &Task,
    row: &mut Combination,
) -> Result<(Attempt, bool), Error> {
    let (model, _, setup) = agent.settings();
    row.model = model.into();
    row.mode = setup.mode().to_string();
    let mut entries = Vec::new();
    let started = Instant::now();
    let result = agent.ask(&task.question, |event: &Event| {
        entries.push(Entry {
            event: event.clone(),
            ms: started.elapsed().as_millis() as u64,
        })
    });
    let today = chrono::Local::now().date_naive();
    Ok((
        Attempt::of_run(number, task, &entries, today),
        was_cancelled(result)?,
    ))
}

/// Whether the run was cancelled. It fails only if the server is unreachable, because all later
/// tasks would then score as wrong. Any other failure costs one task.
pub fn was_cancelled(result: Result<Outcome, model::Error>) -> Result<bool, model::Error> {
    match result {
        Err(error) if error.kind() == ErrorKind::Unreachable => Err(error),
        result => Ok(matches!(result, Ok(Outcome::Cancelled))),
    }
}
