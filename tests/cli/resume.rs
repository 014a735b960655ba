//! What `-c` and a fork keep of a run's settings, and what a run file may not decide.

use serde_json::{Value, json};

use crate::server::{Answer, Server};
use crate::settings::echo;
use crate::user::{User, lacks};

/// The settings with which a question is really asked.
fn settings(user: &User, arguments: &[&str]) -> Value {
    let ran = user.run(&[arguments, &["--json"]].concat());
    assert_eq!(ran.status, 0, "{}", ran.trace);
    serde_json::from_str::<Value>(ran.out.lines().next().unwrap()).unwrap()["settings"].take()
}

/// A new folder with a note in it, as the header names it.
fn notes(user: &User, name: &str) -> Value {
    std::fs::create_dir(user.path(name)).unwrap();
    user.write(&format!("{name}/note.md"), "The boiler is serviced in May.");
    json!([user.path(name).canonicalize().unwrap()])
}

#[test]
fn a_conversation_stays_offline_and_keeps_its_window_until_a_flag_changes_it() {
    let server = echo();
    let user = User::of(&server).with("THINKLOOP_CONTEXT", "7000");
    user.run(&["--offline", "--context", "5001", "Q"])
        .answered("tiny 5001");
    user.run(&["-c", "-m", "other", "Q"])
        .answered("other 5001")
        .traced("Offline: ");
    assert_eq!(user.conversations().len(), 1);
    user.run(&["-c", "--context", "5002", "Q"])
        .answered("tiny 5002");
    user.run(&["-c", "Q"])
        .answered("tiny 5002")
        .traced("Offline: ")
        .traced("of 3 questions");
    lacks(&user.run(&["Q"]).answered("tiny 7000").trace, "Offline");
    user.run(&["-c", "--offline", "Q"]);
    user.run(&["-c", "Q"]).traced("Offline: ");
}

#[test]
fn a_window_that_was_the_models_is_not_forced_on_another() {
    let (server, hosted) = (
        echo(),
        Server::chatting(|_| crate::hosted::anthropic_says("Action: Finish[ok]")),
    );
    let user = User::of(&server);
    user.run(&["Q"]).answered("tiny 8192");
    assert_eq!(
        settings(
            &user,
            &[
                "-c",
                "--provider",
                "anthropic",
                "--base-url",
                &hosted.url,
                "Q"
            ]
        )["context"],
        200_000
    );
}

#[test]
fn a_conversation_keeps_its_folders_and_says_if_one_is_gone() {
    let server = echo();
    let user = User::of(&server);
    let (first, second) = (notes(&user, "first"), notes(&user, "second"));
    settings(&user, &["--docs", "first", "--web", "Q"]);
    let kept = settings(&user, &["-c", "Q"]);
    assert_eq!((&kept["docs"], &kept["web"]), (&first, &json!(true)));
    settings(&user, &["-c", "--docs", "second", "Q"]);
    let kept = settings(&user, &["-c", "Q"]);
    assert_eq!((&kept["docs"], &kept["web"]), (&second, &Value::Null));
    std::fs::remove_dir_all(user.path("second")).unwrap();
    user.run(&["-c", "Q"])
        .failed(2, "is gone. Give its new place with --docs");
}

#[test]
fn a_store_that_may_have_come_with_a_project_adds_no_folder() {
    let server = echo();
    let user = User::of(&server).with("THINKLOOP_HOME", "store");
    let folder = notes(&user, "private");
    settings(&user, &["--docs", "private", "--context", "5001", "Q"]);
    user.run(&["-c", "Q"]).failed(2, "cannot add a folder");
    assert_eq!(
        settings(&user, &["-c", "--docs", "private", "Q"])["docs"],
        folder
    );
    let kept = settings(&user, &["-c", "--offline", "Q"]);
    assert_eq!(
        (&kept["docs"], &kept["context"]),
        (&Value::Null, &json!(5001))
    );
}

#[test]
fn a_fork_takes_no_folder_from_its_file_and_opens_none_to_the_web() {
    let finish = || Answer::says("Action: Finish[2]");
    let server = Server::scripted([
        Answer::says("Action: Calculator[1+1]"),
        finish(),
        finish(),
        finish(),
    ]);
    let user = User::of(&server);
    let folder = notes(&user, "private");
    user.run(&["--docs", "private", "--web", "--record", "run.jsonl", "Q"])
        .answered("2");
    let fork = ["replay", "run.jsonl", "--fork", "1", "--observation", "2"];
    user.run(&fork).failed(2, "cannot add a folder");
    assert_eq!(
        settings(&user, &[&fork[..], &["--offline"]].concat())["docs"],
        Value::Null
    );
    let given = settings(&user, &[&fork[..], &["--docs", "private"]].concat());
    assert_eq!((&given["docs"], &given["web"]), (&folder, &Value::Null));
}
