//! ReadWeb on ordinary pages.

use insta::assert_snapshot;
use serde_json::json;

use super::server::{Answer, html, redirect, status, typed};
use super::*;

fn read(answer: impl Fn() -> Answer + Send + Sync + 'static) -> String {
    let server = Server::new(move |_| answer());
    Kit::new(reading(&server)).run("ReadWeb", &server.url("/"))
}

#[test]
fn a_short_page_comes_out_whole() {
    let page = "<title>Salt</title><script>a<b</script><nav>Home</nav><h1>Salt</h1><!-- <p>old -->
        <p title='a>b'>It is\n<b>sal</b>ty<sup><a href=#n>[1]</a></sup> &amp; white, 1 < 2.\x1b<p>A mole is 6×10<sup>23</sup>.
        <table><tr><th>Melts<td>801 °C<tr><th>Boils<td>1465 °C</table>";
    assert_snapshot!(read(move || html(page)), @r"
    Salt
    It is salty & white, 1 < 2.
    A mole is 6×10^23.
    | Melts | 801 °C |
    | Boils | 1465 °C |
    ");
}

#[test]
fn a_long_page_comes_in_parts_from_one_download() {
    let server = Server::new(|_| html(long_page("Harl Tower", "Dr. Brack designed the spire.")));
    let kit = Kit {
        question: "Who was the designer?",
        room: 170,
        ..Kit::new(reading(&server))
    };
    let first = kit.run("ReadWeb", &server.url("/"));
    assert!(
        first.starts_with(
            "Harl Tower\nFurther down: Dr. Brack designed the spire.\nFrom the top:\nNote 1 "
        ),
        "{first}"
    );
    assert!(first.ends_with(
        r#"For more, use ReadWeb with {"url":"http://HOST/","part":2} or with "find":"a word".)"#
    ));

    let kit = Kit { room: 1000, ..kit };
    let part = |part| {
        kit.try_run(
            "ReadWeb",
            &json!({"url": server.url("/"), "part": part}).to_string(),
        )
        .ok()
    };
    let all: String = (1..).map_while(part).collect();
    assert!(
        (1..210).all(|n| all.matches(&format!("Note {n} ")).count() == 1) && !all.contains("Terms")
    );

    let find = |word| {
        kit.run(
            "ReadWeb",
            &json!({"url": server.url("/"), "find": word}).to_string(),
        )
    };
    assert_eq!(find("SPIRE"), "Harl Tower\nDr. Brack designed the spire.");
    assert_eq!(find("designers"), find("spire"));
    assert!(find("walkers").ends_with(r#""find":"walkers","part":2}.)"#));
    assert_snapshot!(find("moat"), @"The page does not mention `moat`. Find another word, or use Search.");
    assert_eq!(server.requests().len(), 1);
}

#[test]
fn chinese_passages_are_found_without_spaces() {
    let page = format!(
        "{}这座塔由白云设计。",
        "这里的风景很好，游客很多。".repeat(200)
    );
    let server = Server::new(move |_| typed("text/plain", page.clone()));
    let kit = Kit {
        question: "是谁设计的？",
        ..Kit::new(reading(&server))
    };
    let shown = kit.run("ReadWeb", &server.url("/"));
    assert!(
        shown.contains("这座塔由白云设计。\nFrom the top:"),
        "{shown}"
    );
}

#[test]
fn any_declared_charset_is_read() {
    let gbk = |head: &str| {
        encoding_rs::GBK
            .encode(&format!("{head}<p>北京欢迎你"))
            .0
            .into_owned()
    };
    assert_eq!(
        read(move || typed("text/html; charset=GBK", gbk(""))),
        "北京欢迎你"
    );
    assert_eq!(
        read(move || html(gbk("<meta charset='gb2312'>"))),
        "北京欢迎你"
    );
    let meta = r#"<META http-equiv="Content-Type" content="text/html; charset=gbk">"#;
    assert_eq!(
        read(move || typed("text/html; charset=utf-8", gbk(meta))),
        "北京欢迎你"
    );
}

#[test]
fn text_and_json_are_read_and_other_types_are_named() {
    assert_eq!(read(|| typed("text/plain", "a <b>\r\n  c")), "a <b>\n  c");
    assert_eq!(
        read(|| typed("application/ld+json", r#"{"a": 1}"#)),
        r#"{"a": 1}"#
    );
    assert_snapshot!(read(|| typed("image/png", "x")), @"Error: The page is image/png, and ReadWeb reads only text. Read another page, or use Search.");
    assert!(read(|| html("%PDF-1.7")).contains("application/pdf"));
    assert!(read(|| html(*b"\x7fELF\x02\x01\x01\0\0\0\0\0\0\0\0\0")).contains("binary data"));
    assert!(read(|| html("<div id=app></div>")).contains("only with JavaScript"));
}

#[test]
fn a_failure_says_whether_it_may_pass() {
    assert_snapshot!(read(|| status(404)), @"Error: The page answered with HTTP 404. Read another page, or use Search.");
    assert!(
        read(|| status(429)).starts_with("Passing") && read(|| status(503)).starts_with("Passing")
    );
}

#[test]
fn code_keeps_its_indentation() {
    let code = "<p>Like   so:<pre><code>def f(x):\n    <span>if</span> x:\n\treturn  1\n</code></pre><p>  Done.";
    let expected = "Like so:\n```\ndef f(x):\n    if x:\n\treturn  1\n```\nDone.";
    assert_eq!(read(move || html(code)), expected);
    // A long page goes through the search for its article.
    let long = format!(
        "<article>{code}{}</article>",
        "<p>It is a function, and it returns one.".repeat(40)
    );
    assert!(read(move || html(long.clone())).starts_with(expected));
}

#[test]
fn a_page_that_only_forwards_is_followed_under_the_same_rules() {
    let other = Server::new(|_| html("secret"));
    let private = other.url("/");
    let server = Server::new(move |url| {
        let refresh = |content: &str, body: &str| {
            html(format!(
                "<META HTTP-EQUIV=Refresh content=\"{content}\">{body}"
            ))
        };
        match url.path() {
            "/old" => redirect("/docs/index"),
            "/docs/index" => refresh("0; URL='new?a=1'", "Moved."),
            "/docs/new" => html("Here."),
            "/slow" => refresh("600;url=/docs/new", "News."),
            "/self" => refresh("5;url=/self", "Scores."),
            "/full" => refresh("0;url=/docs/new", &"Text of its own. ".repeat(50)),
            "/ping" => refresh("0;pong", ""),
            "/pong" => refresh("0;ping", ""),
            _ => refresh(&format!("0;url={private}"), ""),
        }
    });
    for (path, expected) in [
        ("/old", "Here."),
        ("/slow", "News."),
        ("/self", "Scores."),
        ("/full", "Text of its own."),
        ("/ping", "Error: The page redirects too often."),
        ("/private", "Error: The page leads to a private address"),
    ] {
        let shown = Kit::new(reading(&server)).run("ReadWeb", &server.url(path));
        assert!(shown.starts_with(expected), "{path}: {shown}");
    }
    assert!(other.requests().is_empty());
}

#[test]
fn json_keeps_only_the_escapes_that_it_needs() {
    let json = r#"{"a": "\u5317\u4EAC \ud83d\ude00 x\/y \\u0041 \u0022 \u001b \ud83d \n"}"#;
    let expected = r#"{"a": "北京 😀 x/y \\u0041 \u0022 \u001b \ud83d \n"}"#;
    assert_eq!(read(move || typed("application/json", json)), expected);
    assert_eq!(read(|| typed("text/plain", r#"["\u5317"]"#)), r#"["北"]"#);
    assert_eq!(
        read(|| typed("text/plain", r#"print("\u5317")"#)),
        r#"print("\u5317")"#
    );
}
