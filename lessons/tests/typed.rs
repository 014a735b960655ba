//! Where no recording has the reply, the learner types it.

use crate::run::{command, lesson};

fn play(name: &str, arguments: &[&str], typed: &str, parts: &[&str]) {
    let run = lesson(name, arguments, typed, &[]);
    let mut rest = run.text.as_str();
    for part in parts {
        rest = rest
            .split_once(part)
            .unwrap_or_else(|| panic!("no {part:?} in its place in:\n{}", run.text))
            .1;
    }
    assert!(run.ok, "{}", run.text);
}

#[test]
fn the_player_sees_the_prompt_and_then_what_is_new() {
    let typed = "\u{feff}Action: Price[mug]\r\nObservation: 1\r\n\r\n\r\nAction: Finish[7]";
    let parts = [
        "[typed: no recording covers",
        "  system: Answer the question.",
        "  user: A mug?",
        "you wrote the stop word",
        "before, and this]\n  assistant: Action: Price[mug]\n  user: Observation: 7 euros\n",
        "Answer: 7\n",
    ];
    play("03_loop", &["A mug?"], typed, &parts);
}

#[test]
fn the_chat_leaves_the_recording_at_the_first_new_line() {
    let typed = "What kind of animal is Miso?\nIs she old?\nShe is three.\n\n\n";
    let parts = [
        "[recording: ",
        "Miso?\nModel: ",
        "[typed: the recording does not cover request 6",
        "Model: She is three.",
    ];
    play("01_request", &[], typed, &parts);
}

#[test]
fn thinking_is_typed_as_it_is_shown() {
    let typed = "(thinking) Action: Finish[no]\nAction: Finish[yes]";
    play(
        "04_streaming",
        &["A mug?", "--think"],
        typed,
        &["[typed: the lesson goes on", "(thinking) ", "Answer: yes"],
    );
}

#[test]
fn calls_are_typed_a_line_each_in_both_apis() {
    let typed =
        "Action: Finish[?]\n\nPrice[mug]\n\nPrice {\"item\": \"mug\"}\nAbacus {}\n\nPrice is {7}.";
    let parts = [
        "  function: Price {\"item\": \"…\"}",
        "Type the reply again",
        "Result: 7 euros",
        "no tool called Abacus",
    ];
    play(
        "08_calls",
        &["A mug?", "--compare"],
        typed,
        &[&parts[..], &["Answer: Price is {7}."]].concat(),
    );

    let typed =
        "edit_file {\"path\": \"a.txt\", \"old\": \"\", \"new\": \"x\"}\nlist_files\n\nDone.";
    play(
        "10_editing",
        &["Make a file."],
        typed,
        &["Result: a.txt", "Answer: Done."],
    );
}

#[test]
fn the_library_takes_typed_replies_too() {
    let typed = "Action: Find[mug]\n\nAction: Finish[On shelf D2.]";
    play(
        "09_library",
        &["Where is a mug?"],
        typed,
        &[
            "Observation: The mug is on shelf D2.",
            "Answer: On shelf D2.",
        ],
    );
}

#[test]
fn replies_that_run_out_end_the_run() {
    let run = lesson("03_loop", &["A mug?"], "Action: Price[mug]\n\n", &[]);
    assert!(
        !run.ok && run.text.contains("No reply was typed for request 2"),
        "{}",
        run.text
    );
}

#[test]
fn a_pipe_that_stays_silent_is_not_waited_for() {
    let mut child = command("03_loop").arg("A mug?").spawn().unwrap();
    let _held_open = child.stdin.take();
    let error = String::from_utf8(child.wait_with_output().unwrap().stderr).unwrap();
    assert!(
        error.contains("No recording covers this question"),
        "{error}"
    );
}
