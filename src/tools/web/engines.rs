//! The search sources: what each is asked, and in which order.

use serde_json::Value;
use url::Url;

use super::failure::{Failure, all_failed};
use super::fetch::endpoint;
use super::transfer::Request;
use super::{Live, results};
use crate::text::terms::terms;
use crate::tool::ToolError;
use crate::tools::search::{Hit, MAX_HITS, Results};
use crate::{Cancel, text};

/// Wikipedia takes no longer query, and DuckDuckGo not much longer.
const QUERY_CHARS: usize = 300;

type Ask = fn(&Live, &Url, &str, &Cancel) -> Result<Vec<Hit>, Failure>;

impl Live {
    /// Each engine's name, base URL and function, in the order in which they are tried.
    pub(super) fn engines(&self) -> [(&'static str, &Option<Url>, Ask); 4] {
        [
            ("SearXNG", &self.sources.searxng, searxng),
            ("DuckDuckGo", &self.sources.duckduckgo, duckduckgo),
            ("Bing", &self.sources.bing, bing),
            ("Wikipedia", &self.sources.wikipedia, wikipedia),
        ]
    }

    pub(super) fn first_results(&self, query: &str, cancel: &Cancel) -> Result<Results, ToolError> {
        // A word such as `!w` would send the search to another site.
        let words: Vec<_> = query
            .split(' ')
            .map(|word| word.trim_start_matches('!'))
            .collect();
        let query: String = words.join(" ").chars().take(QUERY_CHARS).collect();
        let mut empty = None;
        let mut unrelated = None;
        let mut failures = Vec::new();
        for (name, base, ask) in self.engines() {
            let Some(base) = base else { continue };
            match self
                .backoff
                .attempt(name, || ask(self, base, &query, cancel))
            {
                Ok(hits) if hits.is_empty() => empty = Some(name),
                // Wikipedia always answers the query that it was sent.
                Ok(hits) if name == "Wikipedia" || share_a_word(&hits, &query) => {
                    return Ok(first_page(hits));
                }
                Ok(hits) => unrelated = Some(hits),
                Err(Failure::Cancelled) => {
                    return Err(ToolError::passing("The search was cancelled."));
                }
                Err(failure) => failures.push((name, failure)),
            }
        }
        // Good hits may spell the query differently,
        // so these are better than none.
        if let Some(hits) = unrelated {
            let warning = Some("These results may be about something else.".into());
            return Ok(Results {
                warning,
                ..first_page(hits)
            });
        }
        // "No results" tells the model that the fact is not out there, so every source must have said it.
        match empty {
            Some(_) if failures.is_empty() => Ok(Results::default()),
            Some(name) => {
                let next = format!("{name} had no match. Use Search with fewer or other words.");
                Err(all_failed("The search was incomplete", &failures, &next))
            }
            None => {
                self.backoff
                    .retry_one(&self.engines().map(|(name, ..)| name));
                let next = "Use ReadWeb if you know a URL, or say that you could not search.";
                Err(all_failed("The search failed", &failures, next))
            }
        }
    }
}

fn first_page(mut hits: Vec<Hit>) -> Results {
    let omitted = hits.len().saturating_sub(MAX_HITS);
    hits.truncate(MAX_HITS);
    Results {
        hits,
        omitted,
        warning: None,
    }
}

fn searxng(live: &Live, base: &Url, query: &str, cancel: &Cancel) -> Result<Vec<Hit>, Failure> {
    let answer = match live.ask_json(
        endpoint(base, "/search", &[("q", query), ("format", "json")]),
        cancel,
    ) {
        Err(Failure::Blocked) => return Err(Failure::JsonOff),
        answer => answer?,
    };
    let found = answer["results"].as_array().ok_or(Failure::Unrecognised)?;
    if found.is_empty() && answer["unresponsive_engines"].get(0).is_some() {
        return Err(Failure::Outage);
    }
    let hit = |hit: &Value| {
        results::hit(
            string(&hit["title"]),
            string(&hit["content"]),
            string(&hit["url"]),
        )
    };
    Ok(found.iter().filter_map(hit).collect())
}

fn duckduckgo(live: &Live, base: &Url, query: &str, cancel: &Cancel) -> Result<Vec<Hit>, Failure> {
    let path = if base.path().trim_end_matches('/').ends_with("/lite") {
        "/lite/"
    } else {
        "/html/"
    };
    let form = url::form_urlencoded::Serializer::new(String::new())
        .extend_pairs([("q", query), ("b", "")])
        .finish();
    let url = endpoint(base, path, &[]);
    // What its own search form sends. A request without these is sooner taken for a robot's.
    let request = Request {
        form: Some(form),
        ..Request::get(url.clone())
    }
    .header("accept-language", &languages(query))
    .header(
        "referer",
        &format!("{}/", url.origin().ascii_serialization()),
    )
    .header("sec-fetch-dest", "document")
    .header("sec-fetch-mode", "navigate")
    .header("sec-fetch-site", "same-origin")
    .header("sec-fetch-user", "?1");
    results::duckduckgo(&live.ask(request, cancel)?)
}

fn bing(live: &Live, base: &Url, query: &str, cancel: &Cancel) -> Result<Vec<Hit>, Failure> {
    // Left to guess the market, it is likelier to answer some other query.
    let url = endpoint(base, "/search", &[("q", query), ("mkt", market(query))]);
    let request = Request::get(url).header("accept-language", &languages(query));
    results::bing(&live.ask(request, cancel)?)
}

fn wikipedia(live: &Live, base: &Url, query: &str, cancel: &Cancel) -> Result<Vec<Hit>, Failure> {
    let asked = [
        ("action", "query"),
        ("list", "search"),
        ("srsearch", query),
        ("srlimit", "4"),
        ("format", "json"),
    ];
    let api = endpoint(&edition(base, query), "/w/api.php", &asked);
    let answer = match live.ask_json(api.clone(), cancel) {
        Err(Failure::Blocked) if live.sources.contact.is_none() => return Err(Failure::Anonymous),
        answer => answer?,
    };
    // An error comes as HTTP 200. It is about this query or this moment, so there is no backoff.
    if answer["error"].is_object() {
        return Err(Failure::Outage);
    }
    let hit = |hit: &Value| {
        let (title, mut url) = (hit["title"].as_str()?, api.join("../wiki").ok()?);
        url.path_segments_mut()
            .ok()?
            .extend(title.replace(' ', "_").split('/'));
        results::hit(
            title,
            &results::plain(string(&hit["snippet"])),
            url.as_str(),
        )
    };
    Ok(answer["query"]["search"]
        .as_array()
        .ok_or(Failure::Unrecognised)?
        .iter()
        .filter_map(hit)
        .collect())
}

/// An engine that takes us for a robot may answer with the hits of some other query.
fn share_a_word(hits: &[Hit], query: &str) -> bool {
    let words = terms(query);
    let has_word =
        |hit: &Hit| !terms(&format!("{} {}", hit.title, hit.snippet)).is_disjoint(&words);
    words.is_empty() || hits.iter().any(has_word)
}

/// The language and country that the script of `query` suggests.
fn market(query: &str) -> &'static str {
    match () {
        _ if query.contains(|c| matches!(c, 'ぁ'..='ヺ')) => "ja-JP",
        _ if query.contains(|c| matches!(c, '가'..='힣')) => "ko-KR",
        _ if query.contains(text::is_han) => "zh-CN",
        _ => "en-US",
    }
}

/// The value of `Accept-Language`.
fn languages(query: &str) -> String {
    format!("{},{};q=0.9", market(query), &market(query)[..2])
}

/// The Wikipedia in the language of the query. A mirror is left as it is.
fn edition(base: &Url, query: &str) -> Url {
    let mut url = base.clone();
    if base.host_str() == Some("en.wikipedia.org") {
        url.set_host(Some(&format!("{}.wikipedia.org", &market(query)[..2])))
            .ok();
    }
    url
}

fn string(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_script_of_the_query_picks_the_wikipedia() {
        let host = |base: &str, query| {
            edition(&base.parse().unwrap(), query)
                .host_str()
                .unwrap()
                .to_string()
        };
        assert_eq!(
            host("https://en.wikipedia.org", "地球半径"),
            "zh.wikipedia.org"
        );
        assert_eq!(
            host("https://en.wikipedia.org", "Earth"),
            "en.wikipedia.org"
        );
        assert_eq!(
            host("https://en.wikipedia.org", "地球の半径"),
            "ja.wikipedia.org"
        );
        assert_eq!(host("https://mirror.test", "地球半径"), "mirror.test");
    }
}
