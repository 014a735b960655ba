//! The Ollama client: its request, its stream, and its failures.

use serde_json::json;

use crate::server::{Answer, Server, chunk, done};
use crate::user::{User, has, lacks};

const FINISH: &str = "Action: Finish[ok]";

fn thinking(text: &str) -> serde_json::Value {
    json!({"message": {"content": "", "thinking": text}, "done": false})
}

#[test]
fn the_request_forbids_silent_truncation_and_keeps_the_models_stop_words() {
    let server = Server::saying(&[FINISH]);
    let dead_proxy = &crate::server::nobody();
    User::of(&server)
        .with("http_proxy", dead_proxy)
        .with("ALL_PROXY", dead_proxy)
        .run(&["Q"])
        .answered("ok");
    let mut body = server.chats().remove(0);
    body.as_object_mut().unwrap().remove("messages");
    let options = json!({
        "num_ctx": 8192, "stop": ["\nObservation:", "<|end|>"], "num_predict": 4096,
        "temperature": 0.2, "repeat_penalty": 1.0, "presence_penalty": 0.0, "frequency_penalty": 0.0,
    });
    assert_eq!(
        body,
        json!({"model": "tiny", "stream": true, "think": false, "truncate": false, "shift": false, "options": options})
    );
}

#[test]
fn thinking_is_told_apart_and_meets_no_stop_word() {
    let server = Server::scripted([Answer::lines(&[
        thinking("An\nObservation: helps"),
        chunk("Thought: Easy.\n"),
        chunk(FINISH),
        done("stop"),
    ])]);
    User::of(&server)
        .run(&["--think", "Q"])
        .answered("ok")
        .traced("Thinking: An\n  Observation: helps\nThought: Easy.\n");
    let options = json!({"num_ctx": 8192, "presence_penalty": 0.0, "frequency_penalty": 0.0});
    assert_eq!(
        (&server.chats()[0]["think"], &server.chats()[0]["options"]),
        (&json!(true), &options)
    );
}

#[test]
fn a_model_that_thinks_regardless_is_asked_again_with_no_stop_word() {
    let server = Server::scripted([
        Answer::lines(&[thinking("Hm."), done("stop")]),
        Answer::says(FINISH),
    ]);
    User::of(&server)
        .run(&["Q"])
        .answered("ok")
        .traced("1 step,");
    assert!(server.chats()[1]["options"]["stop"].is_null());
}

#[test]
fn a_character_split_across_reads_is_whole() {
    let mut answer = Answer::says("Action: Finish[你好😀]");
    answer.pieces = answer.pieces[0].chunks(1).map(Vec::from).collect();
    User::of(&Server::scripted([answer]))
        .run(&["Q"])
        .answered("你好😀");
}

#[test]
fn an_action_cut_by_length_is_malformed() {
    let server = Server::scripted([
        Answer::lines(&[chunk("Action: Search\nAction Input: tid"), done("length")]),
        Answer::says(FINISH),
    ]);
    User::of(&server)
        .run(&["Q"])
        .answered("ok")
        .traced("cut off by the length limit");
}

#[test]
fn the_stream_is_closed_once_the_action_is_whole() {
    let server =
        Server::scripted([Answer::lines(&[chunk(FINISH), chunk("\nI hope that")]).then_stalls()]);
    User::of(&server)
        .run(&["Q"])
        .answered("ok")
        .traced("about ");
}

