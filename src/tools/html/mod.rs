//! Turns HTML into the text that a person would read, for the live web and for documents.
//!
//! `nesting` makes the markup safe to parse, dom_smoothie finds the article, and `markdown` writes
//! its text.

mod charset;
mod hidden;
mod markdown;
mod nesting;

use dom_query::Document;
use dom_smoothie::{Config, Readability};

use crate::text;
use crate::tools::search::Page;
pub use charset::declared_encoding;
pub use nesting::limit_nesting;

/// Up to here a page is kept whole: there is little to save, and a short line may be the fact.
const SHORT_TOKENS: usize = 300;
/// An "article" below this is a caption or a notice on a page of another kind.
const MIN_ARTICLE_TOKENS: usize = 40;
/// "This page has moved", in however many words.
const NOTICE_TOKENS: usize = 100;
/// Looking for the article in a larger page takes too long.
const MAX_ELEMENTS: usize = 40_000;

/// Footnote marks go too: `[1]` would look like a search result's number.
const CLUTTER: &str = "nav, button, select, dialog, [hidden], [role=navigation], [style*='display:none'], \
    [style*='display: none'], #toc, .toc, .mw-editsection, sup:has(a[href^='#'])";

/// The page's main text, and where it sends the browser if that is all that it does.
pub fn read(html: &str) -> (Page, Option<String>) {
    let document = parse(html);
    let whole = page(&document, &document.select("title").first().text());
    let size = text::tokens(&whole.text);
    // A page with text of its own uses this to reload, or to complain that there is no JavaScript.
    if size < NOTICE_TOKENS {
        return (whole, forward(&document));
    }
    if size > SHORT_TOKENS
        && let Some(article) = article(document, &whole.title)
    {
        return (article, None);
    }
    (whole, None)
}

/// All the text of the page. This is much faster than [`read`].
pub fn read_whole(html: &str) -> Page {
    let document = parse(html);
    page(&document, &document.select("title").first().text())
}

fn parse(html: &str) -> Document {
    let document = Document::from(limit_nesting(html));
    hidden::show_article(&document);
    document.select(CLUTTER).remove();
    document
}

fn page(document: &Document, title: &str) -> Page {
    let text = document.body().map(|body| markdown::write(&body));
    let mut page = Page::new(&text::one_line(title), text.unwrap_or_default());
    if let Some((first, rest)) = page.text.split_once('\n')
        && first.trim_start_matches(['#', ' ']) == page.title
    {
        page.text = rest.into();
    }
    for link in document.select("a[href]:not([href^='#'])").nodes() {
        let label = text::one_line(&link.text());
        if !label.is_empty() {
            page.links
                .push((label, text::one_line(&link.attr_or("href", ""))));
        }
    }
    page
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

fn article(document: Document, title: &str) -> Option<Page> {
    let config = Config {
        max_elements_to_parse: MAX_ELEMENTS,
        ..Config::default()
    };
    let article = Readability::with_document(document, None, Some(config))
        .ok()?
        .parse()
        .ok()?;
    let title = if article.title.is_empty() {
        title
    } else {
        &article.title
    };
    let page = page(&Document::from(article.content.clone()), title);
    (text::tokens(&page.text) >= MIN_ARTICLE_TOKENS).then_some(page)
}
