//! The real binary against a real model: `scripts/with-ollama cargo test --test live -- --ignored --skip llama_server`.
#![allow(clippy::unwrap_used)]

use std::process::{Command, Stdio};

use serde_json::Value;

/// Asks one question that no model can answer by itself, and gives the name of the model that answered.
fn round_trip(mode: &str, arguments: &[&str]) -> String {
    let home = tempfile::tempdir().unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_thinkloop"));
    command
        .args(arguments)
        .args(["--mode", mode, "--json", "--offline", "--temperature", "0"]);
    command
        .arg("What is 7919 times 613?")
        .current_dir(&home)
        .env("THINKLOOP_HOME", home.path());
    // Only Ollama's own API reports a model's size, and the test model is small.
    command
        .env("THINKLOOP_CONFIG", "off")
        .env("THINKLOOP_PROFILE", "small");
    let output = String::from_utf8(
        command
            .stdin(Stdio::null())
            .stderr(Stdio::inherit())
            .output()
            .unwrap()
            .stdout,
    )
    .unwrap();
    let events: Vec<Value> = output
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect();

    let of = |kind: &'static str| events.iter().filter(move |event| event["type"] == kind);
    assert!(of("thought").count() > 1, "the reply came in pieces");
    assert!(of("observation").any(|event| event["tool"] == "Calculator"
        && event["text"].as_str().unwrap().ends_with("= 4854347")));
    let end = of("end").next().unwrap();
    let answer = end["outcome"]["text"].as_str().unwrap().replace(',', "");
    assert!(
        answer
            .split(|c: char| !c.is_ascii_digit())
            .any(|number| number == "4854347"),
        "{end}"
    );
    assert!(end["usage"]["prompt"].as_u64().unwrap() > 0);
    events[0]["model"].as_str().unwrap().into()
}

/// Nothing else is sent in between: another prompt would evict Ollama's prefix cache, which on a CPU costs minutes.
fn on_every_wire(mode: &str) {
    let host = std::env::var("OLLAMA_HOST").unwrap_or("127.0.0.1:11434".into());
    let base = if host.contains("://") {
        host
    } else {
        format!("http://{host}")
    };
    // Only Ollama's own endpoint has a list of models to choose from.
    let model = round_trip(mode, &["--provider", "ollama"]);
    round_trip(
        mode,
        &[
            "--provider",
            "openai",
            "--base-url",
            &format!("{base}/v1"),
            "-m",
            &model,
        ],
    );
    round_trip(
        mode,
        &["--provider", "anthropic", "--base-url", &base, "-m", &model],
    );
}

#[test]
#[ignore = "needs Ollama and a model"]
fn react_on_every_wire() {
    on_every_wire("react");
}

#[test]
#[ignore = "needs Ollama and a model"]
fn calls_on_every_wire() {
    on_every_wire("calls");
}

/// Needs llama.cpp's `llama-server` at `LLAMA_SERVER`, such as `http://127.0.0.1:8080`, in place of Ollama.
#[test]
#[ignore = "needs llama-server and a model"]
fn llama_server_in_both_modes_and_on_both_wires() {
    let base = std::env::var("LLAMA_SERVER").unwrap();
    for mode in ["react", "calls"] {
        // No model is named, so the server is asked which it has.
        let model = round_trip(
            mode,
            &["--provider", "openai", "--base-url", &format!("{base}/v1")],
        );
        round_trip(
            mode,
            &["--provider", "anthropic", "--base-url", &base, "-m", &model],
        );
    }
}
