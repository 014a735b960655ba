//! The web tools with what people really meet: proxies, hidden articles, namesakes and old charsets.

use serde_json::{Value, json};

use crate::server::{Answer, Seen, Server, nobody};
use crate::user::{Ran, User, has, lacks};

fn parameter(request: &Seen, name: &str) -> String {
    let query = request.path.split_once('?').map_or("", |(_, query)| query);
    let mut pairs = url::form_urlencoded::parse(query.as_bytes());
    pairs
        .find(|(key, _)| key == name)
        .map(|(_, value)| value.into_owned())
        .unwrap_or_default()
}

impl Ran {
    /// A tool's error is its observation, so it is on standard output.
    #[track_caller]
    fn refused(&self, cause: &str) {
        assert_eq!(self.status, 1, "{}", self.out);
        has(&self.out, cause);
    }
}

fn read(kind: &str, page: impl Into<Vec<u8>>) -> Ran {
    let page = Answer::bytes(kind, page.into());
    let site = Server::new(move |_| page.clone());
    User::alone().run(&["tool", "ReadWeb", &site.url, "--allow-host", &site.url[7..]])
}

#[test]
fn a_plain_http_proxy_is_used_but_never_for_this_machine() {
    let hits = json!({"results": [{"title": "Salt", "url": "https://a.test/"}]});
    let proxy = Server::new(move |_| Answer::raw(200, &hits));
    let search = |service: &str, proxy: &str| {
        let user = User::alone()
            .with("THINKLOOP_SEARXNG_URL", service)
            .with("http_proxy", proxy);
        user.run(&["tool", "Search", "salt", "--without", "passages"])
    };
    has(
        &search("http://search.test", &proxy.url.replace("//", "//me:word@")).out,
        "[1] Salt",
    );
    has(
        &proxy.seen()[0].headers,
        "GET http://search.test/search?q=salt&format=json HTTP/1.1",
    );
    has(
        &proxy.seen()[0].headers,
        "proxy-authorization: Basic bWU6d29yZA==",
    );

    search("http://search.test", &nobody()).refused("through the proxy");
    has(&search(&proxy.url, &nobody()).out, "[1] Salt");
    search(&proxy.url, "a b").traced("proxy setting is not a URL");

    let asked = proxy.seen().len();
    User::alone()
        .with("http_proxy", &proxy.url)
        .run(&["tool", "ReadWeb", &proxy.url])
        .refused("private address");
    assert_eq!(proxy.seen().len(), asked);
}

#[test]
fn a_page_in_brotli_is_read() {
    // One block that is stored as it is, and the empty last one.
    let page =
        Answer::bytes("text/plain", b"\x0b\x02\x80Hello\x03".into()).header("content-encoding: br");
    let site = Server::new(move |_| page.clone());
    User::alone()
        .run(&["tool", "ReadWeb", &site.url, "--allow-host", &site.url[7..]])
        .answered("Hello");
}

