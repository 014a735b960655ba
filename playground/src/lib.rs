//! thinkloop's loop for a web page. `page/` shows it, and `scripts/site` builds both into one file.
//!
//! The loop blocks until the model replies, and a page must not block. So after each reply the page
//! runs the whole question again, with all the replies so far. The run stops at the first request
//! that has no reply yet. This also makes it easy to step back, or to change a setting.

mod exports;
mod ollama;
mod player;

use std::sync::Arc;

use serde::Deserialize;
use serde_json::{Value, json};
use thinkloop::{Agent, Guard, Mode, Profile, tools};

use player::{Given, Player, WINDOW};

const MAX_STEPS: usize = 10;

#[derive(Deserialize)]
struct Input {
    question: String,
    mode: Mode,
    profile: String,
    without: Vec<Guard>,
    replies: Vec<Given>,
    /// For the run file. WebAssembly has no clock.
    date: String,
}

/// Runs the question in the JSON `input`, as far as its replies go.
///
/// The result has the `events`, with each request among them, and the `run_file`. While a reply is
/// missing, it also has the `ollama_request` that would ask a model for that reply.
pub fn run(input: &[u8]) -> Result<Value, serde_json::Error> {
    let input: Input = serde_json::from_slice(input)?;
    let profile = match &*input.profile {
        "small" => Profile::small(),
        _ => Profile::standard(),
    };
    let mut tools = tools::offline();
    tools.retain(|tool| tool.spec().name() != "GetCurrentTime");

    let player = Arc::new(Player::new(input.replies.clone()));
    let mut agent = Agent::new(player.clone()).profile(profile).mode(input.mode);
    agent = agent.tools(tools).max_steps(MAX_STEPS);
    for guard in &input.without {
        agent = agent.without(*guard);
    }
    let mut lines = Vec::new();
    // The player never fails. When its replies run out, it cancels the question.
    _ = agent.ask(&input.question, |event| {
        lines.push(format!("{}\n", json!(event)));
        player.record(json!(event));
    });

    let state = player.state();
    let header = header(&input, &input.replies[..state.used]);
    Ok(json!({
        "events": state.events,
        "replies_used": state.used,
        "ollama_request": state.unanswered.as_ref().map(ollama::request),
        "run_file": format!("{header}\n{}", lines.concat()),
    }))
}

/// The first line of a run file. It names a model only if that model wrote every reply.
fn header(input: &Input, replies: &[Given]) -> Value {
    let first = replies.first().and_then(Given::model);
    let (provider, model) = match first {
        Some(model) if replies.iter().all(|reply| reply.model() == first) => ("ollama", model),
        _ => ("human", "human"),
    };
    let settings = json!({
        "mode": input.mode,
        "max_steps": MAX_STEPS,
        "context": WINDOW,
        "without": input.without,
        "profile": {"name": input.profile, "reason": "from the playground", "given": true},
        "offline": true,
    });
    json!({"type": "run", "version": 1, "date": input.date, "provider": provider, "model": model, "settings": settings})
}
