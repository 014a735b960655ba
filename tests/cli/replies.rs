//! Replies as real servers pass them on, and requests as strict servers want them.

use std::sync::Mutex;
use std::time::Duration;

use serde_json::{Value, json};

use crate::server::{Answer, Server, chunk, done};
use crate::user::{User, has, lacks};

/// `text` as a server that honours `stop` sends it, three characters at a time.
fn until_a_stop_word(text: &str, request: &Value) -> Answer {
    let stops = request["options"]["stop"].as_array().into_iter().flatten();
    let end = stops
        .filter_map(|stop| text.find(stop.as_str().unwrap()))
        .min()
        .unwrap_or(text.len());
    let chars: Vec<char> = text[..end].chars().collect();
    let chunks = chars
        .chunks(3)
        .map(|piece| chunk(&String::from_iter(piece)));
    Answer::lines(&chunks.chain([done("stop")]).collect::<Vec<_>>())
}

#[test]
fn an_answer_is_printed_whole_whatever_it_holds() {
    let rows = include_str!("../data/answers.jsonl")
        .lines()
        .map(|line| serde_json::from_str::<Value>(line).unwrap());
    let more = [
        "My notes:\nObservation: it boils.",
        "Lab\nAim: heat it\nObservation: it boils.",
        "A [ is missing.",
    ];
    for answer in rows
        .map(|row| row["answer"].as_str().unwrap().to_string())
        .chain(more.map(String::from))
    {
        for reply in [
            format!("Action: Finish[{answer}]"),
            format!("Thought: Done.\nFinal Answer: {answer}"),
        ] {
            let server = Server::chatting(move |request| until_a_stop_word(&reply, &request.body));
            User::of(&server)
                .run(&["Q"])
                .answered(&answer)
                .traced("1 step,");
        }
    }
}

#[test]
fn a_call_left_as_text_is_run_in_both_modes() {
    let qwen = "Hm.\n<tool_call>\n<function=Calculator>\n<parameter=expression>\n37*21\n</parameter>\n</function>\n</tool_call>";
    let in_thinking = Answer::lines(&[
        json!({"message": {"thinking": qwen, "content": ""}}),
        done("stop"),
    ]);
    let as_text = [
        r#"<|tool_call>call:Calculator{expression:<|"|>37*21<|"|>}<tool_call|>"#,
        r#"<|channel|>analysis<|message|>Multiply.<|end|><|start|>assistant<|channel|>commentary to=functions.Calculator <|constrain|>json<|message|>{"expression":"37*21"}<|call|>"#,
        "<tool_call>Calculator\n<arg_key>expression</arg_key>\n<arg_value>37*21</arg_value>\n</tool_call>",
        r#"<|python_tag|>{"name": "Calculator", "parameters": {"expression": "37*21"}}; {"name": "Calculator", "parameters": {"expression": "21*37+0"}}"#,
        r#"[TOOL_CALLS]Calculator[ARGS]{"expression": "37*21"}"#,
    ];
    for first in as_text.map(Answer::says).into_iter().chain([in_thinking]) {
        for (mode, last) in [("react", "Action: Finish[ok]"), ("calls", "ok")] {
            let server = Server::scripted([first.clone(), Answer::says(last)]);
            lacks(
                &User::of(&server)
                    .run(&["--mode", mode, "--think", "Q"])
                    .answered("ok")
                    .trace,
                "Malformed",
            );
            has(&server.last_said(1), "777");
        }
    }
}

#[test]
fn markup_that_cannot_be_read_is_never_the_answer() {
    for broken in [
        r#"<|tool_call>call:Calculator{expression:<|"|>37"#,
        "<|channel|>analysis<|message|>Hm.<|end|>",
    ] {
        for (mode, last) in [("react", "Action: Finish[ok]"), ("calls", "ok")] {
            let server = Server::saying(&[broken, broken, last]);
            User::of(&server)
                .run(&["--mode", mode, "Q"])
                .answered("ok")
                .traced("3 steps");
        }
    }
}

