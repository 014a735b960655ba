//! Asks whether the user trusts this folder's `.env`, and remembers the answer.
//!
//! The file may have come with a cloned repository, and it can choose who gets the user's data.

use std::path::PathBuf;

use super::env::{self, Env};
use crate::cli::Failure;
use crate::cli::console::{input, terminal};
use crate::{run, text};

/// Sets `env.is_trusted` from the saved answer, or else by asking.
pub fn decide(env: &mut Env) -> Result<(), Failure> {
    if env.needing_trust().is_empty() {
        return Ok(());
    }
    env.is_trusted = match saved_answer(env) {
        Some(answer) => answer,
        None if terminal::is_attended() => ask(env)?,
        None => false,
    };
    if let Some(warning) = warning(env) {
        terminal::notice(&warning);
    }
    Ok(())
}

/// Names the values that are not used, if there are any.
pub fn warning(env: &Env) -> Option<String> {
    let names: Vec<&str> = env
        .needing_trust()
        .into_iter()
        .map(|(name, _)| name)
        .collect();
    if env.is_trusted || names.is_empty() {
        return None;
    }
    Some(format!(
        "Ignoring {} in .env, which is not trusted. To use it, run: thinkloop trust",
        names.join(", ")
    ))
}

/// `thinkloop trust [--revoke]`.
pub fn command(env: &Env, revoke: bool) -> Result<(), Failure> {
    if env.needing_trust().is_empty() {
        return terminal::print("This folder has no .env with a value that needs trust.");
    }
    save_answer(env, !revoke)?;
    let state = if revoke { "ignored" } else { "now trusted" };
    terminal::print(&format!(
        "These values in .env are {state}:{}",
        listing(env)
    ))
}

fn ask(env: &Env) -> Result<bool, Failure> {
    terminal::line(
        terminal::BOLD,
        &format!("The .env in this folder would set:{}", listing(env)),
    );
    terminal::plain("Such values decide where your questions, files and API keys go.");
    let answer = loop {
        input::discard_typed();
        match &*input::choice("Trust it? [y]es, [n]o: ").ok_or(Failure::Interrupted)? {
            "y" | "yes" => break true,
            "n" | "no" => break false,
            _ => {}
        }
    };
    save_answer(env, answer).unwrap_or_else(|problem| terminal::notice(&problem));
    Ok(answer)
}

fn listing(env: &Env) -> String {
    let line = |(name, value)| format!("\n  {name}={}", text::escaped(&env::shown(name, value)));
    env.needing_trust().into_iter().map(line).collect()
}

fn saved_answer(env: &Env) -> Option<bool> {
    let (path, question) = record(env).ok()?;
    std::fs::read_to_string(path)
        .ok()?
        .strip_prefix(&question)?
        .parse()
        .ok()
}

fn save_answer(env: &Env, answer: bool) -> Result<(), String> {
    let (path, question) = record(env)?;
    run::store::private_folder(&path.with_file_name(""))?;
    run::write_private(&path, &format!("{question}{answer}"))
}

/// The file for this folder's answer, and its first line: the folder and the values that the answer
/// is about.
fn record(env: &Env) -> Result<(PathBuf, String), String> {
    let folder = env::current_folder()?;
    let folder = folder.to_string_lossy();
    // Neither `.env` nor a relative path may choose this place, or a project could supply its own
    // answer.
    let home = env::own_folder("THINKLOOP_HOME").or_else(env::default_home);
    let home = home.ok_or(
        "There is no home folder to save the answer in. Set THINKLOOP_HOME to an absolute path.",
    )?;
    Ok((
        home.join("trust").join(text::fingerprint(&folder)),
        run::line(&(folder, env.needing_trust())),
    ))
}
