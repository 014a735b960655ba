//! `--show-prompt`, and `replay --step`.

use std::io::{BufRead, BufReader, Write};

use serde_json::{Value, json};

use crate::server::{Answer, Server};
use crate::user::{User, has, lacks};

/// An Ollama whose chat template puts each role in angle brackets.
fn templating() -> Server {
    Server::chatting(|request| {
        let messages = request.body["messages"].as_array().unwrap();
        if request.body["_debug_render_only"] == true {
            let text: String = said(&request.body)
                .iter()
                .map(|(role, text)| format!("<{role}>\n{text}\n"))
                .collect();
            return Answer::raw(
                200,
                json!({"_debug_info": {"rendered_template": text + "<assistant>"}}),
            );
        }
        let observed = messages.last().unwrap()["content"]
            .as_str()
            .unwrap()
            .starts_with("Observation");
        Answer::says(if observed {
            "Action: Finish[5]"
        } else {
            "Action: Calculator[2+3]"
        })
    })
}

/// The role and the text of each message in a request.
pub fn said(body: &Value) -> Vec<(String, String)> {
    let text = |value: &Value| value.as_str().unwrap().to_string();
    body["messages"]
        .as_array()
        .unwrap()
        .iter()
        .map(|message| (text(&message["role"]), text(&message["content"])))
        .collect()
}

/// The messages in each frame of the trace that has this title.
fn shown(trace: &str, title: &str) -> Vec<Vec<(String, String)>> {
    let frame = |frame: &str| {
        let mut parts: Vec<(String, Vec<String>)> = Vec::new();
        for line in frame.lines().skip(1).take_while(|line| *line != "└") {
            let line: String = line.chars().skip(2).collect();
            match (line.strip_prefix("  "), line.strip_prefix('[')) {
                (Some(text), _) => parts.last_mut().unwrap().1.push(text.into()),
                (_, Some(label)) => parts.push((label.trim_end_matches(']').into(), Vec::new())),
                _ => {}
            }
        }
        parts
            .into_iter()
            .map(|(label, lines)| (label, lines.join("\n")))
            .collect()
    };
    trace
        .split(&format!("┌ {title}"))
        .skip(1)
        .map(frame)
        .collect()
}

#[test]
fn the_new_part_is_marked_in_the_messages_and_after_the_template() {
    let server = templating();
    let user = User::of(&server);
    user.write("system.txt", "Be brief.\nUse Calculator[…].");
    let ran = user.run(&[
        "--show-prompt",
        "--system",
        "system.txt",
        "--without",
        "examples",
        "Add 2 and 3.",
    ]);
    insta::assert_snapshot!(ran.answered("5").steady_trace());
}

#[test]
fn what_is_shown_live_and_in_a_replay_is_what_the_server_received() {
    let too_long = Answer::raw(
        400,
        r#"{"error":"the input length exceeds the context length"}"#,
    );
    let long = format!(
        "Thought: {}\nAction: Calculator[2+3]",
        "Let me see. ".repeat(200)
    );
    let mut answers = vec![
        Answer::says("Oops"),
        Answer::says(&long),
        Answer::says("Action: Calculator[5+1]"),
    ];
    answers.extend([too_long, Answer::says("Action: Finish[6]")]);
    let answers = std::sync::Mutex::new(answers.into_iter());
    let server =
        Server::chatting(
            move |request| match request.body["_debug_render_only"].as_bool() {
                Some(_) => Answer::says("An older server just answers."),
                None => answers.lock().unwrap().next().unwrap(),
            },
        );
    let user = User::of(&server);
    let ran = user.run(&["--show-prompt", "--record", "run.jsonl", "Q"]);
    ran.answered("6")
        .traced("did not give the text after the chat template")
        .traced("Compaction");
    lacks(&ran.trace, "An older server");

    let received: Vec<_> = server
        .chats()
        .iter()
        .filter(|body| body["_debug_render_only"].is_null())
        .map(said)
        .collect();
    assert_eq!(received.len(), 5);
    assert_eq!(shown(&ran.trace, "Sent to /api/chat"), received);
    assert_eq!(
        shown(
            &user.run(&["replay", "run.jsonl", "--show-prompt"]).trace,
            "The model saw"
        ),
        received
    );
}

#[test]
fn a_hosted_request_is_shown_in_its_own_form_without_the_key_or_live_control_codes() {
    let key = "sk-made-up-0123456789";
    for (provider, path, schema) in [
        ("openai", "/chat/completions", "parameters"),
        ("anthropic", "/v1/messages", "input_schema"),
    ] {
        let server = Server::new(|_| Answer::raw(401, r#"{"error":{"message":"no"}}"#));
        let user = User::alone().with(&format!("{}_API_KEY", provider.to_uppercase()), key);
        user.write("system.txt", format!("The key is {key}."));
        let shared = [
            "--show-prompt",
            "--mode",
            "calls",
            "--system",
            "system.txt",
            "Clear\x1b[2J",
        ];
        let ran = user.run(
            &[
                &["--provider", provider, "--base-url", &server.url],
                &shared[..],
            ]
            .concat(),
        );
        ran.failed(3, &format!("Sent to {path}"))
            .traced("+   The key is [key].")
            .traced("+   Clear\\u{1b}[2J");
        ran.traced(schema)
            .traced(&format!("+   {}\n", server.chats()[0]["tools"][0]));
        lacks(&ran.trace, key);
        assert_eq!(
            server
                .seen()
                .iter()
                .filter(|seen| seen.body.is_object())
                .count(),
            1,
            "only Ollama is asked for its template"
        );
    }
}

#[test]
fn a_replay_waits_for_enter_between_its_steps() {
    let server = Server::saying(&[
        "Action: Calculator[1+1]",
        "Action: Calculator[2+2]",
        "Action: Finish[4]",
    ]);
    let user = User::of(&server);
    user.run(&["--record", "run.jsonl", "Q"]).answered("4");

    let mut command = user.command(&["replay", "run.jsonl", "--step"]);
    let mut child = command.stdin(std::process::Stdio::piped()).spawn().unwrap();
    let (mut keys, mut trace) = (
        child.stdin.take().unwrap(),
        BufReader::new(child.stderr.take().unwrap()).lines(),
    );
    let mut page = || {
        trace
            .by_ref()
            .flatten()
            .take_while(|line| !line.starts_with("Enter for"))
            .collect::<String>()
    };
    assert!(page().ends_with("1 + 1 = 2"));
    keys.write_all(b"\r\n").unwrap();
    assert!(page().ends_with("2 + 2 = 4"));
    keys.write_all(b"q\n").unwrap();
    assert_eq!(page(), "");
    assert!(child.wait().unwrap().success());

    has(
        &user
            .run(&["replay", "run.jsonl", "--step"])
            .answered("4")
            .trace,
        "Step 3",
    );
}
