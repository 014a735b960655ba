//! The proxy rules that the model clients, the web tools and `doctor` share. They use the same
//! matcher as reqwest.

use std::net::{TcpStream, ToSocketAddrs};
use std::time::Duration;

use hyper_util::client::proxy::matcher::Matcher;
use ureq::http::Uri;
use url::{Host, Url};

pub const NOT_A_PROXY: &str =
    "proxy setting is not a URL like http://127.0.0.1:7890 or socks5://127.0.0.1:7890";

/// Whether `url` bypasses the proxy: it is on this machine, or `no_proxy` lists it.
pub fn is_direct(url: &Url, no_proxy: &str) -> bool {
    // Users also write ports and wildcards, which the matcher does not support.
    let port = format!(":{}", url.port_or_known_default().unwrap_or_default());
    let rules = no_proxy
        .split(',')
        .map(|rule| rule.trim().trim_start_matches("*.").trim_end_matches(&port));
    let rules: Vec<_> = rules.map(|rule| rule.trim_matches(['[', ']'])).collect();
    let matcher = Matcher::builder().all("any").no(rules.join(",")).build();
    is_loopback(url) || rules.contains(&"*") || chosen(&matcher, url).is_none()
}

/// The proxy that reqwest finds for `url`, in the variables or in the system's settings.
pub fn system_proxy(url: &Url) -> Option<Uri> {
    chosen(&Matcher::from_system(), url)
}

fn chosen(matcher: &Matcher, url: &Url) -> Option<Uri> {
    let site = url.origin().ascii_serialization().parse().ok()?;
    Some(matcher.intercept(&site)?.uri().clone())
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
