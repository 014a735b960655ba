//! `cargo learn`: shows progress, checks an exercise, and gives hints and solutions.

mod attempt;
mod copy;
mod course;
mod verify;
mod watch;

use std::io::Write;
use std::path::{MAIN_SEPARATOR, PathBuf};
use std::process::ExitCode;

use attempt::Verdict;
use course::Exercise;
use kit::{language, tr};

/// An error is a message for the learner.
type Result<T> = std::result::Result<T, String>;

fn main() -> ExitCode {
    match run() {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::FAILURE,
        Err(message) => {
            eprintln!("{message}");
            ExitCode::from(2)
        }
    }
}

/// Says whether whatever was checked passed.
fn run() -> Result<bool> {
    let words = words()?;
    let words: Vec<&str> = words.iter().map(String::as_str).collect();
    // Asked of cargo first, since the checkout may have moved since this program was built.
    let root = PathBuf::from(
        std::env::var_os("CARGO_MANIFEST_DIR").unwrap_or(env!("CARGO_MANIFEST_DIR").into()),
    );
    let all = course::list(&root)?;
    match words[..] {
        _ if words
            .iter()
            .any(|word| ["help", "-h", "--help"].contains(word)) =>
        {
            say(&usage())
        }
        [] => return next(&all),
        ["watch"] => watch::on_each_save(&all, || next(&all)),
        ["watch", name] => {
            let exercise = course::find(&all, name)?;
            watch::on_each_save(&all, || one(exercise));
        }
        ["verify", ref names @ ..] => verify::these(&root, names)?,
        [what @ ("hint" | "solution")] => {
            match all.iter().find(|exercise| !exercise.has_passed()) {
                Some(exercise) => help(what, exercise)?,
                None => say(&tr!(
                    "All are done. Name the one that you want: cargo learn {what} 03",
                    "练习都做完了。想看哪一题，请带上编号：cargo learn {what} 03",
                )),
            }
        }
        [what @ ("hint" | "solution"), name] | [name, what @ ("hint" | "solution")] => {
            help(what, course::find(&all, name)?)?;
        }
        [name] if !name.starts_with('-') => return one(course::find(&all, name)?),
        _ => {
            let given = words.join(" ");
            return Err(tr!(
                "{given:?} is not a command.\n\n",
                "没有 {given:?} 这个命令。\n\n"
            ) + &usage());
        }
    }
    Ok(true)
}

/// The arguments, less `--lang`, which takes effect here.
fn words() -> Result<Vec<String>> {
    let mut args = std::env::args_os()
        .skip(1)
        .map(|arg| arg.to_string_lossy().into_owned());
    let mut words = Vec::new();
    while let Some(arg) = args.next() {
        let value = match arg.strip_prefix("--lang=") {
            Some(value) => value.into(),
            None if arg == "--lang" => args.next().unwrap_or_default(),
            None => {
                words.push(arg);
                continue;
            }
        };
        match value.split(['-', '_']).next() {
            Some(code @ ("en" | "zh")) => language::choose(code == "zh"),
            _ => return Err(tr!("--lang takes en or zh.", "--lang 只能是 en 或 zh。")),
        }
    }
    Ok(words)
}

fn usage() -> String {
    tr!(
        "cargo learn                 show progress and check the next exercise\n\
         cargo learn 03              check that one (3, loop and 03_loop work too)\n\
         cargo learn watch [NN]      check again each time that you save\n\
         cargo learn hint [NN]       show a hint\n\
         cargo learn solution [NN]   show a solution; your file stays as it is\n\
         cargo learn verify [NN]…    for CI: prove and lint the exercises as shipped\n\
         --lang en|zh                the language, if not your locale's",
        "cargo learn                 查看进度，并检查下一题\n\
         cargo learn 03              检查指定的题（写 3、loop 或 03_loop 也行）\n\
         cargo learn watch [NN]      每次保存后自动检查\n\
         cargo learn hint [NN]       看提示\n\
         cargo learn solution [NN]   看参考答案，不会改动你的文件\n\
         cargo learn verify [NN]…    CI 用：验证原始题目和答案，并跑 lint\n\
         --lang en|zh                指定语言，默认跟随系统",
    )
}

