//! `thinkloop eval`.

use serde_json::{Value, json};

use crate::server::{Answer, Seen, Server};
use crate::user::{User, has};

const TASKS: &str = "\u{feff}{\"question\": \"Is it 1284?\", \"accept\": [\"1284\"], \"kind\": \"number\"}\r\n\r\n\
                     {\"question\": \"Who?\", \"accept\": [\"Ada\", \"Lovelace\"], \"kind\": \"name\"}\r\n";

/// Model `good` is always right. Model `bad` is wrong, and its service fails on the second task.
fn answer(request: &Seen) -> Answer {
    let who = request.body["messages"].as_array().unwrap().last().unwrap()["content"] == "Who?";
    let text = match (request.body["model"].as_str().unwrap(), who) {
        ("good", true) => "Ada.",
        ("good", false) => "Yes, 1,284.",
        (_, false) => "12840",
        (_, true) => return Answer::raw(400, r#"{"error":"no"}"#),
    };
    Answer::says(&if request.body["tools"].is_array() { text.into() } else { format!("Action: Finish[{text}]") })
}

#[test]
fn every_combination_is_scored_and_a_second_run_resumes() {
    let server = Server::chatting(answer);
    let user = User::of(&server);
    user.write("tasks.jsonl", TASKS);
    let command = ["eval", "tasks.jsonl", "--offline", "--mode", "react,calls", "-m", "good,bad", "--repeat", "2"];
    let ran = user.run(&command);
    let seconds = regex::Regex::new(r"\| [0-9]+\.[0-9] +\|\n").unwrap();
    insta::assert_snapshot!(seconds.replace_all(&ran.failed(0, "[16/16]").out, "| …       |\n"));
    let seeds: Vec<_> = server.chats().iter().take(4).map(|body| body["options"]["seed"].clone()).collect();
    assert_eq!(seeds, [1, 1, 2, 2]);

    let report: Value = serde_json::from_str(&user.run(&[&command[..], &["--json"]].concat()).out).unwrap();
    assert_eq!(server.chats().len(), 16 + 4, "only the tasks that the service failed on are run again");
    assert_eq!(
        (&report["combinations"][0]["right"], &report["combinations"][2]["kinds"]["name"]),
        (&json!(4), &json!({"right": 0, "total": 2}))
    );
    user.run(&["replay", report["combinations"][2]["runs"][0]["run"].as_str().unwrap()]).answered("12840");

    user.run(&["eval", "tasks.jsonl", "--offline", "-m", "good", "--without", "thought"]).failed(0, "[2/2]");
    assert_eq!(server.chats().len(), 20 + 2, "other settings are another experiment");
}

#[test]
fn a_bad_line_is_named_before_anything_runs() {
    let server = Server::chatting(answer);
    let user = User::of(&server);
    user.write("tasks.jsonl", format!("{TASKS}{{\"question\": \"x\", \"accept\": []}}\nnonsense\n"));
    user.run(&["eval", "tasks.jsonl"]).failed(2, "line 4: \"accept\" must list").traced("line 5: it is not JSON");
    assert!(server.seen().is_empty());
}

#[test]
fn with_no_file_it_runs_a_bundled_world() {
    let server = Server::chatting(|_| Answer::says("Action: Finish[Hennock]"));
    has(&User::of(&server).run(&["eval"]).out, "| 1/24 ");
    for (world, score) in [("reworded", "| 0/24 "), ("tune", "| 0/16 "), ("confirm", "| 0/16 ")] {
        has(&User::of(&server).run(&["eval", "--world", world]).out, score);
    }
    User::alone().run(&["eval", "-m", "tiny"]).failed(3, "ollama serve");
}

#[cfg(unix)]
#[test]
fn an_interrupted_evaluation_goes_on_where_it_stopped() {
    let server = Server::scripted([
        Answer::says("Action: Finish[1284]"),
        Answer::silence(),
        Answer::says("Action: Finish[Ada]"),
    ]);
    let user = User::of(&server);
    user.write("tasks.jsonl", TASKS);
    let child = user.start(&["eval", "tasks.jsonl"]);
    crate::user::wait_until(|| server.chats().len() == 2);
    crate::user::interrupt(&child);
    crate::user::finish(child).failed(130, "goes on from here");
    has(&user.run(&["eval", "tasks.jsonl"]).out, "| 2/2 ");
}
