//! `thinkloop view` on the lessons' recordings, which are not run files.

use std::path::{Path, PathBuf};

use dom_query::{Document, Selection};
use serde_json::{Value, json};

use crate::user::{User, has};

fn lessons() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("lessons")
}

fn view(user: &User, files: &[&str]) -> Document {
    let ran = user.run(&[&["view"], files].concat());
    assert_eq!(ran.status, 0, "{files:?}: {}", ran.trace);
    Document::from(ran.out)
}

fn texts(selection: &Selection) -> Vec<String> {
    selection
        .iter()
        .map(|element| element.text().to_string())
        .collect()
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// Checks that `shown` has the message's text and its calls.
fn shows(shown: &str, message: &Value) {
    has(shown, message["content"].as_str().unwrap_or_default());
    for function in list(&message["tool_calls"])
        .iter()
        .map(|call| &call["function"])
    {
        let arguments = function["arguments"]
            .as_str()
            .map_or(function["arguments"].to_string(), String::from);
        has(
            shown,
            &format!("{} {arguments}", function["name"].as_str().unwrap()),
        );
    }
}

#[test]
fn every_recording_shows_each_request_and_its_reply() {
    let folders = lessons()
        .read_dir()
        .unwrap()
        .flat_map(|lesson| lesson.unwrap().path().join("recordings").read_dir());
    let files: Vec<_> = folders.flatten().map(|file| file.unwrap().path()).collect();
    assert!(files.len() >= 25, "{files:?}");
    let user = User::alone();
    for file in files {
        let page = view(&user, &[file.to_str().unwrap()]);
        let recording = std::fs::read_to_string(&file).unwrap();
        let lines: Vec<Value> = recording
            .lines()
            .map(|line| serde_json::from_str(line).unwrap())
            .collect();
        has(
            &page.select(".run > header").text(),
            lines[0]["model"].as_str().unwrap(),
        );

        let exchanges: Vec<_> = lines
            .iter()
            .filter(|line| line["chunks"].is_array())
            .collect();
        assert_eq!(
            page.select(".step").length(),
            exchanges.len(),
            "{}",
            file.display()
        );
        // As the page's script does: a step holds only the parts that are new.
        let mut parts = Vec::new();
        for (step, exchange) in page.select(".step").iter().zip(exchanges) {
            let saw = step.select(".saw");
            parts.truncate(
                saw.attr("data-kept")
                    .map_or(0, |kept| kept.parse().unwrap()),
            );
            parts.extend(
                texts(&saw.select(".part > b"))
                    .into_iter()
                    .zip(texts(&saw.select(".part > .text"))),
            );
            let (tools, messages) = (
                list(&exchange["request"]["tools"]),
                list(&exchange["request"]["messages"]),
            );
            assert_eq!(
                parts.len(),
                tools.len() + messages.len(),
                "{}",
                file.display()
            );
            for ((label, _), tool) in parts.iter().zip(tools) {
                has(label, tool["function"]["name"].as_str().unwrap());
            }
            for ((label, text), message) in parts[tools.len()..].iter().zip(messages) {
                assert_eq!(*label, message["role"]);
                shows(text, message);
            }
            for chunk in list(&exchange["chunks"]) {
                shows(
                    &step.select(".model").text(),
                    chunk
                        .get("message")
                        .unwrap_or(&chunk["choices"][0]["message"]),
                );
            }
        }
    }
}

/// A recording of two requests, one in each API, with `said` in every field.
fn recording(said: &str) -> String {
    let request =
        json!({"messages": [{"role": said, "content": said}], "options": {"stop": [said]}});
    let ollama = json!([
        {"message": {"thinking": said}},
        {"message": {"content": "4"}},
        {"message": {"content": "2"}, "done_reason": "length", "prompt_eval_count": 30, "eval_count": 4},
    ]);
    let openai = json!([{
        "choices": [{"message": {"tool_calls": [{"function": {"name": said, "arguments": said}}]}}],
        "usage": {"prompt_tokens": 50, "completion_tokens": 6},
    }]);
    let lines = [
        json!({"model": said, "date": said, "question": said, "flags": [said]}),
        json!({"step": 1, "request": request, "chunks": ollama}),
        json!({"step": 1, "tool": said, "result": said}),
        json!({"step": 2, "chunks": openai}),
    ];
    lines.map(|line| format!("{line}\n")).concat()
}

#[test]
fn chunks_are_joined_and_counted_and_stay_text() {
    let user = User::alone();
    user.write("clean.jsonl", recording("plain"));
    user.write("markup.jsonl", recording("\"'></div><img src=x>"));
    let (clean, markup) = (
        view(&user, &["clean.jsonl"]),
        view(&user, &["markup.jsonl"]),
    );
    assert_eq!(markup.select("*").length(), clean.select("*").length());

    assert_eq!(
        texts(&clean.select(".thinking .text, .model .text")),
        ["plain", "42", "plain plain"]
    );
    assert_eq!(texts(&clean.select(".bars small")), ["34", "56"]);
    for part in [
        "until the length limit",
        r#"{"options":{"stop":["plain"]}}"#,
        "Recorded result of plain",
    ] {
        has(&clean.select("#run1-step1").text(), part);
    }
    has(
        &clean.select("#run1-step2").text(),
        "does not hold the request",
    );
}

#[test]
fn a_recording_has_the_labels_of_a_run_and_a_column_for_each_protocol() {
    let file = lessons().join("08_calls/recordings/compare.jsonl");
    let page = view(&User::alone(), &[file.to_str().unwrap()]);
    assert_eq!(
        texts(&page.select("h2")),
        ["compare.jsonl: ReAct", "compare.jsonl: function calling"]
    );
    let labels = |step: &str| texts(&page.select(&format!("#{step} > div > b")));
    assert_eq!(labels("run1-step1"), ["Thought", "Action", "Observation"]);
    assert_eq!(labels("run1-step3"), ["Thought", "Answer"]);
    assert_eq!(labels("run1b-step1"), ["Thought", "Action", "Observation"]);
    assert_eq!(
        texts(&page.select("#run1-step1 .observation .text")),
        ["43 euros"]
    );
}

#[test]
fn the_first_step_in_which_two_runs_differ_is_marked() {
    let user = User::alone();
    for (name, second) in [("a", "2+2"), ("b", "2+3"), ("c", "2+2")] {
        let replies = [
            "Calculator[1+1]",
            &format!("Calculator[{second}]"),
            "Finish[ok]",
        ];
        user.write(
            "script.json",
            json!(replies.map(|action| format!("Action: {action}"))).to_string(),
        );
        user.run(&[
            "--offline",
            "--script",
            "script.json",
            "--record",
            name,
            "Q",
        ])
        .answered("ok");
    }
    let marked = |files: &[&str]| -> Vec<String> {
        let page = view(&user, files);
        page.select(".step:has(.differs)")
            .iter()
            .map(|step| step.id().unwrap().to_string())
            .collect()
    };
    assert_eq!(marked(&["a", "b"]), ["run1-step2", "run2-step2"]);
    assert!(marked(&["a", "c"]).is_empty() && marked(&["a"]).is_empty());
}

#[test]
fn a_recording_as_people_save_it_works_and_a_damaged_one_is_named() {
    let (user, clean) = (User::alone(), recording("你好"));
    user.write("a.jsonl", &clean);
    let page = user.run(&["view", "a.jsonl"]).out;
    let saved = format!("\u{feff}{}", clean.replace('\n', "\r\n\r\n"));
    for bytes in [
        saved.clone().into_bytes(),
        saved.encode_utf16().flat_map(u16::to_le_bytes).collect(),
    ] {
        user.write("a.jsonl", bytes);
        assert_eq!(user.run(&["view", "a.jsonl"]).out, page);
    }
    user.write("a.jsonl", &clean[..clean.len() - 5]);
    user.run(&["view", "a.jsonl"])
        .failed(2, "a.jsonl: line 4 is damaged");
    user.write(
        "a.jsonl",
        [clean.as_bytes(), b"{\"tool\":\"\xff\",\"result\":\"\"}"].concat(),
    );
    user.run(&["view", "a.jsonl"])
        .failed(2, "a.jsonl: line 5 is not UTF-8");
}

#[test]
fn a_recording_stands_beside_a_run_and_replay_says_what_plays_it() {
    let (user, file) = (
        User::alone(),
        lessons().join("12_compaction/recordings/forget.jsonl"),
    );
    let (file, run) = (
        file.to_str().unwrap(),
        concat!(env!("CARGO_MANIFEST_DIR"), "/gallery/circle.jsonl"),
    );
    assert_eq!(
        texts(&view(&user, &[file, run]).select("h2")),
        ["forget.jsonl", "circle.jsonl"]
    );

    let fork = ["--fork", "1", "--observation", "x"];
    for options in [&[][..], &["--step"], &fork] {
        let ran = user.run(&[&["replay", file], options].concat());
        ran.failed(2, "`thinkloop view`")
            .traced("cargo lesson 12_compaction 'Our server")
            .traced("-- --forget --replay");
    }
}
