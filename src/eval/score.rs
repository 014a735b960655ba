//! Scoring an agent from a program. `thinkloop eval` adds run files and resuming to the same parts.

use std::path::Path;
use std::time::{Duration, Instant};

use super::report::{Attempt, Combination, Report};
use super::{Error, Task, Tasks, job};
use crate::model::{self, ErrorKind};
use crate::run::Entry;
use crate::{Agent, Cancel, Event, Outcome};

/// Asks each question of a fresh agent, which `agent` makes. An agent that is cancelled ends the evaluation, and
/// the report has the tasks before.
pub fn score(tasks: &Tasks, mut agent: impl FnMut(&Task) -> Agent) -> Result<Report, Error> {
    if tasks.are_coding() {
        return Err(Error::Tasks(
            "These are coding tasks, which run commands. Use `score_coding`.".into(),
        ));
    }
    let mut log = Log::default();
    for (number, task) in tasks.numbered() {
        let mut agent = agent(&task);
        let (entries, outcome) = log.follow(|on_event| agent.ask(&task.question, on_event))?;
        if outcome == Some(Outcome::Cancelled) {
            break;
        }
        log.attempts.push(Attempt::of_run(
            number,
            &task,
            &entries,
            None,
            chrono::Local::now().date_naive(),
        ));
    }
    Ok(log.report())
}

/// Gives each coding task to a fresh agent, which `agent` makes for the task's temporary folder, for at most `time`.
///
/// This runs each task's `check` command, with this program's rights and environment. The check, and
/// the commands of `tools::coding` in the task's folder, get a temporary home folder.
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
    let (mut log, never) = (Log::default(), Cancel::default());
    for (number, task) in tasks.numbered() {
        let job = task
            .job
            .as_ref()
            .ok_or(Error::Tasks("These are questions. Use `score`.".into()))?;
        let folder = job.set_up().map_err(Error::Tasks)?;
        let agent = agent(folder.path());
        let (entries, outcome) =
            log.follow(|on_event| job::work(agent, &task.question, time, &never, on_event))?;
        let mut checked = job
            .check(folder.path(), &[], &never)
            .map_err(Error::Tasks)?;
        checked.out_of_time = outcome == Some(Outcome::Cancelled);
        log.attempts.push(Attempt::of_run(
            number,
            &task,
            &entries,
            Some(checked),
            Default::default(),
        ));
    }
    Ok(log.report())
}

/// With no server, the remaining tasks would all score as wrong. Any other failure costs one task.
pub fn ends_the_evaluation(error: &model::Error) -> bool {
    error.kind() == ErrorKind::Unreachable
}

#[derive(Default)]
struct Log {
    model: String,
    mode: String,
    attempts: Vec<Attempt>,
}

impl Log {
    /// The events of one run, and its outcome unless the service failed.
    fn follow(
        &mut self,
        run: impl FnOnce(&mut dyn FnMut(&Event)) -> Result<Outcome, model::Error>,
    ) -> Result<(Vec<Entry>, Option<Outcome>), Error> {
        let (mut entries, started) = (Vec::new(), Instant::now());
        let result = run(&mut |event| {
            if let Event::Prompt { model, mode, .. } = event {
                (self.model, self.mode) = (model.clone(), mode.to_string());
            }
            entries.push(Entry {
                event: event.clone(),
                ms: started.elapsed().as_millis() as u64,
            });
        });
        match result {
            Err(error) if ends_the_evaluation(&error) => Err(error.into()),
            result => Ok((entries, result.ok())),
        }
    }

    fn report(self) -> Report {
        Report::new(
            vec![Combination::new(&self.model, &self.mode, self.attempts)],
            Vec::new(),
        )
    }
}
