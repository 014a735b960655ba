//! With no model.

use serde_json::Value;

use crate::run::{Run, lesson};
use crate::{entries, lessons, read, root};

/// Answers to questions of permission. Lesson 1 would take them for chat.
fn keys<'a>(name: &str, answers: &'a str) -> &'a str {
    if name == "01_request" { "" } else { answers }
}

#[test]
fn every_lesson_runs_to_its_end_under_a_label() {
    for name in lessons() {
        let run = lesson(&name, &[], keys(&name, "y\ny\n"), &[]);
        assert!(run.ok, "{name}:\n{}", run.text);
        assert!(run.text.starts_with("[recording: "), "{}", run.text);
    }
}

#[test]
fn every_recording_still_fits_its_program() {
    for name in lessons() {
        for file in entries(&root().join("lessons").join(&name).join("recordings")) {
            let header: Value = serde_json::from_str(read(&file).lines().next().unwrap()).unwrap();
            let flags = header["flags"]
                .as_array()
                .unwrap()
                .iter()
                .filter_map(Value::as_str);
            let arguments: Vec<_> = header["question"]
                .as_str()
                .unwrap()
                .lines()
                .chain(flags)
                .collect();
            for typed in ["y\ny\n", "y\nn\n", "n\n", ""] {
                let text = lesson(&name, &arguments, keys(&name, typed), &[]).text;
                assert!(
                    text.starts_with("[recording: ") && !text.contains("does not cover"),
                    "{}:\n{text}",
                    file.display()
                );
            }
        }
    }
}

#[test]
fn another_question_is_told_what_is_recorded_and_how_to_go_live() {
    let run = lesson("03_loop", &["What", "is", "new?"], "", &[]);
    assert!(!run.ok);
    for part in [
        "No recording covers",
        "cargo lesson 3 \"What do 37 lamps cost?\"",
        "ollama pull",
    ] {
        assert!(run.text.contains(part), "{}", run.text);
    }
    assert!(!run.text.contains("--replay"), "{}", run.text);
    assert!(
        lesson("03_loop", &["What is new?", "--replay"], "", &[])
            .text
            .contains("leave out --replay")
    );
}

/// Plays one recording in a checkout of its own, with each old text replaced by its new one.
/// This also shows that a checkout which has moved since its build uses its own recordings.
fn play_changed(name: &str, file: &str, changes: &[(&str, &str)]) -> Run {
    let (checkout, folder) = (
        tempfile::tempdir().unwrap(),
        format!("lessons/{name}/recordings"),
    );
    let mut recording = read(&root().join(&folder).join(file));
    for (old, new) in changes {
        assert!(recording.contains(old), "{old}");
        recording = recording.replace(old, new);
    }
    std::fs::create_dir_all(checkout.path().join(&folder)).unwrap();
    std::fs::write(checkout.path().join(&folder).join(file), recording).unwrap();
    let flags: &[&str] = if file == "again.jsonl" {
        &["--measure-again"]
    } else {
        &[]
    };
    lesson(
        name,
        flags,
        "",
        &[(
            "CARGO_MANIFEST_DIR",
            checkout.path().join("lessons").to_str().unwrap(),
        )],
    )
}

#[test]
fn a_changed_request_is_told_where_it_differs_and_how_to_undo_it() {
    for (old, new, said) in [
        (
            "Result: 1266871",
            "Result: 42",
            "[7].content:\n  recorded: \"Result: 42\"\n  now:      \"Result: 1266871\"\n",
        ),
        (
            "Then answer",
            "Now answer",
            "recorded: …You will be given the result. Now answer the question.\"\n",
        ),
        (
            "\"think\":false,",
            "",
            "request.think:\n  recorded: nothing\n  now:      false\n",
        ),
        ("\"step\":2", "\"step\":9", "It ends before that."),
    ] {
        let run = play_changed("02_tool", "multiply.jsonl", &[(old, new)]);
        assert!(
            !run.ok && run.text.contains(said) && run.text.contains("git restore lessons"),
            "{}",
            run.text
        );
    }
}

#[test]
fn the_library_lesson_shows_which_words_changed() {
    // A description, the example, a tool's result and a question.
    for words in [
        "Tells on which shelf",
        "Where can I get pens?",
        "The mug is on shelf D2.",
        "Where do we keep chairs?",
    ] {
        let run = play_changed("09_library", "again.jsonl", &[(words, "Other words")]);
        assert!(
            !run.ok && run.text.contains("It differs at request.messages"),
            "{}",
            run.text
        );
        assert!(
            run.text
                .lines()
                .any(|line| line.starts_with("  now:") && line.contains(words)),
            "{}",
            run.text
        );
    }
}

#[test]
fn loose_words_are_one_question_and_a_wrong_switch_is_named() {
    assert!(
        lesson(
            "03_loop",
            &["What", "do", "37", "lamps", "cost?", "--", "--replay"],
            "",
            &[]
        )
        .ok
    );
    let run = lesson("03_loop", &["--think"], "", &[]);
    assert!(
        !run.ok && run.text.contains("no switch --think"),
        "{}",
        run.text
    );
}

#[test]
fn help_names_the_lessons_own_switches_and_its_page() {
    for switch in ["--help", "-h"] {
        let run = lesson("07_search", &[switch], "", &[]);
        assert!(run.ok, "{}", run.text);
        for part in ["[--top] [--replay]", "lessons/07_search/README.md"] {
            assert!(run.text.contains(part), "{}", run.text);
        }
    }
}

#[test]
fn the_coding_lessons_get_their_tasks_done() {
    let run = lesson("10_editing", &[], "", &[]);
    assert_eq!(
        read(&run.scratch.join("greet.js")),
        "console.log('Good evening, Ada');"
    );

    let run = lesson("11_commands", &[], "y\ny\n", &[]);
    assert!(read(&run.scratch.join("math.js")).contains("add = (a, b) => a + b"));
    assert!(
        run.text.split_once("FAILED").unwrap().1.contains("PASSED"),
        "{}",
        run.text
    );

    let [delegating, alone] = [&[][..], &["--alone"]].map(|flags| {
        let text = lesson("13_hands", flags, "", &[]).text;
        assert!(
            text.contains("3 reads side by side") && text.contains("Answer: The db service failed"),
            "{text}"
        );
        let size = text
            .split_once("Main ends with a history of ")
            .unwrap()
            .1
            .split(' ')
            .next()
            .unwrap();
        size.parse::<usize>().unwrap()
    });
    assert!(delegating * 2 < alone, "{delegating} and {alone} bytes");
}
