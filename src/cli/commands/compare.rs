//! `--compare`: asks one question in both modes, and compares the costs.

use crate::Mode;
use crate::cli::chat::question::Question;
use crate::cli::chat::session::Session;
use crate::cli::console::terminal::{self, BOLD};
use crate::cli::settings::Settings;
use crate::cli::{Failure, connect};

pub fn run(settings: &Settings, question: Option<Question>) -> Result<(), Failure> {
    let question = question
        .ok_or("--compare needs a question: thinkloop --compare \"What is 17% of 8450?\"")?;
    let mut session = Session::unsaved(settings, connect::model(settings)?)?;
    let mut table = "\nmode   steps  prompt tokens  generated  seconds  outcome".to_string();
    let mut result = Ok(());
    for mode in [Mode::React, Mode::Calls] {
        terminal::line(BOLD, &format!("\n=== --mode {mode} ==="));
        session.clear();
        session.switch(session.model.clone(), mode);
        let started = std::time::Instant::now();
        let asked = session.ask(&question);
        let outcome = match asked {
            Ok(()) => "answered",
            Err(Failure::NoAnswer) => "no answer",
            Err(Failure::Service(_)) => "failed",
            Err(stop) => return Err(stop),
        };
        let tally = &session.output.tally;
        let usage = tally.by_model.values().next().copied().unwrap_or_default();
        table += &format!(
            "\n{:<5} {:>6} {:>14} {:>10} {:>8.1}  {outcome}",
            mode.to_string(),
            tally.steps,
            usage.prompt,
            usage.generated,
            started.elapsed().as_secs_f64()
        );
        result = result.and(asked);
    }
    terminal::plain(&table);
    result
}
