//! `replay --fork`.

use serde_json::{Value, json};

use crate::server::{Answer, Server};
use crate::user::{Ran, User, has, lacks};

fn fork(user: &User, step: &str, text: &str, more: &[&str]) -> Ran {
    user.run(
        &[
            &["replay", "run.jsonl", "--fork", step, "--observation", text],
            more,
        ]
        .concat(),
    )
}

fn record(server: &Server, more: &[&str]) -> User {
    let user = User::of(server);
    assert_eq!(
        user.run(&[&["--record", "run.jsonl"], more].concat())
            .status,
        0
    );
    user
}

#[test]
fn the_next_request_differs_from_the_recorded_one_only_in_the_observation() {
    let (first, second) = ("Action: Calculator[1+1]", "Action: Calculator[7*11]");
    let server = Server::saying(&[first, second, "Action: Finish[77]", "Action: Finish[-98]"]);
    let user = User::of(&server);
    user.write("system.txt", "A prompt that the fork is not given.");
    let settings = [
        "--seed",
        "5",
        "--temperature",
        "0",
        "--context",
        "4000",
        "--without",
        "stop",
        "--max-steps",
        "7",
    ];
    user.run(
        &[
            &["--record", "run.jsonl", "--system", "system.txt", "Q"],
            &settings[..],
        ]
        .concat(),
    )
    .answered("77");

    let user = user.with("OLLAMA_MODEL", "");
    let ran = fork(&user, "2", "-98", &["--record", "fork.jsonl"]);
    ran.answered("-98")
        .traced("Fork: The tool had said: 7 * 11 = 77")
        .traced("Step 3/7")
        .traced("3 steps, 300 prompt");
    let chats = server.chats();
    assert_eq!(
        chats.len(),
        4,
        "the first two steps are not asked for again"
    );
    assert_eq!(
        chats[3].to_string(),
        chats[2]
            .to_string()
            .replace("Observation: 7 * 11 = 77", "Observation: -98")
    );

    user.run(&["replay", "fork.jsonl"])
        .answered("-98")
        .traced("It is a fork: a result of step 2 was replaced");
    let page = user.run(&["view", "fork.jsonl"]).out;
    has(
        &page,
        "Calculator had said</b><div class=\"text\">7 * 11 = 77<",
    );
}

#[test]
fn one_of_several_results_changes_and_each_call_keeps_its_own() {
    let calls = ["1+1", "2+2", "3+3"].map(|sum| ("Calculator", json!({"expression": sum})));
    let server = Server::scripted([
        Answer::calls(&calls),
        Answer::says("ok"),
        Answer::says("forked"),
    ]);
    let user = record(&server, &["--mode", "calls", "Q"]);
    fork(&user, "1", "five", &["--result", "2"]).answered("forked");
    let mut expected = server.messages(1);
    let at = expected.len() - 2;
    expected[at]["content"] = json!("five");
    assert_eq!(server.messages(2), expected);
    fork(&user, "1", "x", &["--result", "4"]).failed(2, "Its last is --result 3");
}

#[test]
fn the_guards_go_on_from_the_changed_result() {
    let search = "Action: Search[Newton]";
    let replies = [
        search,
        "Action: Finish[ok]",
        search,
        "Action: ReadWeb[1]",
        "Action: Search[Earth]",
        "Action: ReadWeb[1]",
    ];
    let server = Server::saying(&[&replies[..], &["Action: Finish[done]"]].concat());
    let user = record(&server, &["--offline", "Who was Isaac Newton?"]);
    fork(
        &user,
        "1",
        "[1] Somebody else (https://sample.test/albert-einstein)",
        &[],
    )
    .answered("done");
    has(&server.last_said(2), "Somebody else");
    has(&server.last_said(3), "You already did this");
    has(&server.last_said(4), "theory of relativity");
    has(&server.last_said(6), "third planet");
}