#[test]
fn text_before_a_lone_closing_tag_is_reasoning_at_any_pace() {
    let server = Server::saying(&["A short greeting will do.\n</think>\n\nHello there!"]);
    User::of(&server)
        .run(&["--mode", "calls", "Hi"])
        .answered("Hello there!");
    for draft in [
        "I could reply with\nAction: Finish[draft]",
        "Thought: Hm.\nAction: Calculator[1+1]",
    ] {
        let pieces = [
            draft,
            "\nbut that is curt.",
            "\n</think>\n\nAction: Finish[Hello there!]",
        ];
        let lines = pieces
            .map(chunk)
            .into_iter()
            .chain([done("stop")])
            .map(|line| format!("{line}\n").into_bytes());
        let slow = Answer {
            status: 200,
            pieces: lines.collect(),
            gap: Duration::from_millis(300),
            ..Answer::default()
        };
        User::of(&Server::scripted([slow]))
            .run(&["Hi"])
            .answered("Hello there!");
    }
}

#[test]
fn a_call_that_the_server_could_not_parse_is_a_malformed_reply() {
    let failed = [
        json!({"message": {"thinking": "Use the calculator."}}),
        json!({"error": "error parsing tool call: raw='{]'"}),
    ];
    let server = Server::scripted([Answer::lines(&failed), Answer::says("777")]);
    User::of(&server)
        .run(&["--mode", "calls", "--think", "Q"])
        .answered("777")
        .traced("Malformed: The tool call is not");
}

/// A server whose template refuses a `user` message that does not follow an `assistant` one.
fn strict(answers: Vec<Answer>) -> Server {
    let answers = Mutex::new(answers.into_iter());
    Server::chatting(move |request| {
        let messages = request.body["messages"].as_array().unwrap();
        let roles: Vec<_> = messages
            .iter()
            .map(|message| message["role"].as_str().unwrap())
            .collect();
        let follows = |pair: &[&str]| {
            matches!(
                pair,
                ["system" | "assistant", "user"]
                    | ["user" | "tool", "assistant"]
                    | ["assistant" | "tool", "tool"]
            )
        };
        if !roles.windows(2).all(follows) {
            return Answer::raw(
                400,
                json!({"error": format!("roles must alternate: {roles:?}")}),
            );
        }
        if messages[0]["content"]
            .as_str()
            .unwrap()
            .starts_with("Summarise")
        {
            return Answer::says("Sums were done.");
        }
        answers.lock().unwrap().next().unwrap()
    })
}

#[test]
fn roles_take_turns_after_a_correction_a_wrap_up_and_an_unanswered_question() {
    let react = (
        Answer::says("Action: Calculator[1+1]"),
        Answer::says("Action: Finish[2]"),
    );
    let calls = (
        Answer::calls(&[("Calculator", json!({"expression": "1+1"}))]),
        Answer::says("2"),
    );
    for (mode, (add, finish)) in [("react", react), ("calls", calls)] {
        let empty = Answer::says("");
        let server = strict(vec![
            empty.clone(),
            add.clone(),
            empty,
            finish.clone(),
            add,
            finish,
        ]);
        let user = User::of(&server);
        user.run(&["--mode", mode, "--max-steps", "4", "Q"])
            .answered("2")
            .traced("Guard (wrap-up)");
        user.run(&[
            "--mode",
            mode,
            "--max-steps",
            "1",
            "--without",
            "wrap-up",
            "Q",
        ])
        .failed(1, "step limit");
        user.run(&["-c", "Another"])
            .answered("2")
            .traced("left unanswered");
        assert_eq!(server.last_said(5), "Another");
    }
}

#[test]
fn roles_take_turns_after_a_summary() {
    let step = |n| {
        Answer::says(&format!(
            "Thought: {n}{}\nAction: Calculator[1+{n}]",
            " more work to do.".repeat(20)
        ))
    };
    let server = strict(
        (0..12)
            .map(step)
            .chain([Answer::says("Action: Finish[ok]")])
            .collect(),
    );
    let ran = User::of(&server).run(&["--context", "2048", "--max-steps", "30", "add"]);
    ran.answered("ok")
        .traced("Summarised the old turns")
        .traced("Note (summary): Sums were done.");
}

#[test]
fn a_question_that_overflows_the_window_is_not_sent() {
    let server = Server::saying(&["Action: Finish[ok]"]);
    User::of(&server)
        .pipe("filler words here. ".repeat(3000), &["--context", "2048"])
        .failed(3, "question is too long");
    assert_eq!(server.chats().len(), 0);
}
