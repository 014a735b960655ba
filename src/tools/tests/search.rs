//! What Search shows: passages, handles and the room.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use insta::assert_snapshot;
use serde_json::json;

use super::server::{Answer, html, json, status};
use super::*;
use crate::text;

/// A SearXNG whose hits are its own pages. The first is about something else.
fn site(third: fn() -> Answer) -> Server {
    Server::new(move |url| match url.path() {
        "/search" => {
            let titles = ["Harl Tower Cafe", "Harl Tower", "Towers", "Harl", "Fifth"]
                .iter()
                .enumerate();
            let hit = |(at, title)| json!({"title": title, "content": "A place.", "url": url.join(&format!("/{at}")).unwrap().as_str()});
            json(json!({"results": titles.map(hit).collect::<Vec<_>>()}))
        }
        "/0" => html("<title>Harl Tower Cafe</title><p>A place.<p>Soup is served daily."),
        "/1" => html(long_page(
            "Harl Tower",
            "Una Brack designed the spire. She took nine years.",
        )),
        _ => third(),
    })
}

fn searching(server: &Server, allow_hosts: Vec<String>) -> Live {
    Live::new(Sources {
        searxng: server.base(""),
        allow_hosts,
        ..no_sources()
    })
}

#[test]
fn a_fact_far_down_the_second_hit_is_all_that_is_shown() {
    let server = site(|| status(500));
    let kit = Kit {
        question: "Who was the designer of Harl Tower?",
        ..Kit::new(searching(&server, vec![server.host()]))
    };
    // Read first, so that a slow machine cannot make the search go on without the page.
    kit.run("ReadWeb", &server.url("/1"));
    assert_snapshot!(kit.run("Search", "Harl Tower"), @r"
    [1] Harl Tower (http://HOST/1): Una Brack designed the spire. She took nine years.
    4 more matched. ReadWeb opens 1 to 5.
    [2] Harl Tower Cafe (http://HOST/0)
    [3] Towers (http://HOST/2)
    [4] Harl (http://HOST/3)
    [5] Fifth (http://HOST/4)
    ");
}

#[test]
fn a_page_that_never_comes_does_not_hold_the_search_up() {
    let server = site(Answer::silence);
    let shown = Kit::new(searching(&server, vec![server.host()])).run("Search", "place");
    assert!(
        shown.contains("Towers (http://HOST/2): A place."),
        "{shown}"
    );
}

/// A Wikipedia with three articles. As the real one may, it refuses a request that overlaps another.
fn wikipedia(page: fn() -> Answer) -> (Server, Live) {
    let busy = AtomicBool::new(false);
    let server = Server::new(move |url| {
        if busy.swap(true, Ordering::SeqCst) {
            return status(429);
        }
        std::thread::sleep(Duration::from_millis(100));
        busy.store(false, Ordering::SeqCst);
        match url.path() {
            "/w/api.php" => {
                json(json!({"query": {"search": [{"title": "A"}, {"title": "B"}, {"title": "C"}]}}))
            }
            _ => page(),
        }
    });
    let live = Live::new(Sources {
        wikipedia: server.base(""),
        allow_hosts: vec![server.host()],
        ..no_sources()
    });
    (server, live)
}

#[test]
fn wikipedia_gets_one_request_at_a_time() {
    let (server, live) = wikipedia(|| html("Salt is white."));
    let (kit, page) = (&Kit::new(live), server.url("/wiki/D"));
    let calls = [("Search", "salt"), ("Search", "pepper"), ("ReadWeb", &page)];
    let said = std::thread::scope(|scope| {
        calls
            .map(|(tool, input)| scope.spawn(move || kit.run(tool, input)))
            .map(|call| call.join().unwrap())
    });
    assert!(
        said[0].starts_with("[1] A") && said[1].starts_with("[1] A") && said[2] == "Salt is white.",
        "{said:?}"
    );
}

#[test]
fn a_slow_wikipedia_page_holds_up_neither_its_search_nor_the_next() {
    let (server, live) = wikipedia(|| html("a").for_ever(Duration::from_millis(20)));
    let (kit, started) = (Kit::new(live), Instant::now());
    assert!(
        kit.run("Search", "salt").contains("[1] A")
            && kit.run("Search", "pepper").contains("[1] A")
    );
    assert!(
        started.elapsed() < Duration::from_secs(14),
        "a page's own limit was waited for"
    );
    // Each time the first page kept its turn for as long as it dripped, and the other two were given up.
    assert_eq!(server.requests().len(), 4, "{:?}", server.requests());
}

#[test]
fn a_hit_on_a_private_address_is_not_opened() {
    let server = site(|| status(500));
    Kit::new(searching(&server, Vec::new())).run("Search", "Harl Tower");
    assert_eq!(server.requests(), ["GET /search?q=Harl+Tower&format=json"]);
}

#[test]
fn a_handle_stands_for_its_url() {
    let server = site(|| status(500));
    let kit = Kit::new(searching(&server, vec![server.host()]));
    assert_snapshot!(kit.run("ReadWeb", "1"), @"Passing: There are no search results to read yet. Use Search first.");
    kit.run("Search", "Harl Tower Cafe");
    for handle in ["1", "[1]", "[1] Harl Tower Cafe"] {
        assert_eq!(
            kit.run("ReadWeb", handle),
            "Harl Tower Cafe\nA place.\nSoup is served daily."
        );
        assert!(kit.same("ReadWeb", handle, &server.url("/0#top")));
    }
    assert_snapshot!(kit.run("ReadWeb", "6"), @"Passing: There is no result 6. Use ReadWeb with 1 to 5.");
}

#[test]
fn with_both_guards_off_there_are_only_hits() {
    let server = site(|| status(500));
    let kit = Kit::without(
        searching(&server, vec![server.host()]),
        &[Guard::Handles, Guard::Passages],
    );
    assert!(
        kit.run("Search", "tower")
            .starts_with("Harl Tower Cafe (http://HOST/0): A place.\nHarl Tower (")
    );
    assert_eq!(server.requests().len(), 1);
    assert_snapshot!(kit.run("ReadWeb", "1"), @"Error: `1` is not a URL. Start it with https://, or use Search.");
}

#[test]
fn observations_fit_the_room() {
    let server = site(|| status(500));
    let mut kit = Kit {
        question: "What do walkers admire?",
        ..Kit::new(searching(&server, vec![server.host()]))
    };
    for room in [1, 30, 120, 300] {
        kit.room = room;
        let (page, hits) = (
            kit.try_run("ReadWeb", &server.url("/1")).unwrap(),
            kit.try_run("Search", "Harl").unwrap(),
        );
        assert!(
            text::tokens(&hits) <= room && text::tokens(&page) <= room,
            "{hits}\n{page}"
        );
        assert!(room < 120 || page.ends_with(r#""a word".)"#), "{page}");
    }
}

#[test]
fn each_tool_says_what_a_repeat_is() {
    let kit = Kit::new(Live::new(no_sources()));
    assert!(kit.same("Search", "“Harl  Tower”?", "harl tower") && !kit.same("Search", "C++", "C"));
    assert!(kit.same(
        "ReadWeb",
        "Example.com/a",
        r#"{"url": "https://example.com/a", "part": 1}"#
    ));
    assert!(kit.same(
        "ReadWeb",
        "[A](https://site.test/a_(b))",
        "<https://site.test/a_(b)>"
    ));
    assert!(!kit.same("ReadWeb", "site.test/a", "site.test/A"));
    assert!(!kit.same(
        "ReadWeb",
        "site.test/a",
        r#"{"url": "site.test/a", "part": 2}"#
    ));
    assert!(
        kit.same("GetWeather", "Paris,France", "paris, france")
            && !kit.same("GetWeather", "Paris", "Oslo")
    );
}
