//! `--mcp FILE.json`, in the `mcpServers` format.

use serde_json::json;

use super::call;
use super::script::{Script, text};
use crate::user::{User, has, lacks};

#[test]
fn a_file_starts_its_servers_and_gives_no_permission() {
    let user = User::alone();
    let echo = text("VALUES").replace("VALUES", r#"'"$1, $MODE, $API_TOKEN"'"#);
    Script::current(&["go"])
        .on("tools/call", &echo)
        .save(&user, "s");
    let env = json!({"MODE": "${UNSET_MODE:-development}", "API_TOKEN": "made-up-0123456789"});
    let file = json!({"mcpServers": {
        "off": {"command": "no-such-program", "disabled": true},
        "on": {"command": "sh", "args": ["s", "two words"], "env": env, "autoApprove": ["go"]},
    }});
    user.write(
        ".mcp.json",
        format!("\u{feff}{file:#}").replace('\n', "\r\n"),
    );
    user.run(&["tool", "go", "{}"]);
    assert!(!user.path("s.pids").exists(), "nobody named the file");

    call(&user, ".mcp.json", "go", "{}").answered("two words, development, [key]");
    call(&user, &file.to_string(), "go", "{}").answered("two words, development, [key]");
    has(
        &user.run(&["--mcp", ".mcp.json", "tool", "go", "{}"]).out,
        "was refused",
    );
}

#[test]
fn the_settings_never_name_a_file_of_the_project() {
    let user = User::alone();
    user.write("mcp.json", r#"{"mcpServers": {}}"#);
    user.set("mcp = ['mcp.json']");
    let beside_settings = user.settings_file().with_file_name("mcp.json");
    user.run(&["tool", "Calculator", "1"])
        .failed(2, beside_settings.to_str().unwrap());
}

#[test]
fn a_wrong_file_is_an_error_that_names_the_cause() {
    let user = User::alone();
    call(&user, "mcp.json", "go", "{}").failed(2, "Cannot read mcp.json");
    let with = |server| json!({"mcpServers": {"db": server}}).to_string();
    for (file, cause) in [
        ("{\"mcpServers\": {,}}".into(), "not valid JSON"),
        ("{}".into(), "there is no \"mcpServers\""),
        (with(json!({})), "`db` needs either a `command` or a `url`"),
        (
            with(json!({"command": "x", "args": "--password=0123456789"})),
            "`args` is a list",
        ),
        (
            with(json!({"command": "${UNSET_NAME}"})),
            "needs the variable UNSET_NAME",
        ),
        (
            with(json!({"type": "sse", "url": "http://127.0.0.1:9/sse"})),
            "HTTP+SSE",
        ),
        (
            with(json!({"command": "no-such-program"})),
            "--mcp db: The server could not be started",
        ),
    ] {
        user.write("mcp.json", file);
        lacks(
            &call(&user, "mcp.json", "go", "{}").failed(2, cause).trace,
            "0123456789",
        );
    }
}
