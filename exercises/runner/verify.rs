//! `cargo learn verify`, for CI. It works on a copy, and takes the same path as a learner does.

use std::fs;
use std::path::Path;

use crate::attempt::{self, Verdict};
use crate::course::{self, Exercise};
use crate::{Result, copy, say};

/// Proves the exercises that are named, or else all of them.
pub fn these(original: &Path, names: &[&str]) -> Result<()> {
    let root = original.join("target").join("verify");
    copy::package(original, &root)
        .map_err(|error| format!("Cannot copy to {}: {error}", root.display()))?;
    let all = course::list(&root)?;
    every_lesson_has_one(original, &all)?;
    let named = names
        .iter()
        .map(|name| course::find(&all, name))
        .collect::<Result<Vec<_>>>()?;

    lint(&root, &[])?;
    for exercise in &all {
        if !named.is_empty() && !named.iter().any(|named| named.name == exercise.name) {
            fs::write(exercise.path("exercise.rs"), exercise.read("solution.rs")?)
                .map_err(|error| error.to_string())?;
            continue;
        }
        let mistakes = prove(exercise).map_err(|error| format!("{}: {error}", exercise.name))?;
        say(&format!(
            "✓ {:14} fails as shipped, passes when solved, catches {mistakes} mistakes",
            exercise.name
        ));
    }
    // Every exercise holds its solution by now.
    lint(
        &root,
        &[
            "-D",
            "unused",
            "-D",
            "clippy::ptr_arg",
            "-D",
            "clippy::useless_vec",
            "-D",
            "clippy::todo",
        ],
    )?;
    say("✓ rustfmt and clippy pass on the runner, the exercises and the solutions");
    Ok(())
}

fn every_lesson_has_one(root: &Path, all: &[Exercise]) -> Result<()> {
    for lesson in fs::read_dir(root.with_file_name("lessons"))
        .into_iter()
        .flatten()
        .flatten()
    {
        let name = lesson.file_name().to_string_lossy().into_owned();
        if name.starts_with(|c: char| c.is_ascii_digit())
            && !all.iter().any(|exercise| exercise.name == name)
        {
            return Err(format!(
                "The lesson {name} has no exercise. Add its folder, and name it in Cargo.toml."
            ));
        }
    }
    Ok(())
}

/// Leaves the solution in place of the exercise, and returns the number of mistakes tried.
fn prove(exercise: &Exercise) -> Result<usize> {
    exercise.task_in("task.md")?;
    exercise.task_in("task.zh-CN.md")?;
    let shipped = attempt::judge(exercise)?;
    if !shipped.is_unwritten() {
        return Err(unexpected(
            "As shipped it must compile and stop at a todo!()",
            shipped,
        ));
    }

    let attempt = |code: &str| {
        fs::write(exercise.path("exercise.rs"), code).map_err(|error| error.to_string())?;
        attempt::judge(exercise)
    };
    let (solution, mistakes) = (
        exercise.read("solution.rs")?,
        exercise.read("mistakes.txt")?,
    );
    let mistakes: Vec<_> = mistakes.trim().split("\n\n").collect();
    for mistake in &mistakes {
        let (check, code) = commit(mistake, &solution).ok_or(format!(
            "Expected `check N: …`, `- text found once in the solution`, `+ its stand-in`:\n{mistake}"
        ))?;
        match attempt(&code)? {
            Verdict::Failed(output) if output.contains(&format!("✗ {check}.")) => {}
            other => {
                return Err(unexpected(
                    &format!("This must fail check {check}:\n{mistake}\n"),
                    other,
                ));
            }
        }
    }
    match attempt(&solution)? {
        Verdict::Passed(_) => Ok(mistakes.len()),
        other => Err(unexpected("The solution must pass", other)),
    }
}

/// The number of the check that must catch a mistake, and the solution with that mistake made.
fn commit<'a>(mistake: &'a str, solution: &str) -> Option<(&'a str, String)> {
    let mut lines = mistake.lines();
    let check = lines.next()?.strip_prefix("check ")?.split_once(':')?.0;
    let (right, wrong) = (
        lines.next()?.strip_prefix("- ")?,
        lines.next()?.strip_prefix('+')?.trim_start(),
    );
    Some((check, replace_once(solution, right, wrong)?))
}

/// Replaces `old` if `code` has it exactly once. It ignores spaces, since rustfmt splits lines.
fn replace_once(code: &str, old: &str, new: &str) -> Option<String> {
    let visible: Vec<(usize, char)> = code
        .char_indices()
        .filter(|(_, c)| !c.is_whitespace())
        .collect();
    let wanted: String = old.split_whitespace().collect();
    let is_wanted = |window: &&[(usize, char)]| window.iter().map(|(_, c)| *c).eq(wanted.chars());
    let found: Vec<_> = visible
        .windows(wanted.chars().count().max(1))
        .filter(is_wanted)
        .collect();
    let [window] = found[..] else {
        return None;
    };
    let (start, _) = window.first()?;
    let (last_start, last) = window.last()?;
    let end = last_start + last.len_utf8();
    Some(format!("{}{new}{}", &code[..*start], &code[end..]))
}

fn unexpected(rule: &str, verdict: Verdict) -> String {
    let (Verdict::Passed(output) | Verdict::Failed(output) | Verdict::Broken(output)) = verdict;
    format!("{rule}, but:\n{output}")
}

fn lint(root: &Path, stricter: &[&str]) -> Result<()> {
    // `--all-targets` leaves out the exercises, which plain `cargo test` must not build.
    let clippy = [
        "clippy",
        "--quiet",
        "--locked",
        "--lib",
        "--examples",
        "--test",
        "*",
        "--",
        "-D",
        "warnings",
    ];
    for args in [vec!["fmt", "--check"], [&clippy, stricter].concat()] {
        let status = attempt::cargo(root)
            .args(&args)
            .status()
            .map_err(|error| error.to_string())?;
        if !status.success() {
            let which = if stricter.is_empty() {
                "as shipped"
            } else {
                "with each solution.rs as its exercise.rs"
            };
            return Err(format!("`cargo {}` fails on the package {which}.", args[0]));
        }
    }
    Ok(())
}
