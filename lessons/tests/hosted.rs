//! The lessons that speak Ollama's API, on a mock of a strict OpenAI-compatible service.

use serde_json::{Value, json};

use crate::run::{Run, Server, lesson};

/// What OpenAI or DeepSeek would say against this request.
fn objection(request: &Value) -> Option<String> {
    let taken = [
        "model",
        "messages",
        "tools",
        "stream",
        "stream_options",
        "reasoning_effort",
    ];
    if let Some(name) = request
        .as_object()?
        .keys()
        .find(|name| !taken.contains(&name.as_str()))
    {
        return Some(format!(
            "Unsupported parameter: '{name}' is not supported with this model."
        ));
    }
    let mut unanswered = Vec::new();
    for message in request["messages"].as_array()? {
        if message.get("tool_name").is_some() || message.get("thinking").is_some() {
            return Some("A message has an unknown field.".into());
        }
        if message["role"] == "tool" && unanswered.pop() != Some(&message["tool_call_id"]) {
            return Some("A result answers no call.".into());
        }
        for call in message["tool_calls"].as_array().into_iter().flatten().rev() {
            if call["type"] != "function"
                || !call["id"].is_string()
                || !call["function"]["arguments"].is_string()
            {
                return Some("A call is malformed.".into());
            }
            // The service wrote no reasoning for a lesson's example.
            let is_example = call["id"].as_str()?.starts_with("example");
            if !is_example && message["reasoning_content"] != "Hm." {
                return Some("The reasoning_content must be passed back.".into());
            }
            unanswered.push(&call["id"]);
        }
    }
    (!unanswered.is_empty()).then(|| "A call has no result.".into())
}

/// Text, three characters at a time.
fn says(text: &str) -> Vec<Value> {
    let characters: Vec<char> = text.chars().collect();
    characters
        .chunks(3)
        .map(|piece| json!({"content": String::from_iter(piece)}))
        .collect()
}

fn run(name: &str, arguments: &[&str], replies: Vec<Vec<Value>>) -> (Run, Server) {
    let mut replies = replies.into_iter().cycle();
    let server = Server::answering(&[], move |request| {
        if let Some(message) = objection(request) {
            return (400, json!({"error": {"message": message}}).to_string());
        }
        let mut events: Vec<_> = replies
            .next()
            .unwrap()
            .iter()
            .map(|delta| json!({"choices": [{"delta": delta}]}))
            .collect();
        events.push(json!({"choices": [{"delta": {}, "finish_reason": "stop"}]}));
        events
            .push(json!({"choices": [], "usage": {"prompt_tokens": 100, "completion_tokens": 7}}));
        (
            200,
            events
                .iter()
                .map(|event| format!("data: {event}\n\n"))
                .collect::<String>()
                + "data: [DONE]\n\n",
        )
    });
    let variables = [
        ("OPENAI_BASE_URL", &*server.url),
        ("OPENAI_API_KEY", "sk-test"),
        ("THINKLOOP_MODEL", "big"),
    ];
    let run = lesson(name, arguments, "", &variables);
    assert!(
        run.ok && run.text.starts_with("[live: big, translated from"),
        "{name}:\n{}",
        run.text
    );
    (run, server)
}

#[test]
fn the_first_nine_lessons_run_on_it() {
    for name in &crate::lessons()[..9] {
        let (run, server) = run(
            name,
            &[],
            vec![says("Thought: Easy.\nAction: Finish[你好]")],
        );
        assert!(
            run.text.contains("你好") && !run.text.contains("ignored"),
            "{}",
            run.text
        );
        let (head, _) = &server.requests()[0];
        assert!(
            head.starts_with("POST /chat/completions") && head.contains("Bearer sk-test"),
            "{head}"
        );
    }
}

#[test]
fn a_stop_word_holds_although_the_service_refuses_it() {
    for name in ["03_loop", "04_streaming"] {
        let replies = vec![
            says("Action: Price[mug]\nObservation: 999"),
            says("Action: Finish[7] Obs"),
        ];
        let text = run(name, &[], replies).0.text;
        assert!(
            text.contains("\nObservation: 7 euros\nAction: Finish[7] Obs\n"),
            "{text}"
        );
        assert!(
            text.matches("Obs").count() == 2 && !text.contains("999"),
            "{text}"
        );
    }
}

#[test]
fn thinking_and_content_arrive_in_pieces() {
    let reply = [
        vec![json!({"reasoning_content": "Observation: hm"})],
        says("Action: Finish[7]"),
    ]
    .concat();
    let text = run("04_streaming", &["--think", "--chunks"], vec![reply])
        .0
        .text;
    assert!(
        text.contains("(thinking) Observation: hm|\nAct|ion|: F|"),
        "{text}"
    );
}

#[test]
fn calls_go_back_with_their_ids_and_their_reasoning() {
    let call = |index, id, name, arguments| json!({"tool_calls": [{"index": index, "id": id, "function": {"name": name, "arguments": arguments}}]});
    let calls = vec![
        json!({"reasoning_content": "Hm."}),
        call(0, "a", "Price", "{\"item\":"),
        call(0, "", "", "\"lamp\"}"),
        call(1, "b", "Calculator", "{broken"),
    ];
    let text = run(
        "08_calls",
        &["--compare"],
        vec![says("Action: Finish[1]"), calls, says("Done.")],
    )
    .0
    .text;
    for part in [
        "Call: Price {\"item\":\"lamp\"}\nResult: 43 euros\n",
        "`expression` is missing",
        "Answer: Done.",
    ] {
        assert!(text.contains(part), "{text}");
    }
    assert!(
        text.split_whitespace()
            .collect::<Vec<_>>()
            .ends_with(&["calling", "2", "200", "14"]),
        "{text}"
    );
}

#[test]
fn a_refused_key_is_named_and_not_shown() {
    let server = Server::answering(&[], |_| {
        (
            401,
            r#"{"error":{"message":"bad key sk-test-1234567890"}}"#.into(),
        )
    });
    let variables = [
        ("OPENAI_BASE_URL", &*server.url),
        ("OPENAI_API_KEY", "sk-test-1234567890"),
        ("THINKLOOP_MODEL", "big"),
    ];
    for name in ["01_request", "04_streaming", "09_library"] {
        let run = lesson(name, &[], "", &variables);
        assert!(
            !run.ok && run.text.contains("OPENAI_API_KEY") && !run.text.contains("1234567890"),
            "{}",
            run.text
        );
    }
}

#[test]
fn a_key_that_is_not_used_is_said_to_be_ignored() {
    for name in ["03_loop", "10_editing"] {
        for key in ["OPENAI_API_KEY", "DEEPSEEK_API_KEY"] {
            let text = lesson(name, &[], "", &[(key, "sk-test")]).text;
            assert!(
                text.contains(&format!(
                    "[{key} is ignored. To use it, set OPENAI_BASE_URL"
                )),
                "{text}"
            );
        }
        let server = Server::new(&[], Vec::new());
        let variables = [
            ("OPENAI_BASE_URL", &*server.url),
            ("OPENAI_API_KEY", "sk-test"),
            ("THINKLOOP_MODEL", "big"),
        ];
        let text = lesson(name, &["--replay"], "", &variables).text;
        assert!(
            text.contains("is ignored. To use it, leave out --replay]")
                && server.requests().is_empty(),
            "{text}"
        );
    }
}
