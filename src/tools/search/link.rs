//! URLs as a model writes and reads them.

use std::net::IpAddr;
use std::path::Path;

use url::Url;

use super::unquoted;
use crate::text;
use crate::tool::ToolError;

/// Top-level domains that are not also the endings of files.
const DOMAINS: [&str; 4] = ["com", "net", "edu", "gov"];
/// These may end a file's name, as in `notes.org` or `README.cn`, so they count only before a `/`.
const DOMAINS_BEFORE_A_PATH: [&str; 12] = [
    "org", "io", "dev", "info", "cn", "uk", "de", "fr", "jp", "eu", "ca", "au",
];

/// The http(s) URL that `input` means, without its fragment.
pub fn parse(input: &str) -> Result<Url, ToolError> {
    let written = unwrapped(unquoted(input));
    let scheme = if starts_with_host(written) {
        "https://"
    } else {
        ""
    };
    match Url::parse(&format!("{scheme}{written}")) {
        Ok(mut url) if is_web(&url) => {
            url.set_fragment(None);
            Ok(url)
        }
        Ok(_) if !written.contains(' ') => {
            Err("ReadWeb reads only http and https URLs. Use Search to find one.".into())
        }
        _ => Err(format!(
            "`{}` is not a URL. Start it with https://, or use Search.",
            text::shorten(written, 20)
        )
        .into()),
    }
}

/// Whether `written` is surely a URL that lacks its scheme. A file's name must not reach a DNS
/// server.
fn starts_with_host(written: &str) -> bool {
    let authority = written.split(['/', '?', '#']).next().unwrap_or_default();
    let has_path = written[authority.len()..].starts_with('/');
    let (host, has_port) = match authority.rsplit_once(':') {
        Some((host, port)) if port.parse::<u16>().is_ok() => (host, true),
        _ => (authority, false),
    };
    if host == "localhost" || host.trim_matches(['[', ']']).parse::<IpAddr>().is_ok() {
        return true;
    }
    if host.starts_with('.') || host.contains([':', '\\', '@']) || Path::new(host).exists() {
        return false;
    }
    let domain = host
        .rsplit_once('.')
        .map(|(_, domain)| domain.to_lowercase())
        .unwrap_or_default();
    // With no path, `notes.md:12` is a file and a line.
    DOMAINS.contains(&&*domain)
        || has_path && (has_port || DOMAINS_BEFORE_A_PATH.contains(&&*domain))
}

pub fn is_web(url: &Url) -> bool {
    matches!(url.scheme(), "http" | "https")
}

/// The URL inside `<URL>`, `(URL)` or `[words](URL)`.
fn unwrapped(input: &str) -> &str {
    let input = input
        .find("(http")
        .filter(|_| !input.starts_with("http"))
        .map_or(input, |at| &input[at + 1..]);
    let input = input.trim_start_matches('<').trim_end_matches('>');
    let is_unbalanced = input.matches(')').count() > input.matches('(').count();
    input
        .strip_suffix(')')
        .filter(|_| is_unbalanced)
        .unwrap_or(input)
}

/// `url` with the letters in its path unescaped: `北京` is 2 tokens, and `%E5%8C%97%E4%BA%AC` is 16.
pub fn readable(url: &Url) -> String {
    let segments = url.path().split('/').map(|segment| {
        let decoded: String = url::form_urlencoded::parse(segment.as_bytes())
            .map(|(name, _)| name)
            .collect();
        if decoded.contains(char::is_whitespace) {
            segment.to_string()
        } else {
            text::printable(&decoded)
        }
    });
    let short = url
        .as_str()
        .replacen(url.path(), &segments.collect::<Vec<_>>().join("/"), 1);
    if Url::parse(&short).as_ref() == Ok(url) {
        short
    } else {
        url.to_string()
    }
}

#[cfg(test)]
mod tests {
    use super::parse;

    #[test]
    fn a_file_name_is_not_a_host() {
        let files = "notes.md report.pdf main.rs notes.org README.cn a.zip docs/a.md ./a.md ../a.md notes.md:12 \
                     notes.md#top README:3 next.js/README.md v1.2/a.txt 1.2 .env C:\\a.com ~/a.md 笔记.md";
        for name in files.split(' ') {
            assert!(parse(name).is_err(), "{name}");
        }
        for address in [
            "example.com/page",
            "example.com/",
            "en.wikipedia.org/wiki/Tide",
            "box:8080/a",
            "[::1]:8/",
        ] {
            assert_eq!(
                parse(address).unwrap().as_str(),
                format!("https://{address}")
            );
        }
        assert_eq!(
            parse("example.com").unwrap().as_str(),
            "https://example.com/"
        );
    }
}
