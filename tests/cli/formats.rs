//! The run file's format is a promise. The files in tests/data/v1 were written by version 0.1.0, from
//! scripted replies, and every later version must open them. Never edit or remake them: add more.

use serde_json::Value;

use crate::server::{Answer, Server};
use crate::user::{User, has};

const RUN: &str = include_str!("../data/v1/run.jsonl");
const CONVERSATION: &str = include_str!("../data/v1/conversation.jsonl");

/// Whether `new` has all that `old` has. It may have more fields.
fn keeps(old: &Value, new: &Value) -> bool {
    match (old, new) {
        (Value::Object(old), _) => old.iter().all(|(name, value)| keeps(value, &new[name])),
        (Value::Array(old), Value::Array(new)) => {
            old.len() == new.len() && old.iter().zip(new).all(|(old, new)| keeps(old, new))
        }
        (Value::Number(old), Value::Number(new)) => {
            (old.as_f64().unwrap() - new.as_f64().unwrap()).abs() < 1e-9
        }
        _ => old == new,
    }
}

#[test]
fn a_run_file_of_version_1_replays_with_every_field() {
    for (file, answers) in [
        (RUN, "42"),
        (CONVERSATION, "Written.\nIt holds a greeting."),
    ] {
        let user = User::alone();
        user.write("run.jsonl", file);
        user.run(&["replay", "run.jsonl"]).answered(answers);
        let again = user.run(&["replay", "run.jsonl", "--json"]).out;
        assert_eq!(again.lines().count(), file.lines().count());
        for (old, new) in file.lines().zip(again.lines()) {
            assert!(
                keeps(&old.parse().unwrap(), &new.parse().unwrap()),
                "{old}\nbecame\n{new}"
            );
        }
    }
}

#[test]
fn a_conversation_of_version_1_goes_on() {
    let server = Server::chatting(|_| Answer::says("ok"));
    let user = User::of(&server);
    user.run(&["code", "anything"]).answered("ok");
    let path = user.conversations().remove(0);
    std::fs::write(&path, CONVERSATION).unwrap();
    user.run(&["code", "-c", "Thanks."])
        .answered("ok")
        .traced("a conversation of 3 questions");
    has(&server.chats()[1].to_string(), "It holds a greeting.");
    assert!(
        std::fs::read_to_string(&path)
            .unwrap()
            .starts_with(CONVERSATION)
    );
}

#[test]
fn a_run_file_that_names_a_removed_guard_opens_with_that_guards_words() {
    let (header, events) = RUN.split_once('\n').unwrap();
    let mut header: Value = header.parse().unwrap();
    header["settings"]["without"] = serde_json::json!(["rut", "examples"]);
    let guard = r#"{"type":"guard","guard":"leads","text":"Try the first hit."}"#;
    let user = User::alone();
    user.write(
        "run.jsonl",
        format!("{header}\n{guard}\n{{\"type\":\"sub\",\"event\":{guard}}}\n{events}"),
    );
    let ran = user.run(&["replay", "run.jsonl"]);
    assert_eq!(
        ran.answered("42")
            .trace
            .matches("(leads): Try the first hit.")
            .count(),
        2
    );
    has(
        &user.run(&["replay", "run.jsonl", "--json"]).out,
        r#""without":["rut","examples"]"#,
    );
}
