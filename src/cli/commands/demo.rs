//! `--demo`: four questions, live if there is a model, and from recordings if there is none.

use std::sync::Arc;

use super::replay::play;
use crate::cli::chat::{question::Question, session::Session};
use crate::cli::console::terminal;
use crate::cli::settings::args::{Lang, Provider};
use crate::cli::settings::{Settings, env};
use crate::cli::show::output::Output;
use crate::cli::{Failure, connect};
use crate::tools::web::Live;
use crate::{Event, model::Model, run};

macro_rules! recordings {
    ($($name:literal),*) => { [$(include_str!(concat!("../../../data/demo/", $name, ".jsonl"))),*] };
}

/// scripts/record-demo writes these. The live demo asks the questions that are in them.
const ENGLISH: [&str; 4] = recordings!("en-1", "en-2", "en-3", "en-4");
const CHINESE: [&str; 4] = recordings!("zh-1", "zh-2", "zh-3", "zh-4");

pub fn run(mut settings: Settings, lang: Option<Lang>) -> Result<(), Failure> {
    let recordings = match lang {
        Some(Lang::Zh) => CHINESE,
        None if has_chinese_locale() => CHINESE,
        _ => ENGLISH,
    };
    let mut runs = Vec::new();
    for text in recordings {
        runs.push(run::parse(text.as_bytes())?);
    }
    let model = match live_model(&settings) {
        Err(Failure::Service(why)) => return replay(&runs, &why, &settings),
        model => model?,
    };
    if !settings.flags.offline && !Live::new(settings.sources()?).reachable(&settings.cancel) {
        terminal::notice("The web is out of reach, so the demo runs offline.");
        settings.flags.offline = true;
    }
    let mut session = Session::unsaved(&settings, model)?;
    session.output.trace.echo = true;
    let mut unanswered = 0;
    for (_, question) in runs.iter().flat_map(run::Run::questions) {
        session.clear();
        match session.ask(&Question::typed(question)) {
            Err(Failure::NoAnswer) => unanswered += 1,
            other => other?,
        }
    }
    if unanswered > 0 {
        terminal::notice(&format!(
            "\nThe model left {unanswered} of {} unanswered. A larger one does better.",
            runs.len()
        ));
    }
    // Seeing a small model fail at one question is part of the demo.
    if unanswered < runs.len() {
        Ok(())
    } else {
        Err(Failure::NoAnswer)
    }
}

fn live_model(settings: &Settings) -> Result<Arc<dyn Model>, Failure> {
    // Connecting to a named model succeeds with no server, so ask the server for its list first.
    if settings.provider == Provider::Ollama {
        connect::installed(settings)?;
    }
    connect::model(settings)
}

fn replay(runs: &[run::Run], why: &str, settings: &Settings) -> Result<(), Failure> {
    let go_live = "To go live: scripts/with-ollama cargo run --release -- --demo";
    terminal::notice(&format!(
        "{why}\nSo this demo is not live: it replays recordings. {go_live}"
    ));
    let mut output = Output::new(settings, &runs[0].header)?;
    for run in runs {
        terminal::plain("");
        play(run, run.entries.len(), false, &mut output, settings)?;
        // Each recording starts from an empty history, and so must its part of a new run file.
        output.event(&Event::Rewrite {
            start: 0,
            end: run.history().messages.len(),
            with: Vec::new(),
        });
    }
    terminal::notice(&format!("\nThose were recordings. {go_live}"));
    Ok(())
}

fn has_chinese_locale() -> bool {
    ["LC_ALL", "LC_MESSAGES", "LANG"]
        .into_iter()
        .find_map(env::own)
        .or_else(sys_locale::get_locale)
        .is_some_and(|name| name.starts_with("zh"))
}
