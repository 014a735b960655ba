//! Lesson 3 in Python, against a server that replays the recordings of the Rust.

use std::process::Command;

use serde_json::{Value, json};

use crate::run::{Server, lesson, without_settings};
use crate::{read, root};

fn agent(question: &str, variables: &[(&str, &str)]) -> String {
    let mut command = Command::new(if cfg!(windows) { "python" } else { "python3" });
    without_settings(&mut command)
        .envs(variables.iter().copied())
        .env("no_proxy", "127.0.0.1");
    command
        .args(["-B", "-X", "utf8"])
        .arg(root().join("lessons/03_loop/agent.py"))
        .arg(question);
    let output = command
        .output()
        .expect("this test needs Python 3.10 or later");
    String::from_utf8([output.stdout, output.stderr].concat())
        .unwrap()
        .replace("\r\n", "\n")
}

fn completion(message: &Value) -> (u16, String) {
    (200, json!({"choices": [{"message": message}]}).to_string())
}

#[test]
fn it_sends_the_same_messages_as_the_rust_and_prints_the_same() {
    for file in ["lamps.jsonl", "chairs-zh.jsonl"] {
        let recording = read(&root().join("lessons/03_loop/recordings").join(file));
        let lines: Vec<Value> = recording
            .lines()
            .map(|line| serde_json::from_str(line).unwrap())
            .collect();
        let question = lines[0]["question"].as_str().unwrap().to_string();
        let server = Server::answering(&[], move |request| {
            let line = lines
                .iter()
                .find(|line| line["request"]["messages"] == request["messages"]);
            line.map_or((400, "not recorded".into()), |line| {
                completion(&line["chunks"][0]["message"])
            })
        });
        let rust = lesson("03_loop", &[&question], "", &[]).text;
        let (_label, rust) = rust.split_once('\n').unwrap();
        assert_eq!(agent(&question, &[("OLLAMA_HOST", &server.url)]), rust);
        assert!(
            server.requests()[0]
                .0
                .starts_with("POST /v1/chat/completions")
        );
    }
}

#[test]
fn a_hosted_service_gets_the_key_and_no_options_and_its_text_is_never_run() {
    let replies = [
        "Action: Calculator[print(1)]\nObservation: 1",
        "Action: Calculator[-(1 + 2) / 4]",
    ];
    let server = Server::new(
        &[],
        replies
            .map(|reply| completion(&json!({"content": reply})))
            .into(),
    );
    let text = agent(
        "Q",
        &[
            ("OPENAI_BASE_URL", &server.url),
            ("OPENAI_API_KEY", "sk-1"),
            ("THINKLOOP_MODEL", "big"),
        ],
    );
    for part in [
        "[print(1)]\nObservation: Error: cannot",
        "Observation: -0.75\n",
        "No reply from big",
    ] {
        assert!(text.contains(part), "{text}");
    }
    let (head, request) = &server.requests()[0];
    assert!(
        head.contains("Bearer sk-1") && request.as_object().unwrap().len() == 2,
        "{head}\n{request}"
    );
}

#[test]
fn it_is_forty_lines() {
    assert_eq!(
        read(&root().join("lessons/03_loop/agent.py"))
            .lines()
            .count(),
        40
    );
}
