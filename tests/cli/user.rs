//! A user with an empty home, an empty folder and a clean environment.

use std::io::Write;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use crate::server::{Server, nobody};

pub struct User {
    root: tempfile::TempDir,
    variables: Vec<(String, String)>,
}

#[derive(Debug)]
pub struct Ran {
    pub status: i32,
    pub out: String,
    pub trace: String,
}

impl User {
    /// A user whose Ollama is not running.
    pub fn alone() -> Self {
        let user = Self {
            root: tempfile::tempdir().unwrap(),
            variables: Vec::new(),
        };
        std::fs::create_dir(user.path("")).unwrap();
        let sources = [
            "DUCKDUCKGO",
            "BING",
            "WIKIPEDIA",
            "GEOCODING",
            "WEATHER",
            "WTTR",
        ];
        let user = sources.iter().fold(user, |user, source| {
            user.with(&format!("THINKLOOP_{source}_URL"), "off")
        });
        user.with("OLLAMA_HOST", &nobody())
    }

    pub fn of(server: &Server) -> Self {
        Self::alone()
            .with("OLLAMA_HOST", &server.url)
            .with("OLLAMA_MODEL", "tiny")
    }

    pub fn with(mut self, name: &str, value: &str) -> Self {
        self.variables.push((name.into(), value.into()));
        self
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.root.path().join("work").join(name)
    }

    pub fn home(&self) -> PathBuf {
        self.root.path().join("home")
    }

    pub fn settings_file(&self) -> PathBuf {
        self.root
            .path()
            .join("config")
            .join("thinkloop")
            .join("config.toml")
    }

    pub fn set(&self, settings: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.settings_file().parent().unwrap()).unwrap();
        std::fs::write(self.settings_file(), settings).unwrap();
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), content).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// The files of the conversations that were saved as they went.
    pub fn conversations(&self) -> Vec<PathBuf> {
        let folders = std::fs::read_dir(self.home().join("conversations")).unwrap();
        folders
            .flat_map(|folder| std::fs::read_dir(folder.unwrap().path()).unwrap())
            .map(|file| file.unwrap().path())
            .collect()
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        self.program(env!("CARGO_BIN_EXE_thinkloop"), arguments)
    }

    pub fn program(&self, program: &str, arguments: &[&str]) -> Command {
        let mut command = Command::new(program);
        command
            .args(arguments)
            .current_dir(self.path(""))
            .env_clear();
        command.envs(std::env::vars().filter(|(name, _)| {
            ["PATH", "PATHEXT", "SYSTEMROOT"].contains(&&*name.to_uppercase())
        }));
        command.env("XDG_CONFIG_HOME", self.root.path().join("config"));
        command.env("XDG_DATA_HOME", self.root.path().join("data"));
        command
            .env("THINKLOOP_HOME", self.home())
            .envs(self.variables.clone());
        command
            .stdin(Stdio::null())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        command
    }

    pub fn start(&self, arguments: &[&str]) -> Child {
        self.command(arguments).spawn().unwrap()
    }

    pub fn run(&self, arguments: &[&str]) -> Ran {
        finish(self.start(arguments))
    }

    pub fn pipe(&self, input: impl AsRef<[u8]>, arguments: &[&str]) -> Ran {
        let mut child = self
            .command(arguments)
            .stdin(Stdio::piped())
            .spawn()
            .unwrap();
        // It may stop reading before the end.
        child.stdin.take().unwrap().write_all(input.as_ref()).ok();
        finish(child)
    }
}

pub fn finish(child: Child) -> Ran {
    let output = child.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Ran {
        status: output.status.code().unwrap_or(-1),
        out: text(output.stdout),
        trace: text(output.stderr),
    }
}

impl Ran {
    #[track_caller]
    pub fn answered(&self, answer: &str) -> &Self {
        assert_eq!(
            (self.status, &*self.out),
            (0, &*format!("{answer}\n")),
            "{}",
            self.trace
        );
        self
    }

    #[track_caller]
    pub fn failed(&self, status: i32, cause: &str) -> &Self {
        assert_eq!(self.status, status, "{}", self.trace);
        self.traced(cause)
    }

    #[track_caller]
    pub fn traced(&self, text: &str) -> &Self {
        has(&self.trace, text);
        self
    }

    /// The trace without what differs from run to run, or with the prompt's wording.
    pub fn steady_trace(&self) -> String {
        let lines: String = self
            .trace
            .split_inclusive('\n')
            .filter(|line| !line.trim_start().starts_with("Context: "))
            .collect();
        regex::Regex::new(r"[0-9]+\.[0-9] s\b")
            .unwrap()
            .replace_all(&lines, "… s")
            .into()
    }
}

#[track_caller]
pub fn has(text: &str, part: &str) {
    assert!(text.contains(part), "{part:?} is not in:\n{text}");
}

#[track_caller]
pub fn lacks(text: &str, part: &str) {
    assert!(!text.contains(part), "{part:?} is in:\n{text}");
}

#[track_caller]
pub fn wait_until(mut condition: impl FnMut() -> bool) {
    let started = Instant::now();
    while !condition() {
        assert!(
            started.elapsed() < Duration::from_secs(60),
            "it never happened"
        );
        std::thread::sleep(Duration::from_millis(5));
    }
}

#[cfg(unix)]
pub fn interrupt(child: &Child) {
    assert!(
        Command::new("kill")
            .args(["-INT", &child.id().to_string()])
            .status()
            .unwrap()
            .success()
    );
}
