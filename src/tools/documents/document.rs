//! One of the user's files, as a page. It calls `html` for an HTML file.

use std::path::Path;
use std::sync::OnceLock;

use url::Url;

use crate::text::terms::terms;
use crate::tools::html;
use crate::tools::search::Page;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Text,
    Html,
    Pdf,
}

impl Kind {
    pub fn of(extension: &str) -> Option<Self> {
        match extension {
            "" | "md" | "markdown" | "mdx" | "txt" | "text" | "rst" | "org" | "adoc" | "csv"
            | "tsv" | "log" => Some(Self::Text),
            "html" | "htm" | "xhtml" => Some(Self::Html),
            "pdf" => Some(Self::Pdf),
            _ => None,
        }
    }
}

pub struct Document {
    /// Its path, starting with the folder as the user wrote it.
    pub name: String,
    pub url: Url,
    /// Its title and all of its text.
    pub whole: Page,
    kind: Kind,
    /// The markup of an HTML file.
    html: String,
    /// Finding the article in an HTML file is slow, so it is done on first use.
    article: OnceLock<Page>,
}

impl Document {
    pub fn new(name: String, url: Url, kind: Kind, source: String) -> Self {
        let mut html = String::new();
        let mut whole = if kind == Kind::Html {
            html = source;
            html::read_whole(&html)
        } else if source.starts_with('#')
            && let Some(rest) = source.trim_start_matches('#').strip_prefix(' ')
        {
            // The line break after the title stays, so that the lines keep their numbers.
            let (title, text) = rest.split_at(rest.find('\n').unwrap_or(rest.len()));
            Page::new(title.trim(), text.into())
        } else {
            Page::new("", source)
        };
        if whole.title.is_empty() {
            whole.title = stem(&name);
        }
        Self {
            name,
            url,
            whole,
            kind,
            html,
            article: OnceLock::new(),
        }
    }

    /// The file's name and its title.
    pub fn names(&self) -> String {
        format!("{} {}", stem(&self.name), self.whole.title)
    }

    pub fn page(&self) -> &Page {
        if self.kind != Kind::Html {
            return &self.whole;
        }
        self.article.get_or_init(|| Page {
            title: self.whole.title.clone(),
            ..html::read(&self.html).0
        })
    }

    /// The line of the file that has byte `start` of its page. A PDF has no lines.
    pub fn line_at(&self, start: usize) -> Option<usize> {
        let (before, after) = self.page().text.split_at_checked(start)?;
        match self.kind {
            Kind::Text => Some(1 + before.matches('\n').count()),
            Kind::Pdf => None,
            Kind::Html => {
                // Take the first line of markup that has the most words of the page's line.
                let words = terms(after.lines().next()?);
                let lines = self.html.lines().zip(1..);
                let best = lines.min_by_key(|(line, _)| words.difference(&terms(line)).count());
                Some(best?.1)
            }
        }
    }
}

fn stem(name: &str) -> String {
    let stem = Path::new(name).file_stem().unwrap_or_default();
    stem.to_string_lossy().into()
}
