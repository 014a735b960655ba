//! From a URL to a page's text: its type, its charset and its limits.

use std::sync::LazyLock;
use std::time::{Duration, Instant};

use encoding_rs::{Encoding, ISO_2022_JP, UTF_8, WINDOWS_1252};
use regex::Regex;
use url::Url;

use super::failure::Failure;
use super::transfer::{MOST_BYTES, Request, in_background};
use super::{Live, json};
use crate::tool::ToolError;
use crate::tools::html;
use crate::tools::search::{Page, link};
use crate::{Cancel, http, text};

const NEXT: &str = "Read another page, or use Search.";
/// How far into a page its charset is looked for.
const HEAD_BYTES: usize = 16 * 1024;
const MOST_FORWARDS: usize = 3;
/// How long a search waits for the pages of its hits.
const HIT_TIME: Duration = Duration::from_secs(2);
/// Puts a better hit first in the queue of a site that takes one request at a time.
const HIT_DELAY: Duration = Duration::from_millis(10);

/// A charset's name in the header, in a `<meta>` or in an XML declaration.
static CHARSET: LazyLock<Regex> = LazyLock::new(|| {
    text::pattern(r#"(?:^|<meta|<\?xml)[^<>]*?(?:charset|encoding)[ ="']+([a-z0-9_-]+)"#)
});

/// What a download turned out to be.
enum Found {
    Page(Page),
    /// A page that only sends the browser on.
    Forward(Url),
}

impl Live {
    pub(super) fn read_page(
        &self,
        url: &Url,
        time: Duration,
        cancel: &Cancel,
    ) -> Result<Page, ToolError> {
        if let Some(page) = self.cache.get(url) {
            return Ok(page);
        }
        let deadline = http::after(time);
        let mut next = url.clone();
        for _ in 0..=MOST_FORWARDS {
            match self.download(next, deadline, cancel)? {
                Found::Page(page) => {
                    self.cache.insert(url, &page);
                    return Ok(page);
                }
                Found::Forward(target) => next = target,
            }
        }
        Err(failed(Failure::Circle))
    }

    pub(super) fn read_in_parallel(&self, urls: &[Url], cancel: &Cancel) -> Vec<Option<Page>> {
        std::thread::scope(|scope| {
            let mut threads = Vec::new();
            for (url, rank) in urls.iter().zip(0..) {
                threads.push(scope.spawn(move || {
                    cancel.sleep(HIT_DELAY * rank);
                    self.read_page(url, HIT_TIME - HIT_DELAY * rank, cancel)
                        .ok()
                }));
            }
            threads
                .into_iter()
                .map(|thread| thread.join().ok()?)
                .collect()
        })
    }

    fn download(&self, url: Url, deadline: Instant, cancel: &Cancel) -> Result<Found, ToolError> {
        let fetched = self
            .follow(Request::get(url), None, deadline, cancel)
            .map_err(failed)?;
        let (url, response) = (fetched.url.clone(), &fetched.response);
        if !(200..300).contains(&response.status()) {
            return Err(failed(Failure::Status(response.status())));
        }
        let content_type = response
            .header("content-type")
            .unwrap_or_default()
            .to_lowercase();
        let kind = content_type
            .split(';')
            .next()
            .unwrap_or_default()
            .trim()
            .to_string();
        if !is_text(&kind) {
            return Err(not_text(&kind));
        }
        // This ends the turn in the queue: the next request need not wait for the parsing.
        let body = fetched.body(deadline, cancel).map_err(failed)?;
        in_background(
            move || read(&url, &body, &kind, &content_type),
            deadline,
            cancel,
        )
        .map_err(failed)?
    }
}

fn failed(failure: Failure) -> ToolError {
    failure.error(format!("The page {failure}. {NEXT}"))
}

fn is_text(kind: &str) -> bool {
    let subtype = kind.rsplit(['/', '+', '-']).next().unwrap_or_default();
    let is_data = kind.starts_with("application/")
        && ["json", "ndjson", "xml", "javascript", "yaml", "toml"].contains(&subtype);
    kind.is_empty() || kind.starts_with("text/") || is_data
}

fn not_text(kind: &str) -> ToolError {
    format!(
        "The page is {}, and ReadWeb reads only text. {NEXT}",
        text::shorten(kind, 30)
    )
    .into()
}

fn read(url: &Url, body: &[u8], kind: &str, content_type: &str) -> Result<Found, ToolError> {
    if body.starts_with(b"%PDF-") {
        return Err(not_text("application/pdf"));
    }
    let decoded = text::lf(&encoding(body, content_type).decode(body).0);
    let is_html = kind.contains("html") || kind.is_empty() && decoded.trim_start().starts_with('<');
    if text::head(&decoded, 500).contains(|c| c < '\u{3}') {
        return Err(not_text("binary data"));
    }
    let plain = |text: &str| {
        (
            Page {
                title: String::new(),
                text: text::printable(text).trim().to_string(),
            },
            None,
        )
    };
    let (mut page, forward) = match () {
        _ if is_html => html::read(&decoded),
        _ if json::is_json(kind, &decoded) => plain(&json::unescaped(&decoded)),
        _ => plain(&decoded),
    };
    // A page that names itself only wants to be reloaded.
    if let Some(next) = forward
        .and_then(|to| url.join(&to).ok())
        .filter(|next| next != url && link::is_web(next))
    {
        return Ok(Found::Forward(next));
    }
    if page.text.is_empty() {
        return Err(
            format!("The page has no text, or shows it only with JavaScript. {NEXT}").into(),
        );
    }
    // The title stands over every part, and nobody reads as far as the last.
    if body.len() == MOST_BYTES {
        page.title = format!(
            "(Only the start of a page that is too large.) {}",
            page.title
        )
        .trim_end()
        .into();
    }
    Ok(Found::Page(page))
}

/// As for a file, but what the page declares goes before a guess.
fn encoding(body: &[u8], content_type: &str) -> &'static Encoding {
    let head = format!(
        "{content_type}>{}",
        String::from_utf8_lossy(&body[..body.len().min(HEAD_BYTES)])
    )
    .to_lowercase();
    let declared = CHARSET
        .captures_iter(&head)
        .filter_map(|name| Encoding::for_label_no_replacement(name[1].as_bytes()));
    // Servers say UTF-8 or Latin-1 of every file, so any other name knows better.
    let declared = declared.min_by_key(|encoding| (*encoding == UTF_8, *encoding == WINDOWS_1252));
    let by_bytes = text::encoding_of(body);
    let is_guess = by_bytes.output_encoding() != UTF_8;
    declared
        .filter(|declared| is_guess || *declared == ISO_2022_JP)
        .unwrap_or(by_bytes)
}
