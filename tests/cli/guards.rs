//! The guards: what each does, that none harms a correct reply, and switching each one off.

use serde_json::{Value, json};

use crate::server::{Answer, Server};
use crate::user::{User, has, lacks};

const ADD: &str = "Thought: hm\nAction: Calculator[1+1]";
const FINISH: &str = "Action: Finish[done]";

#[test]
fn a_capable_model_is_never_sent_back() {
    for line in include_str!("../data/capable.jsonl").lines() {
        let row: Value = serde_json::from_str(line).unwrap();
        let (question, answer) = (
            row["question"].as_str().unwrap(),
            row["answer"].as_str().unwrap(),
        );
        let actions: Vec<(String, String)> =
            serde_json::from_value(row["actions"].clone()).unwrap();
        let written = actions
            .iter()
            .map(|(tool, input)| Answer::says(&format!("Action: {tool}[{input}]")));
        let react =
            Server::scripted(written.chain([Answer::says(&format!("Action: Finish[{answer}]"))]));
        let key = |tool: &str| {
            if tool == "Search" {
                "query"
            } else if tool == "Calculator" {
                "expression"
            } else {
                "city"
            }
        };
        let called = actions
            .iter()
            .map(|(tool, input)| Answer::calls(&[(tool, json!({key(tool): input}))]));
        let calls = Server::scripted(called.chain([Answer::says(answer)]));

        for (mode, server) in [("react", react), ("calls", calls)] {
            let ran = User::of(&server).run(&["--offline", "--mode", mode, question]);
            lacks(&ran.answered(answer).trace, "Error: ");
            assert_eq!(
                (server.chats().len(), server.last_said(0)),
                (actions.len() + 1, question.into())
            );
            let mut guards = ran.trace.lines().filter(|line| line.starts_with("Guard"));
            assert!(
                guards.all(|line| line.contains("Warning: ") || line.contains("(language)")),
                "{ran:?}"
            );
        }
    }
}

#[test]
fn all_that_the_model_is_told_is_in_the_trace() {
    let replies = [
        ADD,
        "Oops",
        ADD,
        "Action: GetWeather[zzz]",
        "Action: Search[zzz]",
        FINISH,
    ];
    let server = Server::saying(&replies);
    let ran = User::of(&server).run(&["--offline", "--max-steps", "6", "问题"]);
    let trace = ran.answered("done").trace.replace("\n  ", "\n");
    let opening = server.messages(0).len();
    let added = &server.messages(5)[opening..];
    assert_eq!((added.len(), server.last_said(0)), (10, "问题".into()));
    for message in added.iter().filter(|message| message["role"] == "user") {
        message["content"]
            .as_str()
            .unwrap()
            .split("\n\n")
            .for_each(|paragraph| has(&trace, paragraph));
    }
    assert!(
        (0..5).all(|at| server.messages(at + 1).starts_with(&server.messages(at))),
        "the history only grows"
    );
}

#[test]
fn ollama_holds_the_model_to_an_answer_at_the_wrap_up() {
    let held = |flags: &[&str]| {
        let server = Server::saying(&[
            ADD,
            r#"{"name": "Finish", "arguments": {"answer": "It is \"2\"."}}"#,
        ]);
        User::of(&server)
            .run(&[flags, &["--max-steps", "2", "Q"]].concat())
            .answered("It is \"2\".");
        server
            .chats()
            .iter()
            .map(|chat| chat["format"]["properties"]["name"]["const"] == "Finish")
            .collect::<Vec<_>>()
    };
    assert_eq!(held(&[]), [false, true]);
    assert_eq!(held(&["--think"]), [false, false]);
    assert_eq!(held(&["--without", "wrap-up"]), [false, false]);
}

#[test]
fn the_first_request_is_short_in_both_modes() {
    for mode in ["react", "calls"] {
        let server = Server::saying(&[FINISH]);
        let trace = User::of(&server)
            .run(&["--profile", "small", "--mode", mode, "Q"])
            .trace;
        let meter = trace
            .split_once("/8192 tokens")
            .unwrap()
            .0
            .rsplit(' ')
            .next()
            .unwrap();
        assert!(meter.parse::<usize>().unwrap() <= 1300, "{trace}");

        let tools = server.chats()[0]["tools"]
            .as_array()
            .cloned()
            .unwrap_or_default();
        let mut lines: Vec<_> = tools
            .iter()
            .map(|tool| tool["function"].to_string())
            .collect();
        for message in server.messages(0) {
            let calls = message["tool_calls"]
                .as_array()
                .into_iter()
                .flatten()
                .map(|call| format!(" {}", call["function"]));
            let (role, content) = (
                message["role"].as_str().unwrap(),
                message["content"].as_str().unwrap(),
            );
            lines.push(format!("[{role}] {content}{}", calls.collect::<String>()));
        }
        insta::assert_snapshot!(format!("first_request_{mode}"), lines.join("\n"));
    }
}

