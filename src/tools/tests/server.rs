//! A web site on loopback, for one test.

use url::Url;

pub use super::socket::Answer;
use super::socket::{self, Seen};

pub fn typed(kind: &str, body: impl Into<Vec<u8>>) -> Answer {
    Answer::bytes(kind, body.into())
}

pub fn html(body: impl Into<Vec<u8>>) -> Answer {
    typed("text/html", body)
}

pub fn json(body: serde_json::Value) -> Answer {
    typed("application/json", body.to_string())
}

pub fn status(code: u16) -> Answer {
    Answer::raw(code, "Sorry")
}

pub fn redirect(to: &str) -> Answer {
    Answer::raw(302, "").header(&format!("location: {to}"))
}

/// The first value of `name` in the query.
pub fn parameter(url: &Url, name: &str) -> String {
    url.query_pairs()
        .find(|(key, _)| key == name)
        .map(|(_, value)| value.into_owned())
        .unwrap_or_default()
}

pub struct Server(socket::Server);

impl Server {
    pub fn new(answer: impl Fn(&Url) -> Answer + Send + Sync + 'static) -> Self {
        Self(socket::Server::new(move |request| {
            let host = request
                .headers
                .lines()
                .find_map(|line| line.strip_prefix("host: "))
                .unwrap();
            answer(&format!("http://{host}{}", request.path).parse().unwrap())
        }))
    }

    pub fn host(&self) -> String {
        self.0.url.replace("http://", "")
    }

    pub fn url(&self, path: &str) -> String {
        format!("{}{path}", self.0.url)
    }

    pub fn base(&self, path: &str) -> Option<Url> {
        self.url(path).parse().ok()
    }

    /// The request line and headers of each request so far.
    pub fn headers(&self) -> Vec<String> {
        self.0.seen().into_iter().map(|seen| seen.headers).collect()
    }

    /// The method, target and body of each request so far.
    pub fn requests(&self) -> Vec<String> {
        let line = |seen: &Seen| {
            format!(
                "{} {}",
                seen.headers.split(" HTTP/").next().unwrap(),
                seen.text
            )
        };
        self.0
            .seen()
            .iter()
            .map(|seen| line(seen).trim().into())
            .collect()
    }
}
