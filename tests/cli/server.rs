//! A scripted model server that speaks Ollama's format, or any bytes that a test gives it.

use std::net::{TcpListener, TcpStream};
use std::sync::{LazyLock, Mutex};

use serde_json::{Value, json};

pub use crate::socket::{Answer, Seen, Server};

impl Answer {
    pub fn lines(lines: &[Value]) -> Self {
        Self::raw(
            200,
            lines
                .iter()
                .map(|line| format!("{line}\n"))
                .collect::<String>(),
        )
    }

    /// An Ollama reply, a few characters in each chunk.
    pub fn says(text: &str) -> Self {
        let chars: Vec<char> = text.chars().collect();
        let mut lines: Vec<_> = chars
            .chunks(4)
            .map(|piece| chunk(&String::from_iter(piece)))
            .collect();
        lines.push(done("stop"));
        Self::lines(&lines)
    }

    /// An Ollama reply of native calls.
    pub fn calls(calls: &[(&str, Value)]) -> Self {
        let calls: Value = calls
            .iter()
            .map(|(name, arguments)| json!({"function": {"name": name, "arguments": arguments}}))
            .collect();
        Self::lines(&[
            json!({"message": {"content": "", "tool_calls": calls}, "done": false}),
            done("stop"),
        ])
    }

    /// Server-sent events, written seven bytes at a time.
    pub fn events(events: &[Value], end: &str) -> Self {
        let text = events
            .iter()
            .map(|event| format!(": keep-alive\r\ndata: {event}\r\n\r\n"))
            .collect::<String>()
            + end;
        Self {
            status: 200,
            pieces: text.as_bytes().chunks(7).map(Vec::from).collect(),
            ..Self::default()
        }
    }
}

pub fn chunk(text: &str) -> Value {
    json!({"message": {"role": "assistant", "content": text}, "done": false})
}

pub fn done(reason: &str) -> Value {
    json!({"message": {"content": ""}, "done": true, "done_reason": reason, "prompt_eval_count": 100, "eval_count": 10})
}

/// A URL at which connections are refused. Its port stays ours, so no other program can be there.
pub fn nobody() -> String {
    static HELD: LazyLock<[TcpStream; 2]> = LazyLock::new(|| {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        [
            TcpStream::connect(listener.local_addr().unwrap()).unwrap(),
            listener.accept().unwrap().0,
        ]
    });
    format!("http://{}", HELD[1].local_addr().unwrap())
}

impl Server {
    /// An Ollama with two models, whose chat requests go to `chat`.
    pub fn chatting(chat: impl Fn(&Seen) -> Answer + Send + Sync + 'static) -> Self {
        Self::new(move |request| match &*request.path {
            "/api/tags" => Answer::raw(
                200,
                json!({"models": [{"name": "tiny:latest"}, {"name": "other:latest"}]}),
            ),
            "/api/show" => {
                let info = json!({"general.architecture": "llama", "llama.context_length": 8192});
                Answer::raw(
                    200,
                    json!({"capabilities": ["completion"], "parameters": "temperature 1\nrepeat_penalty 1.1\nstop    \"<|end|>\"", "model_info": info}),
                )
            }
            "/models" | "/v1/models" => Answer::raw(200, json!({"data": [{"id": "tiny"}]})),
            _ => chat(request),
        })
    }

    pub fn scripted(answers: impl IntoIterator<Item = Answer>) -> Self {
        let answers = Mutex::new(answers.into_iter().collect::<Vec<_>>().into_iter());
        Self::chatting(move |_| {
            answers
                .lock()
                .unwrap()
                .next()
                .unwrap_or(Answer::raw(400, r#"{"error":"the script has ended"}"#))
        })
    }

    pub fn saying(replies: &[&str]) -> Self {
        Self::scripted(replies.iter().map(|reply| Answer::says(reply)))
    }

    /// The bodies of the chat requests.
    pub fn chats(&self) -> Vec<Value> {
        self.seen()
            .into_iter()
            .map(|seen| seen.body)
            .filter(|body| body["messages"].is_array())
            .collect()
    }

    pub fn messages(&self, request: usize) -> Vec<Value> {
        self.chats()[request]["messages"]
            .as_array()
            .unwrap()
            .clone()
    }

    /// The text of the last message in a chat request.
    pub fn last_said(&self, request: usize) -> String {
        self.messages(request).last().unwrap()["content"]
            .as_str()
            .unwrap()
            .into()
    }
}
