//! `tool` and `parse`: one part of the agent at a time, with no model.

use std::io::IsTerminal;

use serde_json::json;

use crate::cli::Failure;
use crate::cli::chat::{code, offer};
use crate::cli::console::permission::Asker;
use crate::cli::console::{pipe, terminal};
use crate::cli::settings::Settings;
use crate::profile::Job;
use crate::protocol::{Decision, react};
use crate::tool::{Args, Context, Toolbox};
use crate::tools::{self};
use crate::{Guard, Reply, Spec, run, text};

pub fn tool(settings: &Settings, name: &str, input: Option<String>) -> Result<(), Failure> {
    let mut toolbox = Toolbox::default();
    let asker =
        Asker::new(settings.flags.yes, Default::default()).allowing(&settings.flags.allow_tool);
    // A name means what it does in a question, so a server's `edit_file` takes the place of the
    // coding agent's.
    let mut coding = crate::coding::file_and_shell_tools(&code::workspace(settings, asker)?);
    let asking = offer::with_servers(settings, settings.tools()?)?;
    coding.retain(|tool| {
        asking
            .iter()
            .all(|other| other.spec().name != tool.spec().name)
    });
    asking
        .into_iter()
        .chain(coding)
        .for_each(|tool| toolbox.add(tool));
    let off: Vec<Guard> = settings
        .flags
        .without
        .iter()
        .copied()
        .filter(|guard| *guard != Guard::Tools)
        .collect();
    toolbox.switch_off(&off);
    let (spec, tool) = toolbox.find(name).map_err(|unknown| unknown.to_string())?;
    let input = match input {
        Some(input) => input,
        None if std::io::stdin().is_terminal() => String::new(),
        None => pipe::all(&settings.cancel)?,
    };
    // Search and ReadWeb choose their passages by the question, which `-p` can give.
    let question = settings.flags.prompt.as_deref().unwrap_or_default();
    let mut report = |_: &crate::Event| {};
    let profile = settings
        .profiles
        .first()
        .map(|chosen| chosen.profile.clone())
        .unwrap_or_default();
    let job = if Job::Ask.tools().contains(&spec.name()) {
        Job::Ask
    } else {
        Job::Code
    };
    let table = profile.table(job);
    let window = settings
        .flags
        .context
        .map(|tokens| tokens as usize)
        .or(table.window.map(usize::from));
    let sizes = table.sizes(window.unwrap_or_default(), 1);
    let context = &mut Context::new(question, &settings.cancel, sizes.result, &mut report);
    context.sizes = sizes;
    let print =
        |observation: &str| terminal::print(&text::redact(observation, &settings.secrets()));
    match Args::bind(spec, &input).and_then(|args| tool.run(&args, context)) {
        _ if settings.cancel.is_cancelled() => Err(Failure::Interrupted),
        Ok(observation) => print(&observation),
        Err(error) => print(&format!("Error: {error}")).and(Err(Failure::NoAnswer)),
    }
}

pub fn parse(settings: &Settings, more_tools: &[String]) -> Result<(), Failure> {
    let known = tools::standard().into_iter().map(|tool| tool.spec());
    let specs: Vec<_> = known
        .chain(more_tools.iter().map(|name| Spec::new(name, "")))
        .collect();
    let reply = Reply::new(pipe::all(&settings.cancel)?);
    let result = match react::parse(
        &reply,
        &specs,
        !settings.flags.without.contains(&Guard::Tolerance),
    )
    .decision
    {
        Decision::Act(calls) => {
            json!({"type": "action", "tool": calls[0].tool, "input": calls[0].input})
        }
        Decision::Finish(answer) => json!({"type": "finish", "answer": answer}),
        Decision::Malformed(problem) => {
            json!({"type": "malformed", "problem": problem.to_string()})
        }
    };
    terminal::print(&run::line(&result))
}
