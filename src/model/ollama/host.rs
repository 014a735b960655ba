//! Parses `OLLAMA_HOST` in the same way as Ollama.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

use url::{Host, Url};

pub fn parse_host(value: &str) -> Result<Url, String> {
    let text = value.trim_matches(|c: char| c.is_whitespace() || c == '"' || c == '\'');
    let (scheme, rest, usual_port) = match text.split_once("://") {
        None if text == "ollama.com" => ("https", text, 443),
        None => ("http", text, 11434),
        Some((scheme, rest)) if scheme.eq_ignore_ascii_case("http") => ("http", rest, 80),
        Some((scheme, rest)) if scheme.eq_ignore_ascii_case("https") => ("https", rest, 443),
        Some(_) => return Err(not_an_address(value)),
    };
    // In a URL, any of these would end the host, and the port would be silently lost.
    if rest.contains(['?', '#', '\\']) || rest.contains(char::is_control) {
        return Err(not_an_address(value));
    }
    let (authority, path) = rest.split_once('/').unwrap_or((rest, ""));
    let (login, authority) = authority.split_at(authority.rfind('@').map_or(0, |at| at + 1));
    let (host, port) = match authority.rsplit_once(':') {
        Some((host, port)) if !host.contains(':') || host.ends_with(']') => (host, port),
        _ => (authority, ""),
    };
    let host = match host.trim_matches(['[', ']']).parse::<IpAddr>() {
        Ok(IpAddr::V6(ip)) => format!("[{ip}]"),
        _ if host.is_empty() => "127.0.0.1".to_string(),
        _ => host.to_string(),
    };
    let port = port.parse::<u16>().unwrap_or(usual_port);
    let mut url = Url::parse(&format!("{scheme}://{login}{host}:{port}/{path}"))
        .map_err(|_| not_an_address(value))?;
    // A server listens on "every address", but a client has to pick one.
    _ = match url.host() {
        Some(Host::Ipv4(Ipv4Addr::UNSPECIFIED)) => url.set_ip_host(Ipv4Addr::LOCALHOST.into()),
        Some(Host::Ipv6(Ipv6Addr::UNSPECIFIED)) => url.set_ip_host(Ipv6Addr::LOCALHOST.into()),
        _ => Ok(()),
    };
    Ok(url)
}

fn not_an_address(value: &str) -> String {
    format!(
        "`{value}` is not an address for Ollama. Set OLLAMA_HOST or --base-url like 127.0.0.1:11434."
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling() {
        for (value, url) in [
            ("", "http://127.0.0.1:11434/"),
            (" \"box\" ", "http://box:11434/"),
            ("10.0.0.5", "http://10.0.0.5:11434/"),
            ("::1", "http://[::1]:11434/"),
            ("[::1]", "http://[::1]:11434/"),
            ("[::1]:99", "http://[::1]:99/"),
            ("box:1234", "http://box:1234/"),
            ("http://box", "http://box/"),
            ("https://box/prefix", "https://box/prefix"),
            ("https://me:pw@box", "https://me:pw@box/"),
            (":1234", "http://127.0.0.1:1234/"),
            ("box:port", "http://box:11434/"),
            ("http://box:65536", "http://box/"),
            ("ollama.com", "https://ollama.com/"),
            ("0.0.0.0", "http://127.0.0.1:11434/"),
            ("0:99", "http://127.0.0.1:99/"),
            ("[::]:80", "http://[::1]/"),
        ] {
            assert_eq!(parse_host(value).unwrap().as_str(), url, "{value}");
        }
        for value in ["ftp://box", "box#lab", "box?", "box\\api"] {
            assert!(
                parse_host(value).unwrap_err().contains("OLLAMA_HOST"),
                "{value}"
            );
        }
    }
}
