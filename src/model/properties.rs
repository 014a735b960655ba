//! Properties that must hold for any bytes from a model server, and for any `OLLAMA_HOST`.

use serde_json::Value;

use super::draft::Draft;
use super::{Chunk, Flow, anthropic, ollama, openai};
use crate::Reply;
use crate::http::lines::{Framing, Lines};

/// However the bytes are split into reads, each client makes the same reply of them.
pub fn stream(bytes: &[u8]) {
    let size = 1 + bytes.len() % 7;
    for client in ["ollama", "openai", "anthropic"] {
        assert_eq!(
            reply(client, bytes.chunks(size)),
            reply(client, [bytes]),
            "{client}"
        );
    }
    let text: Vec<char> = String::from_utf8_lossy(bytes).chars().collect();
    let in_pieces = |size| {
        drafted(|draft| {
            for piece in text.chunks(size) {
                draft.content(&String::from_iter(piece));
            }
        })
    };
    assert_eq!(in_pieces(size), in_pieces(usize::MAX));
}

fn reply<'a>(client: &str, reads: impl IntoIterator<Item = &'a [u8]>) -> Reply {
    let mut framing = if client == "ollama" {
        Framing::Lines
    } else {
        Framing::Events(String::new())
    };
    let mut lines = Lines::default();
    let mut openai = openai::Stream::default();
    let mut anthropic = anthropic::Stream::default();
    let messages = reads
        .into_iter()
        .flat_map(|bytes| lines.push(bytes))
        .filter_map(|line| framing.push(line));
    drafted(|draft| {
        for message in messages.flat_map(|message| serde_json::from_str::<Value>(&message)) {
            match client {
                "ollama" => ollama::take(&message, draft),
                "openai" => openai.take(&message, draft),
                _ => anthropic.take(&message, draft),
            };
        }
    })
}

/// The reply that `write` builds. The chunks that the listener got must add up to it.
fn drafted(write: impl FnOnce(&mut Draft)) -> Reply {
    let mut thinking = String::new();
    let mut content = String::new();
    let mut listen = |chunk: Chunk| {
        match chunk {
            Chunk::Thinking(text) => thinking += text,
            Chunk::Content(text) => content += text,
        }
        Flow::More
    };
    let mut draft = Draft::new(&mut listen);
    write(&mut draft);
    let reply = draft.finish();
    assert_eq!(
        (&thinking, &content),
        (&reply.thinking.text, &reply.content)
    );
    reply
}

/// An address is a plain http(s) URL, and means the same when it is read again, as the command
/// does.
pub fn host(bytes: &[u8]) {
    if let Ok(url) = ollama::parse_host(&String::from_utf8_lossy(bytes)) {
        assert!(
            url.scheme().starts_with("http")
                && url.has_host()
                && url.query().or(url.fragment()).is_none()
        );
        assert_eq!(ollama::parse_host(url.as_str()), Ok(url));
    }
}
