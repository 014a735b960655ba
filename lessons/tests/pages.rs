//! A page's code blocks are the source's, and its shown output is the program's.
//!
//! - A `rust` block follows `<!-- code: FILE | START -->`. It runs from the line that holds START
//!   to the end of what that line opens, or to the line that holds END if `| END` is added.
//! - A `python` block follows `<!-- code: FILE -->`, and is the whole file.
//! - A `console` block is `$ cargo lesson …` and all that it prints. `<!-- typed: y n -->` before
//!   it is its input, a word to a line. Where lines have spaces, `|` ends each:
//!   `<!-- typed: Hello there. | Goodbye. | -->`.
//! - The two editions show the same code and the same lessons. The Chinese one may ask in Chinese.
//! - A recording must cover each `cargo lesson …` in the text, unless its line is marked as live
//!   or played.

use std::path::{Path, PathBuf};

use regex::Regex;

use crate::{lessons, read, root, run};

const EDITIONS: [&str; 2] = ["README.md", "README.zh-CN.md"];
const MARKS: [&str; 4] = [
    "**Live:**",
    "**需要模型**",
    "**Play the model:**",
    "**扮演模型**",
];

fn folders() -> Vec<PathBuf> {
    let course = root().join("lessons");
    lessons()
        .iter()
        .map(|name| course.join(name))
        .chain([course.clone()])
        .collect()
}

