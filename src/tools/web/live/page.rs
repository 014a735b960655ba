//! From a URL to a page's text: its type, its charset and its limits.

use std::sync::mpsc;
use std::time::Instant;

use encoding_rs::{Encoding, UTF_8, WINDOWS_1252};
use url::Url;

use super::failure::Failure;
use super::fetch::MOST_BYTES;
use super::{Live, html, json};
use crate::cancel::Nothing;
use crate::tools::ToolError;
use crate::tools::web::{Page, link};
use crate::{Cancel, http, text};

const NEXT: &str = "Read another page, or use Search.";
/// How far into a page its charset is looked for.
const HEAD_BYTES: usize = 16 * 1024;
const MOST_FORWARDS: usize = 3;
const STACK_BYTES: usize = 16 << 20;

/// What a download turned out to be.
enum Found {
    Page(Page),
    /// A page that only sends the browser on.
    Forward(Url),
}

impl Live {
    pub(super) fn read_page(&self, url: &Url, cancel: &Cancel) -> Result<Page, ToolError> {
        let (mut url, deadline) = (url.clone(), http::after(self.page_time));
        for _ in 0..=MOST_FORWARDS {
            match self.download(url, deadline, cancel)? {
                Found::Page(page) => return Ok(page),
                Found::Forward(next) => url = next,
            }
        }
        Err(failed(Failure::Circle))
    }

    fn download(&self, url: Url, deadline: Instant, cancel: &Cancel) -> Result<Found, ToolError> {
        let fetched = self.follow(url, None, None, deadline, cancel).map_err(failed)?;
        let (url, response) = (fetched.url.clone(), &fetched.response);
        if !(200..300).contains(&response.status) {
            return Err(failed(Failure::Status(response.status)));
        }
        let content_type = response.header("content-type").unwrap_or_default().to_lowercase();
        let kind = content_type.split(';').next().unwrap_or_default().trim().to_string();
        if !is_text(&kind) {
            return Err(not_text(&kind));
        }
        let body = response.read_up_to(MOST_BYTES, deadline);
        let body = body.map_err(|error| failed(Failure::from_http(error, &url)))?;
        // The next request need not wait for the parsing.
        drop(fetched);
        in_background(move || read(&url, &body, &kind, &content_type), deadline, cancel).map_err(failed)?
    }
}

fn failed(failure: Failure) -> ToolError {
    failure.error(format!("The page {failure}. {NEXT}"))
}

fn is_text(kind: &str) -> bool {
    let subtype = kind.rsplit(['/', '+', '-']).next().unwrap_or_default();
    let is_data =
        kind.starts_with("application/") && ["json", "ndjson", "xml", "javascript", "yaml", "toml"].contains(&subtype);
    kind.is_empty() || kind.starts_with("text/") || is_data
}

fn not_text(kind: &str) -> ToolError {
    format!("The page is {}, and ReadWeb reads only text. {NEXT}", text::shorten(kind, 30)).into()
}

fn read(url: &Url, body: &[u8], kind: &str, content_type: &str) -> Result<Found, ToolError> {
    if body.starts_with(b"%PDF-") {
        return Err(not_text("application/pdf"));
    }
    let decoded = text::lf(&decode(body, content_type, kind.is_empty() || kind.contains("ml")));
    let is_html = kind.contains("html") || kind.is_empty() && decoded.trim_start().starts_with('<');
    if text::head(&decoded, 500).contains(|c| c < '\u{3}') {
        return Err(not_text("binary data"));
    }
    let plain = |text: &str| (Page { title: String::new(), text: text::printable(text).trim().to_string() }, None);
    let (mut page, forward) = match () {
        _ if is_html => html::read(&decoded),
        _ if json::is_json(kind, &decoded) => plain(&json::unescaped(&decoded)),
        _ => plain(&decoded),
    };
    // A page that names itself only wants to be reloaded.
    if let Some(next) = forward.and_then(|to| url.join(&to).ok()).filter(|next| next != url && link::is_web(next)) {
        return Ok(Found::Forward(next));
    }
    if page.text.is_empty() {
        return Err(format!("The page has no text, or shows it only with JavaScript. {NEXT}").into());
    }
    // The title stands over every part, and nobody reads as far as the last.
    if body.len() == MOST_BYTES {
        page.title = format!("(Only the start of a page that is too large.) {}", page.title).trim_end().into();
    }
    Ok(Found::Page(page))
}

/// By the BOM, else the header, else the markup's own word, else a guess.
fn decode(body: &[u8], content_type: &str, is_markup: bool) -> String {
    // Zeros between the letters are UTF-16, and would fit a claim of UTF-8 too.
    if let Some(wide) = text::utf16(body) {
        return wide.decode(body).0.into_owned();
    }
    let head = String::from_utf8_lossy(&body[..body.len().min(HEAD_BYTES)]).to_lowercase();
    let mut tags = head.split('<').filter(|tag| is_markup && (tag.starts_with("meta") || tag.starts_with("?xml")));
    // Markup that could be read as ASCII is not UTF-16, whatever it says.
    let in_markup = tags.find_map(|tag| charset(tag.split('>').next()?)).map(Encoding::output_encoding);
    let mut declared: Vec<_> = charset(content_type).into_iter().chain(in_markup).collect();
    // Latin-1 is what old servers say of every file, and it fits any bytes.
    if declared.contains(&WINDOWS_1252) {
        declared.push(UTF_8);
    }
    declared.sort_by_key(|encoding| *encoding == WINDOWS_1252);
    // Many servers say UTF-8 of every file, so a declaration that fits the bytes goes first.
    let fits = |encoding: &'static Encoding| match encoding.decode(body) {
        // The limit on bytes may have cut the last character.
        (text, _, true) => body.len() == MOST_BYTES && !text.trim_end_matches('\u{fffd}').contains('\u{fffd}'),
        _ => true,
    };
    let fitting = declared.iter().find(|encoding| fits(encoding));
    let encoding = fitting.or(declared.first()).copied().unwrap_or_else(|| text::encoding_of(body));
    encoding.decode(body).0.into_owned()
}

fn charset(text: &str) -> Option<&'static Encoding> {
    let (_, rest) = text.split_once("charset").or_else(|| text.split_once("encoding"))?;
    let label = rest.trim_start_matches([' ', '=', '"', '\'']).split([' ', ';', '"', '\'', '/']).next()?;
    Encoding::for_label_no_replacement(label.as_bytes())
}

/// Parsing cannot be interrupted, so it gets a thread that nobody has to wait for.
fn in_background<T: Send + 'static>(
    work: impl FnOnce() -> T + Send + 'static,
    deadline: Instant,
    cancel: &Cancel,
) -> Result<T, Failure> {
    let (sender, done) = mpsc::channel();
    std::thread::Builder::new().stack_size(STACK_BYTES).spawn(move || sender.send(work()).ok()).ok();
    cancel.receive(&done, Some(deadline)).map_err(|nothing| match nothing {
        Nothing::Cancelled => Failure::Cancelled,
        Nothing::Late => Failure::Silent,
        Nothing::Ended => Failure::Unrecognised,
    })
}
