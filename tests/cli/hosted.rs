//! The OpenAI and Anthropic wire formats, and the care of keys.

use serde_json::{Value, json};

use crate::server::{Answer, Server};
use crate::user::{User, has, lacks};

const KEY: &str = "sk-made-up-0123456789";

pub fn user(provider: &str, server: &Server) -> User {
    let prefix = provider.to_uppercase();
    User::alone()
        .with("THINKLOOP_PROVIDER", provider)
        .with(&format!("{prefix}_BASE_URL"), &server.url)
        .with(&format!("{prefix}_API_KEY"), KEY)
}

pub fn delta(delta: Value) -> Value {
    json!({"choices": [{"delta": delta, "finish_reason": null}], "usage": null})
}

pub fn openai(mut events: Vec<Value>, reason: &str) -> Answer {
    events.push(json!({"choices": [{"delta": {}, "finish_reason": reason}]}));
    events.push(json!({"choices": [], "usage": {"prompt_tokens": 70, "completion_tokens": 7}}));
    Answer::events(&events, "data: [DONE]\n\n")
}

pub fn openai_says(text: &str) -> Answer {
    openai(vec![delta(json!({"content": text}))], "stop")
}

fn fragment(index: Value, id: &str, name: &str, arguments: &str) -> Value {
    delta(
        json!({"tool_calls": [{"index": index, "id": id, "function": {"name": name, "arguments": arguments}}]}),
    )
}

/// A message whose blocks are each a start and its deltas.
fn anthropic(blocks: &[(Value, Vec<Value>)], reason: &str) -> Answer {
    let usage = json!({"input_tokens": 8, "cache_read_input_tokens": 50, "cache_creation_input_tokens": null, "output_tokens": 1});
    let mut events = vec![
        json!({"type": "message_start", "message": {"usage": usage}}),
        json!({"type": "ping"}),
    ];
    for (index, (start, deltas)) in blocks.iter().enumerate() {
        events.push(json!({"type": "content_block_start", "index": index, "content_block": start}));
        events.extend(
            deltas.iter().map(
                |delta| json!({"type": "content_block_delta", "index": index, "delta": delta}),
            ),
        );
        events.push(json!({"type": "content_block_stop", "index": index}));
    }
    events.push(json!({"type": "message_delta", "delta": {"stop_reason": reason}, "usage": {"input_tokens": 20, "output_tokens": 7}}));
    events.push(json!({"type": "message_stop"}));
    Answer::events(&events, "")
}

pub fn anthropic_says(text: &str) -> Answer {
    anthropic(
        &[(
            json!({"type": "text", "text": ""}),
            vec![json!({"type": "text_delta", "text": text})],
        )],
        "end_turn",
    )
}

#[test]
fn react_runs_on_both() {
    for (provider, says, path, header, stop) in [
        (
            "openai",
            openai_says as fn(&str) -> Answer,
            "/chat/completions",
            "authorization: Bearer sk-",
            "stop",
        ),
        (
            "anthropic",
            anthropic_says,
            "/v1/messages",
            "x-api-key: sk-",
            "stop_sequences",
        ),
    ] {
        let server = Server::scripted([
            says("Thought: 算一下\nAction: Calculator[2+3]"),
            says("Action: Finish[五]"),
        ]);
        user(provider, &server)
            .run(&["Q"])
            .answered("五")
            .traced("140 prompt + 14 generated");
        let first = server
            .seen()
            .into_iter()
            .find(|seen| seen.body.is_object())
            .unwrap();
        assert_eq!(
            (
                &*first.path,
                &first.body[stop],
                first.body.get("temperature")
            ),
            (path, &json!(["\nObservation:"]), None)
        );
        has(&first.headers, header);
        has(&server.chats()[1].to_string(), "Observation: 2 + 3 = 5");
    }
}

