//! The READMEs' commands, as a reader would paste them. The model is scripted, and the web is off.

use std::path::Path;

use crate::server::{Answer, Server, nobody};
use crate::user::{User, finish};

/// The lines of `sh` and `console` blocks that run our program and stay on this machine.
fn commands(readme: &str) -> Vec<String> {
    let cargo_run =
        regex::Regex::new(r"cargo run( --release| -q| --quiet)*( --( |$)| *$| +#.*)").unwrap();
    let runs_it = regex::Regex::new(r"(^|\| |^[A-Z_]+=\S+ )thinkloop( |$)").unwrap();
    let blocks = readme
        .split("```")
        .skip(1)
        .step_by(2)
        .filter_map(|block| block.split_once('\n'));
    let lines = blocks.flat_map(|(language, block)| {
        block.lines().filter_map(move |line| match language {
            "sh" | "bash" => Some(line),
            "console" => line.strip_prefix("$ "),
            _ => None,
        })
    });
    let lines = lines.map(|line| {
        cargo_run.replace(
            line.trim().trim_start_matches("scripts/with-ollama "),
            "thinkloop ",
        )
    });
    let leaves = |line: &str| {
        ["://", "_KEY", "_HOST", "--base-url", "--provider"]
            .iter()
            .any(|sign| line.contains(sign))
            || line.contains("ReadWeb") && !line.contains("--offline")
    };
    lines
        .filter(|line| runs_it.is_match(line) && !leaves(line))
        .map(String::from)
        .collect()
}

#[test]
fn the_commands_are_found() {
    let readme = "thinkloop no\n```sh\ncargo run --release -- --demo # a\ncargo run --example x\ncd thinkloop\n\
        echo 1 | thinkloop\nthinkloop --provider openai\n```\n```console\n$ thinkloop Q\nthinkloop said\n```\n```text\nthinkloop\n```";
    assert_eq!(
        commands(readme),
        ["thinkloop --demo # a", "echo 1 | thinkloop", "thinkloop Q"]
    );
}

#[test]
fn the_readmes_commands_work() {
    let server = Server::chatting(|request| {
        let messages = request.body["messages"].as_array().unwrap();
        let observed = messages.last().unwrap()["content"]
            .as_str()
            .unwrap()
            .starts_with("Observation");
        Answer::says(match () {
            _ if request.body["tools"].is_array() => "ok",
            _ if observed => "Action: Finish[ok]",
            _ => "Action: Calculator[1+1]",
        })
    });
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let program = Path::new(env!("CARGO_BIN_EXE_thinkloop")).parent().unwrap();
    for name in ["README.md", "README.zh-CN.md"] {
        let user = User::of(&server).with("ALL_PROXY", &nobody());
        let user = user.with(
            "PATH",
            &format!("{}:{}", program.display(), std::env::var("PATH").unwrap()),
        );
        // Copies, since a command may write beside the file that it reads.
        for folder in ["data", "docs", "gallery"]
            .map(|folder| root.join(folder))
            .iter()
            .filter(|folder| folder.exists())
        {
            assert!(
                user.program("cp", &["-R", folder.to_str().unwrap(), "."])
                    .status()
                    .unwrap()
                    .success()
            );
        }
        let commands = commands(&std::fs::read_to_string(root.join(name)).unwrap());
        assert!(!commands.is_empty(), "{name} has no commands");
        for command in commands {
            let ran = finish(user.program("sh", &["-c", &command]).spawn().unwrap());
            // With no terminal the prompt cannot open, and with no web a web tool cannot work.
            let excused = ran.trace.contains("The question is empty")
                || ran.out.contains("every source is turned off");
            assert!(
                ran.status == 0 || excused,
                "{name}: {command}\n{}{}",
                ran.out,
                ran.trace
            );
        }
    }
}
