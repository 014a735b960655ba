//! HTTP requests that can be cancelled at any moment. The model clients and the MCP client send
//! through this module, and the web tools share its rules for URLs and proxies.
//!
//! ureq blocks, so it runs on its own thread (`worker.rs`), and the caller waits on a channel.
//! Dropping the [`Response`] closes the socket. Ollama continues to generate until the socket
//! closes.

pub mod lines;
mod proxy;
mod worker;

use std::sync::mpsc::Receiver;
use std::time::{Duration, Instant};

use url::Url;

pub use proxy::{NOT_A_PROXY, Proxies, is_loopback, is_proxy, reach_proxy};
use worker::{Connection, Piece};

use crate::types::cancel::{Cancel, Nothing};

#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum Error {
    #[error("cancelled")]
    Cancelled,
    #[error("it did not answer in time")]
    TimedOut,
    #[error("{0}")]
    Unreachable(String),
    #[error("the connection broke ({0})")]
    Broken(String),
}

pub struct Request {
    pub method: &'static str,
    pub url: Url,
    pub headers: Vec<(String, String)>,
    pub body: Option<String>,
    pub proxy: Option<String>,
}

impl Request {
    /// Sends the request and waits for the headers. Redirects are not followed.
    pub fn send(self, deadline: Instant, cancel: &Cancel) -> Result<Response, Error> {
        let (connection, pieces) = worker::start(self)?;
        let mut response = Response {
            status: 0,
            headers: Default::default(),
            pieces,
            cancel: cancel.clone(),
            _connection: connection,
        };
        if let Piece::Head(status, headers) = response.wait(deadline)? {
            response.status = status;
            response.headers = headers;
        }
        Ok(response)
    }
}

pub struct Response {
    pub status: u16,
    headers: ureq::http::HeaderMap,
    pieces: Receiver<Result<Piece, Error>>,
    cancel: Cancel,
    _connection: Connection,
}

impl Response {
    pub fn header(&self, name: &str) -> Option<&str> {
        std::str::from_utf8(self.headers.get(name)?.as_bytes()).ok()
    }

    /// The next bytes of the body, decompressed, or `None` at its end.
    pub fn read(&self, deadline: Instant) -> Result<Option<Vec<u8>>, Error> {
        Ok(match self.wait(deadline)? {
            Piece::Bytes(bytes) => Some(bytes),
            Piece::Head(..) | Piece::End => None,
        })
    }

    /// The body, but no more than `limit` bytes of it.
    pub fn read_up_to(&self, limit: usize, deadline: Instant) -> Result<Vec<u8>, Error> {
        let mut body = Vec::new();
        while body.len() < limit {
            let Some(bytes) = self.read(deadline)? else {
                break;
            };
            body.extend(bytes);
        }
        body.truncate(limit);
        Ok(body)
    }

    fn wait(&self, deadline: Instant) -> Result<Piece, Error> {
        self.cancel
            .receive(&self.pieces, Some(deadline))
            .unwrap_or_else(|nothing| match nothing {
                Nothing::Cancelled => Err(Error::Cancelled),
                Nothing::Late => Err(Error::TimedOut),
                Nothing::Ended => Ok(Piece::End),
            })
    }
}

/// The instant `time` from now. It is capped at one year, because a longer time can overflow an
/// `Instant`.
pub fn after(time: Duration) -> Instant {
    Instant::now() + time.min(Duration::from_secs(365 * 24 * 3600))
}

/// `base` with `path` added to whatever path it has.
pub fn join(base: &Url, path: &str) -> Url {
    let mut url = base.clone();
    url.set_path(&format!("{}{path}", base.path().trim_end_matches('/')));
    url
}

/// Whether `url`'s host is `domain` or a subdomain of it.
pub fn is_at(url: &Url, domain: &str) -> bool {
    let start = url.host_str().and_then(|host| host.strip_suffix(domain));
    start.is_some_and(|start| start.is_empty() || start.ends_with('.'))
}

/// Parses a service's base URL, as a user writes it.
pub fn parse_base(text: &str) -> Result<Url, String> {
    let url = Url::parse(text.trim())
        .ok()
        .filter(|url| matches!(url.scheme(), "http" | "https"));
    url.ok_or_else(|| {
        format!(
            "`{text}` is not a URL. Write it like https://example.com or http://127.0.0.1:8080."
        )
    })
}

/// `url` as it may be shown or logged: with no password and no query.
pub fn shown(url: &Url) -> String {
    format!(
        "{}{}",
        url.origin().ascii_serialization(),
        url.path().trim_end_matches('/')
    )
}
