//! Running a lesson's real program.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::{Arc, LazyLock, Mutex};

use serde_json::{Value, json};
use tempfile::TempDir;

static NO_MODELS: LazyLock<Server> = LazyLock::new(|| Server::new(&[], Vec::new()));

pub struct Run {
    /// Standard output, then standard error, with the scratch folder's random name made constant.
    pub text: String,
    pub ok: bool,
    pub scratch: PathBuf,
    _temp: TempDir,
}

/// A lesson beside an Ollama that has no model, with none of your own settings.
pub fn command(name: &str) -> Command {
    // Cargo builds all programs of the package before this test, into one folder.
    let mut command = Command::new(Path::new(env!("CARGO_BIN_EXE_lesson")).with_file_name(name));
    without_settings(&mut command).env("OLLAMA_HOST", &NO_MODELS.url);
    command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    command
}

pub fn without_settings(command: &mut Command) -> &mut Command {
    let keys = std::env::vars_os()
        .map(|(name, _)| name)
        .filter(|name| name.to_string_lossy().ends_with("_API_KEY"));
    for name in keys.chain(
        [
            "OLLAMA_MODEL",
            "OPENAI_BASE_URL",
            "THINKLOOP_MODEL",
            "LESSON_RECORD",
        ]
        .map(Into::into),
    ) {
        command.env_remove(name);
    }
    command
}

/// Runs a lesson with no model, unless `variables` say otherwise.
pub fn lesson(name: &str, arguments: &[&str], typed: &str, variables: &[(&str, &str)]) -> Run {
    let temp = tempfile::tempdir().unwrap();
    let mut command = command(name);
    command.env("TMPDIR", temp.path()).env("TMP", temp.path());
    let mut child = command
        .envs(variables.iter().copied())
        .args(arguments)
        .current_dir(temp.path())
        .spawn()
        .unwrap();
    // A lesson that asks nothing may be gone already.
    let _ = child.stdin.take().unwrap().write_all(typed.as_bytes());
    let output = child.wait_with_output().unwrap();

    let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert!(
        matches!(output.status.code(), Some(0 | 1)),
        "{name} crashed:\n{text}"
    );
    // A learner with no model has not set OLLAMA_HOST, and does not see this line.
    let mut text = text.replace("[no chat model answers at OLLAMA_HOST]\n", "");
    let scratch = crate::entries(temp.path()).pop();
    if let Some(scratch) = &scratch {
        text = text.replace(scratch.to_str().unwrap(), "/tmp/thinkloop-lesson-XXXXXX");
    }
    Run {
        text,
        ok: output.status.success(),
        scratch: scratch.unwrap_or_default(),
        _temp: temp,
    }
}

/// A model service that lists `models`, and answers each chat with the next status and body.
pub struct Server {
    pub url: String,
    requests: Arc<Mutex<Vec<(String, Value)>>>,
}

impl Server {
    pub fn new(models: &[&str], replies: Vec<(u16, String)>) -> Self {
        let mut replies = replies.into_iter();
        Self::answering(models, move |_| {
            replies.next().unwrap_or((500, "no reply left".into()))
        })
    }

    /// One that works each answer out from the request.
    pub fn answering(
        models: &[&str],
        mut answer: impl FnMut(&Value) -> (u16, String) + Send + 'static,
    ) -> Self {
        let tags =
            json!({"models": models.iter().map(|name| json!({"name": name})).collect::<Value>()})
                .to_string();
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let server = Self {
            url: format!("http://{}", listener.local_addr().unwrap()),
            requests: Arc::default(),
        };
        let requests = server.requests.clone();
        std::thread::spawn(move || {
            for connection in listener.incoming().flatten() {
                let mut reader = BufReader::new(&connection);
                let head: Vec<_> = (&mut reader)
                    .lines()
                    .map_while(Result::ok)
                    .take_while(|l| !l.is_empty())
                    .collect();
                let length = head.iter().find_map(|line| {
                    line.to_lowercase()
                        .strip_prefix("content-length: ")?
                        .parse()
                        .ok()
                });
                let (status, body) = match serde_json::from_reader(reader.take(length.unwrap_or(0)))
                {
                    Ok(request) => {
                        let reply = answer(&request);
                        requests.lock().unwrap().push((head.join("\n"), request));
                        reply
                    }
                    Err(_) => (200, tags.clone()),
                };
                let _ = write!(
                    &connection,
                    "HTTP/1.1 {status} X\r\nconnection: close\r\n\r\n{body}"
                );
            }
        });
        server
    }

    /// The head and the body of each chat request so far.
    pub fn requests(&self) -> Vec<(String, Value)> {
        self.requests.lock().unwrap().clone()
    }
}
