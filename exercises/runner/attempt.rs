//! Builds one exercise and runs its checks, in a process of their own.

use std::collections::VecDeque;
use std::io::{self, Read};
use std::path::Path;
use std::process::{Command, ExitStatus, Stdio};

use kit::{check, language, tr};
use serde_json::Value;

use crate::Result;
use crate::course::Exercise;

/// The most bytes kept of what a run prints.
/// The explanation comes last, so the end is what is kept.
const KEPT: usize = 6000;

/// Each holds what to show.
pub enum Verdict {
    Passed(String),
    Failed(String),
    /// It does not compile.
    Broken(String),
}

impl Verdict {
    /// Whether the very first check met a `todo!()`.
    pub fn is_unwritten(&self) -> bool {
        matches!(self, Self::Failed(output) if output.contains("✗ 1.") && output.contains("todo!()"))
    }
}

/// Cargo, at work on the package in `root`.
pub fn cargo(root: &Path) -> Command {
    let mut cargo = Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()));
    cargo
        .current_dir(root)
        .env("CARGO_TARGET_DIR", root.join("target"))
        .stdin(Stdio::null());
    cargo
}

/// Runs the checks and notes the result.
pub fn check(exercise: &Exercise) -> Result<Verdict> {
    let stamp = exercise.stamp()?;
    let verdict = judge(exercise)?;
    // The note only saves time: without it the exercise is checked again.
    let note = if matches!(verdict, Verdict::Passed(_)) {
        &stamp
    } else {
        ""
    };
    let _ = std::fs::write(exercise.note(), note);
    Ok(verdict)
}

pub fn judge(exercise: &Exercise) -> Result<Verdict> {
    let build = cargo(&exercise.root)
        .args([
            "build",
            "--quiet",
            "--message-format=json",
            "--test",
            &exercise.name,
        ])
        .env("LEARN_SOURCE", exercise.stamp()?)
        .output()
        .map_err(|error| tr!("Cannot start cargo: {error}", "无法启动 cargo：{error}"))?;
    let lines: Vec<Value> = String::from_utf8_lossy(&build.stdout)
        .lines()
        .filter_map(|line| serde_json::from_str(line).ok())
        .collect();
    let Some(program) = lines.iter().find_map(|line| line["executable"].as_str()) else {
        let complaint = String::from_utf8_lossy(&build.stderr);
        let errors = compile_errors(&lines)
            .ok_or_else(|| tr!("Cargo failed:\n{complaint}", "cargo 出错：\n{complaint}"));
        return errors.map(Verdict::Broken);
    };

    let (status, output) = run(program).map_err(|error| {
        tr!(
            "Cannot run {program}: {error}",
            "无法运行 {program}：{error}"
        )
    })?;
    Ok(match status.code() {
        Some(0) if output.ends_with(&check::all_passed()) => Verdict::Passed(output),
        Some(check::EXPLAINED) => Verdict::Failed(output),
        _ => Verdict::Failed(tr!(
            "{output}\n\n  ✗ The program ended in the middle of a check ({status}).\n    \
             Look for a function that calls itself for ever, a loop that fills\n    the memory, or a call to exit.",
            "{output}\n\n  ✗ 程序在检查途中退出了（{status}）。\n    \
             常见原因：无限递归、循环耗尽了内存，或者调用了 exit。",
        )),
    })
}

/// The first error only, since later ones often follow from it.
fn compile_errors(lines: &[Value]) -> Option<String> {
    let errors: Vec<_> = lines
        .iter()
        .map(|line| &line["message"])
        .filter(|said| said["level"] == "error")
        .collect();
    let in_checks = |error: &Value| {
        error["spans"][0]["file_name"]
            .as_str()
            .is_some_and(|at| at.ends_with("checks.rs"))
    };
    let first = errors
        .iter()
        .find(|error| !in_checks(error))
        .or(errors.first())?;
    let mut text = first["rendered"].as_str()?.trim_end().to_string();
    if in_checks(first) {
        text += &tr!(
            "\n\nThe checks call your code, so keep the names and signatures that it came with.",
            "\n\n检查程序要调用你的代码，所以请保留原有的名称和函数签名。",
        );
    }
    if let more @ 1.. = errors.len() - 1 {
        text += &tr!(
            "\n\n({more} more after this one.)",
            "\n\n（后面还有 {more} 个错误，先改这一个。）"
        );
    }
    Some(text)
}

/// The checks time themselves, so that an endless loop ends even if this runner is killed first.
fn run(program: &str) -> io::Result<(ExitStatus, String)> {
    let (mut reader, writer) = io::pipe()?;
    let mut child = Command::new(program)
        .env(language::VARIABLE, tr!("en", "zh"))
        .env("RUST_BACKTRACE", "0")
        .stdin(Stdio::null())
        .stdout(writer.try_clone()?)
        .stderr(writer)
        .spawn()?;
    let (mut kept, mut buffer, mut cut) = (VecDeque::new(), [0; 8192], false);
    while let count @ 1.. = reader.read(&mut buffer)? {
        kept.extend(&buffer[..count]);
        cut |= kept.drain(..kept.len().saturating_sub(KEPT)).len() > 0;
    }
    let mut output = String::from_utf8_lossy(kept.make_contiguous())
        .trim_end()
        .to_string();
    if cut {
        let rest = output.split_once('\n').map_or("", |(_, rest)| rest);
        output = tr!(
            "(Earlier output is left out.)\n{rest}",
            "（前面的输出已省略）\n{rest}"
        );
    }
    Ok((child.wait()?, output))
}
