//! One of the user's files: its text as a page, and the way back from a sentence to its line.

use std::borrow::Cow;
use std::path::Path;
use std::sync::{LazyLock, OnceLock};

use regex::Regex;
use url::Url;

use crate::text;
use crate::tools::html;
use crate::tools::search::Page;
use crate::tools::search::index::Entry;

/// What a browser does not show of an HTML file.
static MARKUP: LazyLock<Regex> = LazyLock::new(|| {
    text::pattern(r"(?is)<script\b.*?</script>|<style\b.*?</style>|<!--.*?-->|<[a-z/!][^>]*>")
});
static TITLE: LazyLock<Regex> = LazyLock::new(|| text::pattern(r"(?i)<title>([^<]*)"));
/// A Markdown link, whose target would cost tokens and say nothing if it is only another file.
static LOCAL_LINK: LazyLock<Regex> =
    LazyLock::new(|| text::pattern(r"\[([^\[\]]+)\]\([^():\s]*\.md(#[^()\s]*)?\)"));
/// A line at least this long, in bytes, that stops within a sentence was wrapped by an editor.
const WRAPPED: usize = 50;
/// How many of a sentence's letters are enough to find it again.
const TELLING_LETTERS: usize = 60;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Prose,
    /// A line for each record, as in a log.
    Lines,
    Html,
}

pub struct Document {
    /// Its path, from where the user named its folder.
    pub name: String,
    pub url: Url,
    kind: Kind,
    source: String,
    /// Finding an HTML file's article is slow, so it is done when a search first wants it.
    article: OnceLock<Page>,
}

impl Kind {
    pub fn of(extension: &str) -> Option<Self> {
        match extension {
            "" | "md" | "markdown" | "mdx" | "txt" | "text" | "rst" | "org" | "adoc" => {
                Some(Self::Prose)
            }
            "csv" | "tsv" | "log" => Some(Self::Lines),
            "html" | "htm" | "xhtml" => Some(Self::Html),
            _ => None,
        }
    }
}

impl Document {
    pub fn new(name: String, url: Url, kind: Kind, source: String) -> Self {
        Self {
            name,
            url,
            kind,
            source,
            article: OnceLock::new(),
        }
    }

    /// What the index holds of it. A file's name counts as its title too.
    pub fn entry(&self) -> Entry {
        Entry::new(
            &format!("{} {}", self.stem(), self.heading().unwrap_or_default()),
            &self.visible(),
        )
    }

    pub fn page(&self) -> Page {
        let Page { title, text } = match self.kind {
            Kind::Html => self
                .article
                .get_or_init(|| html::read(&self.source).0)
                .clone(),
            Kind::Prose => Page {
                title: self.heading().unwrap_or_default().into(),
                text: unwrapped(&self.source),
            },
            Kind::Lines => Page {
                title: String::new(),
                text: self.source.clone(),
            },
        };
        Page {
            title: if title.is_empty() {
                self.stem().into()
            } else {
                title
            },
            text,
        }
    }

    /// The line of the file that `sentence` starts on.
    pub fn line_of(&self, sentence: &str) -> usize {
        let (mut letters, mut line_ends) = (String::new(), Vec::new());
        for line in self.visible().lines() {
            letters += &text::letters(&LOCAL_LINK.replace_all(line, "$1"));
            line_ends.push(letters.len());
        }
        // An HTML entity is spelled differently in the file, so ever less of the sentence is tried.
        let mut start: String = text::letters(sentence)
            .chars()
            .take(TELLING_LETTERS)
            .collect();
        while !start.is_empty() {
            if let Some(at) = letters.find(&start) {
                return 1 + line_ends.partition_point(|end| *end <= at);
            }
            start.pop();
        }
        1
    }

    /// The file without its markup, each word still on its line.
    fn visible(&self) -> Cow<'_, str> {
        let blank =
            |markup: &regex::Captures| format!(" {}", "\n".repeat(markup[0].matches('\n').count()));
        if self.kind == Kind::Html {
            MARKUP.replace_all(&self.source, blank)
        } else {
            Cow::from(&self.source)
        }
    }

    fn stem(&self) -> &str {
        Path::new(&self.name)
            .file_stem()
            .and_then(|stem| stem.to_str())
            .unwrap_or_default()
    }

    fn heading(&self) -> Option<&str> {
        match self.kind {
            Kind::Html => Some(TITLE.captures(&self.source)?.get(1)?.as_str()),
            _ => Some(
                self.source
                    .trim_start()
                    .lines()
                    .next()?
                    .strip_prefix("# ")?
                    .trim(),
            ),
        }
    }
}

/// `source` with a line for each paragraph, as a web page has. A sentence must not end where a line was wrapped.
fn unwrapped(source: &str) -> String {
    let (mut text, mut in_code, mut goes_on) = (String::new(), false, false);
    let body = source.trim_start();
    // The first heading is the page's title.
    let lines = body.lines().skip(usize::from(body.starts_with("# ")));
    for line in lines.map(str::trim_end) {
        let is_fence = line.trim_start().starts_with("```");
        in_code ^= is_fence;
        if is_fence || line.is_empty() {
            goes_on = false;
            continue;
        }
        if goes_on && !starts_block(line) {
            text.pop();
            let line = line.trim_start();
            // Chinese is wrapped inside its words.
            text += if text.ends_with(text::is_han) && line.starts_with(text::is_han) {
                ""
            } else {
                " "
            };
            text += &LOCAL_LINK.replace_all(line, "$1");
        } else {
            text += &if in_code {
                line.into()
            } else {
                LOCAL_LINK.replace_all(line, "$1")
            };
        }
        text.push('\n');
        goes_on = !in_code && line.len() >= WRAPPED && !line.starts_with(['#', '|']);
    }
    text.trim_end().into()
}

/// Whether `line` starts a heading, a quotation, a table's row or an item of a list.
fn starts_block(line: &str) -> bool {
    let line = line.trim_start();
    let after_number = line.trim_start_matches(|c: char| c.is_ascii_digit());
    let is_numbered = after_number.len() < line.len()
        && [". ", ") ", "、"]
            .iter()
            .any(|mark| after_number.starts_with(mark));
    is_numbered
        || line.starts_with(['#', '|', '>'])
        || ["- ", "* ", "+ "].iter().any(|mark| line.starts_with(mark))
}
