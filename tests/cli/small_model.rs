//! What `thinkloop code` does about the ways in which a small model goes wrong.

use serde_json::{Value, json};

use crate::server::{Answer, Server};
use crate::user::{User, has, lacks};

const CONFIG: &str = "HOST = 'h'\nPORT = 80\n";

fn read() -> (&'static str, Value) {
    ("read_file", json!({"path": "config.txt"}))
}

fn write(content: &str) -> (&'static str, Value) {
    (
        "write_file",
        json!({"path": "config.txt", "content": content}),
    )
}

fn user_of(server: &Server) -> User {
    let user = User::of(server);
    user.write("config.txt", CONFIG);
    user
}

#[cfg(unix)]
#[test]
fn the_first_request_is_short() {
    let server = Server::saying(&["Action: Finish[ok]"]);
    let trace = user_of(&server)
        .run(&["code", "--profile", "small", "Q"])
        .trace;
    let meter = regex::Regex::new(r"([0-9]+)/8192 tokens")
        .unwrap()
        .captures(&trace)
        .unwrap();
    assert!(meter[1].parse::<usize>().unwrap() <= 1000, "{trace}");

    let lines: Vec<_> = server.messages(0).iter().map(Value::to_string).collect();
    let varying = regex::Regex::new(r"Platform: .*?Git").unwrap();
    insta::assert_snapshot!(
        "first_request_code",
        varying.replace(&lines.join("\n"), "Platform: … Git")
    );
}

#[test]
fn a_blind_write_is_refused_and_the_claim_that_follows_is_sent_back() {
    let server = Server::scripted([
        Answer::calls(&[read(), write("PORT = 90\n")]),
        Answer::says("Changed."),
        Answer::calls(&[write("HOST = 'h'\nPORT = 90\n")]),
        Answer::says("Now it is."),
    ]);
    let user = user_of(&server);
    lacks(
        &user
            .run(&["code", "-y", "--profile", "small", "--mode", "calls", "go"])
            .answered("Now it is.")
            .trace,
        "Warning",
    );
    has(&server.last_said(1), "had not read all");
    has(&server.last_said(2), "Your last call failed");
    assert_eq!(user.read("config.txt"), CONFIG.replace("80", "90"));
}

#[test]
fn only_a_failed_write_brings_a_warning_and_only_the_small_profile_sends_the_answer_back() {
    let miss = || {
        (
            "edit_file",
            json!({"path": "config.txt", "old": "port: 80", "new": "port: 90"}),
        )
    };
    let create = |path: &str| ("write_file", json!({"path": path, "content": "x"}));
    for (calls, flag, has_failed) in [
        (vec![miss(), read()], "-y", true),
        (
            vec![("edit_file", json!({"path": "config.txt"}))],
            "-y",
            true,
        ),
        (vec![create("../outside")], "-y", true),
        (vec![miss(), create("new")], "-y", false),
        (vec![create("refused")], "--offline", false),
        (vec![read()], "-y", false),
    ] {
        for (profile, retries) in [("standard", 0), ("small", usize::from(has_failed))] {
            let server = Server::scripted([
                Answer::calls(&calls),
                Answer::says("Done."),
                Answer::says("Done."),
            ]);
            let ran = user_of(&server).run(&[
                "code",
                flag,
                "--profile",
                profile,
                "--mode",
                "calls",
                "go",
            ]);
            let was_warned = ran.answered("Done.").trace.contains("Warning");
            assert_eq!(
                (server.chats().len(), was_warned),
                (2 + retries, has_failed),
                "{}",
                ran.trace
            );
        }
    }
}

#[test]
fn what_was_seen_goes_with_the_conversation() {
    let turns = [read(), write("one\n"), write("two\n"), write("three\n")];
    let server = Server::scripted(
        turns
            .into_iter()
            .flat_map(|call| [Answer::calls(&[call]), Answer::says("ok")]),
    );
    let user = user_of(&server);
    user.run(&["code", "look"]).answered("ok");
    user.run(&["code", "-c", "-y", "it was read"])
        .answered("ok");
    user.run(&["code", "-c", "-y", "it was written"])
        .answered("ok");
    user.run(&["code", "-y", "--without", "unchanged", "a new conversation"])
        .answered("ok");
    assert_eq!(user.read("config.txt"), "two\n");
}

#[test]
fn a_sub_agent_has_not_seen_what_its_parent_read() {
    let server = Server::scripted([
        Answer::calls(&[read()]),
        Answer::calls(&[("agent", json!({"task": "rewrite it"}))]),
        Answer::calls(&[write("lost\n")]),
        Answer::says("ok"),
        Answer::says("ok"),
    ]);
    let user = user_of(&server);
    user.run(&["code", "-y", "--without", "unchanged", "go"])
        .answered("ok");
    assert_eq!(user.read("config.txt"), CONFIG);
}

#[test]
fn the_user_is_warned_of_a_file_that_is_left_broken() {
    let edit = (
        "edit_file",
        json!({"path": "a.json", "old": "]", "new": ",]"}),
    );
    let server = Server::scripted([Answer::calls(&[edit]), Answer::says("ok")]);
    let user = User::of(&server);
    user.write("a.json", "[1]");
    user.run(&["code", "-y", "go"])
        .answered("ok")
        .traced("a.json has a syntax error now");
}

#[test]
fn the_words_of_a_request_or_an_answer_never_send_the_answer_back() {
    for (request, reply) in [
        ("Make a list of what is wrong.", "1. No tests."),
        ("Summarise the last commit.", "An option has been added."),
        ("总结一下最近的更新。", "已添加类型标注。"),
    ] {
        let server = Server::saying(&[reply]);
        let arguments = [
            "code",
            "-y",
            "--profile",
            "small",
            "--mode",
            "calls",
            request,
        ];
        lacks(
            &user_of(&server).run(&arguments).answered(reply).trace,
            "Warning",
        );
    }
}

#[cfg(unix)]
#[test]
fn a_command_may_be_repeated_but_the_same_read_or_the_same_error_ends_the_run() {
    let miss = (
        "edit_file",
        json!({"path": "config.txt", "old": "none", "new": "x"}),
    );
    let wait = ("bash", json!({"command": "cat flag"}));
    for (call, is_stuck) in [(wait, false), (read(), true), (miss, true)] {
        let server = Server::scripted(
            (0..5)
                .map(|_| Answer::calls(std::slice::from_ref(&call)))
                .chain([Answer::says("ok")]),
        );
        let trace = user_of(&server).run(&["code", "-y", "go"]).trace;
        assert_eq!(trace.contains("Guard (wrap-up)"), is_stuck, "{trace}");
    }
}
