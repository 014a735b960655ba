//! Lesson 14. The Model Context Protocol (MCP): another program describes tools and runs them.

mod client;
mod server;
#[path = "../10_editing/service.rs"]
mod service;
#[path = "../support/mod.rs"]
mod support;

use client::Client;
use serde_json::Value;
use service::Call;
use support::{Lesson, Result, message, read_line, show};

const QUESTION: &str = "When it is 09:30 in Shanghai, what time is it in Kathmandu?";
const PROMPT: &str = "Use tools if you have any. Answer in one sentence.";
/// A made-up exchange, with a made-up tool.
/// Without it, our small model writes about a call and makes none.
const EXAMPLE: &str = include_str!("example.json");
const MAX_STEPS: usize = 5;

fn main() -> Result<()> {
    let lesson = Lesson::start_openai(QUESTION, &["--no-server"])?;
    show("Question", &lesson.question);
    if lesson.flag("--no-server") {
        let history = [message("system", PROMPT), message("user", &lesson.question)];
        show(
            "Answer",
            service::content(&service::chat(&lesson, &history, &[])?),
        );
        return Ok(());
    }

    let own = std::env::var("MCP_SERVER")
        .ok()
        .filter(|command| !command.trim().is_empty());
    let mut client = Client::connect(&lesson, own)?;
    let tools = client.list()?;
    let names: Value = tools
        .iter()
        .map(|tool| tool["function"]["name"].clone())
        .collect();
    show("Tools", &names.to_string());

    let mut history = vec![message("system", PROMPT)];
    history.extend(serde_json::from_str::<Vec<Value>>(EXAMPLE)?);
    history.push(message("user", &lesson.question));
    // Lesson 10's loop.
    for _ in 0..MAX_STEPS {
        let reply = service::chat(&lesson, &history, &tools)?;
        history.push(reply.clone());

        let calls = service::calls(&reply);
        if calls.is_empty() {
            show("Answer", service::content(&reply));
            return Ok(());
        }
        for call in calls {
            show("Call", &format!("{} {}", call.name, call.arguments));
            let answer = service::answer(&call, run(&mut client, &call));
            show("Result", service::content(&answer));
            history.push(answer);
        }
    }
    Err("Out of steps, with no answer.".into())
}

fn run(client: &mut Client, call: &Call) -> Result<String> {
    // The lesson's server only tells the time. Yours could do anything, so ask, as in lesson 11.
    if client.own.is_some()
        && !matches!(
            read_line("Allow this call? [y/N] ").to_lowercase().as_str(),
            "y" | "yes"
        )
    {
        return Err("the user did not allow this call. Do not try it another way.".into());
    }
    client.call(&call.name, &call.arguments)
}
