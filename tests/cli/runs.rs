//! Run files, replay and the demo.

use serde_json::Value;

use crate::server::{Answer, Server};
use crate::user::{User, has, lacks};

fn recorded() -> (User, Server, crate::user::Ran) {
    let server = Server::saying(&[
        "Oops",
        "Thought: 加法\nAction: Calculator[2+3]\nObservation: invented",
        "Action: Finish[5]",
    ]);
    let user = User::of(&server);
    let ran = user.run(&["--record", "run.jsonl", "Q"]);
    (user, server, ran)
}

#[test]
fn one_fold_over_the_file_rebuilds_every_request() {
    let (user, server, ran) = recorded();
    lacks(&ran.answered("5").trace, "invented");
    has(&user.read("run.jsonl"), "invented");
    let (mut opening, mut history, mut requests) = (Vec::new(), Vec::new(), Vec::new());
    let said = |message: &Value| (message["role"].clone(), message["content"].clone());
    let all = |messages: &Value| {
        messages
            .as_array()
            .unwrap()
            .iter()
            .map(said)
            .collect::<Vec<_>>()
    };
    for line in user.read("run.jsonl").lines() {
        let event: Value = serde_json::from_str(line).unwrap();
        let at = |name: &str| event[name].as_u64().unwrap() as usize;
        match event["type"].as_str().unwrap() {
            "prompt" => opening = all(&event["messages"]),
            "message" => history.push(said(&event["message"])),
            "rewrite" => drop(history.splice(at("start")..at("end"), all(&event["with"]))),
            "reply" => requests.push([opening.clone(), history.clone()].concat()),
            _ => {}
        }
    }
    assert_eq!(
        requests,
        server
            .chats()
            .iter()
            .map(|body| all(&body["messages"]))
            .collect::<Vec<_>>()
    );
}

#[test]
fn a_replay_shows_the_same_trace_however_the_file_was_saved() {
    let (user, _, ran) = recorded();
    let (profile, steps) = ran.trace.split_once('\n').unwrap();
    let clean = user.read("run.jsonl");
    let utf16 = format!("\u{feff}{clean}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let windows = format!("\u{feff}{}", clean.replace('\n', "\r\n\r\n"));
    for bytes in [
        clean.clone().into_bytes(),
        utf16,
        windows.into_bytes(),
        format!("{clean}{{\"type\":\"mess").into_bytes(),
    ] {
        user.write("copy.jsonl", bytes);
        user.run(&["replay", "copy.jsonl"])
            .answered("5")
            .traced("recorded with tiny")
            .traced(profile)
            .traced(steps);
    }
}

#[test]
fn a_file_that_cannot_be_read_says_why() {
    let (user, ..) = recorded();
    let clean = user.read("run.jsonl");
    for (text, cause) in [
        (
            clean.replacen("\"version\":1", "\"version\":9", 1),
            "format version 9",
        ),
        (
            clean.replacen("{\"type\":\"question\"", "{oops", 1),
            "line 3 is damaged",
        ),
        ("My notes".into(), "run file's header"),
    ] {
        user.write("bad.jsonl", text);
        user.run(&["replay", "bad.jsonl"]).failed(2, cause);
    }
    user.run(&["--record", "bad.jsonl", "Q"])
        .failed(2, "is not a run file");
    assert_eq!(user.read("bad.jsonl"), "My notes");
}

#[test]
fn json_prints_the_run_file() {
    let server = Server::saying(&["Action: Finish[ok]"]);
    let user = User::of(&server);
    assert_eq!(
        user.run(&["--json", "--record", "run.jsonl", "Q"]).out,
        user.read("run.jsonl")
    );
    has(
        user.read("run.jsonl").lines().last().unwrap(),
        r#""outcome":{"kind":"answered","text":"ok"}"#,
    );
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_reported() {
    User::of(&Server::saying(&["Action: Finish[ok]"]))
        .run(&["--record", "/dev/full", "Q"])
        .failed(2, "Free some space");
}

#[test]
fn with_no_ollama_the_demo_replays_labelled_recordings() {
    let label = "Replay of a run recorded with smollm3:3b on 20";
    for (locale, question) in [("en_US.UTF-8", "Einstein"), ("zh_CN.UTF-8", "爱因斯坦")] {
        let ran = User::alone().with("LANG", locale).run(&["--demo"]);
        ran.failed(0, question)
            .traced("not live")
            .traced("scripts/with-ollama");
        assert_eq!(
            (ran.trace.matches(label).count(), ran.out.lines().count()),
            (4, 4)
        );
        for fault in ["Warning", "Error", "Malformed", "Guard (repeats)"] {
            assert!(!ran.trace.contains(fault), "{}", ran.trace);
        }
    }
}

#[test]
fn the_live_demo_fails_only_if_nothing_is_answered() {
    let server = Server::saying(&["Action: Finish[ok]", "", "", "", "", "", "", ""]);
    let demo = ["--demo", "--offline", "--without", "correction"];
    User::of(&server)
        .run(&demo)
        .answered("ok")
        .traced("left 3 of 4 unanswered");
    User::of(&server)
        .run(&demo)
        .failed(1, "left 4 of 4 unanswered");
}

#[test]
fn the_live_demo_goes_offline_when_the_web_is_out_of_reach() {
    let server = Server::chatting(|request| {
        match request.body["messages"].as_array().unwrap().last().unwrap()["content"].as_str() {
            Some(said) if said.starts_with("Observation") => Answer::says("Action: Finish[ok]"),
            _ => Answer::says("Action: GetWeather[北京]"),
        }
    });
    let user = User::of(&server).with("THINKLOOP_SEARXNG_URL", &crate::server::nobody());
    user.run(&["--demo", "--lang", "zh"])
        .answered("ok\nok\nok\nok")
        .traced("out of reach")
        .traced("(sample data)")
        .traced("爱因斯坦");
    assert_eq!(
        server.messages(0).len(),
        server.messages(6).len(),
        "each question starts afresh"
    );
}
