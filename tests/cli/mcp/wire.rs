//! The protocol: versions, pages, results, and all that a server may say in between.

use serde_json::{Value, json};

use super::call;
use super::script::{Script, asked, error, heard, result, say, text, tools};
use crate::user::{User, has, lacks};

fn methods(user: &User) -> Vec<Value> {
    heard(user, "s")
        .iter()
        .map(|message| message["method"].clone())
        .collect()
}

#[test]
fn a_current_server_gets_the_version_with_every_request() {
    let user = User::alone();
    call(&user, &Script::current(&["go"]).save(&user, "s"), "go", "").answered("done");
    assert_eq!(
        methods(&user),
        ["server/discover", "tools/list", "tools/call"]
    );
    for message in heard(&user, "s") {
        let meta = &message["params"]["_meta"];
        assert_eq!(
            meta["io.modelcontextprotocol/protocolVersion"],
            "2026-07-28"
        );
        assert_eq!(
            meta["io.modelcontextprotocol/clientCapabilities"],
            json!({})
        );
    }
}

#[test]
fn an_older_server_gets_the_handshake_however_it_takes_the_first_question() {
    let only_older = error(-32022, json!({"supported": ["2025-06-18"]}));
    for (version, reaction) in [
        ("2025-11-25", error(-32601, Value::Null)),
        ("2025-06-18", only_older),
        ("2025-03-26", ":".into()),
        ("2024-11-05", "exit 1".into()),
        ("2024-11-05", result(json!({}))),
    ] {
        let user = User::alone();
        let server = Script::older(version, &["go"])
            .on("server/discover", &reaction)
            .save(&user, "s");
        call(&user, &server, "go", "").answered("done");
        let expected = [
            "server/discover",
            "initialize",
            "notifications/initialized",
            "tools/list",
            "tools/call",
        ];
        assert_eq!(methods(&user), expected, "{reaction}");
        assert_eq!(
            asked(&user, "s", "tools/call"),
            [
                json!({"name": "go", "arguments": {}, "_meta": {"progressToken": heard(&user, "s").last().unwrap()["id"]}})
            ]
        );
    }
}

#[test]
fn a_current_server_that_starts_slowly_is_not_taken_for_an_old_one() {
    let user = User::alone();
    call(
        &user,
        &Script::current(&["go"]).first("sleep 3").save(&user, "s"),
        "go",
        "",
    )
    .answered("done");
    assert_eq!(
        methods(&user),
        [
            "server/discover",
            "initialize",
            "server/discover",
            "tools/list",
            "tools/call"
        ]
    );
}

#[test]
fn a_server_that_cannot_be_used_is_an_error_with_its_cause() {
    let user = User::alone();
    let newer = error(-32022, json!({"supported": ["2031-01-01"]}));
    let endless = result(json!({"tools": [], "nextCursor": "again"}));
    for (script, cause) in [
        (
            Script::current(&[]).on("server/discover", &newer),
            "speaks MCP [\"2031-01-01\"], and thinkloop speaks",
        ),
        (
            Script::older("2023-01-01", &[]),
            "speaks MCP \"2023-01-01\"",
        ),
        (
            Script::current(&[]).on("tools/list", &endless),
            "more than 1000 tools or pages",
        ),
        (
            Script::current(&[]).on("tools/list", &result(json!(7))),
            "sent no list of tools",
        ),
        (
            Script::current(&[]).first("echo 'No module named x' >&2; exit 1"),
            "printed:\nNo module named x",
        ),
    ] {
        call(&user, &script.save(&user, "s"), "go", "").failed(2, cause);
    }
    call(&user, "./not-there --password hunter2", "go", "")
        .failed(2, "--mcp ./not-there: The server could not be");
    call(&user, "sh 'open", "go", "").failed(2, "a quote in the command is not closed");
    call(&user, " ", "go", "").failed(2, "--mcp needs the command");
    let mute = Script::current(&[])
        .first("exec sleep 100")
        .save(&user, "s");
    user.run(&[
        "--offline",
        "--timeout",
        "0.2",
        "--mcp",
        &mute,
        "tool",
        "go",
    ])
    .failed(2, "did not answer within 0.2 s");
}

#[test]
fn every_page_of_tools_is_read_also_after_an_empty_cursor() {
    let user = User::alone();
    let page = |name, cursor| {
        result(json!({"tools": [tools(&[name])["tools"][0], {"no": "name"}], "nextCursor": cursor}))
    };
    let script = Script::current(&[])
        .on("tools/list", &page("one", json!("")))
        .on("cursor", &page("two", json!("last")))
        .on("last", &page("three", Value::Null));
    call(&user, &script.save(&user, "s"), "four", "").failed(2, "one, two, three, ");
}

