//! Lesson 13. Parallel tool calls, and a sub-agent with a history of its own.

#[path = "../10_editing/files.rs"]
mod files;
#[path = "../10_editing/service.rs"]
mod service;
#[path = "../support/mod.rs"]
mod support;

use std::path::Path;

use files::{describe, text};
use serde_json::Value;
use service::Call;
use support::{Lesson, Result, message, note, scratch_folder, show};

const TASK: &str = "Which service failed last night, and why? Read db.log, mail.log and web.log.";
const PROMPT: &str =
    "Do the task with the tools. Ask for several files at once when you can. Answer briefly.";
// Worked examples for a small model, as in lesson 10.
const DELEGATING: &str = include_str!("example_delegating.json");
const READING: &str = include_str!("example_reading.json");
const MAX_STEPS: usize = 10;

fn main() -> Result<()> {
    let lesson = Lesson::start_openai(TASK, &["--alone"])?;
    // Three logs, and one line that matters.
    let quiet = |service| format!("{service}: health check passed\n").repeat(20);
    let failed = quiet("db") + "db: stopped, because the disk is full\n";
    let folder = scratch_folder(&[
        ("db.log", &failed),
        ("mail.log", &quiet("mail")),
        ("web.log", &quiet("web")),
    ])?;

    show("Task", &lesson.question);
    let agent = Agent {
        lesson: &lesson,
        folder: &folder,
        name: "Main",
        may_delegate: !lesson.flag("--alone"),
    };
    show("Answer", &agent.work(&lesson.question)?);
    Ok(())
}

struct Agent<'a> {
    lesson: &'a Lesson,
    folder: &'a Path,
    name: &'a str,
    may_delegate: bool,
}

impl Agent<'_> {
    /// The loop, as a function from a task to an answer. The history lives and dies in here.
    fn work(&self, task: &str) -> Result<String> {
        let mut history = vec![message("system", PROMPT)];
        if self.lesson.url.starts_with("http://") {
            history.extend(serde_json::from_str::<Vec<Value>>(if self.may_delegate {
                DELEGATING
            } else {
                READING
            })?);
        }
        history.push(message("user", task));
        for _ in 0..MAX_STEPS {
            let reply = service::chat(self.lesson, &history, &self.tools())?;
            history.push(reply.clone());

            let calls = service::calls(&reply);
            if calls.is_empty() {
                note(&format!(
                    "{} ends with a history of {} bytes",
                    self.name.trim(),
                    Value::from(history).to_string().len()
                ));
                return Ok(service::content(&reply).to_string());
            }
            for call in &calls {
                show(self.name, &format!("{} {}", call.name, call.arguments));
            }
            history.extend(self.run_all(&calls));
        }
        Err("Out of steps, with no answer.".into())
    }

    fn tools(&self) -> Vec<Value> {
        let mut tools = vec![
            describe("list_files", "List the files.", &[]),
            describe("read_file", "Read a file.", &["path"]),
        ];
        if self.may_delegate {
            let description = "Have a sub-agent do long reading. \
                               It sees only the task, and returns only its answer.";
            tools.push(describe("delegate", description, &["task"]));
        }
        tools
    }

    /// Answers every call, in the order of the calls.
    fn run_all(&self, calls: &[Call]) -> Vec<Value> {
        // Reads cannot disturb one another. Anything else waits its turn.
        let only_reads = calls
            .iter()
            .all(|call| matches!(call.name.as_str(), "list_files" | "read_file"));
        if calls.len() == 1 || !only_reads {
            return calls
                .iter()
                .map(|call| service::answer(call, self.run(call)))
                .collect();
        }
        note(&format!("{} reads side by side", calls.len()));
        std::thread::scope(|scope| {
            // Start them all, and only then wait for each.
            let threads: Vec<_> = calls
                .iter()
                .map(|call| scope.spawn(|| self.run(call)))
                .collect();
            let results = threads
                .into_iter()
                .map(|thread| thread.join().unwrap_or(Err("the tool crashed".into())));
            calls
                .iter()
                .zip(results)
                .map(|(call, result)| service::answer(call, result))
                .collect()
        })
    }

    fn run(&self, call: &Call) -> Result<String> {
        match call.name.as_str() {
            "list_files" => files::list(self.folder),
            "read_file" => files::read(self.folder, text(&call.arguments, "path")?),
            "delegate" if self.may_delegate => {
                // A sub-agent is this same loop, called as a tool.
                // It may not delegate, or agents could start agents without end.
                let sub_agent = Agent {
                    name: "  Sub-agent",
                    may_delegate: false,
                    ..*self
                };
                let answer = sub_agent.work(text(&call.arguments, "task")?)?;
                show("  Sub-agent's answer", &answer);
                Ok(answer)
            }
            name => Err(format!("there is no tool called {name}").into()),
        }
    }
}
