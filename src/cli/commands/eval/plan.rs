//! From the command line to what is measured: which tasks, in which world, and what solves them.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::cli::console::input;
use crate::cli::settings::Settings;
use crate::cli::settings::args::Eval;
use crate::eval::{self, Tasks};
use crate::tools::web::{Web, World};
use crate::Mode;

pub struct Plan<'a> {
    pub args: &'a Eval,
    pub settings: Settings,
    pub tasks: Tasks,
    pub web: Arc<dyn Web>,
    /// Identifies this world. It is empty for the real web.
    pub world: String,
}

/// What solves the tasks: the agent, or a single model call as the baseline.
#[derive(Clone, Copy)]
pub enum Solver {
    /// With no mode, the agent takes its profile's.
    Agent(Option<Mode>),
    OneCall,
}

impl<'a> Plan<'a> {
    pub fn new(args: &'a Eval, settings: &Settings) -> Result<Self, String> {
        let world = args
            .world
            .as_deref()
            .or(args.tasks.is_none().then_some("practice"));
        if world.is_some() && !settings.flags.docs.is_empty() {
            return Err(
                "--docs needs a task file and no --world: thinkloop eval TASKS --docs DIR".into(),
            );
        }
        let bundled = eval::WORLDS
            .iter()
            .find(|(name, _)| Some(*name) == world)
            .map(|(_, json)| *json);
        let file = if bundled.is_none() {
            world.map(Path::new)
        } else {
            None
        };
        let stamp = file.map(stamp).transpose()?;

        let all = match (&args.tasks, file) {
            (Some(path), _) => read(path)?,
            (None, Some(path)) => read(path).map_err(|problem| {
                format!("{problem}\nA collection of pages needs a task file: thinkloop eval TASKS --world PAGES")
            })?,
            (None, None) => Tasks::parse(bundled.unwrap_or_default().into())?,
        };
        let count = all.count();
        let tasks = all.slice(args.skip, args.first.unwrap_or(usize::MAX));
        if tasks.count() == 0 {
            return Err(format!(
                "--skip {} leaves none of the {count} tasks. Skip fewer.",
                args.skip
            ));
        }

        let mut settings = Settings {
            coding: tasks.are_coding(),
            ..settings.clone()
        };
        settings.flags.offline |= world.is_some();
        let web: Arc<dyn Web> = match (bundled, file) {
            (Some(json), _) => Arc::new(World::parse(json)?),
            (_, Some(path)) => Arc::new(World::open(path)?),
            _ => settings.web()?,
        };
        Ok(Self {
            args,
            settings,
            tasks,
            web,
            world: stamp.or(world.map(String::from)).unwrap_or_default(),
        })
    }

    pub fn solvers(&self) -> Result<Vec<Solver>, String> {
        let Eval {
            baseline,
            baseline_only,
            ..
        } = *self.args;
        if self.tasks.are_coding() && (baseline || baseline_only) {
            return Err("Coding tasks have no one-call baseline. Leave that option out.".into());
        }
        if self.tasks.are_coding() && !self.settings.flags.yes {
            return Err(
                "Coding tasks run the task file's commands and the model's, without asking and with your rights. \
                        If you trust both, add --yes."
                    .into(),
            );
        }
        let modes = match &self.settings.flags.mode[..] {
            _ if baseline_only => Vec::new(),
            [] => vec![None],
            modes => modes.iter().copied().map(Some).collect(),
        };
        Ok(modes
            .into_iter()
            .map(Solver::Agent)
            .chain((baseline || baseline_only).then_some(Solver::OneCall))
            .collect())
    }

    /// The settings for each profile that `solver` is scored with. One call has no profile.
    pub fn variants(&self, solver: Solver) -> Vec<Settings> {
        let profiles = &self.settings.profiles;
        if profiles.len() < 2 || matches!(solver, Solver::OneCall) {
            return vec![self.settings.clone()];
        }
        profiles
            .iter()
            .map(|chosen| Settings {
                profiles: vec![chosen.clone()],
                ..self.settings.clone()
            })
            .collect()
    }

    /// Where the run files go.
    pub fn folder(&self) -> Result<PathBuf, String> {
        self.args
            .out
            .clone()
            .map_or_else(|| self.settings.home().map(|home| home.join("eval")), Ok)
    }
}

/// Reads the tasks of a task file or of a world.
fn read(path: &Path) -> Result<Tasks, String> {
    let text = input::read_file(path, Tasks::LARGEST)?;
    Tasks::parse(text).map_err(|problem| format!("{}: {problem}", path.display()))
}

/// Changes when the file does.
fn stamp(path: &Path) -> Result<String, String> {
    let file = std::fs::metadata(path).map_err(|error| {
        let bundled = eval::WORLDS.map(|(name, _)| name).join(", ");
        format!(
            "Cannot read {}: {error}. Check the path. The bundled worlds are {bundled}.",
            path.display()
        )
    })?;
    Ok(format!(
        "{:?}",
        (path.file_name(), file.len(), file.modified().ok())
    ))
}
