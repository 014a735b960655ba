//! The store, and `-c`.

use serde_json::json;

use crate::server::{Answer, Server};
use crate::user::{User, has, lacks};

#[test]
fn a_conversation_goes_on_in_either_mode_and_a_new_question_starts_afresh() {
    let add = || Answer::says("Action: Calculator[2+3]");
    let finish = || Answer::says("Action: Finish[five]");
    let server = Server::scripted([
        add(),
        finish(),
        add(),
        finish(),
        Answer::says("ok"),
        finish(),
        finish(),
    ]);
    let user = User::of(&server);
    user.run(&["-c", "Q"])
        .failed(2, "no conversation to continue");
    user.run(&["first"]).answered("five");
    lacks(
        &user.run(&["-c", "second"]).answered("five").trace,
        "Guard (repeats)",
    );
    assert!(server.messages(2).starts_with(&server.messages(1)));

    user.run(&["-c", "--mode", "calls", "third"]).answered("ok");
    let messages = server.messages(4);
    let [turn, result, answer, _] = &messages[messages.len() - 4..] else {
        panic!()
    };
    assert_eq!(
        (
            &turn["tool_calls"][0]["function"]["arguments"],
            &answer["content"]
        ),
        (&json!({"expression": "2+3"}), &json!("five"))
    );
    assert_eq!(result["tool_call_id"], turn["tool_calls"][0]["id"]);
    user.run(&["-c", "--mode", "react", "fourth"])
        .answered("five");
    has(&server.chats()[5].to_string(), "Action: Finish[ok]");

    user.run(&["unrelated"]).answered("five");
    lacks(&server.chats()[6].to_string(), "fourth");
    assert_eq!(user.conversations().len(), 2);
}

#[cfg(unix)]
#[test]
fn after_a_kill_every_finished_step_is_there_and_the_open_call_is_closed() {
    use std::os::unix::fs::PermissionsExt;

    use crate::user::wait_until;
    let wait = "touch started; for i in $(seq 300); do [ -e started ] || break; sleep 0.1; done";
    let server = Server::scripted([
        Answer::calls(&[
            ("Calculator", json!({"expression": "6*7"})),
            ("bash", json!({"command": wait})),
        ]),
        Answer::says("ok"),
    ]);
    let user = User::of(&server);
    let mut child = user.start(&["code", "-y", "go"]);
    wait_until(|| user.path("started").exists());
    user.run(&["code", "-c", "meanwhile"])
        .failed(2, "in use by another thinkloop");
    child.kill().unwrap();
    child.wait().unwrap();
    std::fs::remove_file(user.path("started")).unwrap();

    user.run(&["code", "-c", "go on"]).answered("ok");
    // Less the worked example.
    let messages = &server.messages(1)[server.messages(0).len() - 2..];
    assert_eq!(
        (&messages[3]["content"], &messages[4]["content"]),
        (
            &json!("6 * 7 = 42"),
            &json!("Error: The call was interrupted.")
        )
    );
    assert_eq!(
        messages[4]["tool_call_id"],
        messages[2]["tool_calls"][1]["id"]
    );
    assert_eq!(
        user.conversations()[0]
            .metadata()
            .unwrap()
            .permissions()
            .mode()
            & 0o777,
        0o600
    );
}

#[test]
fn a_file_cut_anywhere_opens_and_a_damaged_one_is_left_as_it_is() {
    let server = Server::chatting(|request| {
        match request.body["messages"].as_array().unwrap().last().unwrap()["content"].as_str() {
            Some("go") => Answer::calls(&[
                ("Calculator", json!({"expression": "6×7"})),
                ("list_files", json!({})),
            ]),
            _ => Answer::says("好"),
        }
    });
    let user = User::of(&server);
    user.run(&["code", "go"]).answered("好");
    let path = user.conversations().remove(0);
    let whole = std::fs::read(&path).unwrap();
    let line_ends = whole
        .iter()
        .enumerate()
        .filter(|(_, byte)| **byte == b'\n')
        .map(|(at, _)| at);
    for cut in line_ends
        .flat_map(|at| [at, at + 1, at + 9])
        .filter(|cut| *cut <= whole.len())
    {
        user.conversations()
            .iter()
            .for_each(|file| std::fs::remove_file(file).unwrap());
        std::fs::write(&path, &whole[..cut]).unwrap();
        user.run(&["code", "-c", "and?"]).answered("好");
        let sent = server.chats().pop().unwrap()["messages"].to_string();
        assert_eq!(
            sent.matches("\"function\"").count(),
            sent.matches("\"tool_call_id\"").count(),
            "cut at {cut}"
        );
    }

    let damaged = String::from_utf8(whole)
        .unwrap()
        .replacen("{\"type\":\"step\"", "garbage", 1);
    user.conversations()
        .iter()
        .for_each(|file| std::fs::remove_file(file).unwrap());
    std::fs::write(&path, &damaged).unwrap();
    user.run(&["code", "-c", "and?"]).failed(2, "is damaged");
    assert_eq!(std::fs::read_to_string(&path).unwrap(), damaged);
    std::fs::write(&path, damaged.replacen("garbage", "{\"type\":\"dream\"", 1)).unwrap();
    user.run(&["code", "-c", "and?"])
        .failed(2, "`dream`, which this thinkloop does not know");
}
