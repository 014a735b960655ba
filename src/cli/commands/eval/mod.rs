//! `thinkloop eval`: runs every task with every model, mode and profile, and prints the report.
//! `plan` reads the tasks, `round` runs them, and the library's `eval` scores them.

mod answers;
mod plan;
mod progress;
mod round;

use crate::cli::console::terminal;
use crate::cli::settings::{Settings, args::Eval};
use crate::cli::{Failure, connect};
use crate::eval::{Combination, Report};
use crate::run;
use plan::Plan;
use round::Round;

pub fn run(args: &Eval, settings: Settings) -> Result<(), Failure> {
    let plan = Plan::new(args, settings)?;
    let rows = match &args.answers {
        Some(path) => vec![answers::score(path, &plan.tasks)?],
        None => run_all(&plan)?,
    };
    let flags = plan.settings.flags;
    let report = Report::new(rows, flags.without);
    terminal::print(&if flags.json {
        run::line(&report)
    } else {
        report.to_string()
    })?;
    if report.runs().all(|run| run.error.is_some()) {
        return Err(Failure::Service(
            "The model service failed on every task.".into(),
        ));
    }
    Ok(())
}

fn run_all(plan: &Plan) -> Result<Vec<Combination>, Failure> {
    let Plan {
        args,
        settings,
        tasks,
        ..
    } = plan;
    let variants = plan.variants()?;
    let folder = match &args.out {
        Some(folder) => folder.clone(),
        None => settings.home()?.join("eval"),
    };
    let mut models = settings.flags.model.clone();
    if models.is_empty() {
        models.push(connect::model(settings)?.name().into());
    }
    let total = models.len() * variants.len() * args.repeat as usize * tasks.count();
    let mut done = 0;
    let mut rows = Vec::new();
    for model in &models {
        for (solver, settings) in &variants {
            let mut row = Combination::default();
            for repeat in 0..args.repeat {
                let mut settings = settings.clone();
                settings.flags.seed = Some(settings.flags.seed.unwrap_or(1).wrapping_add(repeat));
                let round = Round::new(plan, settings, model, *solver, &folder)?;
                row.model.clone_from(model);
                (row.mode, row.profile) = round.names();
                for (number, task) in tasks.numbered() {
                    let (attempt, reused) = round.attempt(number, task)?;
                    done += 1;
                    progress::show(
                        &format!("[{done}/{total}] {}", row.name()),
                        &attempt,
                        reused,
                    );
                    row.add(attempt);
                }
            }
            rows.push(row);
        }
    }
    let folder = folder.display();
    terminal::dim(&format!(
        "The run files are in {folder}. Play one with: thinkloop replay FILE\n"
    ));
    Ok(rows)
}
