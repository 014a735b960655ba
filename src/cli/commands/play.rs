//! Playing a run file. It only shows the events again, so it needs no model and no web.

use std::io::IsTerminal;
use std::time::Duration;

use crate::Event;
use crate::cli::Failure;
use crate::cli::console::{input, pipe, terminal};
use crate::cli::settings::Settings;
use crate::cli::show::output::Output;
use crate::cli::show::prompt::Printer;
use crate::run::{Entry, Fold, Run};

/// In milliseconds. A replay does not repeat long waits, such as for a model to load.
const LONGEST_PAUSE: u64 = 400;

/// Shows all of `run`.
pub fn all(
    run: &Run,
    stepping: bool,
    output: &mut Output,
    settings: &Settings,
) -> Result<(), Failure> {
    if part(run, &run.entries, stepping, output, settings)? && run.torn {
        terminal::notice("The file ends in the middle of a line: the run was stopped there.");
    }
    Ok(())
}

/// Shows `entries`, which are the start of `run`. Returns false if the user quits.
pub fn part(
    run: &Run,
    entries: &[Entry],
    mut stepping: bool,
    output: &mut Output,
    settings: &Settings,
) -> Result<bool, Failure> {
    terminal::notice(&format!("Replay of {}", run.header.origin()));
    if let Some(profile) = &run.header.settings.profile {
        terminal::line(terminal::DIM, &profile.to_string());
    }
    output.trace.echo = true;
    let mut prompts = settings
        .flags
        .show_prompt
        .then(|| (Fold::default(), Printer::new(settings)));
    let mut before = 0;
    let mut step_shown = false;
    for Entry { event, ms } in entries {
        if stepping && step_shown && matches!(event, Event::Step { .. } | Event::Question { .. }) {
            output.trace.settle();
            match pause(settings)?.as_deref() {
                Some("q" | "quit") => return Ok(false),
                answer => stepping = answer.is_some(),
            }
            step_shown = false;
        }
        step_shown |= matches!(event, Event::Step { .. });
        if terminal::watched() {
            settings.cancel.sleep(Duration::from_millis(
                ms.saturating_sub(before).min(LONGEST_PAUSE),
            ));
        }
        before = *ms;
        output.entry(event, *ms);
        output.check()?;
        if let Some((fold, printer)) = &mut prompts
            && let Some(request) = fold.apply(event)
        {
            settings
                .spinner
                .hide_during(|| printer.request("The model saw", &request, true));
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