#[test]
fn an_article_that_a_script_would_show_is_read() {
    let line = "青石桥建于一九六八年，全长四百二十米，是镇上最长的桥，两岸居民每天都从这里经过，桥下常有渔船停靠。";
    let article = |count| {
        (1..=count)
            .map(|n| format!("<p>第{n}段：{line}</p>"))
            .collect::<String>()
    };
    let footer = "<div><p>微信扫一扫，关注该公众号。继续滑动看下一个，轻触阅读原文，向上滑动看下一个，使用小程序，取消，允许，分享，留言，收藏。</p></div>";
    for (opening, count) in [
        (
            r#"<div id="js_content" style="visibility: hidden; opacity: 0;">"#,
            12,
        ),
        (r#"<div id="js_content" style="display:none">"#, 1),
        (r#"<div style="DISPLAY: NONE">"#, 12),
        ("<div hidden><div>", 4),
    ] {
        let page = format!(
            "<title>青石桥</title><h1>青石桥</h1>{opening}{}</div></div>{footer}",
            article(count)
        );
        has(&read("text/html", page).out, "四百二十米");
    }
    has(
        &read(
            "text/html",
            format!("<body style='display:none'>{}<p hidden>Menu", article(1)),
        )
        .out,
        "四百二十米",
    );
}

#[test]
fn hidden_text_beside_an_article_stays_hidden() {
    let (article, other) = (
        "<p>The bridge is long, and it is old.".repeat(8),
        "<p>Agree to our terms now.".repeat(80),
    );
    for page in [
        format!("<article>{article}</article><div style='display:none'>{other}</div>"),
        format!("<div>{article}</div><div class=cookie-content hidden>{other}</div>"),
        format!("<div>{article}</div><p hidden>Agree to our terms now."),
    ] {
        let ran = read("text/html", page);
        has(&ran.out, "The bridge is long");
        lacks(&ran.out, "Agree");
    }
}

#[test]
fn a_page_opens_in_the_charset_that_it_names_however_short() {
    use encoding_rs::{BIG5, ISO_2022_JP, KOI8_R, SHIFT_JIS};
    for (encoding, text) in [
        (BIG5, "臺北"),
        (SHIFT_JIS, "東京"),
        (KOI8_R, "Мир"),
        (ISO_2022_JP, "東京"),
    ] {
        let name = encoding.name();
        read(
            &format!("text/html; charset={name}"),
            encoding.encode(text).0,
        )
        .answered(text);
        read(
            "text/html",
            encoding.encode(&format!("<meta charset={name}>{text}")).0,
        )
        .answered(text);
    }
    // A summary that was cut inside a character does not spoil the rest.
    let damaged = [&"北京".as_bytes()[..5], " 欢迎你".as_bytes()].concat();
    read("text/html; charset=utf-8", damaged).answered("北\u{fffd} 欢迎你");
}

/// A user whose geocoder answers only to a bare name, as the real one does when the region is a code.
fn with_places() -> User {
    let places = [
        ("Springfield", "Missouri", "US", 170_000, "America/Chicago"),
        (
            "Springfield",
            "Massachusetts",
            "US",
            155_000,
            "America/New_York",
        ),
        ("Springfield", "Illinois", "US", 114_000, "America/Chicago"),
        ("Springfield", "Michigan", "US", 5_200, "America/Detroit"),
        ("Springfield", "Nova Scotia", "CA", 0, "America/Halifax"),
        ("Springfield", "California", "US", 0, "America/Los_Angeles"),
        ("Columbus", "Ohio", "US", 905_000, "America/New_York"),
        ("Columbus", "Georgia", "US", 200_000, "America/New_York"),
        ("London", "England", "GB", 9_000_000, "Europe/London"),
        ("London", "Ontario", "CA", 420_000, "America/Toronto"),
        ("Laval", "Québec", "CA", 440_000, "America/Toronto"),
        ("Newcastle", "England", "GB", 400_000, "Europe/London"),
        (
            "Newcastle",
            "New South Wales",
            "AU",
            320_000,
            "Australia/Sydney",
        ),
        ("朝阳", "北京市", "CN", 3_000_000, "Asia/Shanghai"),
        ("朝阳", "辽宁省", "CN", 400_000, "Asia/Shanghai"),
    ];
    let site = Server::new(move |request| {
        let found = places
            .iter()
            .filter(|place| place.0 == parameter(request, "name"));
        let found = found.map(|(name, state, code, people, zone)| {
            json!({"name": name, "admin1": state, "country": code, "country_code": code, "population": people,
                "timezone": zone, "latitude": 1, "longitude": 2})
        });
        Answer::raw(
            200,
            json!({"results": found.collect::<Vec<Value>>(), "current": {"temperature_2m": 9}}),
        )
    });
    User::alone()
        .with("THINKLOOP_GEOCODING_URL", &site.url)
        .with("THINKLOOP_WEATHER_URL", &site.url)
}

#[test]
fn a_region_is_known_by_its_name_or_its_code() {
    let user = with_places();
    for (city, place) in [
        ("Springfield, MI", "Springfield, Michigan, US"),
        ("Springfield MI", "Springfield, Michigan, US"),
        ("Springfield, IL 62701, U.S.A.", "Springfield, Illinois, US"),
        ("Springfield, Mass.", "Springfield, Massachusetts, US"),
        ("Springfield, CA", "Springfield, California, US"),
        ("Springfield, Canada", "Springfield, CA"),
        ("London, ON", "London, Ontario, CA"),
        ("London, 英国", "London, GB"),
        ("Laval, Quebec", "Laval, Québec, CA"),
        ("Newcastle, NSW", "Newcastle, New South Wales, AU"),
        ("朝阳，辽宁", "朝阳, 辽宁省, CN"),
        ("朝阳, Liaoning Province, China", "朝阳, 辽宁省, CN"),
    ] {
        has(
            &user.run(&["tool", "GetWeather", city]).out,
            &format!("{place} now:"),
        );
    }
    has(
        &user.run(&["tool", "GetCurrentTime", "London, ON"]).out,
        "America/Toronto",
    );
}

#[test]
fn a_region_that_matches_nothing_is_said() {
    let user = with_places();
    for tool in ["GetWeather", "GetCurrentTime"] {
        user.run(&["tool", tool, "Columbus, Nebraska"])
            .refused("No `Columbus` was found in `Nebraska`");
        user.run(&["tool", tool, "London, Ontario, USA"])
            .refused("in `Ontario, USA`");
        user.run(&["tool", tool, "Lisbon, Ohio", "--offline"])
            .refused("No `Lisbon` was found in `Ohio`");
        assert_eq!(
            user.run(&["tool", tool, "北京，中国", "--offline"]).status,
            0
        );
    }
}

#[test]
fn a_region_is_not_dropped_when_the_geocoder_is_down() {
    let named = |name: &str| json!([{"value": name}]);
    let area = json!({"areaName": named("Paris"), "region": named("Ile-de-France"), "country": named("France")});
    let report = json!({"current_condition": [{"temp_C": "9"}], "nearest_area": [area]});
    let wttr = Server::new(move |_| Answer::raw(200, &report));
    let user = ["GEOCODING", "WEATHER"]
        .iter()
        .fold(User::alone(), |user, name| {
            user.with(&format!("THINKLOOP_{name}_URL"), &nobody())
        })
        .with("THINKLOOP_WTTR_URL", &wttr.url);
    user.run(&["tool", "GetCurrentTime", "Paris, Texas"])
        .refused("`Paris, Texas` could not be looked up");
    user.run(&["tool", "GetWeather", "Paris, Texas"])
        .refused("No `Paris` was found in `Texas`");
    has(
        &user.run(&["tool", "GetCurrentTime", "Paris, France"]).out,
        "Europe/Paris",
    );
    has(
        &user.run(&["tool", "GetWeather", "Paris, FR"]).out,
        "temperature 9 °C",
    );
}