#[test]
fn passing_failures_are_retried_until_text_has_been_shown() {
    let server = Server::scripted([
        Answer::raw(503, r#"{"error":"server busy"}"#),
        Answer::lines(&[chunk("Thou")]),
        Answer::says(FINISH),
    ]);
    assert_eq!(
        User::of(&server)
            .run(&["Q"])
            .answered("ok")
            .trace
            .matches("Retry: ")
            .count(),
        2
    );

    for (last, cause) in [
        (json!({"error": "runner died"}), "runner died"),
        (chunk("and"), "before it was complete"),
    ] {
        let server = Server::scripted([Answer::lines(&[chunk("Thought: This is half of "), last])]);
        assert_eq!(
            (
                User::of(&server).run(&["Q"]).failed(3, cause).out.as_str(),
                server.chats().len()
            ),
            ("", 1)
        );
    }
}

#[test]
fn lasting_failures_name_the_remedy_and_are_not_retried() {
    User::alone().run(&["Q"]).failed(3, "ollama serve");
    for (answer, remedy) in [
        (
            Answer::raw(404, r#"{"error":"model 'tiny' not found"}"#),
            "ollama pull tiny",
        ),
        (
            Answer::raw(400, r#"{"error":"tiny does not support tools"}"#),
            "--mode react",
        ),
        (
            Answer::raw(400, r#"{"error":"tiny does not support thinking"}"#),
            "--think",
        ),
        (
            Answer::raw(
                400,
                r#"{"error":"the input length exceeds the context length"}"#,
            ),
            "--context",
        ),
        (
            Answer::raw(500, r#"{"error":"model requires more system memory"}"#),
            "another model",
        ),
        (Answer::raw(403, ""), "answered 403. It wants"),
    ] {
        let server = Server::scripted([answer]);
        User::of(&server).run(&["Q"]).failed(3, remedy);
        assert_eq!(server.chats().len(), 1);
    }
}

fn with_models(names: &'static [&'static str]) -> Server {
    Server::new(move |request| match &*request.path {
        "/api/tags" => Answer::raw(
            200,
            json!({"models": names.iter().map(|name| json!({"name": name})).collect::<Vec<_>>()}),
        ),
        "/api/show" => Answer::raw(
            200,
            json!({"capabilities": [if request.body["model"] == "bge" { "embedding" } else { "completion" }]}),
        ),
        "/api/pull" => Answer::lines(&[
            json!({"status": "pulling abc", "total": 9}),
            json!({"status": "success"}),
        ]),
        _ => Answer::says(&format!(
            "Action: Finish[{}]",
            request.body["model"].as_str().unwrap()
        )),
    })
}

#[test]
fn the_model_is_chosen_in_the_documented_order() {
    let user = |server: &Server| User::alone().with("OLLAMA_HOST", &server.url);
    let server = with_models(&["bge", "llama", "gemma4:26b"]);
    user(&server)
        .with("OLLAMA_MODEL", "set")
        .run(&["-m", "flag", "Q"])
        .answered("flag");
    user(&server)
        .with("OLLAMA_MODEL", "set")
        .run(&["Q"])
        .answered("set");
    user(&server).run(&["Q"]).answered("gemma4:26b");
    // These models have no sampling of their own.
    let options = &server.chats()[0]["options"];
    assert_eq!(
        (&options["temperature"], &options["repeat_penalty"]),
        (&json!(0.2), &json!(1.0))
    );
    user(&with_models(&["bge", "llama"]))
        .run(&["Q"])
        .answered("llama")
        .traced("installed model llama");

    let server = with_models(&["bge"]);
    user(&server)
        .run(&["Q"])
        .failed(3, "ollama pull qwen3.5:4b");
    let paths = || {
        server
            .seen()
            .into_iter()
            .map(|seen| seen.path)
            .collect::<String>()
    };
    lacks(&paths(), "/api/pull");
    user(&server)
        .run(&["--yes", "Q"])
        .answered("qwen3.5:4b")
        .traced("pulling abc");
    has(&paths(), "/api/pull");
}

#[test]
fn a_call_with_null_arguments_has_none() {
    let server = Server::scripted([
        Answer::calls(&[("GetCurrentTime", json!(null))]),
        Answer::says("ok"),
    ]);
    User::of(&server)
        .run(&["--mode", "calls", "Q"])
        .answered("ok")
        .traced("Observation: Today is");
}

#[test]
fn a_models_details_are_asked_for_until_they_come_or_it_has_replied() {
    let run = |shows: Vec<Answer>| {
        let shows = std::sync::Mutex::new(shows.into_iter());
        let server = Server::new(move |request| match &*request.path {
            "/api/show" => shows.lock().unwrap().next().unwrap_or(Answer::raw(404, "")),
            _ => Answer::says("Action: Calculator[1+1]"),
        });
        User::of(&server).run(&["--max-steps", "3", "Q"]);
        (
            server.seen().len() - server.chats().len(),
            server.chats().remove(0)["options"]["stop"].clone(),
        )
    };
    let late = vec![
        Answer::raw(503, "starting"),
        Answer::raw(200, json!({"parameters": "stop \"<|end|>\""})),
    ];
    assert_eq!(run(late), (2, json!(["\nObservation:", "<|end|>"])));
    assert_eq!(run(Vec::new()), (2, json!(["\nObservation:"])));
}
