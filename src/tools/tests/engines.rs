//! Each search source's format, and what happens when one fails.

use insta::assert_snapshot;
use serde_json::json;

use super::server::{Answer, html, json, parameter, redirect, status};
use super::*;

const DUCKDUCKGO: &str = r#"<div id="links">
<div class="result result--ad"><h2><a class="result__a" href="https://shop.test/">Buy</a></h2><a class="result__snippet">Now</a></div>
<div class="result web-result"><h2><a class="result__a" href="//duckduckgo.com/l/?uddg=https%3A%2F%2Fa.test%2Fx%2520y&amp;rut=1">Salt &amp; <b>pepper</b></a></h2>
<a class="result__snippet">Two <b>spices</b>.</a></div>
<div class="result web-result"><h2><a class="result__a" href="//duckduckgo.com/l/?uddg=https%3A%2F%2Fduckduckgo.com%2Fy.js">Buy</a></h2></div>
<div class="result web-result"><h2><a class="result__a" href="https://b.test/">Bare</a></h2></div></div>"#;

const LITE: &str = "<table><tr class='result-sponsored'><td><a href='https://shop.test/' class='result-link'>Buy</a>
<tr><td><a href='https://a.test/' class='result-link'>Salt</a><tr><td class='result-snippet'>A mineral.</table>";

const BING: &str = r#"<ol id="b_results">
<li class="b_ad"><ul><li class="b_algo"><h2><a href="https://shop.test/">Buy</a></h2></li></ul></li>
<li class="b_algo"><h2><a href="https://www.bing.com/aclick?ld=1">Buy</a></h2></li>
<li class="b_algo"><h2><a href="https://www.bing.com/ck/a?!&amp;p=1&amp;u=a1aHR0cHM6Ly9hLnRlc3Qv&amp;ntb=1">Salt</a></h2>
<p><span class="algoSlug_icon">WEB</span>A <strong>mineral</strong>.</p></li>
<li class="b_algo"><div class="b_algoheader"><a href="https://b.test/"><h2>盐</h2></a></div><p>一种矿物。</p></li></ol>"#;

fn plain(sources: Sources) -> Kit {
    Kit::without(Live::new(sources), &[Guard::Passages, Guard::Handles])
}

