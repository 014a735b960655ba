//! The loop and its guards, in ReAct.

use serde_json::Value;

use crate::server::{Answer, Server};
use crate::user::{User, has, lacks};

#[test]
fn every_sample_reply_is_parsed_as_expected() {
    let known = [
        "parse",
        "--tool",
        "bash",
        "--tool",
        "glob",
        "--tool",
        "grep",
        "--tool",
        "read_file",
        "--tool",
        "write_file",
        "--tool",
        "edit_file",
    ];
    let user = User::alone();
    for line in include_str!("../data/replies.jsonl").lines() {
        let case: Value = serde_json::from_str(line).unwrap();
        let mut parsed: Value =
            serde_json::from_str(&user.pipe(case["text"].as_str().unwrap(), &known).out).unwrap();
        assert_eq!(
            parsed.as_object_mut().unwrap().remove("problem").is_some(),
            parsed["type"] == "malformed"
        );
        assert_eq!(parsed, case["expect"], "{}", case["id"]);
    }
}

#[test]
fn a_question_goes_through_a_tool_to_its_answer() {
    let server = Server::saying(&[
        "**Thought:** I should multiply.\n**Action:** calculator(\"17 × 23\")\nObservation: 999\nAction: Finish[999]",
        "Thought: That is it.\nAction: Finish[It is 391.]",
    ]);
    let ran = User::of(&server).run(&["What is 17 times 23?"]);
    insta::assert_snapshot!(ran.answered("It is 391.").steady_trace());
    let messages = server.messages(1);
    assert_eq!(
        messages[messages.len() - 2]["content"],
        "Thought: I should multiply.\nAction: Calculator[17 × 23]"
    );
    assert!(
        server
            .last_said(1)
            .starts_with("Observation: 17 * 23 = 391")
    );
    assert!(
        messages.starts_with(&server.messages(0)),
        "the history is only added to"
    );
    lacks(&server.chats()[1].to_string(), "999");
}

#[test]
fn malformed_replies_are_corrected_and_three_in_a_row_end_the_run() {
    let server = Server::saying(&[
        "Hello!",
        "Action: Calculator[1+1]",
        "Action: Translate[hi]",
        "",
        "Action: Search[unclosed",
    ]);
    let ran = User::of(&server).run(&["Q"]);
    insta::assert_snapshot!(ran.failed(1, "is not closed").steady_trace());
    assert_eq!(ran.out, "");
    has(&server.last_said(1), "no Action line");
    has(
        &server.last_said(3),
        "Calculator, Search, ReadWeb, GetWeather, GetCurrentTime",
    );
    has(&server.last_said(4), "empty");
}

#[test]
fn invalid_input_gets_what_the_tool_expects() {
    let server = Server::saying(&["Action: GetWeather[]", "Action: Finish[no]"]);
    User::of(&server).run(&["Q"]).answered("no");
    has(&server.last_said(1), "GetWeather expects \"city\"");
}

#[test]
fn a_repeat_is_not_run_and_a_stuck_model_is_wrapped_up_early() {
    let server = Server::saying(&[
        "Action: Search[Lake Sorrel]",
        "Action: Calculator[2+3]",
        "Action: Calculator[2*3]",
        "Action: Search[\"lake  SORREL?\"]",
        "Action: Calculator[2 + 3]",
        "Action: Calculator[2 + 3 =]",
        "Action: Finish[212 m]",
    ]);
    let ran = User::of(&server).run(&["--offline", "Q"]);
    ran.answered("212 m")
        .traced("kept repeating itself")
        .traced("7 steps");
    assert_eq!(ran.trace.matches("Guard (repeats)").count(), 3);
    has(&server.last_said(4), "You already did this");
    lacks(&server.last_said(4), "212 metres");
}

#[test]
fn a_call_with_a_transient_failure_may_be_tried_again() {
    let site = Server::scripted([
        Answer::raw(503, "busy"),
        Answer::raw(200, "It works.").header("content-type: text/plain"),
    ]);
    let read = format!("Action: ReadWeb[{}/page]", site.url);
    let server = Server::saying(&[&read, &read, "Action: Finish[ok]"]);
    User::of(&server)
        .run(&["--allow-host", "127.0.0.1", "Q"])
        .answered("ok");
    has(&server.last_said(2), "It works.");
}

