//! Lesson 14's client. `.ci/run` installs the reference servers, and runs the ignored tests too.
#![cfg(unix)]

use serde_json::json;

use crate::calling::{hold, results};
use crate::run::lesson;

const NAME: &str = "14_mcp";

#[test]
fn a_replay_needs_no_server_and_says_so() {
    let run = lesson(NAME, &[], "", &[("PATH", "")]);
    assert!(
        run.ok && run.text.contains("[not run: ") && run.text.contains("07:15"),
        "{}",
        run.text
    );
}

#[test]
fn a_server_that_is_missing_or_ends_is_explained() {
    for (server, said) in [
        ("", "Cannot start the server `mcp-server-time`"),
        ("no-such-server --x", "pip install mcp-server-time"),
        ("'half", "Check its quotes"),
        (
            "/bin/sh -c 'echo no such folder >&2'",
            "on stdio.\nno such folder",
        ),
    ] {
        let (run, _) = results(NAME, &[], "", &[("PATH", ""), ("MCP_SERVER", server)]);
        assert!(!run.ok && run.text.contains(said), "{}", run.text);
    }
}

#[test]
fn a_server_of_your_own_is_listed_to_the_end_and_called_only_after_a_yes() {
    let script = r#"
        read discover; echo 'Starting…'; echo '{"id":1,"method":"ping"}'; echo '{"id":1,"result":{}}'
        read list; echo '{"id":2,"result":{"tools":[{"name":"first"}],"nextCursor":"more"}}'
        read list; case $list in *more*2026-07-28*) echo '{"id":3,"result":{"tools":[{"name":"second"}]}}';; *) exit;; esac
        read call; echo '{"id":4,"result":{"content":[{"text":"<'"$OPENAI_API_KEY"'>"},{"type":"image"}]}}'
        read call; echo '{"id":5,"error":{"message":"Unknown tool"}}'
    "#;
    let server = shlex::try_join(["sh", "-c", script]).unwrap();
    let calls = ["first", "second", "third", "first"].map(|name| (name, json!({})));
    let (run, told) = results(NAME, &calls, "n\ny\ny\ny\n", &[("MCP_SERVER", &server)]);
    assert!(
        run.text.contains(r#"Tools: ["first","second"]"#),
        "{}",
        run.text
    );
    hold(
        &told,
        &[
            "did not allow",
            "<>\n(something that is not text)",
            "Unknown tool",
            "has ended",
        ],
    );
}

#[test]
fn an_older_server_gets_the_handshake() {
    let script = r#"
        read discover; echo '{"id":1,"error":{"code":-32601}}'
        read hello; case $hello in *initialize*2025-11-25*) echo '{"id":2,"result":{}}';; *) exit;; esac; read ready
        read list; case $list in *_meta*) exit;; *) echo '{"id":3,"result":{"tools":[{"name":"old"}]}}';; esac
        read end
    "#;
    let server = shlex::try_join(["sh", "-c", script]).unwrap();
    let calls = [("old", json!({}))];
    let (run, _) = results(NAME, &calls, "n\n", &[("MCP_SERVER", &server)]);
    assert!(run.text.contains(r#"Tools: ["old"]"#), "{}", run.text);
}

#[test]
#[ignore = "waits for 30 s"]
fn a_silent_server_is_given_up_on() {
    let run = lesson(NAME, &[], "", &[("MCP_SERVER", "sleep 600")]);
    assert!(
        !run.ok && run.text.contains("did not answer in 30s"),
        "{}",
        run.text
    );
}

#[test]
#[ignore = "needs mcp-server-time"]
fn the_time_server_answers() {
    let convert = json!({"source_timezone": "Asia/Shanghai", "time": "09:30", "target_timezone": "Asia/Tokyo"});
    let calls = [
        ("get_current_time", json!({"timezone": "Mars/Olympus"})),
        ("convert_time", convert),
    ];
    hold(
        &results(NAME, &calls, "", &[]).1,
        &["Error: ", "T10:30:00+09:00"],
    );
}

#[test]
#[ignore = "needs mcp-server-filesystem"]
fn the_file_server_answers() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("笔记.txt");
    std::fs::write(&file, "茶").unwrap();
    let server =
        shlex::try_join(["mcp-server-filesystem", folder.path().to_str().unwrap()]).unwrap();
    let calls = [("read_text_file", json!({"path": file}))];
    assert_eq!(
        results(NAME, &calls, "y\n", &[("MCP_SERVER", &server)]).1,
        ["茶"]
    );
}
