//! `--provider human`, with the replies piped in.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use crate::user::{Ran, User, finish, has, lacks};

fn play(replies: impl AsRef<[u8]>, more: &[&str]) -> Ran {
    User::alone().pipe(
        replies,
        &[&["--provider", "human", "What is 6 times 7?"], more].concat(),
    )
}

#[test]
fn the_player_sees_the_prompt_once_and_then_what_is_new() {
    let user = User::alone();
    user.write("system.txt", "Use Calculator[…], then Finish[…].");
    let replies =
        "Thought: Multiply.\nAction: Calculator[6*7]\nObservation: 41\n\nAction: Finish[42]\n";
    let plain = [
        "--system",
        "system.txt",
        "--without",
        "examples",
        "--record",
        "run.jsonl",
    ];
    let ran = user.pipe(
        replies,
        &[&["--provider", "human", "What is 6 times 7?"], &plain[..]].concat(),
    );
    let trace = ran.answered("42").steady_trace();
    insta::assert_snapshot!(trace[..trace.rfind("2 steps").unwrap()]);
    user.run(&["replay", "run.jsonl"])
        .answered("42")
        .traced("typed in place of a model's");
}

#[test]
fn show_prompt_shows_all_of_it_each_time() {
    let replies = "Action: Calculator[6*7]\n\nAction: Finish[42]";
    let count = |more| {
        play(replies, more)
            .answered("42")
            .trace
            .matches("[system]")
            .count()
    };
    assert_eq!((count(&[]), count(&["--show-prompt"])), (1, 2));
}

#[test]
fn replies_read_the_same_however_they_were_saved() {
    let clean = "Thought: 先算一算。\nAction: Calculator[6*7]\n\nAction: Finish[答案是四十二，也就是 42。]\n";
    let windows = format!(
        "\u{feff}\r\n{}",
        clean.replace("\n\n", "\n \n\n").replace('\n', "\r\n")
    );
    let utf16 = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [
        clean.into(),
        windows.into_bytes(),
        utf16,
        encoding_rs::GBK.encode(clean).0.into_owned(),
    ] {
        play(bytes, &[])
            .answered("答案是四十二，也就是 42。")
            .traced("= 42")
            .traced("2 steps");
    }
}

#[test]
fn calls_are_native_so_they_need_no_tolerant_parsing() {
    let replies = "Both at once.\nCalculator {\"expression\": \"6*7\"}\n\
        {\"name\": \"Calculator\", \"arguments\": {\"expression\": \"7+6\"}}\n\n\
        Calculator {oops\nAbacus {}\n\nSet {42}\n\n";
    let ran = play(replies, &["--mode", "calls", "--without", "tolerance"]);
    ran.answered("Set {42}")
        .traced("+ [function Calculator]")
        .traced("Calculator {\"expression\": \"…\"}");
    ran.traced("Reply: Both at once.")
        .traced("+ [tool Calculator]\n+   6 * 7 = 42\n+ [tool Calculator]\n+   7 + 6 = 13");
    assert_eq!(
        ran.trace.matches("Observation: Error").count(),
        2,
        "{}",
        ran.trace
    );
}

#[test]
fn a_missing_question_or_reply_is_named() {
    play("Action: Calculator[6*7]\n\n\n", &[]).failed(3, "no reply left");
    play(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x01", &[]).failed(3, "not text");
    User::alone()
        .pipe("Action: Finish[42]\n", &["--provider", "human"])
        .failed(2, "The question is empty");
}

#[test]
fn a_program_can_answer_as_the_run_goes() {
    let user = User::alone();
    let mut child = user
        .command(&["--provider", "human", "Q"])
        .stdin(Stdio::piped())
        .spawn()
        .unwrap();
    let (mut keys, mut trace) = (
        child.stdin.take().unwrap(),
        BufReader::new(child.stderr.take().unwrap()).lines(),
    );
    let mut sees = || {
        trace
            .by_ref()
            .flatten()
            .take_while(|line| !line.starts_with("Write your"))
            .collect::<String>()
    };
    lacks(&sees(), "5 + 6 = 11");
    keys.write_all(b"Action: Calculator[5+6]\n\n").unwrap();
    has(&sees(), "+   Observation: 5 + 6 = 11");
    keys.write_all(b"Action: Finish[11]\n\n").unwrap();
    finish(child).answered("11");
}

#[cfg(unix)]
#[test]
fn ctrl_c_does_not_wait_for_the_pipe() {
    let user = User::alone();
    let mut child = user
        .command(&["--provider", "human", "Q"])
        .stdin(Stdio::piped())
        .spawn()
        .unwrap();
    let (_open, mut trace) = (
        child.stdin.take(),
        BufReader::new(child.stderr.take().unwrap()).lines(),
    );
    assert!(trace.any(|line| line.unwrap().starts_with("Write your")));
    crate::user::interrupt(&child);
    assert_eq!(finish(child).status, 130);
}