#[test]
fn the_last_step_asks_for_the_best_answer() {
    let server = Server::saying(&[
        "Action: Calculator[1+1]",
        "Probably two.",
        "Action: Calculator[1+1]",
        "Action: Calculator[1+2]",
    ]);
    let user = User::of(&server).with("THINKLOOP_MAX_STEPS", "2");
    user.run(&["Q"])
        .answered("Probably two.")
        .traced("step limit (2) was reached");
    has(&server.last_said(1), "last step");
    lacks(
        &user.run(&["Q"]).failed(1, "There is no answer").trace,
        "= 3",
    );
}

#[test]
fn a_system_prompt_and_a_question_are_read_as_people_save_them() {
    let server = Server::saying(&["Action: Finish[好]"]);
    let user = User::of(&server);
    user.write("prompt.txt", "\u{feff}Be brief.\r\n{tools}\r\n");
    let piped: Vec<u8> = "\u{feff}第一行\r\n第二行\r\n"
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    user.pipe(
        piped,
        &[
            "--system",
            "prompt.txt",
            "--temperature",
            "0",
            "--seed",
            "7",
            "-p",
            "总结",
        ],
    )
    .answered("好");
    assert!(
        server.messages(0)[0]["content"]
            .as_str()
            .unwrap()
            .starts_with("Be brief.\n- Calculator[expression]")
    );
    assert_eq!(server.last_said(0), "总结\n\n第一行\n第二行");
    let options = &server.chats()[0]["options"];
    assert_eq!(
        (options["temperature"].as_f64(), options["seed"].as_u64()),
        (Some(0.0), Some(7))
    );
}

#[test]
fn wrong_usage_names_its_cause() {
    let user = User::alone();
    user.run(&[]).failed(2, "The question is empty");
    user.run(&["--max-steps", "0", "Q"]).failed(2, "from 1 up");
    user.run(&["--system", "missing.txt", "Q"])
        .failed(2, "Cannot read missing.txt");
    user.run(&["-m", "a,b", "Q"])
        .failed(2, "Give --model one value");
    user.run(&["tool", "Translate", "x"])
        .failed(2, "The tools are: Calculator");
    user.pipe(vec![b'a'; 5 << 20], &[])
        .failed(2, "larger than 4 MB");
    user.with("THINKLOOP_SEARXNG_URL", "nonsense")
        .run(&["tool", "Search", "x"])
        .failed(2, "THINKLOOP_SEARXNG_URL");
}

#[test]
fn a_tool_runs_by_itself() {
    let user = User::alone();
    user.run(&["tool", "Calculator", "-0.1+0.4"])
        .answered("-0.1 + 0.4 = 0.3");
    user.pipe("5!\n", &["tool", "calculator"])
        .answered("5! = 120");
    let by_zero = user.run(&["tool", "Calculator", "1/0"]);
    assert_eq!(by_zero.status, 1);
    has(&by_zero.out, "zero");
    has(
        &user
            .run(&["tool", "GetWeather", "北京", "--offline"])
            .traced("sample data")
            .out,
        "°C",
    );
    has(
        &user.run(&["tool", "GetCurrentTime", "Tokyo"]).out,
        "(UTC+09:00, Asia/Tokyo)",
    );
    let today = || chrono::Utc::now().format("%A, %Y-%m-%d").to_string();
    let (before, said) = (
        today(),
        user.with("TZ", "UTC").run(&["tool", "GetCurrentTime"]).out,
    );
    assert!(said.contains(&before) || said.contains(&today()), "{said}");
}

#[test]
fn control_codes_never_reach_the_terminal() {
    let reply = "Thought: a\x1b]0;title\x07\u{9b}2J\nAction: Finish[b\x1b[31m\u{9b}c]d]";
    let server = Server::saying(&[reply, reply]);
    for arguments in [&["Q"][..], &["--json", "Q"]] {
        let ran = User::of(&server).with("CLICOLOR_FORCE", "1").run(arguments);
        assert!(
            !ran.out.contains(['\x1b', '\x07', '\u{9b}'])
                && !ran.trace.contains(['\x07', '\u{9b}']),
            "{ran:?}"
        );
        lacks(ran.traced("a]0;title2J").trace.as_str(), "\x1b]");
    }
}

#[test]
fn a_stuck_model_that_comes_up_with_a_new_action_goes_on() {
    let add = "Action: Calculator[2+3]";
    let server = Server::saying(&[
        add,
        add,
        add,
        add,
        "Action: Calculator[2*3]",
        "Action: Finish[6]",
    ]);
    let ran = User::of(&server).run(&["Q"]);
    ran.answered("6")
        .traced("Guard (wrap-up)")
        .traced("2 * 3 = 6");
    lacks(&ran.trace, "kept repeating itself");
}