#[test]
fn duckduckgo_is_read_without_its_ads() {
    let server = Server::new(|url| {
        html(if url.path() == "/lite/" {
            LITE
        } else {
            DUCKDUCKGO
        })
    });
    let search = |path| {
        plain(Sources {
            duckduckgo: server.base(path),
            ..no_sources()
        })
        .run("Search", "!w salt")
    };
    assert_snapshot!(search(""), @r"
    Salt & pepper (https://a.test/x%20y): Two spices.
    Bare (https://b.test/)
    ");
    assert_eq!(search("/html"), search("/html/"));
    assert_snapshot!(search("/lite"), @"Salt (https://a.test/): A mineral.");
    assert_eq!(server.requests()[..3], ["POST /html/ q=w+salt&b="; 3]);
}

#[test]
fn bing_is_read_after_its_redirect_and_without_its_ads() {
    let server = Server::new(|url| {
        if url.path() == "/search" {
            redirect("/cn/search")
        } else {
            html(BING)
        }
    });
    assert_snapshot!(plain(Sources { bing: server.base(""), ..no_sources() }).run("Search", "salt"), @r"
    Salt (https://a.test/): A mineral.
    盐 (https://b.test/): 一种矿物。
    ");
}

#[test]
fn wikipedia_hits_get_a_readable_url() {
    let hits = json!([
        {"title": "北京", "snippet": "<span class=\"searchmatch\">北京</span> &quot;京&quot;"},
        {"title": "Who Is It?", "snippet": "A song"},
    ]);
    let server = Server::new(move |_| json(json!({"query": {"search": hits}})));
    assert_snapshot!(plain(Sources { wikipedia: server.base("/w/api.php"), ..no_sources() }).run("Search", "x"), @r#"
    北京 (http://HOST/wiki/北京): 北京 "京"
    Who Is It? (http://HOST/wiki/Who_Is_It%3F): A song
    "#);
    assert_eq!(
        server.requests(),
        ["GET /w/api.php?action=query&list=search&srsearch=x&srlimit=4&format=json"]
    );
}

#[test]
fn a_failed_source_gives_way_and_is_not_asked_again() {
    let server = Server::new(
        |url| match (url.path(), parameter(url, "srsearch").as_str()) {
            ("/searx/search", _) => status(403),
            ("/html/", _) => status(202),
            ("/search", _) => html("<p>A new design</p>"),
            (_, "salt") => json(json!({"query": {"search": [{"title": "Salt"}]}})),
            _ => json(json!({"query": {"search": []}})),
        },
    );
    let (searxng, base) = (server.base("/searx"), server.base(""));
    let kit = plain(Sources {
        searxng,
        duckduckgo: base.clone(),
        bing: base.clone(),
        wikipedia: base,
        ..no_sources()
    });
    assert_snapshot!(kit.run("Search", "salt"), @"Salt (http://HOST/wiki/Salt)");
    assert_snapshot!(kit.run("Search", "tlas"), @"Error: The search was incomplete: SearXNG blocked the request (its owner must add json to search.formats); DuckDuckGo blocked the request; Bing answered in a form that was not recognised. Wikipedia had no match. Use Search with fewer or other words.");
    assert_eq!(server.requests().len(), 5);
}

#[test]
fn when_no_source_answers_each_search_tries_one_again_but_not_one_that_has_just_blocked() {
    let server = Server::new(
        |url| match (url.path(), parameter(url, "srsearch").as_str()) {
            ("/html/", _) => status(202),
            ("/w/api.php", "back") => json(json!({"query": {"search": [{"title": "Salt"}]}})),
            _ => html("<p>Sign in to this network</p>"),
        },
    );
    let base = server.base("");
    let kit = plain(Sources {
        duckduckgo: base.clone(),
        bing: base.clone(),
        wikipedia: base,
        ..no_sources()
    });
    assert!(
        kit.run("Search", "a").contains("The search failed")
            && kit.run("Search", "b").contains("The search failed")
    );
    assert!(
        kit.run("Search", "back").contains("Salt (")
            && kit.run("Search", "back").contains("Salt (")
    );
    let paths: Vec<_> = server
        .requests()
        .iter()
        .map(|line| line.split([' ', '?']).nth(1).unwrap().to_string())
        .collect();
    assert_eq!(
        paths,
        [
            "/html/",
            "/search",
            "/w/api.php",
            "/search",
            "/w/api.php",
            "/w/api.php"
        ]
    );
}

#[test]
fn a_silent_source_that_is_the_only_one_is_asked_again() {
    let server = Server::new(|url| {
        if parameter(url, "q") == "a" {
            Answer::silence()
        } else {
            html(BING)
        }
    });
    let kit = plain(Sources {
        bing: server.base(""),
        ..no_sources()
    });
    assert_snapshot!(kit.run("Search", "a"), @"Passing: The search failed: Bing did not answer in time. Use ReadWeb if you know a URL, or say that you could not search.");
    assert!(kit.run("Search", "b").contains("Salt ("));
}

#[test]
fn blocked_is_told_from_no_results() {
    let search = |page: &'static str| {
        let server = Server::new(move |_| html(page));
        plain(Sources {
            duckduckgo: server.base(""),
            bing: server.base(""),
            ..no_sources()
        })
        .run("Search", "x")
    };
    assert!(
        search("<div class=no-results></div><ol id=b_results><li class=b_no></ol>")
            .starts_with("No results.")
    );
    let blocked = search("<form id=challenge-form></form><div id=b_captcha></div>");
    assert!(
        blocked.contains("DuckDuckGo blocked the request; Bing blocked the request"),
        "{blocked}"
    );
}

#[test]
fn any_answer_means_that_the_web_is_reachable() {
    let (server, cancel) = (Server::new(|_| status(403)), Cancel::default());
    assert!(
        Live::new(Sources {
            bing: server.base(""),
            ..no_sources()
        })
        .reachable(&cancel)
    );
    assert!(!Live::new(no_sources()).reachable(&cancel));
}

#[test]
fn after_results_about_something_else_the_next_source_is_asked() {
    let server = Server::new(|url| match url.path() {
        "/w/api.php" => json(json!({"query": {"search": [{"title": "Everest"}]}})),
        _ => html(BING),
    });
    let kit = plain(Sources {
        bing: server.base(""),
        wikipedia: server.base(""),
        ..no_sources()
    });
    assert!(kit.run("Search", "Everest height").starts_with("Everest"));
    // It is about that query, so the source gets no rest.
    assert!(
        kit.run("Search", "What is salt made of?")
            .starts_with("Salt")
    );
    assert_snapshot!(plain(Sources { bing: server.base(""), ..no_sources() }).run("Search", "Everest height"), @r"
    These results may be about something else.
    Salt (https://a.test/): A mineral.
    盐 (https://b.test/): 一种矿物。
    ");
}

#[test]
fn the_engines_are_told_the_language_of_the_query() {
    let server = Server::new(|_| status(503));
    let kit = plain(Sources {
        duckduckgo: server.base(""),
        bing: server.base(""),
        ..no_sources()
    });
    kit.run("Search", "盐");
    kit.run("Search", "salt");
    let referer = format!("referer: {}\r\n", server.url("/"));
    let expected = [
        [
            "accept-language: zh-CN,zh;q=0.9",
            "sec-fetch-mode: navigate",
        ],
        ["accept-language: zh-CN,zh;q=0.9", "&mkt=zh-CN "],
        ["accept-language: en-US,en;q=0.9", &referer],
        ["accept-language: en-US,en;q=0.9", "&mkt=en-US "],
    ];
    let sent = server.headers();
    for (at, parts) in expected.iter().enumerate() {
        assert!(
            parts.iter().all(|part| sent[at].contains(part)),
            "{}",
            sent[at]
        );
    }
}

#[test]
fn wikipedia_is_left_alone_for_as_long_as_it_asks() {
    let limited = |seconds: u64| {
        let is_first = std::sync::atomic::AtomicBool::new(true);
        let server =
            Server::new(
                move |_| match is_first.swap(false, std::sync::atomic::Ordering::SeqCst) {
                    true => status(429).header(&format!("retry-after: {seconds}")),
                    false => json(json!({"query": {"search": [{"title": "Salt"}]}})),
                },
            );
        (
            plain(Sources {
                wikipedia: server.base(""),
                allow_hosts: vec![server.host()],
                ..no_sources()
            }),
            server,
        )
    };
    assert!(limited(1).0.run("Search", "salt").starts_with("Salt"));

    let (kit, server) = limited(120);
    for said in [
        kit.run("Search", "salt"),
        kit.run("Search", "pepper"),
        kit.run("ReadWeb", &server.url("/wiki/A")),
    ] {
        assert!(
            said.starts_with("Passing") && said.contains("no more requests for 1"),
            "{said}"
        );
        assert!(said.contains("THINKLOOP_CONTACT"), "{said}");
    }
    assert_eq!(server.requests().len(), 1);
}
