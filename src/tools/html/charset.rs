//! Finds the encoding that a page declares.

use std::sync::LazyLock;

use encoding_rs::{Encoding, ISO_2022_JP, UTF_8, WINDOWS_1252};
use regex::Regex;

use crate::text;

/// How far into a page its charset is looked for.
const HEAD_BYTES: usize = 16 * 1024;

/// A charset's name in the header, in a `<meta>` or in an XML declaration.
static CHARSET: LazyLock<Regex> = LazyLock::new(|| {
    text::pattern(r#"(?:^|<meta|<\?xml)[^<>]*?(?:charset|encoding)[ ="']+([a-z0-9_-]+)"#)
});

/// The encoding that `content_type` or `body` names. A BOM or valid UTF-8 overrules it.
pub fn declared_encoding(body: &[u8], content_type: &str) -> Option<&'static Encoding> {
    let head = String::from_utf8_lossy(&body[..body.len().min(HEAD_BYTES)]);
    let head = format!("{content_type}>{head}").to_lowercase();
    let declared = CHARSET
        .captures_iter(&head)
        .filter_map(|name| Encoding::for_label_no_replacement(name[1].as_bytes()))
        // Many servers say UTF-8 or Latin-1 of every file, so any other name goes first.
        .min_by_key(|encoding| (*encoding == UTF_8, *encoding == WINDOWS_1252))?;
    // Text in ISO-2022-JP is valid UTF-8 too.
    (text::guessed(body).is_some() || declared == ISO_2022_JP).then_some(declared)
}