#[test]
fn a_number_that_no_tool_gave_is_pointed_out_to_the_user_alone() {
    let ask = |answer: &str, flags: &[&str]| {
        let server = Server::saying(&[
            "Action: Search[Lake Sorrel]",
            &format!("Action: Finish[{answer}]"),
        ]);
        let ran = User::of(&server).run(
            &[
                flags,
                &[
                    "--profile",
                    "small",
                    "--offline",
                    "How deep is Lake Sorrel?",
                ],
            ]
            .concat(),
        );
        ran.answered(answer).trace.clone()
    };
    has(
        &ask("It is 456 m deep.", &[]),
        "Guard (grounding): Warning: no tool gave 456,",
    );
    has(
        &ask("It is 456 m deep.", &["--max-steps", "2"]),
        "no tool gave 456",
    );
    lacks(&ask("It is about 210 m deep.", &[]), "Guard");
    lacks(
        &ask("It is 456 m deep.", &["--without", "grounding"]),
        "Guard",
    );
}

#[test]
fn prose_that_is_repeated_after_a_correction_is_the_answer() {
    let server = Server::saying(&["It is Paris.", "Sorry! It is Paris."]);
    User::of(&server)
        .run(&["Q"])
        .answered("Sorry! It is Paris.")
        .traced("2 steps");
    for replies in [
        ["Thought: I should search."; 3],
        ["Let me see.", "Paris, perhaps?", "No idea."],
    ] {
        User::of(&Server::saying(&replies))
            .run(&["Q"])
            .failed(1, "were malformed");
    }
}

#[test]
fn a_long_answer_is_written_once() {
    let long = (0..600)
        .map(|n| format!("Point {n}."))
        .collect::<Vec<_>>()
        .join(" ");
    let server = Server::saying(&[&format!("Action: Finish[{long}]")]);
    User::of(&server).run(&["Q"]).answered(&long);
    assert_eq!(
        (
            server.chats().len(),
            &server.chats()[0]["options"]["num_predict"]
        ),
        (1, &json!(4096))
    );
}

#[test]
fn each_guard_can_be_switched_off() {
    let without = |guards: &str, replies: &[&str]| {
        let server = Server::saying(replies);
        (
            User::of(&server).run(&["--without", guards, "--max-steps", "3", "Q"]),
            server,
        )
    };
    without("correction", &["Hello"])
        .0
        .failed(1, "no Action line");
    without("tolerance", &["Final Answer: 1", FINISH])
        .0
        .answered("done")
        .traced("Malformed");
    lacks(
        &without("wrap-up,repeats", &[ADD, ADD, ADD])
            .0
            .failed(1, "step limit")
            .trace,
        "Guard",
    );
    lacks(
        &without("thought", &[ADD, FINISH]).1.chats()[1].to_string(),
        "Thought",
    );
    without("tools", &["It is Paris."])
        .0
        .answered("It is Paris.");
    lacks(
        &without("tools", &[FINISH]).1.chats()[0].to_string(),
        "Calculator",
    );
    // Only the small profile has examples to switch off.
    let plain = Server::saying(&[FINISH]);
    User::of(&plain)
        .run(&[
            "--profile",
            "small",
            "--without",
            "examples,stop,reply-cap",
            "Q",
        ])
        .answered("done");
    let options = &plain.chats()[0]["options"];
    assert_eq!(
        (
            plain.messages(0).len(),
            &options["stop"],
            &options["num_predict"]
        ),
        (2, &Value::Null, &Value::Null)
    );
}

#[test]
fn only_a_question_all_in_chinese_is_told_to_answer_in_it_and_only_after_english() {
    let is_told = |question: &str, action: &str, flags: &[&str]| {
        let server = Server::saying(&[action, FINISH]);
        User::of(&server)
            .run(&[flags, &["--profile", "small", "--offline", question]].concat())
            .answered("done");
        server.last_said(1).ends_with("请用中文回答。）")
    };
    let weather = "Action: GetWeather[北京]";
    assert!(is_told("北京冷吗？", weather, &[]));
    assert!(
        !is_told("北京冷吗？", weather, &["--without", "language"])
            && !is_told("一加一？", ADD, &[])
    );
    for question in [
        "Explain 塞翁失马焉知非福",
        "Translate to English: 今天天气很好",
        "東京の天気は？",
    ] {
        assert!(!is_told(question, weather, &[]), "{question}");
    }
}

#[test]
fn an_unknown_zone_still_gives_the_local_time() {
    let ran = User::alone().run(&["--offline", "tool", "GetCurrentTime", "weekday"]);
    assert_eq!(ran.status, 1);
    has(&ran.out, "Locally: Today is");
}

#[test]
fn a_file_may_be_read_again_once_its_text_has_left_the_window() {
    let read = |n: usize| Answer::calls(&[("read_file", json!({"path": format!("{n}.txt")}))]);
    let reads = std::sync::Mutex::new((0..8).chain(0..4));
    let server = Server::chatting(move |request| match request.body["tools"].is_array() {
        true => reads
            .lock()
            .unwrap()
            .next()
            .map_or(Answer::says("done"), read),
        false => Answer::says("Files were read."),
    });
    let user = User::of(&server);
    (0..8).for_each(|n| {
        user.write(
            &format!("{n}.txt"),
            format!("A line of the file number {n}.\n").repeat(60),
        )
    });
    let ran = user.run(&["code", "--context", "4096", "go"]);
    lacks(
        &ran.answered("done")
            .traced("Compaction")
            .traced("13 steps")
            .trace,
        "Guard (repeats)",
    );
}
