//! `thinkloop eval`: every task, in every combination, each with a run file of its own.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

use crate::cli::console::terminal::{self, DIM, GREEN, PLAIN, RED};
use crate::cli::settings::Settings;
use crate::cli::settings::args::Eval;
use crate::cli::{Failure, connect};
use crate::eval::{self, Attempt, Combination, Report, Task};
use crate::model::{ErrorKind, Model};
use crate::run::{self, Entry, Writer};
use crate::tools::web::{Web, World};
use crate::{Event, Mode, Outcome, text, tools};

struct Plan {
    tasks: Vec<Task>,
    web: Arc<dyn Web>,
    /// The text of the world, or nothing for the real web.
    world: String,
    folder: PathBuf,
}

pub fn run(args: &Eval, settings: &Settings) -> Result<(), Failure> {
    let mut settings = settings.clone();
    let mut plan = plan(args, &mut settings)?;
    plan.tasks.iter_mut().for_each(|task| task.question = text::redact(&task.question, &settings.secrets()));
    let modes = if settings.flags.mode.is_empty() { vec![Mode::React] } else { settings.flags.mode.clone() };
    let mut names = settings.flags.model.clone();
    names.retain(|name| !name.trim().is_empty());
    if names.is_empty() {
        names.push(connect::model(&settings)?.name().into());
    }
    let first_seed = settings.flags.seed.unwrap_or(1);
    let total = names.len() * modes.len() * args.repeat as usize * plan.tasks.len();
    let (mut combinations, mut done) = (Vec::new(), 0);

    for (name, mode) in names.iter().flat_map(|name| modes.iter().map(move |mode| (name.trim(), *mode))) {
        let mut attempts = Vec::new();
        for round in 0..args.repeat {
            settings.flags.seed = Some(first_seed.wrapping_add(round));
            let model = connect::named(&settings, Some(name))?;
            let folder = plan.folder_for(&settings, &model, mode)?;
            for (index, task) in plan.tasks.iter().enumerate() {
                let path = folder.join(format!("{:02}.jsonl", index + 1));
                let kept = !args.fresh && is_finished(&path);
                if !kept {
                    plan.attempt(&settings, &model, mode, task, &path)?;
                }
                let attempt = Attempt::score(index + 1, task, &run::open(&path)?, path);
                done += 1;
                progress(&format!("[{done}/{total}] {name} {mode}"), &attempt, kept);
                attempts.push(attempt);
            }
        }
        combinations.push(Combination::new(name, mode, attempts));
    }

    let all_failed = combinations.iter().flat_map(|combination| &combination.runs).all(|run| run.error.is_some());
    let report = Report::new(combinations, settings.flags.without.clone());
    terminal::line(
        DIM,
        &format!("The run files are in {}. Play one with: thinkloop replay FILE\n", plan.folder.display()),
    );
    terminal::print(&if settings.flags.json { run::line(&report) } else { report.to_string() })?;
    if all_failed { Err(Failure::Service("The model service failed on every task.".into())) } else { Ok(()) }
}

fn plan(args: &Eval, settings: &mut Settings) -> Result<Plan, String> {
    let in_file = |path: &Path, problem| format!("{}: {problem}", path.display());
    let own_tasks =
        args.tasks.as_ref().map(|path| eval::parse_tasks(&read(path)?).map_err(|problem| in_file(path, problem)));
    let own_tasks = own_tasks.transpose()?;
    let folder = args.out.clone().map_or_else(|| settings.home().map(|home| home.join("eval")), Ok)?;
    let name = match (args.world.as_deref(), own_tasks.clone()) {
        (None, Some(tasks)) => return Ok(Plan { tasks, web: settings.web()?, world: String::new(), folder }),
        (name, _) => name.unwrap_or("practice"),
    };
    let world = match eval::WORLDS.iter().find(|(bundled, _)| *bundled == name) {
        Some((_, json)) => json.to_string(),
        None => read(name.as_ref())
            .map_err(|problem| problem + " The bundled worlds are practice, reworded, tune and confirm.")?,
    };
    settings.flags.offline = true;
    let web = Arc::new(World::parse(&world).map_err(|problem| in_file(name.as_ref(), problem))?);
    let tasks =
        own_tasks.map_or_else(|| eval::world_tasks(&world), Ok).map_err(|problem| in_file(name.as_ref(), problem))?;
    Ok(Plan { tasks, web, world, folder })
}

