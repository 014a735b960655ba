//! Lesson 15's notes and skills.

use serde_json::{Value, json};

use crate::calling::{hold, results};

const NAME: &str = "15_memory";

fn write(name: &str, text: &str) -> (&'static str, Value) {
    ("write_note", json!({"name": name, "text": text}))
}

fn search(words: &str) -> (&'static str, Value) {
    ("search_notes", json!({"words": words}))
}

#[test]
fn notes_outlast_the_program_and_are_only_added_to() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(
        folder.path().join("shop.txt"),
        "\u{feff}We open at 9.\r\nLamps cost 43.",
    )
    .unwrap();
    let notes = [("NOTES", folder.path().to_str().unwrap())];
    results(
        NAME,
        &[
            write("shop", "Lamps cost 45."),
            write("供应商", "台灯来自景德镇。"),
        ],
        "",
        &notes,
    );

    let (_, told) = results(
        NAME,
        &["LAMPS?", "open", "台灯", "sofa"].map(search),
        "",
        &notes,
    );
    assert_eq!(
        told[..3],
        [
            "shop: Lamps cost 45.\nshop: Lamps cost 43.",
            "shop: We open at 9.",
            "供应商: 台灯来自景德镇。"
        ]
    );
    hold(&told[3..], &["No note has these words"]);
}

#[test]
fn names_stay_inside_their_folder() {
    let folder = tempfile::tempdir().unwrap();
    let (notes, outside) = (folder.path().join("notes"), folder.path().join("outside"));
    std::fs::write(folder.path().join("outside.txt"), "private").unwrap();
    for name in ["../outside", outside.to_str().unwrap(), "..\\outside", ""] {
        let calls = [write(name, "more"), ("load_skill", json!({"name": name}))];
        let (_, told) = results(NAME, &calls, "", &[("NOTES", notes.to_str().unwrap())]);
        hold(&told, &["is not a name", "no such skill"]);
    }
    assert_eq!(crate::read(&folder.path().join("outside.txt")), "private");
    assert!(crate::entries(&notes).is_empty());
}

#[test]
fn a_skill_is_one_line_until_it_is_loaded() {
    let question = "Write a shelf label for a lamp at 43 euros.";
    let text = crate::run::lesson(NAME, &[question, "--show-request"], "", &[]).text;
    let (before, after) = text.split_once("\nCall: load_skill").unwrap();
    assert!(
        before.contains("- label: How to write a shelf label.") && !before.contains("Made to last"),
        "{text}"
    );
    assert!(
        after.contains("Made to last") && !after.contains("receipt"),
        "{text}"
    );
}

/// Runs the lesson with a folder that holds one skill, and has the model load `tea`.
fn with_skill(text: &str) -> (crate::run::Run, Vec<String>) {
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir(folder.path().join("tea")).unwrap();
    std::fs::write(folder.path().join("tea/SKILL.md"), text).unwrap();
    std::fs::write(folder.path().join("README.md"), "Not a skill.").unwrap();
    let calls = ["tea", "coffee"].map(|name| ("load_skill", json!({"name": name})));
    results(
        NAME,
        &calls,
        "",
        &[("SKILLS", folder.path().to_str().unwrap())],
    )
}

#[test]
fn a_skill_from_elsewhere_loads() {
    for description in [
        "Makes tea. Use it for guests.",
        "\"Makes tea. Use it for guests.\"",
        ">\n  Makes tea.\n  Use it for guests.",
        "|\n  Makes tea.\n  Use it for guests.",
    ] {
        let text = format!(
            "---\nmetadata:\n  name: other\ndescription: {description}\nname: tea\n---\n\nBoil.\n---\nPour.\n"
        );
        for text in [format!("\u{feff}{}", text.replace('\n', "\r\n")), text] {
            let (run, told) = with_skill(&text);
            assert!(run.ok, "{}", run.text);
            assert_eq!(told[0], "Boil.\n---\nPour.");
            hold(&told[1..], &["- tea: Makes tea. Use it for guests."]);
        }
    }
}

#[test]
fn a_skill_with_no_header_is_named() {
    for text in ["Boil.", "---\nname: tea\n---\nBoil.", "---\n---\n"] {
        let (run, _) = with_skill(text);
        assert!(
            !run.ok && run.text.contains("SKILL.md: A skill starts with"),
            "{}",
            run.text
        );
    }
}
