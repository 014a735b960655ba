//! Reading the result pages of DuckDuckGo and Bing. Neither promises to keep its markup.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use scraper::{ElementRef, Html, Selector};
use url::Url;

use super::failure::Failure;
use crate::http::is_at;
use crate::tools::html::limit_nesting;
use crate::tools::search::{Hit, link};

/// Reads both of its layouts: a `div` for each result, and the table of the lite one.
pub fn duckduckgo(page: &str) -> Result<Vec<Hit>, Failure> {
    let page = parse_without(page, ".result--ad, .result-sponsored");
    let (page, title) = (page.root_element(), css("a.result__a, a.result-link"));
    let mut found: Vec<(ElementRef, String)> = Vec::new();
    for element in page.select(&css(
        "a.result__a, a.result-link, .result__snippet, .result-snippet",
    )) {
        if title.matches(&element) {
            found.push((element, String::new()));
        } else if let Some((_, snippet)) = found.last_mut() {
            *snippet = text(element);
        }
    }
    let hits = found.into_iter().filter_map(|(link, snippet)| {
        let url = href(link, "https://duckduckgo.com")?;
        let target = parameter(&url, "uddg").filter(|_| url.path() == "/l/");
        hit(&text(link), &snippet, &target.unwrap_or(url.into()))
    });
    check_empty(
        hits.collect(),
        page,
        "#challenge-form, [class*=anomaly-modal]",
        ".no-results, .result--no-result",
    )
}

pub fn bing(page: &str) -> Result<Vec<Hit>, Failure> {
    let page = parse_without(page, ".b_ad, .algoSlug_icon");
    let page = page.root_element();
    // Under its "no results", Bing may list pages about something else.
    if first(page, "#b_results .b_no").is_some() {
        return Ok(Vec::new());
    }
    let results = css("#b_results > li.b_algo");
    let hits = page.select(&results).filter_map(|result| {
        let url = href(first(result, "h2 a, a:has(h2)")?, "https://www.bing.com")?;
        let target = if url.path() == "/ck/a" {
            unwrap_bing(&url)?
        } else {
            url.into()
        };
        hit(
            &text(first(result, "h2")?),
            &first(result, "p").map(text).unwrap_or_default(),
            &target,
        )
    });
    check_empty(
        hits.collect(),
        page,
        "[id*=captcha], [class*=captcha], [id*=turnstile], [action*=challenge]",
        ".b_no",
    )
}

/// A hit, unless it is an advertisement or not a web page.
pub fn hit(title: &str, snippet: &str, url: &str) -> Option<Hit> {
    let url = Url::parse(url).ok().filter(link::is_web)?;
    let is_ad = is_at(&url, "duckduckgo.com") && url.path() == "/y.js"
        || is_at(&url, "bing.com") && url.path().starts_with("/acl");
    (!is_ad).then(|| Hit {
        title: title.into(),
        snippet: snippet.into(),
        url,
    })
}

/// The text of a snippet that came as HTML.
pub fn plain(snippet: &str) -> String {
    text(Html::parse_fragment(&limit_nesting(snippet)).root_element())
}

/// No hits is "no results" only if the page says so.
fn check_empty(
    hits: Vec<Hit>,
    page: ElementRef,
    challenge: &str,
    no_results: &str,
) -> Result<Vec<Hit>, Failure> {
    if hits.is_empty() && first(page, challenge).is_some() {
        Err(Failure::Blocked)
    } else if hits.is_empty() && first(page, no_results).is_none() {
        Err(Failure::Unrecognised)
    } else {
        Ok(hits)
    }
}

fn parse_without(page: &str, unwanted: &str) -> Html {
    let mut page = Html::parse_document(&limit_nesting(page));
    let unwanted: Vec<_> = page
        .select(&css(unwanted))
        .map(|element| element.id())
        .collect();
    for id in unwanted {
        if let Some(mut element) = page.tree.get_mut(id) {
            element.detach();
        }
    }
    page
}

fn css(selector: &str) -> Selector {
    Selector::parse(selector).expect("a fixed selector, which the tests parse")
}

fn first<'a>(within: ElementRef<'a>, selector: &str) -> Option<ElementRef<'a>> {
    within.select(&css(selector)).next()
}

fn text(element: ElementRef) -> String {
    element.text().collect()
}

fn unwrap_bing(url: &Url) -> Option<String> {
    let wrapped = parameter(url, "u")?;
    String::from_utf8(
        URL_SAFE_NO_PAD
            .decode(wrapped.strip_prefix("a1")?.trim_end_matches('='))
            .ok()?,
    )
    .ok()
}

fn href(link: ElementRef, base: &str) -> Option<Url> {
    Url::parse(base).ok()?.join(link.attr("href")?).ok()
}

fn parameter(url: &Url, name: &str) -> Option<String> {
    url.query_pairs()
        .find(|(key, _)| key == name)
        .map(|(_, value)| value.into_owned())
}