#[test]
fn noise_notifications_and_the_servers_own_requests_do_not_disturb_a_call() {
    let user = User::alone();
    let chatter = [
        "head -c 2000000 /dev/zero | tr '\\0' x >&2; echo 'not JSON'; printf '\\377\\n\\n7\\n'"
            .into(),
        say(&json!([{"jsonrpc": "2.0", "method": "notifications/tools/list_changed"}])),
        say(&json!({"jsonrpc": "2.0", "id": 999, "result": {}})),
        // A server numbers its own requests, so one may have the id of ours.
        say(&json!({"jsonrpc": "2.0", "id": "ID", "method": "ping"})),
        "read -r reply; echo \"$reply\" >>s.heard".into(),
        say(&json!({"jsonrpc": "2.0", "id": "mine", "method": "sampling/createMessage"})),
        "read -r reply; echo \"$reply\" >>s.heard".into(),
        text("你好\u{1b}[2J") + " | sed 's/$/\r/'",
    ];
    let server = Script::older("2025-03-26", &["go"])
        .on("tools/call", &chatter.join("\n"))
        .save(&user, "s");
    let ran = call(&user, &server, "go", "");
    assert!(
        ran.out.starts_with("你好") && !ran.out.contains('\u{1b}'),
        "{ran:?}"
    );
    lacks(&ran.trace, "xxx");
    let [.., request, pong, refusal] = &heard(&user, "s")[..] else {
        panic!("too few messages")
    };
    assert_eq!((&pong["id"], &pong["result"]), (&request["id"], &json!({})));
    assert_eq!(
        (&refusal["id"], &refusal["error"]["code"]),
        (&json!("mine"), &json!(-32601))
    );
}

#[test]
fn every_kind_of_result_becomes_text() {
    let user = User::alone();
    let blocks = json!({"content": [
        {"type": "text", "text": "Here."},
        {"type": "image", "mimeType": "image/png", "data": "AAAA"},
        {"type": "resource_link", "uri": "file:///a", "name": "a"},
        {"type": "resource", "resource": {"uri": "file:///b", "text": "In b."}},
        {"type": "resource", "resource": {"uri": "file:///c", "blob": "AAAA"}},
    ]});
    let shown = "Here.\n[Content not shown: image, image/png]\n[Content not shown: resource_link, a, file:///a]\nIn b.\n\
                 [Content not shown: resource, file:///c]\n";
    let asks =
        json!({"resultType": "input_required", "inputRequests": {"a": {"method": "roots/list"}}});
    for (reply, status, expected) in [
        (result(blocks), 0, shown),
        (
            result(json!({"content": [], "structuredContent": {"n": 1}})),
            0,
            "{\"n\":1}\n",
        ),
        (
            result(json!({"resultType": "input_required", "requestState": "half"})),
            0,
            "whole\n",
        ),
        (
            result(json!({"isError": true, "content": [{"type": "text", "text": "No city."}]})),
            1,
            "Error: No city.\n",
        ),
        (
            error(-32602, Value::Null),
            1,
            "error -32602: It can't be done.",
        ),
        (result(asks), 1, "asked for input that we cannot give"),
        (
            result(json!({"resultType": "task"})),
            1,
            "unknown type `task`",
        ),
        ("head -c 17000000 /dev/zero".into(), 1, "too large to read"),
    ] {
        let server = Script::current(&["go"])
            .on("tools/call", &reply)
            .on("half", &text("whole"))
            .save(&user, "s");
        let ran = call(&user, &server, "go", "");
        has(&ran.out, expected);
        assert_eq!(ran.status, status, "{ran:?}");
    }
}

#[test]
fn progress_is_shown_and_keeps_a_call_alive() {
    let params = json!({"progressToken": "ID", "progress": 1, "total": 4, "message": "indexing"});
    let progress =
        say(&json!({"jsonrpc": "2.0", "method": "notifications/progress", "params": params}));
    let slow = format!(
        "for n in 1 2 3 4 5 6; do {progress}; sleep 0.5; done; {}",
        text("done")
    );
    let user = User::alone();
    let server = Script::current(&["go"])
        .on("progressToken", &slow)
        .save(&user, "s");
    let ran = user.run(&["-y", "--timeout", "2", "--mcp", &server, "tool", "go", "{}"]);
    ran.answered("done").traced("1 of 4: indexing");
}

#[test]
fn a_message_that_cannot_be_used_gives_its_cause_at_once() {
    let user = User::alone();
    for (line, cause) in [
        (
            r#"{"jsonrpc": "2.0", "id": 3, "result": "\ud83d"}"#,
            "not valid JSON",
        ),
        (
            r#"{"jsonrpc": "2.0", "id": null, "error": {"code": -32700, "message": "Parse error"}}"#,
            "Parse error",
        ),
    ] {
        let server = Script::current(&["go"]).on("tools/call", &format!("printf '%s\\n' '{line}'"));
        has(
            &call(&user, &server.save(&user, "s"), "go", "{}").out,
            cause,
        );
    }
}

#[test]
fn what_a_server_says_of_itself_is_used() {
    let model =
        crate::server::Server::chatting(|_| crate::server::Answer::says("Action: Finish[ok]"));
    let user = User::of(&model);
    let run = |capabilities| {
        let about = json!({"supportedVersions": ["2026-07-28"], "capabilities": capabilities, "instructions": "Count from zero."});
        let endless = json!({"tools": [{"name": "查询", "description": "Looks."}, {"name": "b"}], "nextCursor": ""});
        let script = Script::current(&[])
            .on("server/discover", &result(about))
            .on("tools/list", &result(endless));
        user.run(&["--mcp", &script.save(&user, "s"), "Q"])
    };
    run(json!({"tools": {}})).answered("ok");
    let prompt = model.messages(0)[0]["content"].to_string();
    for once in ["Count from zero.", "查询: Looks."] {
        assert_eq!(prompt.matches(once).count(), 1, "{prompt}");
    }
    run(json!({"prompts": {}}))
        .answered("ok")
        .traced("has no tools");
}
