//! Playing a run file. It only shows the events again, so it needs no model and no web.

use std::io::IsTerminal;
use std::path::Path;
use std::time::Duration;

use super::args::Replay;
use super::output::Output;
use super::settings::Settings;
use super::show_prompt::Printer;
use super::{Failure, fork, input, pipe, terminal};
use crate::Event;
use crate::run::{self, Entry, Fold, Place, Run};

/// Nobody wants to sit through a model's loading twice.
const LONGEST_PAUSE: u64 = 400;

pub fn run(args: &Replay, settings: &Settings) -> Result<(), Failure> {
    let run = run::open(&args.run)?;
    let is_the_run = |path: &Path| path.canonicalize().is_ok_and(|path| args.run.canonicalize().ok() == Some(path));
    if settings.flags.record.as_deref().is_some_and(is_the_run) {
        return Err("--record names the run that is being played. Give it another name.".to_string().into());
    }
    if let (Some(step), Some(text)) = (args.fork, &args.observation) {
        let place = Place { question: args.question, step, result: args.result.unwrap_or(1) };
        return fork::run(&run, &place, text, args.step, settings);
    }
    show(&run, args.step, &mut Output::new(settings, &run.header)?, settings)
}

/// Shows all of `run`.
pub fn show(run: &Run, stepping: bool, output: &mut Output, settings: &Settings) -> Result<(), Failure> {
    if play(run, &run.entries, stepping, output, settings)? && run.torn {
        terminal::notice("The file ends in the middle of a line: the run was stopped there.");
    }
    Ok(())
}

/// Shows `entries`, which are the start of `run`. Says whether the user stayed to the end.
pub fn play(
    run: &Run,
    entries: &[Entry],
    mut stepping: bool,
    output: &mut Output,
    settings: &Settings,
) -> Result<bool, Failure> {
    terminal::notice(&format!("Replay of {}", run.header.origin()));
    output.trace.echo = true;
    let mut prompts = settings.flags.show_prompt.then(|| (Fold::default(), Printer::new(settings)));
    let (mut before, mut step_shown) = (0, false);
    for Entry { event, ms } in entries {
        if stepping && step_shown && matches!(event, Event::Step { .. } | Event::Question { .. }) {
            output.trace.settle();
            match pause(settings)?.as_deref() {
                Some("q" | "quit") => return Ok(false),
                answer => (stepping, step_shown) = (answer.is_some(), false),
            }
        }
        step_shown |= matches!(event, Event::Step { .. });
        if terminal::watched() {
            settings.cancel.sleep(Duration::from_millis(ms.saturating_sub(before).min(LONGEST_PAUSE)));
        }
        before = *ms;
        output.entry(event, *ms);
        output.check()?;
        if let Some((fold, printer)) = &mut prompts
            && let Some(request) = fold.apply(event)
        {
            settings.spinner.aside(|| printer.request("The model saw", &request, true));
        }
        if settings.cancel.is_cancelled() {
            output.trace.settle();
            return Err(Failure::Interrupted);
        }
    }
    output.trace.settle();
    Ok(true)
}

/// Waits for a line. `None` means that piped input has ended, so nobody is there to wait for.
fn pause(settings: &Settings) -> Result<Option<String>, Failure> {
    let prompt = "Enter for the next step, q to quit: ";
    if std::io::stdin().is_terminal() {
        return input::choice(prompt).map(Some).ok_or(Failure::Interrupted);
    }
    terminal::line(terminal::DIM, prompt.trim_end());
    Ok(pipe::line(&settings.cancel)?.map(|line| line.trim().to_lowercase()))
}
