//! Scripted services that refuse what the real ones refuse, by their documentation or source.

use serde_json::{Value, json};

use crate::hosted::{anthropic_says, delta, openai, openai_says, user};
use crate::mcp::script::{Script, result};
use crate::server::{Answer, Server, chunk, done};
use crate::user::{User, has, lacks};

const FINISH: &str = "Action: Finish[ok]";

fn refusal(status: u16, message: &str) -> Answer {
    Answer::raw(status, json!({"error": {"message": message}}))
}

fn last_role(body: &Value) -> &Value {
    &body["messages"].as_array().unwrap().last().unwrap()["role"]
}

/// The value of `--mcp` for a server with a tool `t0`, `t1` and so on for each schema.
fn mcp_with(user: &User, schemas: &[Value]) -> String {
    let tool = |(at, schema)| json!({"name": format!("t{at}"), "inputSchema": schema});
    let tools: Vec<Value> = schemas.iter().enumerate().map(tool).collect();
    Script::current(&[])
        .on("tools/list", &result(json!({"tools": tools})))
        .save(user, "s")
}

#[test]
fn gemma4_gets_no_words_beside_a_call_and_sees_every_parameter() {
    let call = json!({"function": {"name": "t0", "arguments": {"type__": "bug", "on": [{"description__": "x"}]}}});
    let first = [
        chunk("I will file it."),
        json!({"message": {"tool_calls": [call]}}),
        done("stop"),
    ];
    let server = Server::scripted([Answer::lines(&first), Answer::says("ok")]);
    let user = User::of(&server);
    let item = json!({"type": "object", "properties": {"description": {"type": "string"}}});
    let properties = json!({"type": {"type": "string"}, "on": {"type": "array", "items": item}});
    let mcp = mcp_with(
        &user,
        &[json!({"properties": properties, "required": ["type"]})],
    );
    user.run(&[
        "-m",
        "gemma4:26b",
        "--profile",
        "small",
        "--mode",
        "calls",
        "-y",
        "--mcp",
        &mcp,
        "Q",
    ])
    .answered("ok");

    let messages = server.messages(1);
    let with_calls: Vec<_> = messages
        .iter()
        .filter(|message| message["tool_calls"].is_array())
        .collect();
    assert!(with_calls.len() > 1, "the examples have calls too");
    assert!(with_calls.iter().all(|message| message["content"] == ""));
    let last = with_calls.last().unwrap();
    assert_eq!(
        (&last["thinking"], &last["tool_calls"][0]["function"]),
        (&json!("I will file it."), &call["function"])
    );
    let tools = server.chats()[0]["tools"].to_string();
    has(&tools, r#""required":["type__"]"#);
    has(&tools, r#""description__":{"#);
    has(
        &user.read("s.heard"),
        r#""arguments":{"on":[{"description":"x"}],"type":"bug"}"#,
    );
}

#[test]
fn ollama_is_asked_again_without_a_format_that_fails() {
    let finish = r#"{"name": "Finish", "arguments": {"answer": "ok"}}"#;
    let blanks = || Answer::lines(&[chunk(" \n")]).pieces.remove(0);
    let mut endless = Answer::lines(&[chunk(finish)]).for_ever(std::time::Duration::from_millis(5));
    endless.pieces.push(blanks());
    for (with_format, requests) in [
        (
            Answer::raw(501, json!({"error": "structured output is unavailable"})),
            3,
        ),
        (Answer::raw(500, json!({"error": "no grammar"})), 3),
        (Answer::lines(&[chunk("\n\n\n"), done("length")]), 3),
        (endless, 2),
    ] {
        let server = Server::chatting(move |request| {
            match request.body["messages"].as_array().unwrap().len() {
                _ if request.body["format"].is_object() => with_format.clone(),
                2 => Answer::says("Action: Calculator[1+1]"),
                _ => Answer::says(FINISH),
            }
        });
        let ran = User::of(&server).run(&["--max-steps", "2", "Q"]);
        assert_eq!(
            (ran.out.trim(), server.chats().len()),
            ("ok", requests),
            "{ran:?}"
        );
    }
}

#[test]
fn a_refusal_that_names_nothing_is_tried_once_more_without_our_parameters() {
    let gemini =
        json!([{"error": {"code": 400, "message": "Request contains an invalid argument."}}]);
    for refused in [
        refusal(
            400,
            "Reasoning is mandatory for this endpoint and cannot be disabled.",
        ),
        Answer::raw(400, &gemini),
    ] {
        let server = Server::chatting(move |request| {
            match request.body["messages"].as_array().unwrap().len() {
                _ if request.body.get("reasoning_effort").is_some() => refused.clone(),
                2 => openai_says("Action: Calculator[1+1]"),
                _ => openai_says(FINISH),
            }
        });
        user("openai", &server)
            .run(&["--temperature", "0", "Q"])
            .answered("ok");
        let chats = server.chats();
        assert_eq!((chats.len(), &chats[2]["temperature"]), (3, &json!(0.0)));
    }
    let server = Server::chatting(move |_| Answer::raw(400, &gemini));
    user("openai", &server)
        .run(&["Q"])
        .failed(3, "400: Request contains an invalid argument. Check");
    assert_eq!(server.chats().len(), 2);
}

#[test]
fn the_user_is_told_if_a_parameter_of_theirs_is_left_out() {
    let server = Server::chatting(|request| match request.body.get("temperature") {
        Some(_) => refusal(400, "No."),
        None => anthropic_says(FINISH),
    });
    let ran = user("anthropic", &server).run(&["--temperature", "0", "Q"]);
    ran.answered("ok").traced("went without --temperature");
    assert!(
        server
            .chats()
            .iter()
            .all(|chat| chat["max_tokens"].is_u64())
    );
}

#[test]
fn a_model_that_takes_tools_only_through_another_api_is_sent_to_react() {
    let server = Server::chatting(|request| match request.body.get("tools") {
        _ if request.body["reasoning_effort"] == "none" => refusal(
            400,
            "'reasoning_effort' does not support 'none'. Use 'low'.",
        ),
        Some(_) => refusal(
            400,
            "Function tools with reasoning_effort are not supported here. Use /v1/responses.",
        ),
        None => openai_says(FINISH),
    });
    let user = user("openai", &server);
    user.run(&["code", "Q"])
        .failed(3, "/v1/responses. Use --mode react");
    user.run(&["code", "--mode", "react", "Q"]).answered("ok");
}

#[test]
fn signatures_and_reasoning_go_back_also_after_a_restart() {
    let signed = json!({"google": {"thought_signature": "c2ln"}});
    let function = json!({"name": "Calculator", "arguments": r#"{"expression":"1+1"}"#});
    let call = json!({"tool_calls": [{"index": 0, "id": "g", "function": function, "extra_content": signed}]});
    let details = |n| delta(json!({"reasoning_details": [{"data": n}]}));
    let server = Server::chatting(move |request| match last_role(&request.body).as_str() {
        Some("tool") => openai_says("ok"),
        _ => openai(
            vec![details(1), details(2), delta(call.clone())],
            "tool_calls",
        ),
    });
    let gemini = user("openai", &server);
    gemini.run(&["--mode", "calls", "Q"]).answered("ok");
    gemini.run(&["-c", "Again"]).answered("ok");
    for request in [1, 2] {
        let message = &server.messages(request)[2];
        assert_eq!(message["tool_calls"][0]["extra_content"], signed);
        assert_eq!(
            message["reasoning_details"],
            json!([{"data": 1}, {"data": 2}])
        );
    }

    let server = Server::chatting(|_| {
        openai(
            vec![delta(
                json!({"reasoning_content": "Hm.", "content": FINISH}),
            )],
            "stop",
        )
    });
    let kimi = user("openai", &server);
    kimi.run(&["-m", "kimi-k3", "Q"]).answered("ok");
    kimi.run(&["-c", "Again"]).answered("ok");
    assert_eq!(server.messages(1)[2]["reasoning_content"], "Hm.");
}

#[test]
fn content_in_parts_is_read_and_an_unknown_part_is_an_error() {
    let run = |parts: Value| {
        let events = vec![
            delta(json!({"content": parts})),
            delta(json!({"content": "bon"})),
        ];
        let server = Server::scripted([openai(events, "stop")]);
        user("openai", &server).run(&["--mode", "calls", "Q"])
    };
    let text = |text| json!({"type": "text", "text": text});
    run(json!([{"type": "thinking", "thinking": [text("A capital.")]}, text("Lis")]))
        .answered("Lisbon")
        .traced("Thinking: A capital.");
    run(json!([{"type": "verse", "lines": "Lis"}])).failed(3, "cannot read");
    run(json!(7)).failed(3, "cannot read");
}

#[test]
fn a_schema_is_rewritten_into_what_every_service_takes() {
    let server = Server::chatting(|_| anthropic_says("ok"));
    let user = user("anthropic", &server);
    let choice = |name: &str| json!({"properties": {name: {"type": "string"}}, "required": [name]});
    let node = json!({"type": "object", "properties": {"next": {"$ref": "#/definitions/node"}}});
    let schemas = [
        json!({"oneOf": [choice("id"), choice("name")]}),
        json!({"properties": {"tags": {"type": "array", "required": true}}}),
        json!({"properties": {"first": {"$ref": "#/definitions/node"}}, "definitions": {"node": node}}),
    ];
    let mcp = mcp_with(&user, &schemas);
    user.run(&["--mode", "calls", "--tools", "t0,t1,t2", "--mcp", &mcp, "Q"])
        .answered("ok");
    let sent = |at: usize| server.chats()[0]["tools"][at]["input_schema"].clone();
    let object = |properties| json!({"type": "object", "properties": properties});
    assert_eq!(
        sent(0),
        object(json!({"id": {"type": "string"}, "name": {"type": "string"}}))
    );
    assert_eq!(
        sent(1),
        json!({"type": "object", "properties": {"tags": {"type": "array", "items": {}}}, "required": ["tags"]})
    );
    assert_eq!(
        sent(2),
        object(json!({"first": object(json!({"next": {"type": "object"}}))}))
    );
}

#[test]
fn a_tool_that_is_still_refused_is_left_out_and_named() {
    let server = Server::chatting(|request| {
        let tools = request.body["tools"].as_array().unwrap();
        match tools.iter().position(|tool| tool["name"] == "t0") {
            Some(at) => refusal(
                400,
                &format!("tools.{at}.custom.input_schema: JSON schema is invalid"),
            ),
            None => anthropic_says("ok"),
        }
    });
    let user = user("anthropic", &server);
    let mcp = mcp_with(&user, &[json!({}), json!({})]);
    user.run(&["code", "--mcp", &mcp, "Q"])
        .answered("ok")
        .traced("The tool t0 is left out");
    has(&server.chats()[1]["tools"].to_string(), r#""t1""#);
}

#[test]
fn a_limit_for_one_minute_is_waited_out() {
    let message = "You exceeded your current quota. See: https://help.aliyun.com/zh/model-studio/error-code#token-limit";
    let limit = Answer::raw(
        429,
        json!({"error": {"code": "insufficient_quota", "message": message}}),
    );
    let server = Server::scripted([limit, openai_says(FINISH)]);
    let ran = user("openai", &server).run(&["Q"]);
    lacks(
        &ran.answered("ok").traced("limit for one minute").trace,
        "balance",
    );
}

#[test]
fn an_address_without_v1_and_a_hidden_key_are_named() {
    let lm_studio = Answer::raw(
        200,
        json!({"error": "Unexpected endpoint or method. (POST /chat/completions)"}),
    );
    for answer in [
        lm_studio,
        Answer::raw(404, "404 page not found"),
        Answer::raw(200, "<html>"),
    ] {
        let server = Server::scripted([answer]);
        user("openai", &server)
            .run(&["Q"])
            .failed(3, &format!("--base-url {}/v1", server.url));
    }
    let server = Server::chatting(|_| refusal(401, "Incorrect API key."));
    let user = user("openai", &server);
    user.run(&["Q"]).failed(3, "Check the API key");
    user.write(".env", "OPENAI_API_KEY=sk-newer-0123456789");
    user.run(&["Q"]).failed(3, "hides the one in .env");
}

#[test]
fn the_model_the_web_and_doctor_choose_the_same_proxy() {
    let [lower, upper] = [(); 2].map(|()| Server::new(|_| Answer::raw(502, "")));
    let user = User::alone()
        .with("https_proxy", &lower.url)
        .with("HTTPS_PROXY", &upper.url)
        .with("OPENAI_API_KEY", "any");
    user.run(&[
        "--provider",
        "openai",
        "--base-url",
        "https://model.test/v1",
        "-m",
        "m",
        "Q",
    ]);
    user.run(&["tool", "ReadWeb", "https://page.test/"]);
    let mut asked: Vec<_> = lower
        .seen()
        .into_iter()
        .map(|request| request.path)
        .collect();
    asked.dedup();
    assert_eq!(asked, ["model.test:443", "page.test:443"]);
    assert!(upper.seen().is_empty());
    has(
        &user
            .run(&["doctor", "--offline", "--provider", "human"])
            .out,
        &lower.url["http://".len()..],
    );
}
