//! One pass over the tasks, with one model, one solver and one seed. Its run files share a folder.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

use super::plan::{Plan, Solver};
use crate::cli::chat::code;
use crate::cli::chat::offer;
use crate::cli::console::permission::Asker;
use crate::cli::console::terminal;
use crate::cli::settings::Settings;
use crate::cli::{Failure, connect};
use crate::eval::baseline::Baseline;
use crate::eval::job::{self, Checked, Job};
use crate::eval::{self, Attempt, Task};
use crate::model::{self, Model};
use crate::run::{self, Recorder, Writer};
use crate::{Event, Mode, Outcome, text, tools};

pub struct Round<'a> {
    plan: &'a Plan<'a>,
    settings: Settings,
    model: Arc<dyn Model>,
    solver: Solver,
    mode: Mode,
    folder: PathBuf,
}

impl<'a> Round<'a> {
    pub fn new(
        plan: &'a Plan,
        settings: &Settings,
        model: &str,
        solver: Solver,
        seed: u32,
    ) -> Result<Self, Failure> {
        let mut settings = settings.clone();
        settings.flags.seed = Some(seed);
        let model = connect::named(&settings, Some(model))?;
        let mode = match solver {
            Solver::Agent(Some(mode)) => mode,
            Solver::Agent(None) => settings.mode(&*model)?,
            Solver::OneCall => Mode::React,
        };
        let mut round = Self {
            plan,
            settings,
            model,
            solver,
            mode,
            folder: plan.folder()?,
        };
        round.folder.push(round.name()?);
        std::fs::create_dir_all(&round.folder).map_err(|error| {
            format!(
                "Cannot make {}: {error}. Choose another with --out.",
                round.folder.display()
            )
        })?;
        Ok(round)
    }

    /// The name covers everything that could change a run, so that resuming never reuses a
    /// different experiment.
    fn name(&self) -> Result<String, String> {
        let (mut header, args, flags) = (self.header(), self.plan.args, &self.settings.flags);
        // What a profile says changes a run. Its name, and how it was chosen, do not.
        header.settings.profile = None;
        let profile = self.settings.profile_for(&*self.model).profile;
        // A rebuilt program may have another prompt or tool, and its user wants to measure just
        // that.
        let build = std::env::current_exe()
            .and_then(std::fs::metadata)
            .and_then(|file| file.modified())
            .ok();
        let who = (
            header.provider,
            header.model,
            connect::options(&self.settings)?.base_url,
            build,
        );
        let how = (
            header.settings,
            &self.settings.system,
            &flags.tools,
            &flags.docs,
            &flags.mcp,
            args.time_limit,
        );
        let what = (&self.plan.world, self.plan.tasks.fingerprint);
        let experiment = text::fingerprint(&format!("{:?}", (who, how, what, profile.text())));
        let plain = |c: char| if c.is_ascii_alphanumeric() { c } else { '-' };
        let model: String = self.model.name().chars().map(plain).take(60).collect();
        Ok(format!("{model}-{}-{experiment}", self.mode_name()))
    }

    pub fn mode_name(&self) -> String {
        match self.solver {
            Solver::Agent(_) => self.mode.to_string(),
            Solver::OneCall => "one-call".into(),
        }
    }

    pub fn profile_name(&self) -> Option<String> {
        let profile = self.settings.profile_for(&*self.model).profile;
        matches!(self.solver, Solver::Agent(_)).then(|| profile.name().into())
    }

    fn header(&self) -> run::Header {
        self.settings.header(&*self.model, self.mode)
    }

