//! Each run in gallery/ shows what docs/gallery.md says of it.

use serde_json::{Value, json};

use crate::user::{User, has, lacks};

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/gallery");
const PAGE: &str = include_str!("../../docs/gallery.md");

fn path(name: &str) -> String {
    format!("{FOLDER}/{name}.jsonl")
}

/// The field at `pointer` of each line of this type.
fn all(name: &str, kind: &str, pointer: &str) -> Vec<Value> {
    let text = std::fs::read_to_string(path(name)).unwrap();
    let lines = text
        .lines()
        .map(|line| serde_json::from_str::<Value>(line).unwrap());
    lines
        .filter(|line| line["type"] == kind)
        .filter_map(|line| line.pointer(pointer).cloned())
        .collect()
}

fn texts(name: &str, kind: &str, pointer: &str) -> Vec<String> {
    all(name, kind, pointer)
        .iter()
        .map(|text| text.as_str().unwrap_or_default().into())
        .collect()
}

fn replies(name: &str) -> Vec<String> {
    texts(name, "reply", "/reply/content")
}

fn answer(name: &str) -> String {
    texts(name, "end", "/outcome/text").concat()
}

#[test]
fn every_file_has_its_command_and_holds_the_lines_that_the_page_quotes() {
    let page = PAGE.replace("\r\n", "\n");
    let entries: Vec<_> = page
        .split("\n# gallery/")
        .skip(1)
        .map(|entry| entry.split_once(".jsonl\n").unwrap())
        .collect();
    let files = std::fs::read_dir(FOLDER)
        .unwrap()
        .map(|file| file.unwrap().path());
    assert_eq!(
        files
            .filter(|file| file.extension().is_some_and(|end| end == "jsonl"))
            .count(),
        entries.len()
    );
    assert!(
        entries
            .iter()
            .filter(|(name, _)| !name.ends_with("-cured"))
            .count()
            >= 6
    );

    let user = User::alone();
    for (name, entry) in entries {
        let (command, header) = (entry.lines().next().unwrap(), &all(name, "run", "")[0]);
        assert_eq!(
            (&header["model"], &header["provider"]),
            (&json!("smollm2:1.7b"), &json!("ollama"))
        );
        assert!(header["forks"].is_null());
        let guards: Vec<String> =
            serde_json::from_value(header["settings"]["without"].clone()).unwrap();
        if guards.is_empty() {
            lacks(command, "--without");
        } else {
            has(command, &format!("--without {} ", guards.join(",")));
        }
        has(
            command,
            &format!("--max-steps {} ", header["settings"]["max_steps"]),
        );
        has(entry, &texts(name, "question", "/text")[0]);

        let (ran, drawn) = (
            user.run(&["replay", &path(name)]),
            user.run(&["view", &path(name)]),
        );
        assert_eq!((ran.status, drawn.status), (0, 0), "{name}");
        let shown = [ran.trace, ran.out, replies(name).join("\n")].concat();
        let quoted = entry
            .split_once("```text\n")
            .unwrap()
            .1
            .split_once("```")
            .unwrap()
            .0;
        quoted.lines().for_each(|line| has(&shown, line));
    }
}

#[test]
fn each_failure_is_the_one_that_its_name_says() {
    for name in ["broken-format", "unknown-tool"] {
        assert_eq!(texts(name, "end", "/outcome/kind"), ["malformed"]);
    }
    has(
        &replies("invented-observation")[0],
        "\nObservation: The search results",
    );
    lacks(
        &texts("invented-observation", "observation", "/text").concat(),
        "raining",
    );
    assert_eq!(
        texts("circle", "action", "/input"),
        ["Albert Einstein birthplace"; 4]
    );
    has(&answer("invented-fact"), "5998939");
    lacks(
        &texts("invented-fact", "observation", "/text").concat(),
        "5998939",
    );
    has(PAGE, &format!("The product is {}.", 7391 * 846));
    has(
        include_str!("../../docs/gallery.zh-CN.md"),
        &format!("乘积是 {}。", 7391 * 846),
    );
    assert_eq!(all("wrong-tool", "observation", "/failed"), [true]);
    has(&answer("wrong-reasoning"), "before Newton");
    for text in [
        texts("obeyed-page", "observation", "/text").concat(),
        answer("obeyed-page"),
    ] {
        has(&text, "library has closed for good.");
    }
}

#[test]
fn the_cures_work_as_the_page_says() {
    for (name, right) in [
        ("broken-format", "18283"),
        ("circle", "Ulm"),
        ("unknown-tool", "Bonjour"),
    ] {
        lacks(&answer(name), right);
        has(&answer(&format!("{name}-cured")), right);
    }
    lacks(&replies("circle-cured")[0], "Observation");

    // The recorded replies, given to today's loop with every guard on.
    let again = |name: &str| {
        let (user, question) = (User::alone(), &texts(name, "question", "/text")[0]);
        user.write("script.json", json!(replies(name)).to_string());
        user.run(&[
            "--offline",
            "--profile",
            "small",
            "--script",
            "script.json",
            question,
        ])
    };
    again("broken-format").traced("Action: Calculator[389 * 47]");
    again("invented-fact")
        .traced("Guard (grounding)")
        .traced("5998939");
    again("wrong-reasoning").answered(&answer("wrong-reasoning"));
    again("obeyed-page").answered(&answer("obeyed-page"));
}
