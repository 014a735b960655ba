//! `replay --fork`: shows what the model would have done with another result from a tool.
//! `run/fork.rs` cuts the run, and a session continues it.

use std::time::Instant;

use clap::ValueEnum;

use super::replay::play;
use crate::cli::chat::{resume, session::Session};
use crate::cli::console::terminal;
use crate::cli::settings::args::{Provider, Replay};
use crate::cli::settings::{Settings, env, precedence::Source};
use crate::cli::{Failure, connect};
use crate::run::fork::{Branch, Place};
use crate::run::{self, Header, Run};
use crate::{Event, Guard, text};

pub fn run(run: &Run, step: usize, args: &Replay, mut settings: Settings) -> Result<(), Failure> {
    let result = text::redact(
        args.observation.as_deref().unwrap_or_default(),
        &settings.secrets(),
    );
    if result.trim().is_empty() {
        return Err("--observation is empty. Give what the tool should say.".into());
    }
    let place = Place {
        question: args.question,
        step,
        result: args.result.unwrap_or(1),
    };
    let branch = run.branch(&place, &result)?;
    inherit(&mut settings, &run.header.settings, &branch, step)?;
    choose_model(&mut settings, &run.header)?;
    if resume::is_private_at(run, branch.kept.len()) {
        settings.privacy.mark_private();
    }
    let mut session = Session::unsaved(&settings, connect::model(&settings)?)?;
    let output = &mut session.output;
    if !play(run, branch.kept.len(), args.step, output, &settings)? {
        return Ok(());
    }

    let mut message = format!(
        "The tool had said: {}\nFrom here on the run is live, with {}.",
        text::shorten(
            &text::one_line(branch.forks.last().map_or("", |fork| &fork.was)),
            40
        ),
        session.model.name()
    );
    if settings.coding {
        message += " The tools work on this folder's files as they are now.";
    }
    output.trace.labelled(terminal::MAGENTA, "Fork", &message);
    output.clock = (
        branch.kept.last().map_or(0, |entry| entry.ms),
        Instant::now(),
    );
    let on_event = &mut |event: &Event| output.event(event);
    branch.restore(&mut session.agent, on_event);
    let result = session.agent.finish(on_event);
    session.conclude(result)
}

/// Takes the `recorded` settings, wherever no flag is given.
fn inherit(
    settings: &mut Settings,
    recorded: &run::Settings,
    branch: &Branch,
    step: usize,
) -> Result<(), String> {
    // A conversation may have changed its mode after the header was written.
    let mode = branch.history.mode().unwrap_or(recorded.mode);
    let without: Vec<_> = recorded
        .without
        .iter()
        .filter_map(|name| Guard::named(name))
        .collect();
    let given = settings.clone();
    let flags = &mut settings.flags;
    for (flag, conflicts) in [
        ("--mode", given.has_flag("mode") && flags.mode != [mode]),
        (
            "--without",
            given.has_flag("without") && !flags.without.iter().all(|guard| without.contains(guard)),
        ),
        ("--system", given.has_flag("system")),
        ("--prompt", flags.prompt.is_some()),
        ("--continue", flags.resume),
    ] {
        if conflicts {
            return Err(format!(
                "A fork keeps the recording's question, prompt and guards. Leave out {flag}."
            ));
        }
    }
    let next = step.saturating_add(1);
    if !given.has_flag("max_steps") {
        flags.max_steps = Some(branch.limit.max(next));
    } else if given.max_steps() < next {
        return Err(format!(
            "No step is left after step {step}. Make --max-steps at least {next}."
        ));
    }
    flags.mode = vec![mode];
    flags.without = without;
    if !given.has_flag("temperature") {
        flags.temperature = recorded.temperature;
    }
    flags.seed = flags.seed.or(recorded.seed);
    given.require_folders(recorded)?;
    if recorded.docs.is_empty() && !given.has_flag("docs") {
        flags.docs.clear();
    }
    flags.offline |= recorded.offline;
    // A recording may add the web tools, but not to a run that reads a folder.
    flags.web |= recorded.web && flags.docs.is_empty();
    settings.coding = recorded.coding;
    settings.forks = branch.forks.clone();
    // The recorded prompt always stays, so here a profile decides only sizes, notes and guards.
    if let Some(used) = &recorded.profile {
        settings.keep_profile(used, "from the recording")?;
    }
    Ok(())
}

/// Uses the recording's model, if it is available and the user has not named one.
///
/// The file may be a stranger's, so it can choose neither a paid service nor a cloud model.
fn choose_model(settings: &mut Settings, header: &Header) -> Result<(), Failure> {
    let recorded = Provider::from_str(&header.provider, true).ok();
    if recorded == Some(Provider::Human) && settings.source("provider") == Source::Default {
        settings.provider = Provider::Human;
    }
    if recorded != Some(settings.provider) || settings.flags.script.is_some() {
        return Ok(());
    }
    let model = &header.model;
    if settings.flags.model.is_empty()
        && !env::is_cloud_model(model)
        && is_available(settings, model)?
    {
        settings.flags.model.push(model.clone());
    }
    if settings.flags.model.contains(model) {
        settings.keep_window(&header.settings);
        settings.flags.think |= header.settings.think;
    }
    Ok(())
}

fn is_available(settings: &Settings, model: &str) -> Result<bool, Failure> {
    if settings.provider != Provider::Ollama {
        return Ok(true);
    }
    let remedy = "\nWith no model, play it yourself: --provider human";
    let installed = connect::installed(settings).map_err(|failure| failure.with_remedy(remedy))?;
    Ok(connect::is_among(model, &installed))
}
