//! Chooses the proxy for a URL. The model clients, the web tools, MCP and `doctor` all ask here.

use std::net::{TcpStream, ToSocketAddrs};
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use hyper_util::client::proxy::matcher::Matcher;
use ureq::http::Uri;
use url::{Host, Url};

pub const NOT_A_PROXY: &str =
    "proxy setting is not a URL like http://127.0.0.1:7890 or socks5://127.0.0.1:7890";

/// The proxy variables. Where one is not set, the system's setting applies.
#[derive(Debug, Clone, Default)]
pub struct Proxies {
    pub http: Option<String>,
    pub https: Option<String>,
    pub no_proxy: String,
}

impl Proxies {
    /// The proxy through which a request for `url` goes.
    pub fn for_url(&self, url: &Url) -> Option<String> {
        if is_direct(url, &self.no_proxy) {
            return None;
        }
        self.for_any_host(url)
    }

    /// The same, but as if `no_proxy` were empty.
    pub fn for_any_host(&self, url: &Url) -> Option<String> {
        let variable = if url.scheme() == "https" {
            &self.https
        } else {
            &self.http
        };
        variable
            .clone()
            .or_else(|| chosen(&Matcher::from_system(), url))
    }
}

/// Whether `url` bypasses the proxy: it is on this machine, or `no_proxy` lists it.
fn is_direct(url: &Url, no_proxy: &str) -> bool {
    // Users also write ports and wildcards, which the matcher does not support.
    let port = format!(":{}", url.port_or_known_default().unwrap_or_default());
    let rules = no_proxy
        .split(',')
        .map(|rule| rule.trim().trim_start_matches("*.").trim_end_matches(&port));
    let rules: Vec<_> = rules.map(|rule| rule.trim_matches(['[', ']'])).collect();
    let matcher = Matcher::builder().all("any").no(rules.join(",")).build();
    is_loopback(url) || rules.contains(&"*") || chosen(&matcher, url).is_none()
}

/// The URL of the proxy that `matcher` chooses, with its user and password.
fn chosen(matcher: &Matcher, url: &Url) -> Option<String> {
    let site = url.origin().ascii_serialization().parse().ok()?;
    let found = matcher.intercept(&site)?;
    let mut proxy = Url::parse(&found.uri().to_string()).ok()?;
    let basic = found.basic_auth().and_then(|header| {
        let bytes = BASE64_STANDARD.decode(header.as_bytes().strip_prefix(b"Basic ")?);
        String::from_utf8(bytes.ok()?).ok()
    });
    if let Some((user, password)) = found.raw_auth().or_else(|| basic.as_ref()?.split_once(':')) {
        proxy.set_username(user).ok()?;
        proxy.set_password(Some(password)).ok()?;
    }
    Some(proxy.into())
}

/// Whether reqwest understands `setting`. It silently ignores a setting that it does not.
pub fn is_proxy(setting: &str) -> bool {
    Matcher::builder()
        .all(setting)
        .build()
        .intercept(&Uri::from_static("http://any"))
        .is_some()
}

/// Tests whether a proxy accepts connections. Returns its address, without any password.
pub fn reach_proxy(setting: &str) -> Result<String, String> {
    let proxy = match ureq::Proxy::new(setting) {
        Ok(proxy) if is_proxy(setting) => proxy,
        _ => return Err(format!("The {NOT_A_PROXY}")),
    };
    let address = format!("{}:{}", proxy.host(), proxy.port());
    let mut found = address
        .to_socket_addrs()
        .map_err(|_| format!("The host of {address} was not found"))?;
    let connects = found.any(|ip| TcpStream::connect_timeout(&ip, Duration::from_secs(3)).is_ok());
    if connects {
        Ok(address)
    } else {
        Err(format!("Nothing answers at {address}"))
    }
}

pub fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Ipv4(ip)) => ip.is_loopback() || ip.is_unspecified(),
        Some(Host::Ipv6(ip)) => ip.to_canonical().is_loopback() || ip.is_unspecified(),
        Some(Host::Domain(name)) => {
            name.trim_end_matches('.').rsplit('.').next() == Some("localhost")
        }
        None => false,
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn loopback_and_exceptions_go_direct() {
        let is_direct = |url: &str, no_proxy| super::is_direct(&url.parse().unwrap(), no_proxy);
        let no_proxy = ".corp.example, *.lan,box:8080,10.0.0.0/8,[fd00::1]";
        let direct =
            "localhost:11434 127.0.0.2 [::1] wiki.corp.example a.lan box:8080 10.1.2.3 [fd00::1]";
        for host in direct.split(' ') {
            assert!(is_direct(&format!("http://{host}"), no_proxy), "{host}");
        }
        assert!(
            !is_direct("http://box", no_proxy) && !is_direct("https://notcorp.example", no_proxy)
        );
        assert!(is_direct("http://192.168.1.5", "*") && !is_direct("http://192.168.1.5", ""));
    }
}