#[test]
fn a_conversation_forks_at_its_last_question_unless_another_is_named() {
    let replies = [
        "Action: Calculator[1+1]",
        "Action: Finish[2]",
        "Action: Calculator[2+2]",
        "Action: Finish[4]",
    ];
    let server =
        Server::saying(&[&replies[..], &["Action: Finish[a]", "Action: Finish[b]"]].concat());
    let user = record(&server, &["First"]);
    user.run(&["-c", "Second"]).answered("4");
    std::fs::copy(&user.conversations()[0], user.path("run.jsonl")).unwrap();
    fork(&user, "1", "new", &[]).answered("2\na");
    assert_eq!(
        server.messages(4)[server.messages(4).len() - 3]["content"],
        "Second"
    );
    fork(&user, "1", "new", &["--question", "1"]).answered("b");
    lacks(&server.chats()[5].to_string(), "Second");
    fork(&user, "1", "new", &["--question", "3"]).failed(2, "Its last is --question 2");
}

#[test]
fn a_coding_run_goes_on_with_the_coding_tools() {
    let read = |name| Answer::calls(&[("read_file", json!({"path": name}))]);
    let server = Server::scripted([
        read("a.txt"),
        Answer::says("ok"),
        read("b.txt"),
        Answer::says("forked"),
    ]);
    let user = record(&server, &["code", "Look"]);
    user.write("b.txt", "beta");
    fork(&user, "1", "See b.txt", &[])
        .answered("forked")
        .traced("this folder's files")
        .traced("beta");
}

#[test]
fn another_model_or_a_person_can_take_over_and_the_file_says_who_wrote_what() {
    let server = Server::saying(&[
        "Action: Calculator[1+1]",
        "Action: Finish[2]",
        "Action: Finish[3]",
    ]);
    let user = record(&server, &["Q"]);
    let header =
        |ran: &Ran| serde_json::from_str::<Value>(ran.out.lines().next().unwrap()).unwrap();
    let other = header(&fork(&user, "1", "3", &["-m", "other", "--json"]));
    assert_eq!(
        (&other["model"], &server.chats()[2]["model"]),
        (&json!("other"), &json!("other"))
    );
    assert_eq!(
        other["forks"],
        json!([{"step": 1, "observation": 1, "was": "1 + 1 = 2", "model": "tiny"}])
    );

    let user = user
        .with("OLLAMA_HOST", &crate::server::nobody())
        .with("OLLAMA_MODEL", "");
    fork(&user, "1", "3", &[]).failed(3, "--provider human");
    let human = [
        "replay",
        "run.jsonl",
        "--fork",
        "1",
        "--observation",
        "3",
        "--provider",
        "human",
    ];
    user.pipe("Action: Finish[three]", &human)
        .answered("three")
        .traced("+   Observation: 3");
}

#[test]
fn a_fork_that_cannot_be_made_says_why_and_leaves_the_run_alone() {
    let server = Server::saying(&[
        "Action: Calculator[1+1]",
        "Oops",
        "Action: Calculator[2+2]",
        "Action: Finish[4]",
    ]);
    let user = record(&server, &["Q"]);
    let before = user.read("run.jsonl");
    for step in ["2", "4", "99"] {
        fork(&user, step, "x", &[]).failed(2, "Fork at one of these steps: 1, 3.");
    }
    fork(&user, "0", "x", &[]).failed(2, "from 1 up");
    fork(&user, "1", " ", &[]).failed(2, "--observation is empty");
    fork(&user, "3", "x", &["--max-steps", "3"]).failed(2, "at least 4");
    fork(&user, "1", "x", &["--mode", "calls"]).failed(2, "Leave out --mode");
    fork(&user, "1", "x", &["--without", "examples"]).failed(2, "Leave out --without");
    fork(&user, "1", "x", &["--record", "./run.jsonl"]).failed(2, "another name");
    user.run(&["replay", "run.jsonl", "--fork", "1"])
        .failed(2, "--observation");
    assert_eq!((user.read("run.jsonl"), server.chats().len()), (before, 4));
}
