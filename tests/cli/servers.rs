//! The servers that people really have, where they differ from the protocol's plain reading.

use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::time::Duration;

use serde_json::{Value, json};

use crate::hosted::{anthropic_says, delta, openai_says, user};
use crate::server::{Answer, Server, chunk};
use crate::user::{User, finish, has, lacks};

const FINISH: &str = "Action: Finish[ok]";

/// An Ollama whose model has these `parameters`.
fn with_parameters(parameters: &'static str) -> Server {
    Server::new(move |request| match &*request.path {
        "/api/show" => Answer::raw(200, json!({"parameters": parameters})),
        _ => Answer::says(FINISH),
    })
}

#[test]
fn a_models_own_sampling_stands_only_if_it_is_stricter_or_the_model_thinks() {
    let sent = |parameters, arguments: &[&str]| {
        let server = with_parameters(parameters);
        User::of(&server).run(arguments).answered("ok");
        let options = &server.chats()[0]["options"];
        ["temperature", "presence_penalty"].map(|name| options[name].as_f64())
    };
    let qwen = "presence_penalty               1.5\ntemperature                    1";
    assert_eq!(sent(qwen, &["Q"]), [Some(0.2), Some(0.0)]);
    assert_eq!(
        sent(qwen, &["--temperature", "0.7", "Q"]),
        [Some(0.7), Some(0.0)]
    );
    assert_eq!(sent(qwen, &["--think", "Q"]), [None, None]);
    assert_eq!(sent("temperature 0", &["Q"]), [None, Some(0.0)]);
}

/// Whether the first reply of a run was cut off. The run must go on to its answer.
fn first_is_cut_off(user: &User) -> bool {
    let ran = user.run(&["--json", "Q"]);
    assert_eq!(ran.status, 0, "{}", ran.trace);
    let mut events = ran
        .out
        .lines()
        .map(|line| serde_json::from_str::<Value>(line).unwrap());
    events.find(|event| event["type"] == "reply").unwrap()["reply"]["cut_off"] == true
}

#[test]
fn a_stream_that_ends_in_repeats_was_cut_off_unless_its_connection_broke() {
    let stream = |start, token, times| [vec![chunk(start)], vec![chunk(token); times]].concat();
    let said_so = json!({"error": "prediction aborted, token repeat limit reached"});
    for lines in [
        stream("Thought: It is", " very", 31),
        stream("Thought: 好", "哈哈", 101),
        stream("Thought: So", "\n", 31),
        stream("", "\n", 31),
        vec![chunk("Thought: So so so"), said_so],
    ] {
        let server = Server::scripted([Answer::lines(&lines), Answer::says(FINISH)]);
        assert!(first_is_cut_off(&User::of(&server)), "{:?}", lines.last());
    }
    // Ollama's OpenAI endpoint does the same.
    let events = vec![delta(json!({"content": "ha "})); 31];
    assert!(first_is_cut_off(&user(
        "openai",
        &Server::scripted([Answer::events(&events, ""), openai_says(FINISH)])
    )));

    let broken =
        Answer::lines(&stream("Thought: It is", " very", 31)).header("content-length: 99999");
    let died = Answer::lines(&stream("Thought: It is", " very", 5));
    for (answer, cause) in [
        (broken, "the connection broke"),
        (died, "before it was complete"),
    ] {
        User::of(&Server::scripted([answer]))
            .run(&["Q"])
            .failed(3, cause);
    }
}

