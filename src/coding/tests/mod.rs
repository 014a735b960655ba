//! The tools as a model calls them, on real folders and real processes.

mod changing;
mod mistakes;
mod reading;
#[cfg(unix)]
mod shell;
#[cfg(unix)]
mod unix_files;

use std::fs;
use std::path::PathBuf;
use std::sync::Mutex;

use serde_json::{Value, json};

use super::tools::read_file::named_files;
use super::workspace::syntax;
use super::*;
use crate::tool::{Args, Context};
use crate::{Event, text};

type Answer = Box<dyn Fn() -> Result<(), ToolError> + Send>;

/// Keeps each question, and says yes unless it is given another answer.
#[derive(Default)]
struct User {
    asked: Mutex<Vec<String>>,
    answer: Mutex<Option<Answer>>,
}

impl Permission for User {
    fn ask(&self, tool: &str, what: &str, diff: Option<&str>, _: &Cancel) -> Result<(), ToolError> {
        self.asked
            .lock()
            .unwrap()
            .push(format!("{tool} {what}\n{}", diff.unwrap_or_default()));
        self.answer
            .lock()
            .unwrap()
            .as_ref()
            .map_or(Ok(()), |answer| answer())
    }
}

/// A working folder inside a temporary one, which stands for the rest of the computer.
struct Project {
    outside: tempfile::TempDir,
    workspace: Arc<Workspace>,
    user: Arc<User>,
    cancel: Cancel,
    events: Mutex<Vec<Event>>,
    /// Set to make several calls in one reply.
    turn: Mutex<Option<u64>>,
}

impl Project {
    fn new(files: &[(&str, &str)]) -> Self {
        let (outside, user) = (tempfile::tempdir().unwrap(), Arc::new(User::default()));
        let root = outside.path().join("project");
        fs::create_dir(&root).unwrap();
        // Cargo sets this variable for every test, so it can stand for a key.
        let workspace = Arc::new(
            Workspace::new(&root, user.clone())
                .unwrap()
                .hide(vec!["CARGO_PKG_NAME".into()]),
        );
        workspace.recorder().store = Some(outside.path().join("home/changes/store"));
        let (cancel, events, turn) = Default::default();
        let project = Self {
            outside,
            workspace,
            user,
            cancel,
            events,
            turn,
        };
        files
            .iter()
            .for_each(|(name, content)| project.put(name, content));
        project
    }

    fn path(&self, name: &str) -> PathBuf {
        self.workspace.root().join(name)
    }

    fn put(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    fn get(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn answer(&self, answer: impl Fn() -> Result<(), ToolError> + Send + 'static) {
        *self.user.answer.lock().unwrap() = Some(Box::new(answer));
    }

    fn asked(&self) -> String {
        self.user.asked.lock().unwrap().concat()
    }

    /// The observation. Every call in every test checks that it fits the least room that a tool gets.
    fn call(&self, name: &str, input: Value) -> String {
        let tool = file_and_shell_tools(&self.workspace)
            .into_iter()
            .find(|tool| tool.spec().name() == name)
            .unwrap();
        let args = Args::from_json(&tool.spec(), &input.to_string()).unwrap();
        let report = &mut |event: &Event| self.events.lock().unwrap().push(event.clone());
        let mut context = Context::new("", &self.cancel, 200, report);
        context.turn = self.turn.lock().unwrap().unwrap_or(context.turn);
        let result = tool.run(&args, &mut context);
        let (Ok(said) | Err(ToolError { message: said, .. })) = &result;
        assert!(text::tokens(said) <= 200, "{said}");
        result.unwrap_or_else(|error| format!("Error: {error}"))
    }

    fn read(&self, path: &str) -> String {
        self.call("read_file", json!({"path": path}))
    }

    fn grep(&self, pattern: &str) -> String {
        self.call("grep", json!({"pattern": pattern}))
    }

    fn write(&self, path: &str, content: &str) -> String {
        self.call("write_file", json!({"path": path, "content": content}))
    }

    fn edit(&self, path: &str, old: &str, new: &str) -> String {
        self.call("edit_file", json!({"path": path, "old": old, "new": new}))
    }
}

#[test]
fn only_the_tools_that_look_are_read_only() {
    let tools = file_and_shell_tools(&Project::new(&[]).workspace);
    let names: Vec<_> = tools
        .iter()
        .filter(|tool| tool.read_only())
        .map(|tool| tool.spec().name)
        .collect();
    assert_eq!(names, ["read_file", "list_files", "glob", "grep"]);
}

#[test]
fn no_path_leaves_the_working_folder() {
    let project = Project::new(&[("../project2/secret", "secret"), ("a/b", "inside")]);
    let absolute = project.outside.path().join("project2/secret");
    for path in [
        "../project2/secret",
        "missing/../../project2/secret",
        absolute.to_str().unwrap(),
        "~/x",
        "..",
    ] {
        for said in [
            project.read(path),
            project.write(path, "x"),
            project.edit(path, "secret", "x"),
            project.call("list_files", json!({"path": path})),
            project.call("glob", json!({"pattern": path})),
            project.call("grep", json!({"pattern": "s", "path": path})),
        ] {
            assert!(
                said.contains("outside the working folder"),
                "{path}: {said}"
            );
        }
    }
    assert_eq!(project.asked(), "");
    assert_eq!(
        project.read(project.path("a/b").to_str().unwrap()),
        "a/b has 1 line:\n```\ninside\n```"
    );
    assert!(project.read("../project/a/./b").contains("inside"));
    for path in ["a\0b", "a/b/c", &"名".repeat(5000)] {
        assert!(
            project.read(path).starts_with("Error")
                && project.write(path, "x").starts_with("Error")
        );
    }
}
