//! The thread that runs one blocking ureq request, and sends the response in pieces over a channel.

use std::io::Read;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::time::Duration;

use ureq::config::Config;
use ureq::http::HeaderMap;
use ureq::tls::{RootCerts, TlsConfig};

use super::{Error, NOT_A_PROXY, Request, is_loopback};

const CONNECT_TIME: Duration = Duration::from_secs(15);

pub enum Piece {
    Head(u16, HeaderMap),
    Bytes(Vec<u8>),
    End,
}

type Sender = SyncSender<Result<Piece, Error>>;

/// Closes the socket when it is dropped, which also ends the thread.
pub struct Connection(ureq::Agent);

impl Drop for Connection {
    fn drop(&mut self) {
        self.0.clone().shutdown();
    }
}

pub fn start(mut request: Request) -> Result<(Connection, Receiver<Result<Piece, Error>>), Error> {
    if is_loopback(&request.url) {
        request.proxy = None;
    }
    let proxy = request.proxy.as_deref().map(ureq::Proxy::new).transpose();
    let proxy = proxy.map_err(|_| Error::Unreachable(format!("the {NOT_A_PROXY}")))?;
    // ring lacks post-quantum key exchange, but the default provider is a large C library, slow to
    // build.
    #[allow(deprecated)]
    let tls = TlsConfig::builder()
        .unversioned_rustls_crypto_provider(Arc::new(rustls::crypto::ring::default_provider()))
        .root_certs(RootCerts::PlatformVerifier);
    let config = Config::builder()
        .proxy(proxy)
        .tls_config(tls.build())
        .http_status_as_error(false)
        .max_redirects(0)
        .timeout_connect(Some(CONNECT_TIME))
        .user_agent(concat!("thinkloop/", env!("CARGO_PKG_VERSION")));
    let agent = ureq::Agent::new_with_config(config.build());

    // A short queue: a fast sender waits for the reader and cannot fill memory.
    let (sender, pieces) = sync_channel(4);
    let connection = Connection(agent.clone());
    let work = move || {
        let done = exchange(&agent, request, &sender);
        sender.send(done.map(|()| Piece::End)).ok();
    };
    std::thread::Builder::new()
        .spawn(work)
        .map_err(|error| Error::Unreachable(error.to_string()))?;
    Ok((connection, pieces))
}

fn exchange(agent: &ureq::Agent, request: Request, sender: &Sender) -> Result<(), Error> {
    let mut url = request.url;
    url.set_fragment(None);
    // A URL may contain these characters unescaped, but an HTTP request line may not.
    let escape = |text: String, c| text.replace(c, &format!("%{:02X}", c as u8));
    let uri = ['`', '^', '|', '{', '}', '\\']
        .into_iter()
        .fold(url.to_string(), escape);
    let mut head = ureq::http::Request::builder()
        .method(request.method)
        .uri(uri);
    for (name, value) in request.headers {
        head = head.header(name, value);
    }
    let unsendable = |error| Error::Unreachable(format!("the request cannot be sent: {error}"));
    let response = match request.body {
        Some(body) => agent.run(head.body(body).map_err(unsendable)?),
        None => agent.run(head.body(()).map_err(unsendable)?),
    };
    let (head, body) = response
        .map_err(|error| explain(error, request.proxy.is_some()))?
        .into_parts();
    let mut body = body.into_reader();
    let mut buffer = [0; 16 * 1024];
    let mut piece = Piece::Head(head.status.as_u16(), head.headers);
    while sender.send(Ok(piece)).is_ok() {
        piece = match body
            .read(&mut buffer)
            .map_err(|error| Error::Broken(error.to_string()))?
        {
            0 => break,
            count => Piece::Bytes(buffer[..count].to_vec()),
        };
    }
    Ok(())
}

fn explain(error: ureq::Error, proxied: bool) -> Error {
    use std::io::ErrorKind::{BrokenPipe, ConnectionAborted, ConnectionReset, UnexpectedEof};
    let cause = match error {
        ureq::Error::Io(io)
            if [
                BrokenPipe,
                ConnectionAborted,
                ConnectionReset,
                UnexpectedEof,
            ]
            .contains(&io.kind()) =>
        {
            return Error::Broken(io.to_string());
        }
        ureq::Error::Protocol(_) => return Error::Broken("the answer is not HTTP".into()),
        ureq::Error::HostNotFound => "the host was not found".to_string(),
        ureq::Error::Io(io) => io.to_string(),
        other => other.to_string(),
    };
    Error::Unreachable(if proxied {
        format!("{cause}, through the proxy")
    } else {
        cause
    })
}
