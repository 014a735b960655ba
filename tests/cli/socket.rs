//! An HTTP server on loopback, for one test. `server.rs` makes a model server of it, and
//! `src/tools/tests/server.rs` a web site.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use serde_json::Value;

#[derive(Clone)]
pub struct Seen {
    pub path: String,
    /// From the request line on.
    pub headers: String,
    #[allow(dead_code, reason = "only the web tools post anything but JSON")]
    pub text: String,
    /// `text` as JSON, or null.
    pub body: Value,
}

#[derive(Clone, Default)]
pub struct Answer {
    pub status: u16,
    pub headers: String,
    /// Each piece is a write of its own.
    pub pieces: Vec<Vec<u8>>,
    /// The pause between two pieces.
    pub gap: Duration,
    /// Keeps the connection open after the last piece, until the client closes it.
    pub stalls: bool,
    /// Sends the last piece again and again, with this pause, until the client closes the connection.
    pub repeats: Option<Duration>,
}

impl Answer {
    pub fn raw(status: u16, body: impl ToString) -> Self {
        Self {
            status,
            pieces: vec![body.to_string().into_bytes()],
            ..Self::default()
        }
    }

    /// No byte at all, for as long as the client waits.
    pub fn silence() -> Self {
        Self::default().then_stalls()
    }

    pub fn then_stalls(self) -> Self {
        Self {
            stalls: true,
            ..self
        }
    }

    pub fn for_ever(self, pause: Duration) -> Self {
        Self {
            repeats: Some(pause),
            ..self
        }
    }

    pub fn bytes(content_type: &str, body: Vec<u8>) -> Self {
        Self {
            status: 200,
            pieces: vec![body],
            ..Self::default()
        }
        .header(&format!("content-type: {content_type}"))
    }

    pub fn header(self, line: &str) -> Self {
        Self {
            headers: format!("{}{line}\r\n", self.headers),
            ..self
        }
    }
}

pub struct Server {
    pub url: String,
    seen: Arc<Mutex<Vec<Seen>>>,
    closed: Arc<AtomicUsize>,
}

impl Server {
    /// Answers every request with `handle`.
    pub fn new(handle: impl Fn(&Seen) -> Answer + Send + Sync + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let server = Self {
            url: format!("http://{}", listener.local_addr().unwrap()),
            seen: Arc::default(),
            closed: Arc::default(),
        };
        let (seen, closed, handle) = (server.seen.clone(), server.closed.clone(), Arc::new(handle));
        std::thread::spawn(move || {
            for mut stream in listener.incoming().flatten() {
                let (seen, closed, handle) = (seen.clone(), closed.clone(), handle.clone());
                std::thread::spawn(move || {
                    let request = read(&stream)?;
                    seen.lock().unwrap().push(request.clone());
                    let answer = handle(&request);
                    write(&mut stream, &answer);
                    if answer.stalls {
                        stream.read_to_end(&mut Vec::new()).ok();
                        closed.fetch_add(1, Ordering::SeqCst);
                    }
                    Some(())
                });
            }
        });
        server
    }

    pub fn seen(&self) -> Vec<Seen> {
        self.seen.lock().unwrap().clone()
    }

    /// How many stalled connections the client has closed.
    pub fn closed(&self) -> usize {
        self.closed.load(Ordering::SeqCst)
    }
}

fn read(stream: &TcpStream) -> Option<Seen> {
    let (mut reader, mut headers) = (BufReader::new(stream), String::new());
    while !headers.ends_with("\r\n\r\n") {
        reader
            .read_line(&mut headers)
            .ok()
            .filter(|count| *count > 0)?;
    }
    let length = headers.lines().find_map(|line| {
        line.to_lowercase()
            .strip_prefix("content-length: ")?
            .parse()
            .ok()
    });
    let mut body = vec![0; length.unwrap_or(0)];
    reader.read_exact(&mut body).ok()?;
    Some(Seen {
        path: headers.split(' ').nth(1)?.into(),
        text: String::from_utf8_lossy(&body).into(),
        body: serde_json::from_slice(&body).unwrap_or_default(),
        headers,
    })
}

fn write(stream: &mut TcpStream, answer: &Answer) {
    stream.set_nodelay(true).ok();
    if answer.status > 0 {
        write!(
            stream,
            "HTTP/1.1 {} X\r\n{}connection: close\r\n\r\n",
            answer.status, answer.headers
        )
        .ok();
    }
    for (index, piece) in answer.pieces.iter().enumerate() {
        // A pause makes the client see separate reads.
        std::thread::sleep(if index > 0 {
            answer.gap + Duration::from_micros(200)
        } else {
            Duration::ZERO
        });
        stream.write_all(piece).ok();
    }
    if let (Some(pause), Some(piece)) = (answer.repeats, answer.pieces.last()) {
        while stream.write_all(piece).is_ok() {
            std::thread::sleep(pause);
        }
    }
}
