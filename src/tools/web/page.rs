//! From a URL to a page's text: its type, its charset and its limits.

use std::time::Duration;

use url::Url;

use super::failure::Failure;
use super::transfer::{MAX_BYTES, Request, Response, in_background};
use super::{Live, json};
use crate::tool::ToolError;
use crate::tools::html;
use crate::tools::search::{Page, link};
use crate::{Cancel, http, text};

const NEXT: &str = "Read another page, or use Search.";
const MAX_FORWARDS: usize = 3;
const MAX_OPENED_HITS: usize = 5;
/// How long a search waits for the pages of its hits.
const HIT_TIME: Duration = Duration::from_secs(2);
/// Puts a better hit first in the queue of a site that takes one request at a time.
const HIT_DELAY: Duration = Duration::from_millis(10);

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
        for _ in 0..=MAX_FORWARDS {
            let request = Request {
                wants_body: is_text,
                ..Request::get(next)
            };
            let (address, response) = self
                .follow(request, None, deadline, cancel)
                .map_err(failed)?;
            let parse = move || read(&address, &response);
            match in_background(parse, deadline, cancel).map_err(failed)?? {
                (_, Some(target)) => next = target,
                (page, None) => {
                    self.cache.insert(url, &page);
                    return Ok(page);
                }
            }
        }
        Err(failed(Failure::TooManyRedirects))
    }

    /// The pages of the first few `urls`.
    pub(super) fn read_in_parallel(&self, urls: &[Url], cancel: &Cancel) -> Vec<Option<Page>> {
        std::thread::scope(|scope| {
            let mut threads = Vec::new();
            for (url, rank) in urls.iter().take(MAX_OPENED_HITS).zip(0..) {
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

/// The page, and the URL that it forwards to, if that is all that it does.
fn read(url: &Url, response: &Response) -> Result<(Page, Option<Url>), ToolError> {
    let body = &response.body;
    let kind = response.media_type();
    if !(200..300).contains(&response.status) {
        return Err(failed(Failure::Status(response.status)));
    }
    if !is_text(&kind) {
        return Err(not_text(&kind));
    }
    if body.starts_with(b"%PDF-") {
        return Err(not_text("application/pdf"));
    }
    let encoding = html::declared_encoding(body, response.header("content-type"))
        .unwrap_or_else(|| text::encoding_of(body));
    let decoded = text::lf(&encoding.decode(body).0);
    let is_html = kind.contains("html") || kind.is_empty() && decoded.trim_start().starts_with('<');
    if text::head(&decoded, 500).contains(|c| c < '\u{3}') {
        return Err(not_text("binary data"));
    }
    let (mut page, forward) = if is_html {
        html::read(&decoded)
    } else if json::is_json(&kind, &decoded) {
        (Page::new("", json::unescaped(decoded.trim())), None)
    } else {
        (Page::new("", decoded.trim().into()), None)
    };
    page.links
        .retain_mut(|(_, address)| match url.join(address) {
            Ok(target) if link::is_web(&target) => {
                *address = link::readable(&target);
                true
            }
            _ => false,
        });
    // A page that names itself only wants to be reloaded.
    if let Some(next) = forward
        .and_then(|to| url.join(&to).ok())
        .filter(|next| next != url && link::is_web(next))
    {
        return Ok((page, Some(next)));
    }
    if page.text.is_empty() {
        return Err(
            format!("The page has no text, or shows it only with JavaScript. {NEXT}").into(),
        );
    }
    // The note goes in the title, because every part shows the title.
    if body.len() == MAX_BYTES {
        page.title
            .insert_str(0, "(Only the start of a page that is too large.) ");
    }
    Ok((page, None))
}