/// Runs `NUMBER ARGUMENT…`, written as in a shell.
fn play(command: &str, typed: &str) -> run::Run {
    let word = Regex::new(r#""[^"]*"|\S+"#).unwrap();
    let words: Vec<_> = word
        .find_iter(command)
        .map(|word| word.as_str().trim_matches('"'))
        .collect();
    let number: usize = words[0]
        .parse()
        .unwrap_or_else(|_| panic!("name the lesson by its number: {command}"));
    run::lesson(&lessons()[number - 1], &words[1..], typed, &[])
}

fn is_replayed(output: &str) -> bool {
    output.starts_with("[recording: ") && !output.contains("does not cover")
}

fn excerpt(source: &str, start: &str, end: Option<&str>) -> Option<String> {
    let lines: Vec<_> = source
        .lines()
        .skip_while(|line| !line.contains(start))
        .collect();
    let indent = |line: &str| line.len() - line.trim_start().len();
    let margin = indent(lines.first()?);
    let last = lines.iter().position(|line| match end {
        Some(end) => line.contains(end),
        None => indent(line) == margin && line.ends_with(['}', ';']),
    })?;
    Some(
        lines[..=last]
            .iter()
            .map(|line| format!("{}\n", &line[margin.min(indent(line))..]))
            .collect(),
    )
}

/// The page as it should be, and what it shows: each block of code, and each run's lesson.
fn refreshed(page: &str, folder: &Path) -> (String, Vec<String>) {
    let block =
        Regex::new(r"(?m)^(?:<!-- (?:code|typed): (.*) -->\n)?```(.*)\n((?s).*?)^```$").unwrap();
    let mut checked = Vec::new();
    let fresh = block.replace_all(page, |found: &regex::Captures| {
        let (marker, body) = (
            found.get(1).map_or("", |marker| marker.as_str()),
            found.get(3).unwrap(),
        );
        let fresh = match &found[2] {
            "rust" => {
                let parts: Vec<_> = marker.split(" | ").collect();
                assert!(
                    parts.len() > 1,
                    "{}: a rust block does not name its source",
                    folder.display()
                );
                let code = excerpt(
                    &read(&folder.join(parts[0])),
                    parts[1],
                    parts.get(2).copied(),
                );
                code.unwrap_or_else(|| panic!("{}: nothing matches `{marker}`", folder.display()))
            }
            "python" => {
                assert!(
                    !marker.is_empty(),
                    "{}: a python block does not name its source",
                    folder.display()
                );
                read(&folder.join(marker))
            }
            "console" => {
                let line = body.as_str().lines().next().unwrap_or_default();
                let command = line
                    .strip_prefix("$ cargo lesson ")
                    .unwrap_or_else(|| panic!("cannot check `{line}`"));
                let lines: Vec<_> = marker
                    .split(if marker.contains('|') { '|' } else { ' ' })
                    .map(str::trim)
                    .collect();
                let output = play(command, &lines.join("\n")).text;
                assert!(is_replayed(&output), "{line}\n{output}");
                // Editors strip the spaces at a line's end.
                [line]
                    .into_iter()
                    .chain(output.lines())
                    .map(|line| format!("{}\n", line.trim_end()))
                    .collect()
            }
            // Diagrams, and commands for a live model.
            "mermaid" | "text" | "sh" | "powershell" => return found[0].to_string(),
            other => panic!("{}: cannot check a `{other}` block", folder.display()),
        };
        let lesson = fresh
            .strip_prefix("$ cargo lesson ")
            .and_then(|rest| rest.split_whitespace().next());
        checked.push(lesson.unwrap_or(&fresh).to_string());
        format!(
            "{}{fresh}```",
            &page[found.get(0).unwrap().start()..body.start()]
        )
    });
    (fresh.into_owned(), checked)
}

#[test]
fn code_blocks_and_shown_output_are_true_in_both_languages() {
    let mut stale = String::new();
    for folder in folders() {
        let [english, chinese] = EDITIONS.map(|edition| {
            let (path, page) = (folder.join(edition), read(&folder.join(edition)));
            let (fresh, checked) = refreshed(&page, &folder);
            if std::env::var_os("UPDATE_LESSONS").is_some() {
                std::fs::write(&path, &fresh).unwrap();
            } else if fresh != page {
                let diff = similar::TextDiff::from_lines(&page, &fresh);
                stale += &format!("{}\n{}\n", path.display(), diff.unified_diff());
            }
            checked
        });
        assert!(!english.is_empty(), "{} shows nothing", folder.display());
        assert_eq!(
            english,
            chinese,
            "the editions in {} show different things",
            folder.display()
        );
    }
    assert!(
        stale.is_empty(),
        "{stale}Run `UPDATE_LESSONS=1 cargo test --test lessons`, then reread the text around."
    );
}

#[test]
fn commands_in_the_text_work() {
    let command = Regex::new(r"(?:^|`)cargo lesson (\d[^`#]*)").unwrap();
    for path in folders()
        .iter()
        .flat_map(|folder| EDITIONS.map(|edition| folder.join(edition)))
    {
        for line in read(&path).lines() {
            for found in command.captures_iter(line) {
                let text = play(&found[1], "").text;
                let excused = MARKS.iter().any(|mark| line.contains(mark))
                    && text.contains("No recording covers");
                assert!(
                    excused || is_replayed(&text),
                    "{}: {line}\n{text}",
                    path.display()
                );
            }
        }
    }
}

#[test]
fn every_lesson_is_on_the_path_and_names_its_exercise() {
    for (name, edition) in lessons()
        .iter()
        .flat_map(|name| EDITIONS.map(|edition| (name, edition)))
    {
        let course = root().join("lessons");
        assert!(
            read(&course.join(edition)).contains(&format!("({name}/{edition})")),
            "{edition} lacks {name}"
        );
        let page = read(&course.join(name).join(edition));
        assert!(
            page.contains(&format!("`cargo learn {}`", &name[..2])),
            "{name}/{edition} names no exercise"
        );
    }
}

#[test]
fn the_editing_agent_is_under_250_lines() {
    let files = [
        "10_editing/main.rs",
        "10_editing/edit.rs",
        "10_editing/service.rs",
        "10_editing/files.rs",
    ];
    let lines: usize = files
        .iter()
        .map(|file| read(&root().join("lessons").join(file)).lines().count())
        .sum();
    assert!(
        lines < 250,
        "its page promises under 250 lines, and it has {lines}"
    );
}

#[test]
fn the_check_notices_drift() {
    let folder = root().join("lessons/02_tool");
    let code =
        "<!-- code: calculator.rs | pub fn calculate -->\n```rust\npub fn calculate() {}\n```\n";
    for page in [code, "```console\n$ cargo lesson 2\nModel: 42\n```\n"] {
        let (fresh, _) = refreshed(page, &folder);
        assert_ne!(fresh, page);
        assert_eq!(refreshed(&fresh, &folder).0, fresh);
    }
}
