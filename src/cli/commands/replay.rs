//! `thinkloop replay`: play a run file, or fork it.

use std::path::Path;

use super::{fork, play};
use crate::cli::Failure;
use crate::cli::settings::Settings;
use crate::cli::settings::args::Replay;
use crate::cli::show::output::Output;
use crate::run::{self, Place};

pub fn run(args: &Replay, settings: &Settings) -> Result<(), Failure> {
    let run = run::open(&args.run)?;
    let is_the_run = |path: &Path| {
        path.canonicalize()
            .is_ok_and(|path| args.run.canonicalize().ok() == Some(path))
    };
    if settings.flags.record.as_deref().is_some_and(is_the_run) {
        return Err("--record names the run that is being played. Give it another name.".into());
    }
    if let (Some(step), Some(text)) = (args.fork, &args.observation) {
        let place = Place {
            question: args.question,
            step,
            result: args.result.unwrap_or(1),
        };
        return fork::run(&run, &place, text, args.step, settings);
    }
    play::all(
        &run,
        args.step,
        &mut Output::new(settings, &run.header)?,
        settings,
    )
}
