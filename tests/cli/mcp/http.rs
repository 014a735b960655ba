//! Servers at a URL. The scripted ones refuse what the official Python SDK refuses.

use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};

use serde_json::{Value, json};

use super::call;
use crate::server::{Answer, Seen, Server};
use crate::user::{User, has, lacks};

fn header<'a>(request: &'a Seen, name: &str) -> Option<&'a str> {
    let mut fields = request
        .headers
        .lines()
        .filter_map(|line| line.split_once(": "));
    fields
        .find(|(own, _)| own.eq_ignore_ascii_case(name))
        .map(|(_, value)| value)
}

fn response(request: &Seen, result: Value) -> Value {
    json!({"jsonrpc": "2.0", "id": request.body["id"], "result": result})
}

fn as_json(message: Value) -> Answer {
    Answer::bytes("application/json", format!("{message:#}").into())
}

fn as_events(messages: &[Value]) -> Answer {
    Answer::events(messages, "").header("content-type: text/event-stream")
}

fn refusal(code: i64) -> Answer {
    Answer::raw(
        400,
        json!({"jsonrpc": "2.0", "id": null, "error": {"code": code, "message": "Bad request"}}),
    )
}

fn text(text: &str) -> Value {
    json!({"content": [{"type": "text", "text": text}]})
}

fn tools() -> Value {
    let tool = |name, kind| json!({"name": name, "inputSchema": {"properties": {"city": {"type": kind, "x-mcp-header": "City"}}}});
    json!({"tools": [tool("go", "string"), tool("bad", "number")]})
}

/// A server of the current revision. `on_call` answers `tools/call`.
fn current(on_call: impl Fn(&Seen) -> Answer + Send + Sync + 'static) -> Server {
    Server::new(move |request| {
        let method = request.body["method"].as_str();
        if header(request, "mcp-protocol-version") != Some("2026-07-28")
            || header(request, "mcp-method") != method
            || header(request, "mcp-name") != request.body["params"]["name"].as_str()
            || header(request, "accept") != Some("application/json, text/event-stream")
        {
            return refusal(-32020);
        }
        match method {
            Some("server/discover") => as_json(response(
                request,
                json!({"supportedVersions": ["2026-07-28"]}),
            )),
            Some("tools/list") => as_events(&[response(request, tools())]),
            _ => on_call(request),
        }
    })
}

/// A server with sessions. `on_other` gets what the session is not refused for, but the list.
fn older(on_other: impl Fn(&Seen) -> Answer + Send + Sync + 'static) -> Server {
    let sessions = AtomicUsize::new(0);
    Server::new(move |request| {
        let method = request.body["method"].as_str();
        if method == Some("initialize") {
            let session = sessions.fetch_add(1, Ordering::SeqCst) + 1;
            let about = json!({"protocolVersion": "2025-06-18", "capabilities": {"tools": {}}});
            return as_events(&[response(request, about)])
                .header(&format!("mcp-session-id: s{session}"));
        }
        if header(request, "mcp-session-id").is_none()
            || header(request, "mcp-protocol-version") != Some("2025-06-18")
        {
            return refusal(-32600);
        }
        match method {
            Some("tools/list") => as_json(response(request, tools())),
            Some("tools/call") => on_other(request),
            _ if request.headers.starts_with("GET") => on_other(request),
            _ => Answer::raw(202, ""),
        }
    })
}

