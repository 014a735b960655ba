//! JSON as a model can read it: `北京` is 2 tokens, and `\u5317\u4eac` is 10 that mean nothing to it.

use std::sync::LazyLock;

use regex::{Captures, Regex};

use crate::text;

/// The last choice keeps `\\u0041` from being read as an escape.
static ESCAPE: LazyLock<Regex> = LazyLock::new(|| {
    text::pattern(
        r"\\u[dD][89abAB][0-9a-fA-F]{2}\\u[dD][c-fC-F][0-9a-fA-F]{2}|\\u[0-9a-fA-F]{4}|\\.",
    )
});

/// The same JSON, with only the escapes that it needs. It may be cut off, so it is not parsed.
pub fn unescaped(json: &str) -> String {
    let plain = |found: &Captures| {
        let c = serde_json::from_str::<char>(&format!("\"{}\"", &found[0])).ok();
        let c = c.filter(|c| !c.is_control() && !text::is_control(*c) && !"\"\\".contains(*c));
        c.map_or(found[0].to_string(), String::from)
    };
    ESCAPE.replace_all(json, plain).into_owned()
}

/// Raw files often come as `text/plain`, whatever they hold.
pub fn is_json(kind: &str, text: &str) -> bool {
    kind.ends_with("json") || serde_json::from_str::<serde::de::IgnoredAny>(text).is_ok()
}
