//! What `thinkloop code` does about the ways in which a small model goes wrong.

use serde_json::{Value, json};

use crate::server::{Answer, Server};
use crate::user::{User, has, lacks};

const CONFIG: &str = "HOST = 'h'\nPORT = 80\n";

fn read() -> (&'static str, Value) {
    ("read_file", json!({"path": "config.txt"}))
}

fn write(content: &str) -> (&'static str, Value) {
    ("write_file", json!({"path": "config.txt", "content": content}))
}

fn user_of(server: &Server) -> User {
    let user = User::of(server);
    user.write("config.txt", CONFIG);
    user
}

#[cfg(unix)]
#[test]
fn the_first_request_is_short() {
    let server = Server::saying(&["ok"]);
    let trace = user_of(&server).run(&["code", "Q"]).trace;
    let meter = regex::Regex::new(r"([0-9]+)/8192 tokens").unwrap().captures(&trace).unwrap();
    assert!(meter[1].parse::<usize>().unwrap() <= 1000, "{trace}");

    let tools = server.chats()[0]["tools"].as_array().unwrap().clone();
    let lines: Vec<_> =
        tools.iter().map(|tool| &tool["function"]).chain(&server.messages(0)).map(Value::to_string).collect();
    let varying = regex::Regex::new(r"Working folder: .*?Git").unwrap();
    insta::assert_snapshot!("first_request_code", varying.replace(&lines.join("\n"), "Working folder: … Git"));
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
    lacks(&user.run(&["code", "-y", "go"]).answered("Now it is.").trace, "Warning");
    has(&server.last_said(1), "had not read all");
    has(&server.last_said(2), "No file has changed");
    assert_eq!(user.read("config.txt"), CONFIG.replace("80", "90"));
}

#[cfg(unix)]
#[test]
fn the_model_is_told_once_and_only_of_what_it_can_mend() {
    let miss = || ("edit_file", json!({"path": "config.txt", "old": "port: 80", "new": "port: 90"}));
    let bash = |command: &str| ("bash", json!({"command": command}));
    let create = |path: &str| ("write_file", json!({"path": path, "content": "x"}));
    for (calls, flag, requests, warned) in [
        (vec![miss(), bash("cat config.txt")], "-y", 3, true),
        (vec![("edit_file", json!({"path": "config.txt"}))], "-y", 3, true),
        (vec![miss(), bash("echo more >> config.txt")], "-y", 2, false),
        (vec![miss(), create("new")], "-y", 2, false),
        (vec![miss(), create("new")], "--offline", 2, true),
        (vec![create("../outside")], "-y", 2, true),
        (vec![read()], "-y", 2, true),
    ] {
        let server = Server::scripted([Answer::calls(&calls), Answer::says("Done."), Answer::says("Done.")]);
        let ran = user_of(&server).run(&["code", flag, "go"]);
        let was_warned = ran.answered("Done.").trace.contains("Warning: no file was changed");
        assert_eq!((server.chats().len(), was_warned), (requests, warned), "{}", ran.trace);
    }
}

#[test]
fn what_was_seen_goes_with_the_conversation() {
    let turns = [read(), write("one\n"), write("two\n"), write("three\n")];
    let server = Server::scripted(turns.into_iter().flat_map(|call| [Answer::calls(&[call]), Answer::says("ok")]));
    let user = user_of(&server);
    user.run(&["code", "look"]).answered("ok");
    user.run(&["code", "-c", "-y", "it was read"]).answered("ok");
    user.run(&["code", "-c", "-y", "it was written"]).answered("ok");
    user.run(&["code", "-y", "--without", "unchanged", "a new conversation"]).answered("ok");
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
    user.run(&["code", "-y", "--without", "unchanged", "go"]).answered("ok");
    assert_eq!(user.read("config.txt"), CONFIG);
}

#[test]
fn the_user_is_warned_of_a_file_that_is_left_broken() {
    let edit = ("edit_file", json!({"path": "a.json", "old": "]", "new": ",]"}));
    let server = Server::scripted([Answer::calls(&[edit]), Answer::says("ok")]);
    let user = User::of(&server);
    user.write("a.json", "[1]");
    user.run(&["code", "-y", "go"]).answered("ok").traced("a.json has a syntax error now");
}

#[test]
fn a_claim_with_no_call_is_sent_back_once_and_an_answer_is_not() {
    for (request, reply, requests) in [
        ("Set the port to 90.", "I have changed the port.", 2),
        ("把端口改成 90。", "已把端口改成 90。", 2),
        ("What did you do?", "I changed the port.", 1),
        ("Explain config.txt.", "It sets the host and the port.", 1),
    ] {
        let server = Server::saying(&[reply, reply]);
        user_of(&server).run(&["code", "-y", request]).answered(reply).traced("no file was changed");
        assert_eq!(server.chats().len(), requests, "{request}");
    }
}

#[test]
fn a_test_is_not_rewritten_before_the_code_that_it_tests_is_read() {
    let test = "import sums\nassert sums.add(1, 1) == 2\n";
    let read = |path: &str| Answer::calls(&[("read_file", json!({"path": path}))]);
    let edit = || Answer::calls(&[("edit_file", json!({"path": "test_sums.py", "old": "== 2", "new": "== 0"}))]);
    let server = Server::scripted([read("test_sums.py"), edit(), read("sums.py"), edit(), Answer::says("ok")]);
    let user = User::of(&server);
    user.write("test_sums.py", test);
    user.write("sums.py", "def add(a, b):\n    return a - b\n");
    user.run(&["code", "-y", "go"]).answered("ok");
    has(&server.last_said(1), "If it fails, read sums.py");
    has(&server.last_said(2), "is a test, so it was left as it is");
    assert_eq!(user.read("test_sums.py"), test.replace("== 2", "== 0"));
}
