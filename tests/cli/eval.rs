//! `thinkloop eval`.

use serde_json::{Value, json};

use crate::server::{Answer, Seen, Server};
use crate::user::{User, has, lacks};

const TASKS: &str = "\u{feff}{\"question\": \"Is it 1284?\", \"accept\": [\"1284\"], \"kind\": \"number\"}\r\n\r\n\
                     {\"question\": \"Who?\", \"accept\": [\"Ada\", \"Lovelace\"], \"kind\": \"name\"}\r\n";

/// Model `good` is always right. Model `bad` is wrong, and its service fails on the second task.
fn answer(request: &Seen) -> Answer {
    let who = request.body["messages"].as_array().unwrap().last().unwrap()["content"] == "Who?";
    let text = match (request.body["model"].as_str().unwrap(), who) {
        ("good", true) => "Ada.",
        ("good", false) => "Yes, 1,284.",
        (_, false) => "12840",
        (_, true) => return Answer::raw(400, r#"{"error":"no"}"#),
    };
    Answer::says(&if request.body["tools"].is_array() {
        text.into()
    } else {
        format!("Action: Finish[{text}]")
    })
}

#[test]
fn every_combination_is_scored_and_a_second_run_resumes() {
    let server = Server::chatting(answer);
    let user = User::of(&server);
    user.write("tasks.jsonl", TASKS);
    let command = [
        "eval",
        "tasks.jsonl",
        "--offline",
        "--mode",
        "react,calls",
        "-m",
        "good,bad",
        "--repeat",
        "2",
    ];
    let ran = user.run(&command);
    let seconds = regex::Regex::new(r"\| [0-9]+\.[0-9] +\|\n").unwrap();
    insta::assert_snapshot!(seconds.replace_all(&ran.failed(0, "[16/16]").out, "| …       |\n"));
    let seeds: Vec<_> = server
        .chats()
        .iter()
        .take(4)
        .map(|body| body["options"]["seed"].clone())
        .collect();
    assert_eq!(seeds, [1, 1, 2, 2]);

    let report: Value =
        serde_json::from_str(&user.run(&[&command[..], &["--json"]].concat()).out).unwrap();
    assert_eq!(
        server.chats().len(),
        16 + 4 + 4,
        "only the tasks that the service failed on are run again, in ReAct also with no stop word"
    );
    assert_eq!(
        (
            &report["combinations"][0]["right"],
            &report["combinations"][2]["kinds"]["name"]
        ),
        (&json!(4), &json!({"right": 0, "total": 2}))
    );
    user.run(&[
        "replay",
        report["combinations"][2]["runs"][0]["run"]
            .as_str()
            .unwrap(),
    ])
    .answered("12840");

    user.run(&[
        "eval",
        "tasks.jsonl",
        "--offline",
        "-m",
        "good",
        "--without",
        "thought",
    ])
    .failed(0, "[2/2]");
    assert_eq!(
        server.chats().len(),
        24 + 2,
        "other settings are another experiment"
    );
}

#[test]
fn a_bad_line_is_named_before_anything_runs() {
    let server = Server::chatting(answer);
    let user = User::of(&server);
    user.write(
        "tasks.jsonl",
        format!("{TASKS}{{\"question\": \"x\", \"accept\": []}}\nnonsense\n"),
    );
    user.run(&["eval", "tasks.jsonl", "--offline"])
        .failed(2, "line 4: \"accept\" must list")
        .traced("line 5: it is not JSON");
    assert!(server.seen().is_empty());
}

#[test]
fn with_no_file_it_runs_a_bundled_world() {
    let server = Server::chatting(|_| Answer::says("Action: Finish[Hennock]"));
    has(&User::of(&server).run(&["eval"]).out, "| 1/24 ");
    for (world, score) in [
        ("reworded", "| 0/24 "),
        ("tune", "| 0/16 "),
        ("confirm", "| 0/16 "),
    ] {
        has(
            &User::of(&server).run(&["eval", "--world", world]).out,
            score,
        );
    }
    User::alone()
        .run(&["eval", "-m", "tiny"])
        .failed(3, "ollama serve");
}

#[cfg(unix)]
#[test]
fn an_interrupted_evaluation_goes_on_where_it_stopped() {
    let server = Server::scripted([
        Answer::says("Action: Finish[1284]"),
        Answer::silence(),
        Answer::says("Action: Finish[Ada]"),
    ]);
    let user = User::of(&server);
    user.write("tasks.jsonl", TASKS);
    let child = user.start(&["eval", "tasks.jsonl", "--offline"]);
    crate::user::wait_until(|| server.chats().len() == 2);
    crate::user::interrupt(&child);
    crate::user::finish(child).failed(130, "continues from here");
    has(
        &user.run(&["eval", "tasks.jsonl", "--offline"]).out,
        "| 2/2 ",
    );
}

fn report(user: &User, arguments: &[&str]) -> Value {
    let ran = user.run(&[&["eval", "--json"], arguments].concat());
    serde_json::from_str(&ran.failed(0, "").out).unwrap()
}

/// One field of each run of a combination.
fn each(combination: &Value, field: &str) -> Value {
    combination["runs"]
        .as_array()
        .unwrap()
        .iter()
        .map(|run| run[field].clone())
        .collect()
}

#[test]
fn the_baseline_searches_once_or_reasons_as_the_task_file_says() {
    let server = Server::chatting(|request| {
        let prompt = request.body["messages"][0]["content"].as_str().unwrap();
        Answer::says(match request.body["messages"][1].is_null() {
            true if prompt.contains("step by step") => "3 boxes of 400 make 3*400 = 1,200 pens.",
            true => "Wend is older than Tull.",
            false => "Action: Finish[Tull is older than Wend.]",
        })
    });
    let user = User::of(&server);
    user.write(
        "pages.jsonl",
        "{\"title\": \"Wend\", \"body\": [\"It dates from 1702.\"]}\n{\"title\": \"Cats\", \"body\": [\"Purr.\"]}\n",
    );
    let tasks = [
        json!({"question": "Which is older, Tull or Wend?", "accept": ["Wend"], "rival": "Tull", "kind": "compare"}),
        json!({"question": "How many pens?", "answer": "3*400 = <<3*400=1200>>1200\n#### 1200"}),
    ];
    user.write("tasks.jsonl", format!("{}\n{}\n", tasks[0], tasks[1]));
    let both = report(
        &user,
        &["tasks.jsonl", "--world", "pages.jsonl", "--baseline"],
    );
    let [agent, one_call] = [&both["combinations"][0], &both["combinations"][1]];
    assert_eq!(
        (each(agent, "right"), each(one_call, "right")),
        (json!([false, false]), json!([true, true]))
    );
    assert_eq!(
        (each(one_call, "kind"), &each(one_call, "answer")[1]),
        (json!(["compare", "maths"]), &json!("1,200"))
    );
    assert_eq!(both["differences"][0]["better"], "tiny one-call");
    has(&server.last_said(2), "Wend: It dates from 1702.");
    lacks(&server.last_said(2), "Purr");
    user.run(&["replay", one_call["runs"][1]["run"].as_str().unwrap()])
        .answered("1,200")
        .traced("3 boxes");

    report(
        &user,
        &[
            "tasks.jsonl",
            "--world",
            "pages.jsonl",
            "--baseline-only",
            "--no-search",
            "compare,maths",
        ],
    );
    assert_eq!(
        server.chats().len(),
        5,
        "only the task whose baseline has changed is run again"
    );
    has(&server.last_said(4), "step by step");
    user.run(&["eval", "--world", "pages.jsonl"])
        .failed(2, "needs a task file");
    user.run(&["eval", "--world", "practice", "--docs", "."])
        .failed(2, "--docs needs a task file");
}

#[test]
fn the_baseline_of_a_report_reads_its_whole_page() {
    let server = Server::saying(&["It fell by 33.3 % from 2018 to 2019."]);
    let user = User::of(&server);
    let pages = [
        json!({"title": "Report 7", "body": ["| | 2019 | 2018 |", "| Rent | 4 | 6 |", "Audited."]}),
        json!({"title": "How rent changes", "body": ["A change in rent is a rent change."]}),
    ];
    user.write("pages.jsonl", format!("{}\n{}\n", pages[0], pages[1]));
    let task = json!({"question": "In Report 7: How did rent change?", "accept": ["-33.33"], "within": 0.06, "kind": "report"});
    user.write("tasks.jsonl", task.to_string());
    let report = report(
        &user,
        &["tasks.jsonl", "--world", "pages.jsonl", "--baseline-only"],
    );
    assert_eq!(each(&report["combinations"][0], "right"), json!([true]));
    has(
        &server.last_said(0),
        "| Rent | 4 | 6 |\nAudited.\n\nIn Report 7",
    );
}

#[test]
fn slices_add_up_to_the_whole() {
    let server = Server::chatting(|_| Answer::says("Action: Finish[Hennock]"));
    let user = User::of(&server);
    let slice = report(
        &user,
        &["--world", "practice", "--skip", "2", "--first", "2"],
    );
    assert_eq!(each(&slice["combinations"][0], "task"), json!([3, 4]));
    report(&user, &["--world", "practice", "--first", "5"]);
    assert_eq!(server.chats().len(), 5);
    user.run(&["eval", "--world", "practice", "--skip", "24"])
        .failed(2, "none of the 24 tasks");
}

#[test]
fn a_second_request_is_new_only_in_what_it_adds() {
    let counted = |text, tokens: u64| {
        let end = json!({"message": {"content": text}, "done": true, "prompt_eval_count": tokens, "eval_count": 10});
        Answer::lines(&[end])
    };
    let server = Server::scripted([
        counted("Action: Calculator[2+2]", 700),
        counted("Action: Finish[4]", 730),
    ]);
    let row =
        &report(&User::of(&server), &["--world", "practice", "--first", "1"])["combinations"][0];
    assert_eq!(
        [
            &row["prompt_tokens"],
            &row["new_tokens"],
            &row["generated_tokens"]
        ],
        [1430, 730, 20]
    );
}

#[test]
fn given_answers_are_scored_with_no_model_and_length_is_named() {
    let user = User::alone();
    user.write("tasks.jsonl", TASKS);
    let long = json!({"question": "Is it 1284?", "answer": "It is 1284. ".repeat(30)});
    let [ada, stray] =
        ["Who?", "Whom?"].map(|question| json!({"question": question, "answer": "Ada"}));
    user.write("theirs.jsonl", format!("{long}\n{ada}\n{stray}\n"));
    let command = [
        "eval",
        "tasks.jsonl",
        "--offline",
        "--answers",
        "theirs.jsonl",
    ];
    let ran = user.run(&command);
    ran.failed(0, "too long: 359 characters")
        .traced("1 answer matched none");
    has(&ran.out, "| 1/2 ");
    has(
        &ran.out,
        "1 wrong only for being longer than 300 characters",
    );
    user.write("theirs.jsonl", "{\"question\": \"Who?\"}");
    user.run(&command)
        .failed(2, "missing field `answer` at line 1");
}

#[test]
fn columns_line_up_in_any_script() {
    let user = User::alone();
    user.write(
        "tasks.jsonl",
        json!({"question": "?", "accept": 1, "kind": "ひらがな"}).to_string(),
    );
    user.write("none.jsonl", "");
    has(
        &user
            .run(&[
                "eval",
                "tasks.jsonl",
                "--offline",
                "--answers",
                "none.jsonl",
            ])
            .out,
        "| 0/1      |",
    );
}

#[test]
fn the_largest_task_file_fits_in_the_memory_cap() {
    let server = Server::chatting(|_| Answer::says("Action: Finish[1]"));
    let user = User::of(&server);
    let task = json!({"question": "Why? ".repeat(30), "accept": ["1", "2", "3", "4", "5", "6"]});
    let list = format!("[{}{task}]", format!("{task},\r\n").repeat(310_000));
    // Chinese in UTF-16 grows by half when it is read.
    let line = format!(
        "{}\r\n",
        json!({"question": "问".repeat(1000), "accept": 1})
    );
    let line: Vec<u8> = line.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for (file, skip) in [
        (list.into_bytes(), "310000"),
        ([vec![0xff, 0xfe], line.repeat(31_001)].concat(), "31000"),
    ] {
        assert!(file.len() > 60 << 20);
        user.write("tasks.json", file);
        let mut capped =
            crate::faults::command(&user, &["eval", "tasks.json", "--offline", "--skip", skip]);
        has(
            &crate::user::finish(capped.spawn().unwrap())
                .failed(0, "[1/1]")
                .out,
            "| 1/1 ",
        );
    }
}