    /// Runs a task, unless an earlier run has finished it, which the result then says.
    pub fn attempt(&self, number: usize, mut task: Task) -> Result<(Attempt, bool), Failure> {
        let secrets = self.settings.secrets();
        task.question = text::redact(&task.question, &secrets);
        let searches = !self.plan.args.no_search.contains(&task.kind);
        let path = self.folder.join(match self.solver {
            Solver::Agent(_) => format!("{number:02}.jsonl"),
            Solver::OneCall => format!(
                "{number:02}-{}.jsonl",
                if searches { "one-search" } else { "no-tools" }
            ),
        });
        // Each task is a new conversation.
        self.settings.privacy.reset();
        let reused = !self.plan.args.fresh && is_finished(&task, &path);
        match (&task.job, self.solver) {
            _ if reused => {}
            (Some(job), _) => self.work(job, &task.question, &path)?,
            (None, Solver::Agent(_)) => {
                let tools = offer::tools(&self.settings, tools::over(self.plan.web.clone()))?;
                let mut agent = self.settings.agent(self.model.clone(), self.mode, tools);
                self.record(&path, |on_event| agent.ask(&task.question, on_event))?;
            }
            (None, Solver::OneCall) => {
                let web = searches.then_some(&*self.plan.web);
                let baseline = Baseline {
                    model: &*self.model,
                    web,
                    cancel: &self.settings.cancel,
                    secrets: &secrets,
                };
                self.record(&path, |on_event| baseline.ask(&task.question, on_event))?;
            }
        }
        let run = run::open(&path)?;
        // "Today" is the day of the run, also when an evaluation is resumed later.
        let today = run.header.day().parse().unwrap_or_default();
        let attempt = Attempt::of_run(number, &task, &run.entries, checked(&path), today);
        Ok((
            Attempt {
                seed: run.header.settings.seed,
                run: Some(path),
                ..attempt
            },
            reused,
        ))
    }

    /// A coding task. Its folder is gone afterwards, so the check's result is saved beside the run
    /// file.
    fn work(&self, job: &Job, request: &str, path: &Path) -> Result<(), Failure> {
        let (settings, saved) = (&self.settings, check_file(path));
        _ = std::fs::remove_file(&saved);
        let folder = job.set_up()?;
        let workspace = Arc::new(code::workspace_in(
            folder.path(),
            settings,
            Asker::new(true, Arc::default()),
        )?);
        let agent = settings.agent(
            self.model.clone(),
            self.mode,
            code::tools(&workspace, settings)?,
        );
        let time = self.plan.args.time_limit;
        let outcome = self.record(path, |on_event| {
            job::work(agent, request, time, &settings.cancel, on_event)
        })?;

        let mut checked = job.check(
            folder.path(),
            &code::hidden_variables(settings),
            &settings.cancel,
        )?;
        self.go_on()?;
        checked.output = text::redact(&checked.output, &settings.secrets());
        checked.out_of_time = outcome == Some(Outcome::Cancelled);
        Ok(Writer::open(&saved)?.write(&run::line(&checked))?)
    }

    /// Writes the run file of `run`. There is no outcome if the service failed.
    fn record(
        &self,
        path: &Path,
        run: impl FnOnce(&mut dyn FnMut(&Event)) -> Result<Outcome, model::Error>,
    ) -> Result<Option<Outcome>, Failure> {
        let mut recorder = Recorder::with_header(path, &self.header())?;
        let started = Instant::now();
        let result = run(&mut |event| recorder.record(event));
        recorder.finish().map_err(|error| error.to_string())?;
        // A person who plays the model may end the input, which is no Ctrl-C.
        if matches!(result, Ok(Outcome::Cancelled)) && started.elapsed() < self.plan.args.time_limit
        {
            self.settings.cancel.cancel();
        }
        self.go_on()?;
        match result {
            Err(error) if eval::ends_the_evaluation(&error) => Err(error.into()),
            result => Ok(result.ok()),
        }
    }

    fn go_on(&self) -> Result<(), Failure> {
        if self.settings.cancel.is_cancelled() {
            terminal::notice("Interrupted. The same command goes on from here.");
            return Err(Failure::Interrupted);
        }
        Ok(())
    }
}

fn check_file(run: &Path) -> PathBuf {
    run.with_extension("check.json")
}

fn checked(run: &Path) -> Option<Checked> {
    serde_json::from_slice(&std::fs::read(check_file(run)).ok()?).ok()
}

/// A task that was interrupted, or that the service failed on, is run again.
fn is_finished(task: &Task, path: &Path) -> bool {
    let last = run::open(path).ok().and_then(|mut run| run.entries.pop());
    match last.map(|entry| entry.event) {
        Some(Event::End { .. }) if task.job.is_some() => checked(path).is_some(),
        Some(Event::End { outcome, .. }) => outcome != Outcome::Cancelled,
        _ => false,
    }
}