#[test]
fn openai_fragments_become_calls_and_reasoning_goes_back() {
    let (first, second) = (r#"{"expression":"#, r#"{"expression":"2*3"}"#);
    let interleaved = vec![
        fragment(json!(0), "a", "Calculator", first),
        fragment(json!(1), "b", "Calculator", second),
        fragment(json!(0), "", "", r#""2+3"}"#),
    ];
    let one_index = |index: Value| {
        vec![
            fragment(index.clone(), "a", "Calculator", first),
            fragment(index.clone(), "", "", r#""2+3"}"#),
            fragment(index, "b", "Calculator", second),
        ]
    };
    for fragments in [interleaved, one_index(json!(0)), one_index(Value::Null)] {
        let events = [vec![delta(json!({"reasoning_content": "Hm."}))], fragments].concat();
        let server = Server::scripted([openai(events, "stop"), openai_says("5 and 6")]);
        user("openai", &server)
            .run(&["--mode", "calls", "Q"])
            .answered("5 and 6")
            .traced("Thinking: Hm.");
        let messages = server.messages(1);
        let [turn, a, b] = &messages[messages.len() - 3..] else {
            panic!()
        };
        assert_eq!(
            (
                &turn["reasoning_content"],
                &turn["tool_calls"][1]["function"]["arguments"]
            ),
            (&json!("Hm."), &json!(second))
        );
        assert_eq!(
            *a,
            json!({"role": "tool", "content": "2 + 3 = 5", "tool_call_id": "a"})
        );
        assert_eq!(
            *b,
            json!({"role": "tool", "content": "2 * 3 = 6", "tool_call_id": "b"})
        );
        assert!(
            messages
                .iter()
                .filter(|m| m["role"] == "assistant")
                .all(|m| m["reasoning_content"].is_string())
        );
    }
}

#[test]
fn broken_arguments_become_an_observation_and_go_back_as_valid_json() {
    let server = Server::scripted([
        openai(
            vec![fragment(
                json!(0),
                "a",
                "Calculator",
                r#"{"expression": "2+"#,
            )],
            "tool_calls",
        ),
        openai_says("Oh."),
    ]);
    user("openai", &server)
        .run(&["--mode", "calls", "Q"])
        .answered("Oh.");
    has(&server.last_said(1), "not a valid JSON object");
    let messages = server.messages(1);
    assert_eq!(
        messages[messages.len() - 2]["tool_calls"][0]["function"]["arguments"],
        "{}"
    );
}

#[test]
fn a_refused_parameter_is_dropped_for_good() {
    let refusal = json!({"error": {"message": "Unsupported parameter.", "code": "unsupported_parameter", "param": "stop"}});
    let server = Server::scripted([
        Answer::raw(400, refusal),
        openai_says("Action: Calculator[1+1]\nObservation: 3"),
        openai_says("Action: Finish[2]"),
    ]);
    lacks(
        &user("openai", &server).run(&["Q"]).answered("2").trace,
        "Observation: 3",
    );
    assert_eq!(
        server
            .chats()
            .iter()
            .map(|body| body.get("stop").is_some())
            .collect::<Vec<_>>(),
        [true, false, false]
    );
}

#[test]
fn anthropic_blocks_go_back_unchanged_with_all_results_in_one_message() {
    let piece = |json: &str| json!({"type": "input_json_delta", "partial_json": json});
    let signed = vec![
        json!({"type": "thinking_delta", "thinking": "Hm."}),
        json!({"type": "signature_delta", "signature": "sig"}),
    ];
    let blocks = [
        (json!({"type": "thinking", "thinking": ""}), signed),
        (json!({"type": "redacted_thinking", "data": "xyz"}), vec![]),
        (
            json!({"type": "tool_use", "id": "a", "name": "Calculator", "input": {}}),
            vec![piece(r#"{"expres"#), piece(r#"sion":"1/0"}"#)],
        ),
        (
            json!({"type": "tool_use", "id": "b", "name": "GetCurrentTime", "input": {}}),
            vec![piece("")],
        ),
    ];
    let refusal = json!({"type": "error", "error": {"type": "invalid_request_error", "message": "adaptive thinking is not supported on this model"}});
    let server = Server::scripted([
        Answer::raw(400, refusal),
        anthropic(&blocks, "tool_use"),
        anthropic_says("Done."),
    ]);
    user("anthropic", &server)
        .run(&["--mode", "calls", "--think", "Q"])
        .answered("Done.")
        .traced("Thinking: Hm.");

    let (body, messages) = (&server.chats()[2], server.messages(2));
    assert!(body["system"].is_string() && body["tools"][0]["input_schema"].is_object());
    assert!(
        body["thinking"]["budget_tokens"].as_u64().unwrap() < body["max_tokens"].as_u64().unwrap()
    );
    let [turn, results] = &messages[messages.len() - 2..] else {
        panic!()
    };
    let expected = json!([
        {"type": "thinking", "thinking": "Hm.", "signature": "sig"},
        {"type": "redacted_thinking", "data": "xyz"},
        {"type": "tool_use", "id": "a", "name": "Calculator", "input": {"expression": "1/0"}},
        {"type": "tool_use", "id": "b", "name": "GetCurrentTime", "input": {}},
    ]);
    assert_eq!(turn["content"], expected);
    let results = &results["content"];
    assert_eq!(
        (
            &results[0]["tool_use_id"],
            &results[0]["is_error"],
            &results[1]["tool_use_id"]
        ),
        (&json!("a"), &json!(true), &json!("b"))
    );
}

#[test]
fn an_error_under_200_is_retried_and_a_stream_that_just_ends_fails() {
    let overloaded = Answer::events(
        &[json!({"type": "error", "error": {"type": "overloaded_error", "message": "Overloaded"}})],
        "",
    );
    let server = Server::scripted([
        overloaded,
        Answer::raw(529, "").header("retry-after: 0.1"),
        anthropic_says("Action: Finish[ok]"),
    ]);
    user("anthropic", &server)
        .run(&["Q"])
        .answered("ok")
        .traced("Overloaded")
        .traced("again in 0.1 s");

    let text = json!({"type": "content_block_delta", "index": 0, "delta": {"type": "text_delta", "text": "Half"}});
    for (provider, event) in [
        ("anthropic", text),
        ("openai", delta(json!({"content": "Half"}))),
    ] {
        let server = Server::scripted([Answer::events(&[event], "")]);
        user(provider, &server)
            .run(&["--mode", "calls", "Q"])
            .failed(3, "before it was complete");
        assert_eq!(server.chats().len(), 1);
    }
}

#[test]
fn a_bad_key_and_an_empty_balance_are_not_retried_and_the_key_is_never_shown() {
    for (answer, remedy) in [
        (
            Answer::raw(
                401,
                json!({"error": {"message": format!("Incorrect API key: {KEY}")}}),
            ),
            "Check the API key",
        ),
        (
            Answer::raw(
                429,
                json!({"error": {"message": "Quota", "code": "insufficient_quota"}}),
            ),
            "balance",
        ),
        (Answer::raw(402, "Insufficient Balance"), "balance"),
        (
            Answer::raw(429, "Later").header("retry-after: 3600"),
            "a wait of 3600 seconds",
        ),
    ] {
        let server = Server::scripted([answer]);
        let ran = user("openai", &server).run(&["--json", &format!("Is {KEY} right?")]);
        lacks(
            &format!("{:?}{}", ran.failed(3, remedy), server.chats()[0]),
            KEY,
        );
        assert_eq!(server.chats().len(), 1);
    }
}

#[test]
fn a_missing_key_names_its_variable() {
    // The dead proxy keeps the test on this machine, should the check ever be lost.
    let user = User::alone().with("https_proxy", &crate::server::nobody());
    user.run(&["--provider", "openai", "Q"])
        .failed(2, "OPENAI_API_KEY is not set");
    user.run(&["--provider", "anthropic", "Q"])
        .failed(2, "ANTHROPIC_API_KEY is not set");
}

#[test]
fn a_flag_beats_the_environment_which_beats_the_file() {
    let server = Server::chatting(|request| {
        openai_says(&format!(
            "Action: Finish[{}]",
            request.body["model"].as_str().unwrap()
        ))
    });
    let user = User::alone();
    let file = format!(
        "\u{feff}export THINKLOOP_PROVIDER=openai\r\n\r\nOPENAI_BASE_URL=\"{}/v1/\"\r\nOPENAI_API_KEY='{KEY}'\r\nTHINKLOOP_MODEL=file # mine\r\n",
        server.url
    );
    user.write(".env", file);
    user.run(&["trust"]);
    user.run(&["Q"]).answered("file");
    assert_eq!(server.seen()[0].path, "/v1/chat/completions");
    has(&server.seen()[0].headers, &format!("Bearer {KEY}\r\n"));
    let user = user.with("THINKLOOP_MODEL", "environment");
    user.run(&["Q"]).answered("environment");
    user.run(&["-m", "flag", "Q"]).answered("flag");
}

#[test]
fn a_model_whose_thinking_has_no_text_still_gets_room_to_think() {
    let thinking = (
        json!({"type": "thinking", "thinking": ""}),
        vec![json!({"type": "signature_delta", "signature": "s"})],
    );
    let action = (
        json!({"type": "text", "text": "Action: Calculator[1+1]"}),
        vec![],
    );
    let server = Server::scripted([
        anthropic(&[thinking, action], "end_turn"),
        anthropic_says("Action: Finish[2]"),
    ]);
    user("anthropic", &server).run(&["Q"]).answered("2");
    let second = &server.chats()[1];
    assert_eq!(
        (&second["max_tokens"], &second["stop_sequences"]),
        (&json!(16_000), &Value::Null)
    );
}
