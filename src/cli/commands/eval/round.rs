//! One pass over the tasks, with one model, one solver and one seed. Its run files share a folder.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

use super::plan::{Plan, Solver};
use crate::cli::chat::{code, tools::picked};
use crate::cli::console::terminal;
use crate::cli::settings::Settings;
use crate::cli::{Failure, connect};
use crate::eval::coding_task::{CheckResult, CodingTask, with_time_limit};
use crate::eval::{
    Attempt, Task,
    baseline::{Baseline, Evidence},
    score::was_cancelled,
};
use crate::model::{Error, Model};
use crate::run::{self, Recorder, Writer};
use crate::types::event::Report;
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
        settings: Settings,
        model: &str,
        solver: Solver,
        out: &Path,
    ) -> Result<Self, Failure> {
        let model = connect::named(&settings, Some(model.into()))?;
        let mode = match solver {
            Solver::Agent => settings.mode(&*model),
            Solver::OneCall => Mode::React,
        };
        let folder = out.into();
        let mut round = Self {
            plan,
            settings,
            model,
            solver,
            mode,
            folder,
        };
        round.folder.push(round.folder_name()?);
        std::fs::create_dir_all(&round.folder).map_err(|error| {
            format!(
                "Cannot make {}: {error}. Choose another with --out.",
                round.folder.display()
            )
        })?;
        Ok(round)
    }

    /// The name has a hash of everything that could change a run, so that resuming never reuses a
    /// different experiment.
    fn folder_name(&self) -> Result<String, String> {
        let Self { plan, settings, .. } = self;
        let flags = &settings.flags;
        let mut header = settings.header(&*self.model, self.mode);
        // Only a profile's text changes a run. Its name, and how it was chosen, do not.
        header.settings.profile = None;
        let profile = settings.profile_for(&*self.model).profile;
        // A rebuilt program may have another prompt or tool.
        let built_at = std::env::current_exe().and_then(|path| path.metadata()?.modified());
        let model = (
            header.provider,
            &header.model,
            connect::options(settings)?.base_url,
        );
        let agent = (
            built_at.ok(),
            header.settings,
            profile.text(),
            &settings.system,
        );
        let tools = (&flags.tools, &flags.mcp, &flags.pass_env);
        let tasks = (&plan.world, plan.tasks.fingerprint, plan.args.time_limit);
        let hash = text::fingerprint(&format!("{:?}", (model, agent, tools, tasks)));
        let model = header
            .model
            .replace(|c: char| !c.is_ascii_alphanumeric(), "-");
        Ok(format!("{model:.60}-{}-{hash}", self.names().0))
    }

    /// The mode and the profile, as the report names them.
    pub fn names(&self) -> (String, Option<String>) {
        let profile = self.settings.profile_for(&*self.model).profile;
        match self.solver {
            Solver::Agent => (self.mode.to_string(), Some(profile.name().into())),
            Solver::OneCall => ("one-call".into(), None),
        }
    }

    /// Runs a task and scores its run file. Also returns whether an earlier run was reused.
    pub fn attempt(&self, number: usize, mut task: Task) -> Result<(Attempt, bool), Failure> {
        task.question = text::redact(&task.question, &self.settings.secrets());
        let (evidence, suffix) = if self.plan.args.no_search.contains(&task.kind) {
            (Evidence::None, "-no-tools")
        } else if self.plan.args.whole_page.contains(&task.kind) {
            (Evidence::Page, "-one-page")
        } else {
            (Evidence::Snippets, "-one-search")
        };
        let suffix = if self.solver == Solver::Agent {
            ""
        } else {
            suffix
        };
        let path = self.folder.join(format!("{number:02}{suffix}.jsonl"));
        // Each task is a new conversation.
        self.settings.privacy.reset();
        let reused = !self.plan.args.fresh && is_finished(&task, &path);
        match &task.coding {
            _ if reused => {}
            Some(coding) => self.work(coding, &task.question, &path)?,
            None => self.ask(&task.question, evidence, &path)?,
        }

        let run = run::open(&path)?;
        // "Today" is the day of the run, even if the evaluation is resumed later.
        let today = run.header.day().parse().unwrap_or_default();
        let mut attempt = Attempt::of_run(number, &task, &run.entries, today);
        if let Some(check) = saved_check(&path) {
            attempt.set_check(check);
        }
        attempt.seed = run.header.settings.seed;
        attempt.run = Some(path);
        Ok((attempt, reused))
    }

    fn ask(&self, question: &str, evidence: Evidence, path: &Path) -> Result<(), Failure> {
        let settings = &self.settings;
        let cancelled = if self.solver == Solver::Agent {
            let tools = picked(settings, tools::over(self.plan.web.clone()))?;
            let mut agent = settings.agent(self.model.clone(), self.mode, tools);
            self.record(path, |on_event| agent.ask(question, on_event))?
        } else {
            let baseline = Baseline {
                model: &*self.model,
                evidence,
                web: &*self.plan.web,
                cancel: &settings.cancel,
                secrets: &settings.secrets(),
            };
            self.record(path, |on_event| baseline.ask(question, on_event))?
        };
        self.stop_if(cancelled)
    }

    /// Runs a coding task. Its folder is temporary, so the check's result is saved beside the run
    /// file.
    fn work(&self, task: &CodingTask, request: &str, path: &Path) -> Result<(), Failure> {
        let settings = &self.settings;
        _ = std::fs::remove_file(check_file(path));
        let (folder, _home) = task.set_up()?;
        let workspace = code::workspace_in(folder.path(), settings, settings.asker())?;
        let tools = code::tools(&Arc::new(workspace), settings)?;
        let agent = settings.agent(self.model.clone(), self.mode, tools);
        let (started, limit) = (Instant::now(), self.plan.args.time_limit);
        let cancelled = with_time_limit(limit, &settings.cancel, |stop| {
            self.record(path, |on_event| {
                agent.cancelled_by(stop).ask(request, on_event)
            })
        })?;
        self.stop_if(cancelled && started.elapsed() < limit)?;

        let mut check = task.check(
            folder.path(),
            &code::hidden_variables(settings),
            &settings.cancel,
        )?;
        self.stop_if(false)?;
        check.output = text::redact(&check.output, &settings.secrets());
        check.out_of_time = cancelled;
        Ok(run::write_private(&check_file(path), &run::line(&check))?)
    }

    /// Writes the run file of `run`, and returns whether the run was cancelled.
    fn record(
        &self,
        path: &Path,
        run: impl FnOnce(Report) -> Result<Outcome, Error>,
    ) -> Result<bool, Failure> {
        let mut file = Writer::create(path)?;
        file.write(&run::line(&self.settings.header(&*self.model, self.mode)))?;
        let mut recorder = Recorder::new(file);
        let result = run(&mut |event| recorder.record(event));
        recorder.finish().map_err(|error| error.to_string())?;
        Ok(was_cancelled(result)?)
    }

    /// Ends the evaluation after Ctrl-C, or if a person who plays the model has `quit`.
    fn stop_if(&self, quit: bool) -> Result<(), Failure> {
        if quit || self.settings.cancel.is_cancelled() {
            terminal::notice("Interrupted. The same command continues from here.");
            return Err(Failure::Interrupted);
        }
        Ok(())
    }
}

fn check_file(run: &Path) -> PathBuf {
    run.with_extension("check.json")
}

fn saved_check(run: &Path) -> Option<CheckResult> {
    serde_json::from_slice(&std::fs::read(check_file(run)).ok()?).ok()
}

/// A task is not finished if it was interrupted, or if the service failed.
fn is_finished(task: &Task, path: &Path) -> bool {
    let last = run::open(path).ok().and_then(|mut run| run.entries.pop());
    match last.map(|entry| entry.event) {
        Some(Event::End { .. }) if task.coding.is_some() => saved_check(path).is_some(),
        Some(Event::End { outcome, .. }) => outcome != Outcome::Cancelled,
        _ => false,
    }
}
