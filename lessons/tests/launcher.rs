//! `cargo lesson`. Here `echo` replaces Cargo, so a test sees Cargo's arguments and builds nothing.
#![cfg(unix)]

use std::process::Command;

use crate::run::without_settings;
use crate::{lessons, read, root};

/// The exit status, and all that was printed.
fn launch(arguments: &[&str], variables: &[(&str, &str)]) -> (i32, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_lesson"));
    without_settings(&mut command).env_remove("OLLAMA_HOST");
    command.env("CARGO", "echo").envs(variables.iter().copied());
    let output = command.args(arguments).output().unwrap();
    let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    (output.status.code().unwrap(), text)
}

fn lists_every_lesson(text: &str) -> bool {
    lessons()
        .iter()
        .zip(1..)
        .all(|(name, number)| text.contains(&format!(" {number}  {name} ")))
}

#[test]
fn alone_it_lists_the_lessons() {
    for arguments in [&[][..], &["--help"]] {
        let (status, text) = launch(arguments, &[]);
        assert!(status == 0 && lists_every_lesson(&text), "{text}");
        assert!(text.contains("03_loop        The agent loop:"), "{text}");
    }
}

#[test]
fn a_lesson_is_named_by_its_number_or_its_name() {
    for name in ["1", "01", "01_request", "request"] {
        let (_, text) = launch(&[name], &[]);
        assert!(text.ends_with(" --bin 01_request --\n"), "{text}");
    }
}

#[test]
fn switches_reach_the_lesson_with_and_without_two_dashes() {
    for arguments in [
        &["3", "--replay", "Why?"][..],
        &["3", "--", "--replay", "Why?"],
        &["--replay", "3", "Why?"],
    ] {
        let (_, text) = launch(arguments, &[]);
        assert!(
            text.ends_with(" --bin 03_loop -- --replay Why?\n"),
            "{text}"
        );
    }
}

#[test]
fn an_unknown_or_ambiguous_name_is_an_error_with_the_list() {
    for (name, error) in [
        ("99", "There is no lesson \"99\"."),
        ("0", "There is no lesson \"0\"."),
        ("support", "There is no lesson \"support\"."),
        (
            "com",
            "\"com\" matches more than one lesson: 11_commands, 12_compaction.",
        ),
    ] {
        let (status, text) = launch(&[name], &[]);
        assert!(
            status == 2 && text.contains(error) && lists_every_lesson(&text),
            "{text}"
        );
    }
}

#[test]
fn each_lesson_is_built_with_only_the_feature_that_it_requires() {
    let manifest: toml::Table = read(&root().join("lessons/Cargo.toml")).parse().unwrap();
    let programs = manifest["bin"].as_array().unwrap();
    for name in lessons() {
        let program = programs
            .iter()
            .find(|program| program["name"].as_str() == Some(&name))
            .unwrap();
        let feature = program["required-features"][0].as_str().unwrap();
        let (_, text) = launch(&[&name], &[]);
        assert!(
            text.contains(&format!(
                "--no-default-features --features {feature} --bin {name}"
            )),
            "{text}"
        );
    }
}

#[test]
fn a_hosted_service_adds_the_library_only_where_a_lesson_needs_translating() {
    let hosted = [("OPENAI_BASE_URL", "http://127.0.0.1:0")];
    for (arguments, feature) in [
        (&["1"][..], "library"),
        (&["8"], "library"),
        (&["1", "--replay"], "local"),
        (&["10"], "tools"),
    ] {
        let (_, text) = launch(arguments, &hosted);
        assert!(text.contains(&format!("--features {feature} ")), "{text}");
    }
}

#[test]
fn the_first_lesson_gets_tls_when_ollama_may_be_on_another_machine() {
    for (arguments, feature) in [(&["1"][..], "remote"), (&["1", "--replay"], "local")] {
        let (_, text) = launch(arguments, &[("OLLAMA_HOST", "https://127.0.0.1:0")]);
        assert!(text.contains(&format!("--features {feature} ")), "{text}");
    }
}
