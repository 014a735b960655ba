//! `thinkloop eval`: every task, in every combination, each with a run file of its own.

mod answers;
mod plan;
mod progress;
mod round;

use crate::cli::console::terminal::{self, DIM};
use crate::cli::settings::Settings;
use crate::cli::settings::args::Eval;
use crate::cli::{Failure, connect};
use crate::eval::{Combination, Report};
use crate::run;
use plan::Plan;
use round::Round;

pub fn run(args: &Eval, settings: &Settings) -> Result<(), Failure> {
    let plan = Plan::new(args, settings)?;
    let combinations = match &args.answers {
        Some(path) => vec![answers::score(path, &plan.tasks)?],
        None => run_all(&plan)?,
    };
    let all_failed = combinations
        .iter()
        .flat_map(|combination| &combination.runs)
        .all(|run| run.error.is_some());
    let report = Report::new(combinations, settings.flags.without.clone());
    terminal::print(&if settings.flags.json {
        run::line(&report)
    } else {
        report.to_string()
    })?;
    if all_failed {
        Err(Failure::Service(
            "The model service failed on every task.".into(),
        ))
    } else {
        Ok(())
    }
}

fn run_all(plan: &Plan) -> Result<Vec<Combination>, Failure> {
    let solvers = plan.solvers()?;
    let folder = plan.folder()?;
    let mut names = plan.settings.flags.model.clone();
    names.retain(|name| !name.trim().is_empty());
    if names.is_empty() {
        names.push(connect::model(&plan.settings)?.name().into());
    }
    let first_seed = plan.settings.flags.seed.unwrap_or(1);
    let mut variants = Vec::new();
    for solver in solvers {
        variants.extend(
            plan.variants(solver)
                .into_iter()
                .map(|settings| (solver, settings)),
        );
    }
    let total = names.len() * variants.len() * plan.args.repeat as usize * plan.tasks.count();
    let mut combinations = Vec::new();
    let mut done = 0;

    for name in names.iter().map(|name| name.trim()) {
        for (solver, settings) in &variants {
            let mut attempts = Vec::new();
            let mut row = Combination::new(name, "", Vec::new());
            for seed in (0..plan.args.repeat).map(|round| first_seed.wrapping_add(round)) {
                let round = Round::new(plan, settings, name, *solver, seed)?;
                row.mode = round.mode_name();
                row.profile = round.profile_name();
                for (number, task) in plan.tasks.numbered() {
                    let (attempt, reused) = round.attempt(number, task)?;
                    done += 1;
                    progress::show(
                        &format!("[{done}/{total}] {}", row.name()),
                        &attempt,
                        reused,
                    );
                    attempts.push(attempt);
                }
            }
            combinations.push(Combination {
                profile: row.profile,
                ..Combination::new(name, &row.mode, attempts)
            });
        }
    }
    terminal::line(
        DIM,
        &format!(
            "The run files are in {}. Play one with: thinkloop replay FILE\n",
            folder.display()
        ),
    );
    Ok(combinations)
}
