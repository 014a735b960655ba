//! The protocol's reference servers. `.ci/run` installs them, and puts them on the PATH.

use std::net::{TcpListener, TcpStream};
use std::process::Command;

use serde_json::json;

use super::call;
use crate::server::{Answer, Server};
use crate::user::{User, has, wait_until};

const TIME: &str = "mcp-server-time --local-timezone UTC";
const FILES: &str = "mcp-server-filesystem .";

#[test]
#[ignore = "needs mcp-server-time"]
fn the_time_server_answers_through_react() {
    let input = json!({"source_timezone": "Asia/Shanghai", "time": "09:30", "target_timezone": "Asia/Tokyo"});
    let convert = format!("Action: convert_time[{input}]");
    let model = Server::saying(&[
        "Action: get_current_time[Mars/Olympus]",
        &convert,
        "Action: Finish[10:30]",
    ]);
    User::of(&model)
        .run(&[
            "--offline",
            "-y",
            "--mcp",
            TIME,
            "09:30 in Shanghai is when in Tokyo?",
        ])
        .answered("10:30");
    has(
        model.messages(0)[0]["content"].as_str().unwrap(),
        "- get_current_time[timezone]: ",
    );
    has(&model.last_said(1), "Error: ");
    has(&model.last_said(1), "Mars/Olympus");
    has(&model.last_said(2), "T10:30:00+09:00");
}

#[test]
#[ignore = "needs mcp-server-filesystem"]
fn the_file_server_edits_through_function_calling() {
    let edit = json!({"path": "笔记.txt", "edits": [{"oldText": "tea", "newText": "茶"}]});
    let model = Server::scripted([
        Answer::calls(&[("edit_file_2", edit)]),
        Answer::says("Done."),
    ]);
    let user = User::of(&model);
    user.write("笔记.txt", "green tea\n");
    user.run(&[
        "code",
        "--offline",
        "--allow-tool",
        "edit_file_2",
        "--mcp",
        FILES,
        "Translate it.",
    ]);
    assert_eq!(user.read("笔记.txt"), "green 茶\n");

    has(
        &call(&user, FILES, "read_multiple_files", r#"["笔记.txt"]"#).out,
        "green 茶",
    );
    user.write("dot.png", b"\x89PNG");
    call(&user, FILES, "read_media_file", "dot.png")
        .answered("[Content not shown: image, image/png]");
    let missing = call(&user, FILES, "read_text_file", "missing.txt");
    assert!(
        missing.status == 1 && missing.out.starts_with("Error: "),
        "{missing:?}"
    );
}

#[test]
#[ignore = "needs Python with the package mcp"]
fn a_server_of_the_python_sdk_works_over_both_transports() {
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/sdk_server.py");
    let python = std::env::var("MCP_PYTHON").unwrap_or("python3".into());
    let address = TcpListener::bind("127.0.0.1:0")
        .unwrap()
        .local_addr()
        .unwrap();
    let port = address.port().to_string();
    let mut child = Command::new(&python).args([script, &port]).spawn().unwrap();
    wait_until(|| TcpStream::connect(address).is_ok());

    let runs = [
        format!("'{python}' '{script}'"),
        format!("http://{address}/mcp"),
    ]
    .map(|server| {
        let model = Server::saying(&["Action: count[北京]", "Action: Finish[42]"]);
        // The call takes longer than this, so only its progress keeps it alive.
        let ran = User::of(&model).run(&["-y", "--timeout", "3", "--mcp", &server, "Q"]);
        (ran, model)
    });
    child.kill().unwrap();
    child.wait().unwrap();
    for (ran, model) in runs {
        ran.answered("42").traced("of 8: counting");
        has(
            &model.messages(0)[0]["content"].to_string(),
            "numbered from zero",
        );
        has(&model.last_said(1).replace(' ', ""), r#""北京":42"#);
    }
}
