//! A file that is written in a fence, and the files that a request names.

use serde_json::json;

use crate::server::{Answer, Server};
use crate::user::{User, has, lacks};

const SUMS: &str = "def add(a, b):\n    return a - b\n\ndef double(n):\n    return n * 2\n";
const FINISH: &str = "Action: Finish[ok]";

fn write(path: &str, text: &str) -> String {
    format!("Action: write_file[{path}]\n```py\n{text}```")
}

/// A user of the small profile, which codes in ReAct.
fn user_of(server: &Server) -> User {
    let user = User::of(server).with("THINKLOOP_PROFILE", "small");
    user.write("sums.py", SUMS);
    user
}

#[test]
fn the_fence_directly_after_the_action_is_the_file_and_later_text_is_not() {
    let first = write("a.py", "a = [1]\n");
    for rest in [
        "",
        "\n\nRun it with:\n\n```\npython a.py\n```",
        &format!("\n{}", write("b.py", "b = 2\n")),
    ] {
        let server = Server::saying(&[&format!("{first}{rest}"), FINISH]);
        let user = user_of(&server);
        user.run(&["code", "-y", "go"]).answered("ok");
        assert_eq!(user.read("a.py"), "a = [1]\n");
        assert!(!user.path("b.py").exists());
        let messages = server.messages(1);
        assert_eq!(
            messages[messages.len() - 2],
            json!({"role": "assistant", "content": first})
        );
    }
}

#[test]
fn a_write_that_is_only_shown_changes_nothing() {
    let shown = write("sums.py", "lost = 1\n");
    let bash = r#"{"name": "bash", "arguments": {"command": "rm sums.py"}}"#;
    for (mode, reply) in [
        ("calls", format!("I would send:\n\n{shown}")),
        ("calls", shown.replace("Action: ", "")),
        ("react", format!("Action: Finish[I would send:\n{shown}\n]")),
        ("react", format!("Final Answer: I would send:\n{shown}")),
        ("react", format!("I would send:\n````\n{shown}\n````")),
        (
            "react",
            format!("A call looks like this:\n```json\n{bash}\n```"),
        ),
        (
            "react",
            "A step looks like this:\n```\nAction: bash[rm sums.py]\n```".into(),
        ),
        ("react", shown.replace("Action: ", "I would send:\n")),
        // The fence may hold only a part of the file.
        ("react", shown.replace("write_file", "edit_file")),
    ] {
        let server = Server::saying(&[&reply, FINISH, FINISH]);
        let user = user_of(&server);
        let ran = user.run(&["code", "-y", "--mode", mode, "Show a change to sums.py"]);
        assert_eq!(
            (ran.status, user.read("sums.py")),
            (0, SUMS.into()),
            "{reply}"
        );
    }
}

#[test]
fn a_fence_with_no_clear_end_writes_nothing() {
    for text in [
        "a = 1\n",
        "Run:\n```\nls\n```\n```",
        "Run:\n```sh\nls\n```\n```",
        "One\n```\n```md\nTwo\n```",
    ] {
        // The stop word may have ended the reply, so the model is first asked again without it.
        let reply = format!("Action: write_file[a.md]\n```md\n{text}");
        let server = Server::saying(&[&reply, &reply, FINISH]);
        let user = user_of(&server);
        user.run(&["code", "-y", "go"]).answered("ok");
        assert!(!user.path("a.md").exists());
        has(&server.last_said(2), "no clear end");
    }
}

#[test]
fn a_fence_needs_permission_like_any_write() {
    let server = Server::saying(&[&write("sums.py", &SUMS.replace('-', "+")), FINISH]);
    let user = user_of(&server);
    lacks(
        &user.run(&["code", "Fix sums.py"]).answered("ok").trace,
        "Warning",
    );
    assert_eq!(user.read("sums.py"), SUMS);
}

#[test]
fn a_request_brings_the_short_files_that_it_names() {
    let server = Server::saying(&[FINISH, FINISH]);
    let user = user_of(&server);
    user.write(".env", "PASSWORD=1\n");
    user.write("long.py", "x = 1\n".repeat(500));
    let request = "Do sums.py, long.py, .env or ../a.py fail?";
    user.run(&["code", request]).traced("Guard (named-files)");
    let end = format!("{request}\n\nsums.py is now:\n```py\n{SUMS}```\nThe task: {request}");
    assert!(
        server.last_said(0).ends_with(&end),
        "{}",
        server.last_said(0)
    );

    user.run(&["code", "--without", "named-files", request]);
    lacks(&server.last_said(1), "def add");
}

#[test]
fn a_file_that_was_shown_is_rewritten_at_the_first_try_and_keeps_its_line_ends() {
    let server = Server::saying(&[&write("test_a.py", "b = 2\n"), FINISH]);
    let user = user_of(&server);
    user.write("test_a.py", "import sums\r\nprint('here')\r\nb = 2\r\n");
    user.run(&["code", "-y", "Tidy test_a.py"]).answered("ok");
    assert_eq!(user.read("test_a.py"), "b = 2\r\n");
}

#[test]
fn ollama_holds_the_model_to_a_call_once_after_it_dropped_one() {
    let forced = r#"{"name": "read_file", "arguments": {"path": "sums.py"}}"#;
    for (second, result) in [("", "The reply was empty"), (forced, "def add")] {
        let server = Server::scripted(["", second, "ok"].map(Answer::says));
        user_of(&server)
            .run(&["code", "--mode", "calls", "go"])
            .answered("ok");
        let chats = server.chats();
        assert_eq!(
            chats
                .iter()
                .map(|chat| chat.get("format").is_some())
                .collect::<Vec<_>>(),
            [false, true, false]
        );
        assert_eq!(
            chats[1]["format"]["anyOf"][0]["properties"]["name"],
            json!({"const": "read_file"})
        );
        has(&server.last_said(2), result);
    }
}
