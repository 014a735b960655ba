//! `replay --fork`: what would the model have done, had the tool said something else?

use clap::ValueEnum;

use super::play;
use crate::cli::chat::resume;
use crate::cli::chat::session::Session;
use crate::cli::console::terminal;
use crate::cli::settings::args::Provider;
use crate::cli::settings::precedence::Source;
use crate::cli::settings::{Chosen, Settings, env};
use crate::cli::{Failure, connect};
use crate::run::{Branch, Header, Place, Run};
use crate::{Event, text};

pub fn run(
    run: &Run,
    place: &Place,
    said: &str,
    stepping: bool,
    settings: &Settings,
) -> Result<(), Failure> {
    let said = text::redact(said, &settings.secrets());
    if said.trim().is_empty() {
        return Err("--observation is empty. Give what the tool should say.".into());
    }
    let branch = run.branch(place, &said)?;
    let mut settings = inherit(settings, &run.header, &branch, place.step)?;
    choose_model(&mut settings, &run.header)?;
    if run.is_private_at(branch.kept.len()) {
        settings.privacy.mark_private();
    }
    let mut session = Session::unsaved(&settings, connect::model(&settings)?)?;

    if !play::part(run, branch.kept, stepping, &mut session.output, &settings)? {
        return Ok(());
    }
    let was = branch
        .forks
        .last()
        .map(|fork| text::shorten(&text::one_line(&fork.was), 40))
        .unwrap_or_default();
    let files = if settings.coding {
        " The tools work on this folder's files as they are now."
    } else {
        ""
    };
    let live = format!(
        "The tool had said: {was}\nFrom here on the run is live, with {}.{files}",
        session.model.name()
    );
    session
        .output
        .trace
        .labelled(terminal::MAGENTA, "Fork", &live);
    session
        .output
        .set_clock(branch.kept.last().map_or(0, |entry| entry.ms));
    branch.graft(&mut session.agent, &mut |event| session.output.event(event));
    let result = session
        .agent
        .finish(&mut |event| session.output.event(event));
    session.conclude(result)
}

/// The recording's settings, except where a flag says otherwise.
fn inherit(
    given: &Settings,
    header: &Header,
    branch: &Branch,
    step: usize,
) -> Result<Settings, String> {
    let mut settings = given.clone();
    let recorded = &header.settings;
    // A conversation may have changed its mode since the header was written.
    let mode = branch
        .kept
        .iter()
        .rev()
        .find_map(|entry| match entry.event {
            Event::Prompt { mode, .. } => Some(mode),
            _ => None,
        });
    let mode = mode.unwrap_or(recorded.mode);
    let flags = &mut settings.flags;
    let clashes = [
        (
            "--mode",
            given.has_flag("mode") && flags.mode.iter().any(|given| *given != mode),
        ),
        (
            "--without",
            given.has_flag("without")
                && flags
                    .without
                    .iter()
                    .any(|guard| !recorded.guards_off().contains(guard)),
        ),
        ("--system", given.has_flag("system")),
        ("--prompt", flags.prompt.is_some()),
        ("--continue", flags.resume),
    ];
    if let Some((flag, _)) = clashes.iter().find(|(_, clashes)| *clashes) {
        return Err(format!(
            "A fork keeps the recording's question, prompt and guards. Leave out {flag}."
        ));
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
    flags.without = recorded.guards_off();
    if !given.has_flag("temperature") {
        flags.temperature = recorded.temperature;
    }
    flags.seed = flags.seed.or(recorded.seed);
    resume::require_folders(recorded, flags)?;
    if recorded.docs.is_empty() && given.source("docs") == Source::File {
        flags.docs.clear();
    }
    flags.offline |= recorded.offline;
    // A recording may add the web tools, but not beside a folder.
    flags.web |= recorded.web && flags.docs.is_empty();
    settings.coding = recorded.coding;
    settings.forks = branch.forks.clone();
    // The recorded prompt stays in any case, so a profile decides only sizes, notes and guards
    // here.
    if let Some(used) = &recorded.profile
        && !given.has_flag("profile")
    {
        settings.profiles = vec![Chosen::from_run(used, "from the recording")?];
    }
    Ok(settings)
}

/// The user's own choice comes first. With none, it is the recording's model if that is available.
fn choose_model(settings: &mut Settings, header: &Header) -> Result<(), Failure> {
    let recorded = Provider::from_str(&header.provider, true).ok();
    // Only `human` is taken from the file, which should not be able to start a paid service.
    let named = settings.source("provider") != Source::Default;
    if recorded == Some(Provider::Human) && !named {
        settings.provider = Provider::Human;
    }
    if recorded != Some(settings.provider) || settings.flags.script.is_some() {
        return Ok(());
    }
    let mut name = settings.model.clone();
    // A stranger's file must not send this folder's data to ollama.com either.
    if name.is_none()
        && !env::is_cloud_model(&header.model)
        && (settings.provider != Provider::Ollama || is_installed(settings, &header.model)?)
    {
        name = Some(header.model.clone());
        settings.flags.model.extend(name.clone());
    }
    if name.as_ref() == Some(&header.model) {
        resume::keep_window(settings, &header.settings);
        settings.flags.think |= header.settings.think;
    }
    Ok(())
}

fn is_installed(settings: &Settings, model: &str) -> Result<bool, Failure> {
    let installed = connect::installed(settings).map_err(|failure| match failure {
        Failure::Service(why) => Failure::Service(format!(
            "{why}\nWith no model, play it yourself: --provider human"
        )),
        other => other,
    })?;
    Ok(connect::is_among(model, &installed))
}
