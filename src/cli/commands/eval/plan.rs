//! Reads from the command line what to measure: the tasks, their world, and the solvers.

use std::path::Path;
use std::sync::Arc;

use crate::cli::console::input;
use crate::cli::settings::Settings;
use crate::cli::settings::args::Eval;
use crate::eval::{self, Tasks};
use crate::tools::sample::World;
use crate::tools::search::Web;

pub struct Plan<'a> {
    pub args: &'a Eval,
    pub settings: Settings,
    pub tasks: Tasks,
    pub web: Arc<dyn Web>,
    /// Identifies this world. It is empty for the real web.
    pub world: String,
}

/// What solves the tasks: the agent, or a single model call as the baseline.
#[derive(Clone, Copy, PartialEq)]
pub enum Solver {
    Agent,
    OneCall,
}

impl<'a> Plan<'a> {
    pub fn new(args: &'a Eval, mut settings: Settings) -> Result<Self, String> {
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
            .into_iter()
            .find(|(name, _)| Some(*name) == world);
        let (id, web): (_, Arc<dyn Web>) = match (bundled, world.map(Path::new)) {
            (Some((name, json)), _) => (name.into(), Arc::new(World::parse(json)?)),
            (None, Some(path)) => (stamp(path)?, Arc::new(World::open(path)?)),
            (None, None) => (String::new(), settings.web()?),
        };
        let tasks = match (&args.tasks, bundled) {
            (Some(path), _) => read(path)?,
            (None, Some((_, json))) => Tasks::parse(json.into())?,
            (None, None) => read(Path::new(world.unwrap_or_default())).map_err(|problem| {
                format!("{problem}\nA collection of pages needs a task file: thinkloop eval TASKS --world PAGES")
            })?,
        };
        let (count, skip) = (tasks.count(), args.skip);
        if skip >= count {
            return Err(format!(
                "--skip {skip} leaves none of the {count} tasks. Skip fewer."
            ));
        }
        settings.coding = tasks.are_coding;
        settings.flags.offline |= world.is_some();
        Ok(Self {
            args,
            settings,
            tasks: tasks.slice(skip, args.first.unwrap_or(usize::MAX)),
            web,
            world: id,
        })
    }

    /// The solver and the settings of each row of one model: each mode with each profile, and then
    /// the baseline.
    pub fn variants(&self) -> Result<Vec<(Solver, Settings)>, String> {
        let settings = &self.settings;
        let has_baseline = self.args.baseline || self.args.baseline_only;
        if settings.coding && has_baseline {
            return Err("Coding tasks have no one-call baseline. Leave that option out.".into());
        }
        if settings.coding && !settings.flags.yes {
            return Err(
                "Coding tasks run the task file's commands and the model's, without asking and with your rights. \
                 If you trust both, add --yes."
                    .into(),
            );
        }
        let mut variants = Vec::new();
        if !self.args.baseline_only {
            for mode in each_or_default(&settings.flags.mode) {
                for profiles in each_or_default(&settings.profiles) {
                    let mut variant = Settings {
                        profiles,
                        ..settings.clone()
                    };
                    variant.flags.mode.clone_from(&mode);
                    variants.push((Solver::Agent, variant));
                }
            }
        }
        if has_baseline {
            variants.push((Solver::OneCall, settings.clone()));
        }
        Ok(variants)
    }
}

/// A list for each value. With no value there is one empty list, which means the default.
fn each_or_default<T: Clone>(values: &[T]) -> Vec<Vec<T>> {
    if values.is_empty() {
        return vec![Vec::new()];
    }
    values.chunks(1).map(Vec::from).collect()
}

/// Reads the tasks of a task file or of a world.
fn read(path: &Path) -> Result<Tasks, String> {
    let text = input::read_file(path, Tasks::MAX_BYTES)?;
    Tasks::parse(text).map_err(|problem| format!("{}: {problem}", path.display()))
}

/// A text that changes when the file does.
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
