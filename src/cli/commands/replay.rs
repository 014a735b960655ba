//! `thinkloop replay`: shows a run file's events again, so it needs no model and no web. With
//! `--fork` it calls `fork`.

use std::io::IsTerminal;
use std::path::Path;
use std::time::Duration;

use crate::Event;
use crate::cli::Failure;
use crate::cli::console::{input, pipe, spinner, terminal};
use crate::cli::settings::{Settings, args::Replay};
use crate::cli::show::{output::Output, prompt::Printer, trace};
use crate::run::{self, Entry, Run, lesson::Lesson, requests::Requests};

/// A replay does not repeat long waits, such as for a model to load.
const MAX_PAUSE_MS: u64 = 400;

pub fn run(args: &Replay, settings: Settings) -> Result<(), Failure> {
    let run = run::read_with(&args.run, |bytes| match Lesson::parse(bytes)? {
        None => run::parse(bytes),
        Some(lesson) => Err(format!(
            "it is a lesson's recording, not a run file. `thinkloop view` draws it, and its lesson plays it:\n  {}",
            lesson.command(&args.run)
        )),
    })?;
    let real_path = |path: &Path| path.canonicalize().ok();
    if let Some(record) = settings.flags.record.as_deref().and_then(real_path)
        && Some(record) == real_path(&args.run)
    {
        return Err("--record names the run that is being played. Give it another name.".into());
    }
    if let Some(step) = args.fork {
        return super::fork::run(&run, step, args, settings);
    }
    let mut output = Output::new(&settings, &run.header)?;
    if play(&run, run.entries.len(), args.step, &mut output, &settings)? && run.truncated {
        terminal::notice("The file ends in the middle of a line: the run was stopped there.");
    }
    Ok(())
}

/// Shows the first `count` entries of `run`. Returns false if the user quits.
pub fn play(
    run: &Run,
    count: usize,
    mut stepping: bool,
    output: &mut Output,
    settings: &Settings,
) -> Result<bool, Failure> {
    terminal::notice(&format!("Replay of {}", run.header.origin()));
    trace::profile(&run.header);
    output.trace.echo = true;
    let mut requests = Requests::default();
    let mut printer = Printer::new(settings);
    let mut last_ms = 0;
    let mut step_shown = false;
    for Entry { event, ms } in &run.entries[..count] {
        if stepping && step_shown && matches!(event, Event::Step { .. } | Event::Question { .. }) {
            output.trace.end_line();
            match pause(settings)?.as_deref() {
                Some("q" | "quit") => return Ok(false),
                answer => stepping = answer.is_some(),
            }
            step_shown = false;
        }
        step_shown |= matches!(event, Event::Step { .. });
        if terminal::is_watched() {
            let pause = ms.saturating_sub(last_ms).min(MAX_PAUSE_MS);
            settings.cancel.sleep(Duration::from_millis(pause));
        }
        last_ms = *ms;
        output.entry(event, *ms);
        output.check()?;
        if settings.flags.show_prompt
            && let Some(request) = requests.apply(event)
        {
            spinner::hide_during(|| printer.request("The model saw", &request, true));
        }
        if settings.cancel.is_cancelled() {
            output.trace.end_line();
            return Err(Failure::Interrupted);
        }
    }
    output.trace.end_line();
    Ok(true)
}

/// Waits for a line. Returns `None` if piped input has ended.
fn pause(settings: &Settings) -> Result<Option<String>, Failure> {
    let prompt = "Enter for the next step, q to quit: ";
    if std::io::stdin().is_terminal() {
        return input::choice(prompt).map(Some).ok_or(Failure::Interrupted);
    }
    terminal::dim(prompt.trim_end());
    Ok(pipe::line(&settings.cancel)?.map(|line| line.trim().to_lowercase()))
}
