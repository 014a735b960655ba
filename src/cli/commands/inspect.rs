//! `tool` and `parse`: run one part of the agent, with no model.

use std::io::IsTerminal;
use std::path::Path;
use std::sync::Arc;

use serde_json::json;

use crate::cli::Failure;
use crate::cli::chat::code;
use crate::cli::chat::tools::{names, with_servers};
use crate::cli::console::{pipe, terminal};
use crate::cli::settings::Settings;
use crate::profile::Job;
use crate::protocol::{Decision, react};
use crate::tool::{Args, Context, Toolbox};
use crate::{Guard, Reply, Spec, coding, run, text, tools};

pub fn tool(settings: &Settings, name: &str, input: Option<String>) -> Result<(), Failure> {
    let mut workspace = code::workspace_in(Path::new("."), settings, settings.asker())?;
    workspace.by_hand = true;
    let mut all = with_servers(settings, tools::over(settings.web()?))?;
    // A name means what it does in a question, so a server's `edit_file` replaces the coding agent's.
    let taken = names(&all);
    let coding = coding::file_and_shell_tools(&Arc::new(workspace)).into_iter();
    all.extend(coding.filter(|tool| !taken.contains(&tool.spec().name)));
    let mut toolbox = Toolbox::default();
    all.into_iter().for_each(|tool| toolbox.add(tool));
    let mut off = settings.flags.without.clone();
    off.retain(|guard| *guard != Guard::Tools);
    toolbox.switch_off(&off);
    let (spec, tool) = toolbox.find(name).map_err(|unknown| unknown.to_string())?;
    let input = match input {
        Some(input) => input,
        None if std::io::stdin().is_terminal() => String::new(),
        None => pipe::all(&settings.cancel)?,
    };
    // Search and ReadWeb choose their passages by the question, which `-p` can give.
    let question = settings.flags.prompt.as_deref().unwrap_or_default();
    let mut report = |event: &crate::Event| {
        if let crate::Event::Note { text, .. } = event {
            terminal::dim(&text::redact(text, &settings.secrets()));
        }
    };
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
    let tolerant = !settings.flags.without.contains(&Guard::Tolerance);
    let result = match react::parse(&reply, &specs, tolerant).decision {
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
