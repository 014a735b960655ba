//! One request, and the only code that knows reqwest.
//!
//! reqwest blocks, so each wait runs on a thread that nobody has to wait for, and Ctrl-C is prompt.

use std::error::Error;
use std::io::Read;
use std::net::IpAddr;
use std::sync::{Arc, LazyLock, mpsc};
use std::time::Instant;

use flate2::read::MultiGzDecoder;
use reqwest::blocking::Client;
use reqwest::header::HeaderMap;
use rustls::{ClientConfig, RootCertStore};
use rustls_platform_verifier::BuilderVerifierExt;
use url::Url;

use super::failure::Failure;
use crate::types::cancel::Nothing;
use crate::{Cancel, text};

/// Counted after decompression.
pub const MAX_BYTES: usize = 2 << 20;
/// Enough to walk the deepest page that is parsed.
const STACK_BYTES: usize = 16 << 20;

/// The same TLS as the model clients have. It is made once, since it reads the system's certificates.
static TLS: LazyLock<ClientConfig> = LazyLock::new(|| {
    #[allow(
        deprecated,
        reason = "the default provider is a large C library, slow to build"
    )]
    let ring =
        ClientConfig::builder_with_provider(Arc::new(rustls::crypto::ring::default_provider()));
    let start = ring
        .with_safe_default_protocol_versions()
        .expect("ring has the usual versions");
    // A machine with no certificates trusts nobody, and can still read plain http.
    let trusting = start.clone().with_platform_verifier();
    let mut tls = trusting
        .unwrap_or_else(|_| start.with_root_certificates(RootCertStore::empty()))
        .with_no_client_auth();
    tls.alpn_protocols = vec![b"h2".to_vec(), b"http/1.1".to_vec()];
    tls
});

#[derive(Clone)]
pub struct Request {
    pub url: Url,
    pub headers: Vec<(&'static str, String)>,
    /// A form makes it a POST.
    pub form: Option<String>,
    pub proxy: Option<String>,
    /// If set, every address of the host must pass this, and only those addresses are used.
    pub allowed: Option<fn(IpAddr) -> bool>,
    /// Whether to download a body of this media type.
    pub wants_body: fn(&str) -> bool,
}

impl Request {
    pub fn get(url: Url) -> Self {
        Self {
            url,
            headers: Vec::new(),
            form: None,
            proxy: None,
            allowed: None,
            wants_body: |_| true,
        }
    }

    pub fn header(mut self, name: &'static str, value: &str) -> Self {
        self.headers.push((name, value.to_string()));
        self
    }

    /// Sends the request and reads the response. Redirects are not followed.
    pub fn send(self, deadline: Instant, cancel: &Cancel) -> Result<Response, Failure> {
        let flag = cancel.clone();
        let exchange = move || {
            let stream = self.connect(deadline)?;
            let mut response = Response {
                status: stream.status().as_u16(),
                headers: stream.headers().clone(),
                body: Vec::new(),
            };
            // wttr.in explains an error in the body of a 500.
            if matches!(response.status, 200..300 | 500)
                && (self.wants_body)(&response.media_type())
            {
                // reqwest's own gzip fails on a body that was compressed in several pieces.
                response.body = if response.header("content-encoding").ends_with("gzip") {
                    read_body(MultiGzDecoder::new(stream), deadline, &flag)?
                } else {
                    read_body(stream, deadline, &flag)?
                };
            }
            Ok(response)
        };
        in_background(exchange, deadline, cancel)?
    }