/// A task file or a world. A misread answer in one would change the score.
fn read(path: &Path) -> Result<String, String> {
    let bytes = text::read_bytes(path, 64 << 20)?;
    text::decode_file(path, &bytes).inspect(|_| terminal::notice_guess(&path.display().to_string(), &bytes))
}

impl Plan {
    /// Named after all that could change the run, so that resuming never reuses a different experiment.
    fn folder_for(&self, settings: &Settings, model: &Arc<dyn Model>, mode: Mode) -> Result<PathBuf, String> {
        let header = settings.header(&**model, mode);
        // A rebuilt program may have another prompt or tool, and its user wants to measure just that.
        let build = std::env::current_exe().and_then(std::fs::metadata).and_then(|file| file.modified()).ok();
        let questions: Vec<_> = self.tasks.iter().map(|task| &task.question).collect();
        let address = connect::options(settings)?.base_url;
        let experiment = format!(
            "{:?}",
            (
                &header.provider,
                &header.model,
                &header.settings,
                &settings.system,
                address,
                &self.world,
                questions,
                build
            )
        );
        let name: String =
            model.name().chars().map(|c| if c.is_ascii_alphanumeric() { c } else { '-' }).take(60).collect();
        let folder = self.folder.join(format!("{name}-{mode}-{}", text::fingerprint(&experiment)));
        std::fs::create_dir_all(&folder)
            .map_err(|error| format!("Cannot make {}: {error}. Choose another with --out.", folder.display()))?;
        Ok(folder)
    }

    fn attempt(
        &self,
        settings: &Settings,
        model: &Arc<dyn Model>,
        mode: Mode,
        task: &Task,
        path: &Path,
    ) -> Result<(), Failure> {
        let (mut file, started) = (Writer::create(path)?, Instant::now());
        let mut written = file.write(&run::line(&settings.header(&**model, mode)));
        let mut agent = settings.agent(model.clone(), mode, tools::over(self.web.clone()));
        let result = agent.ask(&task.question, |event| {
            let line = run::line(&Entry { event, ms: started.elapsed().as_millis() as u64 });
            written = written.clone().and_then(|()| file.write(&line));
        });
        written?;
        match result {
            Ok(Outcome::Cancelled) => {
                terminal::notice("Interrupted. The same command goes on from here.");
                Err(Failure::Interrupted)
            }
            // With no server, the remaining tasks would all score as wrong.
            Err(error) if error.kind() == ErrorKind::Unreachable => Err(error.into()),
            _ => Ok(()),
        }
    }
}

/// A task that was interrupted, or that the service failed on, is run again.
fn is_finished(path: &Path) -> bool {
    let last = run::open(path).ok().and_then(|mut run| run.entries.pop());
    matches!(last.map(|entry| entry.event), Some(Event::End { outcome, .. }) if outcome != Outcome::Cancelled)
}

fn progress(place: &str, attempt: &Attempt, kept: bool) {
    terminal::show(DIM, &format!("{place} "));
    terminal::show(if attempt.right { GREEN } else { RED }, if attempt.right { "right" } else { "WRONG" });
    let said = attempt.error.clone().or(attempt.answer.as_ref().map(|answer| text::shorten(answer, 30)));
    let line = format!("{} → {}", text::shorten(&attempt.question, 20), said.as_deref().unwrap_or("no answer"));
    terminal::show(PLAIN, &format!(" {:5.1} s  {}", attempt.cost.seconds, text::one_line(&line)));
    terminal::line(DIM, if kept { " (from an earlier run)" } else { "" });
    if !attempt.right {
        terminal::line(DIM, &format!("    {}", attempt.run.display()));
    }
}
