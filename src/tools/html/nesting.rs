//! Makes any HTML safe to parse, in one pass.
//!
//! The parser's time grows with the square of the nesting depth, and code that walks the tree
//! recurses. So tags are closed in order, those nested too deep are dropped, and their text stays.

const MAX_DEPTH: usize = 128;
/// Each tag becomes a node of some hundred bytes.
const MAX_TAGS: usize = 100_000;
/// The parser compares each attribute with all before it, so a longer tag loses them.
const MAX_TAG_BYTES: usize = 4096;

const INVISIBLE: &[&str] = &[
    "script", "style", "svg", "template", "iframe", "textarea", "noembed",
];
/// The parser copies these into every later paragraph while they are open, and text has no use for them.
const STYLING: &[&str] = &[
    "b", "big", "code", "em", "font", "i", "nobr", "s", "small", "strike", "strong", "tt", "u",
];
const EMPTY: &[&str] = &[
    "area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "param", "source",
    "track", "wbr",
];
/// The next one of its kind ends each of these.
const SELF_ENDING: &[&str] = &["a", "dd", "dt", "li", "option", "p", "td", "th", "tr"];

pub fn limit_nesting(html: &str) -> String {
    let lower = html.to_ascii_lowercase();
    let (mut output, mut at) = (Output::default(), 0);
    let past = |from: usize, mark: &str| {
        lower[from..]
            .find(mark)
            .map_or(html.len(), |n| from + n + mark.len())
    };
    while let Some(start) = html[at..].find('<').map(|n| at + n) {
        output.html += &html[at..start];
        let rest = &lower[start + 1..];
        let name = rest.strip_prefix('/').unwrap_or(rest);
        if rest.starts_with("!--") {
            at = past(start + 2, "-->");
        } else if rest.starts_with(['!', '?']) {
            at = past(start, ">");
        } else if !name.starts_with(|c: char| c.is_ascii_alphabetic()) {
            output.html += "&lt;";
            at = start + 1;
        } else {
            let name = name
                .split(|c: char| c.is_ascii_whitespace() || c == '/' || c == '>')
                .next()
                .unwrap_or(name);
            let Some(length) = tag_length(&html[start..]) else {
                return output.html;
            };
            at = start + length;
            if rest.starts_with('/') {
                output.close(name);
            } else if !INVISIBLE.contains(&name) {
                output.open(name, &html[start..at]);
            } else if !html[..at].ends_with("/>") {
                at = past(past(at, &format!("</{name}")), ">");
            }
        }
    }
    output.html + &html[at..]
}

/// The length of the tag that `html` starts with. A `>` in a quoted value does not end it.
fn tag_length(html: &str) -> Option<usize> {
    let (mut quote, mut last) = (None, b'<');
    for (at, byte) in html.bytes().enumerate() {
        match (quote, byte) {
            (None, b'>') => return Some(at + 1),
            (None, b'"' | b'\'') if last == b'=' => quote = Some(byte),
            (Some(open), _) if byte == open => quote = None,
            _ => {}
        }
        if !byte.is_ascii_whitespace() {
            last = byte;
        }
    }
    None
}

#[derive(Default)]
struct Output<'a> {
    html: String,
    open: Vec<&'a str>,
    tags: usize,
}

impl<'a> Output<'a> {
    fn open(&mut self, name: &'a str, tag: &str) {
        if STYLING.contains(&name) {
            return;
        }
        if self
            .open
            .iter()
            .rev()
            .take_while(|open| SELF_ENDING.contains(open))
            .any(|open| *open == name)
        {
            self.close(name);
        }
        if self.open.len() >= MAX_DEPTH || self.tags >= MAX_TAGS {
            self.html.push(' ');
            return;
        }
        self.tags += 1;
        if tag.len() > MAX_TAG_BYTES {
            self.html += &format!("<{name}>");
        } else {
            self.html += tag;
        }
        if !EMPTY.contains(&name) {
            self.open.push(name);
        }
    }

    fn close(&mut self, name: &str) {
        // Browsers read on after a stray end of the body.
        let depth = self
            .open
            .iter()
            .rposition(|open| *open == name)
            .filter(|_| !matches!(name, "body" | "html"));
        for name in self.open.drain(depth.unwrap_or(self.open.len())..).rev() {
            self.html += &format!("</{name}>");
        }
    }
}