    fn connect(&self, deadline: Instant) -> Result<reqwest::blocking::Response, Failure> {
        let mut client = Client::builder().tls_backend_preconfigured(TLS.clone());
        client = client.redirect(reqwest::redirect::Policy::none()).no_gzip();
        client = match self.proxy.as_ref().map(reqwest::Proxy::all) {
            Some(proxy) => client.proxy(proxy.map_err(|error| self.explain(&error, false))?),
            None => client.no_proxy(),
        };
        // The host is looked up once, checked and pinned, so that a second look-up cannot differ.
        // A proxy does its own look-up, and may know a name that has no address here.
        let mut has_no_address = false;
        if let Some(allowed) = self.allowed {
            let addresses = self.url.socket_addrs(|| None).unwrap_or_default();
            if !addresses.iter().all(|address| allowed(address.ip())) {
                return Err(Failure::private(&self.url));
            }
            has_no_address = addresses.is_empty();
            client = client.resolve_to_addrs(self.url.host_str().unwrap_or_default(), &addresses);
        }
        let client = client
            .build()
            .map_err(|error| self.explain(&error, false))?;
        let mut request = match self.form.clone() {
            Some(form) => client
                .post(self.url.clone())
                .header("content-type", "application/x-www-form-urlencoded")
                .body(form),
            None => client.get(self.url.clone()),
        };
        request = request.header("accept-encoding", "gzip, br");
        for (name, value) in &self.headers {
            request = request.header(*name, value);
        }
        // This is what closes the connection to a silent server, once nobody is waiting for it.
        let request = request.timeout(deadline.saturating_duration_since(Instant::now()));
        request
            .send()
            .map_err(|error| self.explain(&error, has_no_address))
    }

    fn explain(&self, error: &reqwest::Error, has_no_address: bool) -> Failure {
        if error.is_timeout() {
            return Failure::Timeout;
        }
        if !error.is_connect() && !error.is_builder() {
            return Failure::Broken;
        }
        // The outer errors only repeat the URL.
        let mut cause: &dyn Error = error;
        while let Some(deeper) = cause.source() {
            cause = deeper;
        }
        let cause = text::shorten(&cause.to_string(), 25);
        Failure::Unreachable(if self.proxy.is_some() {
            format!("{cause}, through the proxy")
        } else if has_no_address || error.is_dns() {
            "the host was not found".into()
        } else {
            cause
        })
    }
}

pub struct Response {
    pub status: u16,
    headers: HeaderMap,
    /// It is decompressed, and has at most [`MAX_BYTES`].
    pub body: Vec<u8>,
}

impl Response {
    /// A header's value, which is empty if the header is missing.
    pub fn header(&self, name: &str) -> &str {
        let value = self.headers.get(name).map(|value| value.as_bytes());
        std::str::from_utf8(value.unwrap_or_default()).unwrap_or_default()
    }

    /// The content type without its parameters, such as `text/html`.
    pub fn media_type(&self) -> String {
        let kind = self.header("content-type").split(';').next();
        kind.unwrap_or_default().trim().to_lowercase()
    }
}

fn read_body(stream: impl Read, deadline: Instant, cancel: &Cancel) -> Result<Vec<u8>, Failure> {
    let mut stream = stream.take(MAX_BYTES as u64);
    let mut body = Vec::new();
    let mut buffer = [0; 16 * 1024];
    while !cancel.is_cancelled() {
        match stream.read(&mut buffer) {
            _ if Instant::now() >= deadline => return Err(Failure::Timeout),
            Ok(0) => return Ok(body),
            Ok(count) => body.extend(&buffer[..count]),
            Err(_) => return Err(Failure::Broken),
        }
    }
    Err(Failure::Cancelled)
}

/// Does work that cannot be interrupted on a thread of its own, and waits only as long as is wanted.
pub fn in_background<T: Send + 'static>(
    work: impl FnOnce() -> T + Send + 'static,
    deadline: Instant,
    cancel: &Cancel,
) -> Result<T, Failure> {
    let (sender, done) = mpsc::channel();
    if !cancel.is_cancelled() {
        std::thread::Builder::new()
            .stack_size(STACK_BYTES)
            .spawn(move || sender.send(work()).ok())
            .ok();
    }
    cancel
        .receive(&done, Some(deadline))
        .map_err(|nothing| match nothing {
            Nothing::Cancelled => Failure::Cancelled,
            Nothing::Late => Failure::Timeout,
            Nothing::Ended => Failure::Unrecognised,
        })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_checked_by_its_addresses_before_any_connection() {
        let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
        listener.set_nonblocking(true).unwrap();
        let url = format!("http://localhost:{}", listener.local_addr().unwrap().port())
            .parse()
            .unwrap();
        let request = Request {
            allowed: Some(|ip| !ip.is_loopback()),
            ..Request::get(url)
        };
        let sent = request.send(
            crate::http::after(std::time::Duration::from_secs(30)),
            &Cancel::default(),
        );
        assert!(matches!(sent, Err(Failure::Private(_))) && listener.accept().is_err());
    }
}