/// Checks the exercises that have not passed as they are now, up to the first that fails.
fn next(all: &[Exercise]) -> Result<bool> {
    let mut newly_passed = false;
    for exercise in all.iter().filter(|exercise| !exercise.has_passed()) {
        let (new, verdict) = (!exercise.was_tried(), attempt::check(exercise)?);
        if let Verdict::Passed(_) = verdict {
            say(&format!("{}\n", heading(exercise)?));
            report(exercise, &verdict);
            say("");
            newly_passed = true;
            continue;
        }
        // The whole list would push the checks that just passed off the screen.
        if !newly_passed && (new || verdict.is_unwritten()) {
            say(&progress(all, Some(exercise))?);
        } else {
            say(&bar(all));
        }
        say("");
        introduce(exercise, new || verdict.is_unwritten())?;
        report(exercise, &verdict);
        return Ok(false);
    }
    say(&progress(all, None)?);
    say(&tr!(
        "\nThat is all of them. The final project is in lessons/project.md.",
        "\n全部完成！接下来可以做 lessons/project.zh-CN.md 里的结课项目。",
    ));
    Ok(true)
}

fn one(exercise: &Exercise) -> Result<bool> {
    let verdict = attempt::check(exercise)?;
    let passed = matches!(verdict, Verdict::Passed(_));
    introduce(exercise, !passed)?;
    report(exercise, &verdict);
    if passed {
        say(&tr!("Go on:   cargo learn", "做下一题：cargo learn"));
    }
    Ok(passed)
}

fn bar(all: &[Exercise]) -> String {
    let marks: String = all
        .iter()
        .map(|exercise| if exercise.has_passed() { '#' } else { '-' })
        .collect();
    let (done, total) = (marks.matches('#').count(), all.len());
    tr!(
        "[{marks}] {done} of {total} done",
        "[{marks}] 已完成 {done}/{total}"
    )
}

fn progress(all: &[Exercise], next: Option<&Exercise>) -> Result<String> {
    let mut text = bar(all);
    for exercise in all {
        let is_next = next.is_some_and(|next| next.name == exercise.name);
        let mark = if is_next {
            '>'
        } else if exercise.has_passed() {
            '✓'
        } else {
            ' '
        };
        text += &format!("\n  {mark} {:14} {}", exercise.name, exercise.task()?.title);
    }
    Ok(text)
}

fn heading(exercise: &Exercise) -> Result<String> {
    Ok(format!(
        "== {}: {} ==",
        exercise.name,
        exercise.task()?.title
    ))
}

fn introduce(exercise: &Exercise, with_task: bool) -> Result<()> {
    say(&format!("{}\n", heading(exercise)?));
    if with_task {
        say(&format!("{}\n", exercise.task()?.statement));
    }
    Ok(())
}

fn report(exercise: &Exercise, verdict: &Verdict) {
    let (name, number, file) = (
        &exercise.name,
        exercise.number(),
        exercise.shown("exercise.rs"),
    );
    // The compiler's paths start at exercises/. One from the current folder can be clicked.
    let from_here = |text: &str| {
        text.replace(
            &format!("{name}{MAIN_SEPARATOR}exercise.rs:"),
            &format!("{file}:"),
        )
    };
    match verdict {
        Verdict::Passed(output) => {
            say(&format!("{output}\n"));
            return say(&tr!(
                "Compare: cargo learn solution {number}",
                "对照答案：cargo learn solution {number}"
            ));
        }
        Verdict::Failed(output) => say(&from_here(output)),
        Verdict::Broken(errors) => say(&from_here(&tr!(
            "It does not compile yet.\n\n{errors}",
            "还没通过编译。\n\n{errors}"
        ))),
    }
    say(&tr!(
        "\nEdit {file}.\nThe task: cargo learn {number}    A hint: cargo learn hint {number}\n\
         The lesson: lessons/{name}/README.md",
        "\n请修改 {file}。\n看题目：cargo learn {number}    看提示：cargo learn hint {number}\n\
         对应课程：lessons/{name}/README.zh-CN.md",
    ));
}

fn help(what: &str, exercise: &Exercise) -> Result<()> {
    let number = exercise.number();
    introduce(exercise, false)?;
    if what == "hint" {
        say(&exercise.task()?.hint);
        say(&tr!(
            "\nStill stuck? cargo learn solution {number}",
            "\n还是没思路？cargo learn solution {number}"
        ));
    } else {
        let (solution, file) = (exercise.shown("solution.rs"), exercise.shown("exercise.rs"));
        say(&exercise.read("solution.rs")?);
        say(&tr!(
            "That is {solution}.\nYour {file} is unchanged.",
            "以上是 {solution}。\n你的 {file} 没有改动。"
        ));
    }
    Ok(())
}

/// `println!` would panic when the reader of a pipe has seen enough.
fn say(text: &str) {
    let _ = writeln!(std::io::stdout(), "{text}");
}