#[test]
fn a_current_server_gets_its_headers_and_a_value_stays_one_header() {
    let server = current(|request| {
        as_json(response(
            request,
            text(header(request, "mcp-param-city").unwrap_or("none")),
        ))
    });
    let user = User::alone();
    for (input, sent) in [
        (r#"{"city": "Oslo"}"#, "Oslo"),
        (r#"{"city": "a\r\nb: c"}"#, "=?base64?YQ0KYjogYw==?="),
        (r#"{"city": "北京"}"#, "=?base64?5YyX5Lqs?="),
        ("{}", "none"),
    ] {
        call(&user, &server.url, "go", input)
            .answered(sent)
            .traced("The tool bad is left out");
    }
}

#[test]
fn an_older_server_gets_a_new_session_an_answer_to_its_ping_and_a_delete() {
    let server = older(|request| match header(request, "mcp-session-id") {
        Some("s1") => Answer::raw(404, ""),
        _ => as_events(&[
            json!({"jsonrpc": "2.0", "id": "p", "method": "ping"}),
            response(request, text("done")),
        ]),
    });
    call(&User::alone(), &server.url, "go", "{}").answered("done");
    let seen = server.seen();
    assert!(
        seen.iter()
            .any(|request| request.body == json!({"jsonrpc": "2.0", "id": "p", "result": {}}))
    );
    let last = seen.last().unwrap();
    assert!(last.headers.starts_with("DELETE") && header(last, "mcp-session-id") == Some("s2"));
}

#[test]
fn a_stream_that_an_older_server_closes_early_is_resumed() {
    let waiting = Mutex::new(Value::Null);
    let server = older(move |request| {
        if header(request, "last-event-id") == Some("e1") {
            return as_events(&[waiting.lock().unwrap().take()]);
        }
        *waiting.lock().unwrap() = response(request, text("done"));
        Answer::bytes("text/event-stream", "id: e1\nretry: 10\ndata:\n\n".into())
    });
    call(&User::alone(), &server.url, "go", "{}").answered("done");
}

#[test]
fn each_failure_names_its_cause() {
    let user = User::alone();
    for (answer, cause) in [
        (Answer::raw(401, ""), r#""Authorization": "Bearer TOKEN""#),
        (Answer::raw(405, ""), "HTTP+SSE"),
        (Answer::bytes("text/html", "<html>".into()), "a web page"),
        (
            Answer::raw(307, "").header("location: http://other.test/"),
            "HTTP 307",
        ),
    ] {
        let server = Server::new(move |_| answer.clone());
        let ran = call(
            &user,
            &format!("{}/private-path/mcp", server.url),
            "go",
            "{}",
        );
        lacks(&ran.failed(2, cause).trace, "private-path");
    }
    call(&user, &crate::server::nobody(), "go", "{}").failed(2, "cannot be reached");
    for (answer, cause) in [
        (
            Answer::bytes("application/json", vec![b' '; 17 << 20]),
            "16 MB",
        ),
        (
            Answer::bytes("text/event-stream", vec![b'x'; 17 << 20]),
            "16 MB",
        ),
        (
            Answer::bytes("application/json", "{half".into()),
            "not valid JSON",
        ),
        (as_events(&[]), "ended without answering"),
        (
            as_events(&[json!({"method": "notifications/message"})])
                .for_ever(std::time::Duration::from_millis(1)),
            "--timeout",
        ),
    ] {
        let server = current(move |_| answer.clone());
        has(
            &user
                .run(&[
                    "-y",
                    "--timeout",
                    "2",
                    "--mcp",
                    &server.url,
                    "tool",
                    "go",
                    "{}",
                ])
                .out,
            cause,
        );
    }
}

#[test]
fn the_headers_of_a_file_are_sent_and_appear_nowhere_else() {
    let server = current(|request| {
        as_json(response(
            request,
            text(header(request, "authorization").unwrap()),
        ))
    });
    let model = Server::saying(&["Action: go[{}]", "Action: Finish[ok]"]);
    let user = User::of(&model).with("CITY", "made-up-0123456789");
    let entry =
        json!({"type": "http", "url": server.url, "headers": {"Authorization": "Bearer ${CITY}"}});
    user.write(
        "mcp.json",
        json!({"mcpServers": {"remote": entry}}).to_string(),
    );
    let ran = user.run(&["-y", "--mcp", "mcp.json", "--record", "run.jsonl", "Q"]);
    assert_eq!(
        header(&server.seen()[0], "authorization"),
        Some("Bearer made-up-0123456789")
    );
    has(&model.last_said(1), "Bearer [key]");
    lacks(
        &(user.read("run.jsonl") + &ran.answered("ok").trace),
        "0123456789",
    );
}