#[test]
fn ollamas_key_is_sent_and_never_shown() {
    const KEY: &str = "made-up-0123456789";
    let server =
        Server::chatting(
            |request| match request.headers.contains(&format!("Bearer {KEY}\r\n")) {
                true => Answer::says(FINISH),
                false => Answer::raw(401, r#"{"error":"unauthorized"}"#),
            },
        );
    User::of(&server)
        .run(&["Q"])
        .failed(3, "Set OLLAMA_API_KEY");
    let user = User::of(&server).with("OLLAMA_API_KEY", KEY);
    lacks(
        &user
            .run(&["--json", &format!("Is it {KEY}?")])
            .failed(0, "ok")
            .out,
        KEY,
    );
}

#[test]
fn each_wording_of_an_overflow_is_known() {
    let remedy = |said: &str| {
        let said = json!({"error": said});
        let server = Server::chatting(move |_| Answer::raw(400, &said));
        user("openai", &server)
            .run(&["Q"])
            .failed(3, "answered 400")
            .trace
            .contains("a larger window")
    };
    for said in [
        "Trying to keep the first 6120 tokens when context the overflows. The model is loaded with context length of only 4096 tokens.",
        "The number of tokens to keep from the initial prompt is greater than the context length",
        "Context size has been exceeded.",
        "The prompt (length 9000) is longer than the maximum model length of 4096.",
    ] {
        assert!(remedy(said), "{said}");
    }
    assert!(!remedy("Failed to load model. Lower its context length."));
}

#[test]
fn an_openai_compatible_server_is_asked_which_models_it_has() {
    let chosen = |list: Answer| {
        let server = Server::new(move |request| match request.body["model"].as_str() {
            Some(model) => openai_says(&format!("Action: Finish[{model}]")),
            None if request.path == "/v1/models" => list.clone(),
            None => Answer::raw(404, ""),
        });
        User::alone().run(&[
            "--provider",
            "openai",
            "--base-url",
            &format!("{}/v1", server.url),
            "Q",
        ])
    };
    let list = |names: &[&str]| {
        Answer::raw(
            200,
            json!({"data": names.iter().map(|name| json!({"id": name})).collect::<Value>()}),
        )
    };
    chosen(list(&["text-embedding-nomic", "qwen", "llama"]))
        .answered("qwen")
        .traced("the server's model qwen");
    chosen(list(&["other", "gpt-5.6-luna"])).answered("gpt-5.6-luna");
    chosen(Answer::raw(404, "")).answered("gpt-5.6-luna");
}

#[test]
fn a_model_that_must_think_gets_the_least_effort_and_no_cap() {
    let server = Server::chatting(|_| openai_says(FINISH));
    user("openai", &server)
        .run(&["-m", "kimi-k3", "Q"])
        .answered("ok");
    let refusal =
        json!({"error": {"message": "reasoning_effort should be 'low', 'medium' or 'high'"}});
    let other = Server::scripted([Answer::raw(400, refusal), openai_says(FINISH)]);
    user("openai", &other).run(&["Q"]).answered("ok");
    for body in [&server.chats()[0], &other.chats()[1]] {
        assert_eq!(body["reasoning_effort"], "low");
        assert_eq!(
            ["thinking", "max_tokens", "max_completion_tokens", "stop"].map(|name| body.get(name)),
            [None; 4]
        );
    }

    let refusal = json!({"error": {"message": "\"thinking.type.disabled\" is not supported for this model."}});
    let server = Server::scripted([Answer::raw(400, refusal), anthropic_says(FINISH)]);
    user("anthropic", &server).run(&["Q"]).answered("ok");
    let body = &server.chats()[1];
    assert_eq!(
        (body.get("thinking"), &body["max_tokens"]),
        (None, &json!(16_000))
    );
}

#[test]
fn anthropic_is_asked_to_cache_unless_it_refuses() {
    let refusal = json!({"error": {"message": "cache_control: Extra inputs are not permitted"}});
    let server = Server::scripted([Answer::raw(400, refusal), anthropic_says(FINISH)]);
    user("anthropic", &server).run(&["Q"]).answered("ok");
    let sent: Vec<_> = server
        .chats()
        .iter()
        .map(|body| body["cache_control"].clone())
        .collect();
    assert_eq!(sent, [json!({"type": "ephemeral"}), Value::Null]);
}

#[test]
fn fifty_students_get_their_turns_on_a_server_that_takes_four() {
    let (inside, refused) = (AtomicUsize::new(0), AtomicUsize::new(0));
    let server = Server::new(move |request| {
        // At first it is full of others, so that students are turned away many times.
        let full = inside.fetch_add(1, SeqCst) >= 4 || refused.load(SeqCst) < 300;
        let answer = match &*request.path {
            _ if full => {
                refused.fetch_add(1, SeqCst);
                Answer::raw(503, r#"{"error":"server busy, please try again"}"#)
                    .header("retry-after: 0.1")
            }
            "/api/tags" => Answer::raw(200, json!({"models": [{"name": "gemma4:26b"}]})),
            "/api/show" => Answer::raw(200, json!({"parameters": "num_ctx 5000"})),
            _ => {
                std::thread::sleep(Duration::from_millis(50));
                Answer::says(FINISH)
            }
        };
        inside.fetch_sub(1, SeqCst);
        answer
    });
    let user = User::alone().with("OLLAMA_HOST", &server.url);
    let students: Vec<_> = (0..50).map(|_| user.start(&["Q"])).collect();
    let traces: String = students
        .into_iter()
        .map(|student| finish(student).answered("ok").trace.clone())
        .collect();
    has(
        &traces,
        "Waiting for a turn: 0 s of at most 120. Trying again in 0.1 s.",
    );
    // A second window would make Ollama load the model again.
    assert!(
        server
            .chats()
            .iter()
            .all(|body| body["options"]["num_ctx"] == 5000)
    );
}

#[test]
fn only_a_busy_server_gets_more_than_three_retries() {
    let after_five = |status, said: &str| {
        let refusal = Answer::raw(status, json!({"error": said})).header("retry-after-ms: 1");
        User::of(&Server::scripted(
            vec![refusal; 5].into_iter().chain([Answer::says(FINISH)]),
        ))
        .run(&["Q"])
    };
    for (status, said) in [(503, ""), (429, ""), (529, ""), (500, "no slot is free")] {
        assert_eq!(
            after_five(status, said)
                .answered("ok")
                .trace
                .matches("Waiting for a turn")
                .count(),
            5
        );
    }
    assert_eq!(
        after_five(500, "the runner crashed")
            .failed(3, "Ask again later")
            .trace
            .matches("Retry")
            .count(),
        3
    );
}

#[cfg(unix)]
#[test]
fn with_ollama_looks_past_every_embedding_model() {
    let server = Server::new(
        |request| match (&*request.path, request.body["model"].as_str()) {
            ("/api/tags", _) => Answer::raw(
                200,
                json!({"models": [{"name": "a"}, {"name": "b"}, {"name": "chat"}]}),
            ),
            (_, Some("a")) => Answer::raw(200, json!({"capabilities": ["embedding", "tools"]})),
            (_, Some("b")) => Answer::raw(
                200,
                json!({"template": "completion", "capabilities": ["embedding"]}),
            ),
            _ => Answer::raw(200, json!({"capabilities": ["completion", "tools"]})),
        },
    );
    // No cache can be made inside a file, so the script cannot go on to install anything.
    let user = User::alone()
        .with("OLLAMA_HOST", &server.url)
        .with("THINKLOOP_CACHE", "/dev/null/none");
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/scripts/with-ollama");
    finish(
        user.program("bash", &[script, "echo", "ran"])
            .spawn()
            .unwrap(),
    )
    .answered("ran");
    assert_eq!(server.seen().last().unwrap().body["model"], "chat");
}
