//! `cargo lesson`: finds the lesson that you name, and has Cargo build and run it.
//!
//! It has no dependencies, so the list of lessons appears at once. No lesson is about this file.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::{env, fs, io};

const USAGE: &str = "\
Run one with `cargo lesson NUMBER`, and read README.md in its folder under lessons/.
After the number you can add:
  \"QUESTION\"      your own question
  --replay        play the recording, although you have a model
  --show-request  print each request";

struct Lesson {
    number: u32,
    /// Its folder and its program, such as `03_loop`.
    name: String,
    /// The heading of its page.
    title: String,
}

fn main() -> ExitCode {
    launch().unwrap_or_else(|error| {
        eprintln!("Error: {error}");
        ExitCode::from(2)
    })
}

fn launch() -> Result<ExitCode, String> {
    // This is read at run time, since Cargo does not rebuild a moved checkout.
    let course = PathBuf::from(
        env::var_os("CARGO_MANIFEST_DIR").unwrap_or(env!("CARGO_MANIFEST_DIR").into()),
    );
    let lessons = read_lessons(&course)
        .map_err(|error| format!("Cannot read {}: {error}", course.display()))?;
    let names: String = lessons
        .iter()
        .map(|lesson| format!("{:4}  {:15}{}\n", lesson.number, lesson.name, lesson.title))
        .collect();
    let list = format!("The lessons:\n{names}\n{USAGE}");

    let mut arguments: Vec<OsString> = env::args_os().skip(1).filter(|word| word != "--").collect();
    // Switches may come before the lesson, as in `cargo lesson --replay 3`.
    let Some(position) = arguments
        .iter()
        .position(|word| !word.to_string_lossy().starts_with('-'))
    else {
        println!("{list}");
        return Ok(ExitCode::SUCCESS);
    };
    let wanted = arguments.remove(position);
    let lesson =
        find(&lessons, &wanted.to_string_lossy()).map_err(|error| format!("{error}\n\n{list}"))?;

    let mut cargo = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
    cargo
        .arg("run")
        .arg("--manifest-path")
        .arg(course.join("Cargo.toml"));
    cargo.args([
        "--no-default-features",
        "--features",
        feature(lesson, &arguments),
    ]);
    cargo.args(["--bin", &lesson.name, "--"]).args(&arguments);
    // Cargo set these variables for this program. Passing them on would rebuild some dependencies.
    for (name, _) in env::vars_os() {
        let text = name.to_string_lossy();
        if text.starts_with("CARGO_PKG_") || text.starts_with("CARGO_MANIFEST_") {
            cargo.env_remove(&name);
        }
    }
    run(cargo)
        .map_err(|error| format!("Cannot start Cargo: {error}. Check that it is on your PATH."))
}

/// Every folder whose name starts with a number, in order.
fn read_lessons(course: &Path) -> io::Result<Vec<Lesson>> {
    let mut lessons = Vec::new();
    for entry in fs::read_dir(course)? {
        let name = entry?.file_name().to_string_lossy().into_owned();
        let number = name.split('_').next().unwrap_or_default().parse();
        if let Ok(number) = number
            && course.join(&name).join("main.rs").exists()
        {
            let title = read_title(&course.join(&name));
            lessons.push(Lesson {
                number,
                name,
                title,
            });
        }
    }
    lessons.sort_by_key(|lesson| lesson.number);
    Ok(lessons)
}

/// The words after the number in a heading such as `# 3. The loop`. A missing page has none.
fn read_title(folder: &Path) -> String {
    let page = fs::read_to_string(folder.join("README.md")).unwrap_or_default();
    let heading = page.lines().next().unwrap_or_default();
    let (_, title) = heading.split_once(". ").unwrap_or_default();
    title.into()
}

/// Finds a lesson by its number, its name, or a part of its name.
fn find<'a>(lessons: &'a [Lesson], wanted: &str) -> Result<&'a Lesson, String> {
    let matches = |lesson: &&Lesson| match wanted.parse::<u32>() {
        Ok(number) => lesson.number == number,
        Err(_) => lesson.name.contains(wanted),
    };
    let found: Vec<&Lesson> = lessons.iter().filter(matches).collect();
    match found[..] {
        [lesson] => Ok(lesson),
        [] => Err(format!("There is no lesson {wanted:?}.")),
        _ => {
            let names: Vec<&str> = found.iter().map(|lesson| lesson.name.as_str()).collect();
            Err(format!(
                "{wanted:?} matches more than one lesson: {}.",
                names.join(", ")
            ))
        }
    }
}

/// The smallest feature in Cargo.toml that this run needs.
fn feature(lesson: &Lesson, arguments: &[OsString]) -> &'static str {
    let replays = arguments.iter().any(|word| word == "--replay");
    let uses =
        |variable: &str| !replays && env::var(variable).is_ok_and(|value| !value.trim().is_empty());
    match lesson.number {
        9 | 16 => "library",
        // These lessons speak Ollama's API. The library translates it for a hosted service.
        1..=8 | 18 if uses("OPENAI_BASE_URL") => "library",
        1 if uses("OLLAMA_HOST") => "remote",
        // A recording and the Ollama on this machine need no TLS, which takes long to build.
        1 => "local",
        _ => "tools",
    }
}

/// Replaces this process, as `cargo run` does, so that signals reach the lesson.
#[cfg(unix)]
fn run(mut command: Command) -> io::Result<ExitCode> {
    Err(std::os::unix::process::CommandExt::exec(&mut command))
}

#[cfg(not(unix))]
fn run(mut command: Command) -> io::Result<ExitCode> {
    Ok(if command.status()?.success() {
        ExitCode::SUCCESS
    } else {
        ExitCode::FAILURE
    })
}
