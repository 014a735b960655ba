//! With a service that answers, here a mock. It also reaches the paths that no recording takes.

use serde_json::{Value, json};

use crate::run::{Run, Server, lesson};

fn ollama(name: &str, bodies: &[String]) -> Run {
    let server = Server::new(
        &["nomic-embed-text", "tiny"],
        bodies.iter().map(|body| (200, body.clone())).collect(),
    );
    lesson(
        name,
        &["A new question?"],
        "",
        &[("OLLAMA_HOST", &server.url)],
    )
}

fn says(content: &str) -> String {
    json!({"message": {"content": content}, "done": true}).to_string()
}

fn hosted(name: &str, replies: Vec<(u16, String)>, typed: &str) -> (Run, Server) {
    let server = Server::new(&[], replies);
    let variables = [
        ("OPENAI_BASE_URL", &*server.url),
        ("OPENAI_API_KEY", "sk-test"),
        ("THINKLOOP_MODEL", "big"),
    ];
    (lesson(name, &["A new task."], typed, &variables), server)
}

/// Has the model make these calls in one reply, and returns what it is told of each.
fn results(name: &str, calls: &[(&str, Value)], typed: &str) -> (Run, Vec<String>) {
    let call = |(name, input): &(&str, Value)| json!({"id": "c", "function": {"name": name, "arguments": input.to_string()}});
    let messages = [
        json!({"tool_calls": calls.iter().map(call).collect::<Value>()}),
        json!({"content": "Done."}),
    ];
    let replies =
        messages.map(|message| (200, json!({"choices": [{"message": message}]}).to_string()));
    let (run, server) = hosted(name, replies.into(), typed);
    assert!(run.ok, "{}", run.text);
    let (head, request) = &server.requests()[1];
    assert!(
        head.starts_with("POST /chat/completions") && head.contains("Bearer sk-test"),
        "{head}"
    );
    // The worked example has results too, under other ids.
    let told = request["messages"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|message| message["tool_call_id"] == "c");
    (
        run,
        told.map(|message| message["content"].as_str().unwrap().into())
            .collect(),
    )
}

#[test]
fn a_live_model_is_used_and_cannot_command_the_terminal() {
    let run = ollama("01_request", &[says("Hi\u{1b}[2J")]);
    assert!(
        run.text.starts_with("[live: tiny]\n") && run.text.ends_with("Model: Hi[2J\n"),
        "{}",
        run.text
    );
}

#[test]
fn a_stream_that_just_ends_is_not_acted_on() {
    let run = ollama(
        "04_streaming",
        &[json!({"message": {"content": "Action: Finish[1]"}}).to_string()],
    );
    assert!(
        !run.ok && run.text.contains("ended before") && !run.text.contains("Answer"),
        "{}",
        run.text
    );
}

#[test]
fn the_parser_forgives_or_explains() {
    let replies = [
        "Action: Price[lamp",
        "**Action:** Calculator((1 + 2) * 3)",
        "Action: Finish[[9]] Action: X[]",
    ];
    let text = ollama("05_format", &replies.map(says)).text;
    for part in [
        "closing bracket is missing",
        "Observation: 9\n",
        "Answer: [9]\n",
    ] {
        assert!(text.contains(part), "{text}");
    }
}

#[test]
fn a_refused_key_is_named_and_not_shown() {
    let (run, _) = hosted(
        "10_editing",
        vec![(401, r#"{"error":{"message":"bad key sk-test"}}"#.into())],
        "",
    );
    assert!(
        run.text.contains("Check OPENAI_API_KEY") && !run.text.contains("sk-test"),
        "{}",
        run.text
    );
}

#[test]
fn edits_stay_inside_and_never_guess() {
    let edit = |path, old, new| ("edit_file", json!({"path": path, "old": old, "new": new}));
    let calls = [
        edit("a", "", "aaa"),
        edit("a", "", "b"),
        edit("a", "aa", "b"),
        edit("a", "z", "b"),
        edit("../b", "", "b"),
    ];
    let (run, told) = results("10_editing", &calls, "");
    let expected = [
        "Created",
        "already exists",
        "more than once",
        "is not in",
        "outside the folder",
    ];
    assert!(
        told.len() == 5
            && told
                .iter()
                .zip(expected)
                .all(|(told, part)| told.contains(part)),
        "{told:?}"
    );
    assert_eq!(crate::read(&run.scratch.join("a")), "aaa");
    assert!(!run.scratch.join("../b").exists());
}

#[test]
#[cfg(unix)]
fn a_command_runs_only_after_a_yes_and_never_sees_the_key() {
    let calls = [(
        "run_command",
        json!({"command": "touch ran; echo \"<$OPENAI_API_KEY>\" >&2; exit 3"}),
    )];
    for typed in ["", "\n", "no\n", "yesterday\n"] {
        let (run, told) = results("11_commands", &calls, typed);
        assert!(
            told[0].contains("did not allow") && !run.scratch.join("ran").exists(),
            "{told:?}"
        );
    }
    let (run, told) = results("11_commands", &calls, "Y\r\n");
    assert_eq!(told, ["<>\n(exit status 3)"]);
    assert!(run.scratch.join("ran").exists());
}

#[test]
fn parallel_results_keep_the_order_of_their_calls() {
    let calls = ["db.log", "gone.log", "web.log"].map(|path| ("read_file", json!({"path": path})));
    let (run, told) = results("13_hands", &calls, "");
    assert!(run.text.contains("3 reads side by side"), "{}", run.text);
    assert!(
        told[0].ends_with("full\n")
            && told[1].starts_with("Error")
            && told[2].ends_with("passed\n"),
        "{told:?}"
    );
}
