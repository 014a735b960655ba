//! A file that is written in a fence, and the files that a request names.

use serde_json::json;

use crate::server::{Answer, Server};
use crate::user::{User, has, lacks};

const SUMS: &str = "def add(a, b):\n    return a - b\n\ndef double(n):\n    return n * 2\n";

fn write(path: &str, text: &str) -> String {
    format!("write_file[{path}]\n```py\n{text}```")
}

fn user_of(server: &Server) -> User {
    let user = User::of(server);
    user.write("sums.py", SUMS);
    user
}

#[test]
fn files_are_written_from_fences_in_both_modes() {
    for (mode, label, end) in [("calls", "", "ok"), ("react", "Action: ", "Action: Finish[ok]")] {
        let both = format!("{label}{}\n{label}{}", write("a.py", "a = 1\n"), write("b.py", "b = [2]\n"));
        let server = Server::saying(&[&format!("{both}\nNow it works."), end]);
        let user = User::of(&server);
        lacks(&user.run(&["code", "-y", "--mode", mode, "go"]).answered("ok").trace, "Reply: write");
        assert_eq!([user.read("a.py"), user.read("b.py")], ["a = 1\n", "b = [2]\n"]);

        let messages = server.messages(1);
        let [turn, results] = messages.last_chunk().unwrap();
        assert_eq!(*turn, json!({"role": "assistant", "content": both}));
        assert_eq!(results["role"], "user");
        has(results["content"].as_str().unwrap(), "b.py was created");
    }
}

#[test]
fn a_fence_with_no_clear_end_writes_nothing() {
    for text in ["a = 1\n", "Run:\n```\nls\n```\n```", "Run:\n```sh\nls\n```\n```", "One\n```\n```md\nTwo\n```"] {
        let server = Server::saying(&[&format!("write_file[a.md]\n```md\n{text}"), "ok"]);
        let ran = User::of(&server).run(&["code", "-y", "go"]);
        lacks(&ran.answered("ok").trace, "was created");
        has(&server.last_said(1), "no clear end");
    }
}

#[test]
fn a_fence_needs_permission_like_any_write() {
    let server = Server::saying(&[&write("sums.py", &SUMS.replace('-', "+")), "ok"]);
    let user = user_of(&server);
    user.run(&["code", "Mend sums.py"]);
    assert_eq!(user.read("sums.py"), SUMS);
}

#[test]
fn a_request_brings_the_short_files_that_it_names_and_the_code_that_they_test() {
    let server = Server::saying(&["ok", "ok"]);
    let user = user_of(&server);
    user.write("test_sums.py", "import sums\n");
    user.write(".env", "PASSWORD=1\n");
    user.write("long.py", "x = 1\n".repeat(500));
    let request = "Do test_sums.py, long.py, .env or ../a.py fail?";
    user.run(&["code", request]).traced("Guard (named-files)");
    let shown = format!("test_sums.py is now:\n```py\nimport sums\n```\nsums.py is now:\n```py\n{SUMS}```");
    assert_eq!(server.last_said(0), format!("{request}\n\n{shown}\nThe task: {request}"));

    user.run(&["code", "--without", "named-files", request]);
    assert_eq!(server.last_said(1), request);
}

#[test]
fn a_rewrite_that_loses_lines_is_refused_until_the_model_insists() {
    let part = "def add(a, b):\n    return a + b\n";
    let native = || Answer::calls(&[("write_file", json!({"path": "sums.py", "content": part}))]);
    let fenced = || Answer::says(&write("sums.py", part));
    for (mut answers, expected) in [(vec![fenced()], SUMS), (vec![native()], SUMS), (vec![fenced(), fenced()], part)] {
        answers.extend([Answer::says("ok"), Answer::says("ok")]);
        let server = Server::scripted(answers);
        let user = user_of(&server);
        user.run(&["code", "-y", "Fix add in sums.py."]).answered("ok");
        has(&server.last_said(1), "would lose these lines:\n```\ndef double(n):\n");
        assert_eq!(user.read("sums.py"), expected);
    }
}

#[test]
fn a_short_line_may_change_by_the_words_of_the_request_alone() {
    let old = "import red\n\nclass Car:\n    pass\n";
    for (new, is_written) in
        [(old.replace("Car", "Automobile"), true), (old.replace("class Car", "def vehicle()"), false)]
    {
        let server = Server::saying(&[&write("a.py", &new), "ok", "ok"]);
        let user = User::of(&server);
        user.write("a.py", old);
        user.run(&["code", "-y", "把 a.py 里的Car改名为Automobile"]).answered("ok");
        assert_eq!(user.read("a.py"), if is_written { &new } else { old });
    }
}

#[test]
fn a_path_in_brackets_may_be_followed_by_the_other_arguments() {
    for (mode, label, end) in [("calls", "", "ok"), ("react", "Thought: So.\nAction: ", "Action: Finish[ok]")] {
        let edit = format!(r#"{label}edit_file[sums.py]{{"old": "a - b", "new": "[a][0] + b"}}"#);
        let server = Server::saying(&[&edit, end]);
        let user = user_of(&server);
        user.run(&["code", "-y", "--mode", mode, "Mend sums.py"]).answered("ok");
        assert_eq!(user.read("sums.py"), SUMS.replace("a - b", "[a][0] + b"), "{mode}");
    }
}

#[test]
fn two_commands_that_take_turns_and_change_nothing_end_the_run() {
    let turns = ["Action: bash[echo one]", "Action: bash[echo two]"].repeat(3);
    let server = Server::saying(&[&turns[..5], &["Action: Finish[I am stuck.]"]].concat());
    User::of(&server).run(&["code", "-y", "--mode", "react", "go"]).traced("Guard (wrap-up)");
}

#[test]
fn a_request_to_remove_a_line_needs_no_insisting_and_is_answered_in_its_language() {
    let server = Server::saying(&[&write("a.py", "a = 1\nb = 2\n"), "好了"]);
    let user = User::of(&server);
    user.write("a.py", "a = 1\r\nprint('here')\r\nb = 2\r\n");
    user.run(&["code", "-y", "删掉 a.py 里的打印。"]).answered("好了");
    assert_eq!(user.read("a.py"), "a = 1\r\nb = 2\r\n");
    has(&server.last_said(1), "请用中文回答");
}

#[test]
fn ollama_holds_the_model_to_a_call_once_after_it_dropped_one() {
    let server = Server::saying(&["", "", "ok"]);
    User::of(&server).run(&["code", "go"]).answered("ok");
    let chats = server.chats();
    assert_eq!(chats.iter().map(|chat| chat.get("format").is_some()).collect::<Vec<_>>(), [false, true, false]);
    assert_eq!(chats[1]["format"]["anyOf"][0]["properties"]["name"], json!({"const": "read_file"}));
}
