//! From HTML to the text that a person would read.

mod hidden;
mod nesting;

use dom_query::{Document, NodeRef};
use dom_smoothie::{Config, Readability};

use crate::text;
use crate::tools::search::Page;
pub use nesting::limit_nesting;

/// Up to here a page is kept whole: there is little to save, and a short line may be the fact.
const SHORT_TOKENS: usize = 300;
/// An "article" below this is a caption or a notice on a page of another kind.
const LEAST_ARTICLE_TOKENS: usize = 40;
/// "This page has moved", in however many words.
const NOTICE_TOKENS: usize = 100;
/// Looking for the article in a larger page takes too long.
const MOST_ELEMENTS: usize = 40_000;

/// Footnote marks go too: `[1]` would look like a search result's number.
const CLUTTER: &str = "nav, button, select, dialog, [hidden], [role=navigation], [style*='display:none'], \
    [style*='display: none'], #toc, .toc, .mw-editsection, sup:has(a[href^='#'])";
const BLOCKS: &str = "address article aside blockquote br caption dd details div dl dt figcaption figure footer form \
    h1 h2 h3 h4 h5 h6 header hr li main ol p pre section summary table tr ul";

/// The page's title and main text, and where it sends the browser if that is all that it does.
pub fn read(html: &str) -> (Page, Option<String>) {
    let document = Document::from(limit_nesting(html));
    let mut title = text::one_line(&document.select("title").first().text());
    hidden::show_article(&document);
    document.select(CLUTTER).remove();
    let mut text = text_of(&document);
    // A page with text of its own uses this to reload, or to complain that there is no JavaScript.
    let forward = forward(&document).filter(|_| text::tokens(&text) < NOTICE_TOKENS);
    if text::tokens(&text) > SHORT_TOKENS
        && let Some(article) = article(document)
    {
        text = article.text;
        title = if article.title.is_empty() {
            title
        } else {
            article.title
        };
    }
    let text = text
        .strip_prefix(&format!("{title}\n"))
        .unwrap_or(&text)
        .to_string();
    (Page { title, text }, forward)
}

/// The target of `<meta http-equiv="refresh" content="0; url=…">`, unless it comes after a long wait.
fn forward(document: &Document) -> Option<String> {
    let content = document
        .select("meta[http-equiv='refresh' i]")
        .attr("content")?;
    let (wait, target) = content.split_once([';', ','])?;
    let named = target
        .split_once('=')
        .filter(|(name, _)| name.trim().eq_ignore_ascii_case("url"));
    let target = named
        .map_or(target, |(_, url)| url)
        .trim()
        .trim_matches(['\'', '"']);
    (wait.trim().parse::<f64>().ok()? <= 10.0).then(|| target.to_string())
}

fn article(document: Document) -> Option<Page> {
    let config = Config {
        max_elements_to_parse: MOST_ELEMENTS,
        ..Config::default()
    };
    let article = Readability::with_document(document, None, Some(config))
        .ok()?
        .parse()
        .ok()?;
    let text = text_of(&Document::from(article.content));
    (text::tokens(&text) >= LEAST_ARTICLE_TOKENS).then(|| Page {
        title: text::one_line(&article.title),
        text,
    })
}

/// A line for each paragraph, list item and table row.
fn text_of(document: &Document) -> String {
    let mut lines = Lines::default();
    document.body().inspect(|body| lines.write(body, false));
    lines.end();
    lines.done.join("\n")
}

#[derive(Default)]
struct Lines {
    done: Vec<String>,
    open: String,
    /// Whether the open line is from a `<pre>`, where spaces carry meaning.
    verbatim: bool,
}

impl Lines {
    fn write(&mut self, node: &NodeRef, in_pre: bool) {
        if node.is_text() {
            for c in node.text().chars() {
                if c == '\n' && in_pre {
                    self.end()
                } else {
                    self.open.push(c)
                }
                self.verbatim = in_pre;
            }
            return;
        }
        let name = node.node_name().unwrap_or_default();
        let is_block = BLOCKS.split(' ').any(|block| block == &*name);
        match &*name {
            "title" | "rt" | "rp" => return,
            "td" | "th" => self.open += " | ",
            // Or 10 to the 24th would read as 1024.
            "sup"
                if node
                    .text()
                    .starts_with(|c: char| c.is_ascii_digit() || "-−".contains(c)) =>
            {
                self.open.push('^')
            }
            _ if is_block => self.end(),
            _ => {}
        }
        node.children_it(false)
            .for_each(|child| self.write(&child, in_pre || &*name == "pre"));
        if is_block {
            self.end();
        }
    }

    fn end(&mut self) {
        let open = std::mem::take(&mut self.open);
        let line = match std::mem::take(&mut self.verbatim) {
            true => open.trim_end().to_string(),
            false => text::one_line(&open).trim_matches(['|', ' ']).to_string(),
        };
        if !line.is_empty() {
            self.done.push(line);
        }
    }
}
