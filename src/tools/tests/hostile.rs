//! ReadWeb on pages and addresses that mean harm.

use std::io::Write;
use std::time::Duration;

use insta::assert_snapshot;

use super::server::{Answer, html, redirect};
use super::*;

#[test]
fn a_private_address_is_refused_however_it_is_reached() {
    let secret = Server::new(|_| html("secret"));
    let target = secret.url("/");
    let open = Server::new(move |_| redirect(&target));
    let kit = Kit::new(reading(&open));
    assert_snapshot!(kit.run("ReadWeb", &open.url("/")), @"Error: The page leads to a private address, which only the user can allow (--allow-host HOST). Read another page, or use Search.");
    for host in [
        "127.0.0.1",
        "localhost",
        "2130706433",
        "0x7f.1",
        "[::ffff:127.0.0.1]",
    ] {
        assert!(
            kit.run("ReadWeb", &secret.url("/").replace("127.0.0.1", host))
                .contains("private address"),
            "{host}"
        );
    }
    assert!(secret.requests().is_empty());
}

#[test]
fn only_http_is_read() {
    let server = Server::new(|_| redirect("data:text/plain,hello"));
    let kit = Kit::new(reading(&server));
    assert!(
        kit.run("ReadWeb", "data:text/plain,hello")
            .contains("only http and https")
    );
    assert!(
        kit.run("ReadWeb", &server.url("/"))
            .contains("other than an http or https URL")
    );
}

#[test]
fn odd_characters_in_a_url_are_sent() {
    let server = Server::new(|_| html("Here."));
    assert_eq!(
        Kit::new(reading(&server)).run("ReadWeb", &server.url("/a|b^{c}`?d=|^{e}`\\北")),
        "Here."
    );
}

#[test]
fn a_redirect_circle_ends() {
    let server = Server::new(|_| redirect("/again"));
    assert!(
        Kit::new(reading(&server))
            .run("ReadWeb", &server.url("/"))
            .contains("redirects too often")
    );
    assert_eq!(server.requests().len(), 9);
}

#[test]
fn a_compression_bomb_is_cut() {
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    gzip.write_all(&vec![b'a'; 6 << 20]).unwrap();
    let bomb = Answer::bytes("text/plain", gzip.finish().unwrap()).header("content-encoding: gzip");
    let server = Server::new(move |_| bomb.clone());
    let page = patient(&server)
        .page(&server.base("/").unwrap(), &Cancel::default())
        .unwrap();
    assert!(page.text.len() < 3 << 20 && page.title.contains("too large"));
}

#[test]
fn a_dripping_page_runs_out_of_time() {
    let server = Server::new(|_| html("a").for_ever(Duration::from_millis(20)));
    let mut live = reading(&server);
    live.page_time = Duration::from_millis(300);
    assert!(
        Kit::new(live)
            .run("ReadWeb", &server.url("/"))
            .starts_with("Passing: The page did not answer in time.")
    );
}

#[test]
fn cancelling_ends_the_wait() {
    let cancel = Cancel::default();
    let ctrl_c = cancel.clone();
    let server = Server::new(move |_| {
        ctrl_c.cancel();
        Answer::silence()
    });
    assert!(
        Kit {
            cancel,
            ..Kit::new(reading(&server))
        }
        .run("ReadWeb", &server.url("/"))
        .contains("not waited for")
    );
}

#[test]
fn deep_nesting_keeps_its_text() {
    for opening in [
        "<div>",
        "<b>",
        "<div/>",
        "<span><div></span>",
        "<table><td>",
    ] {
        let server = Server::new(move |_| html(opening.repeat(100_000) + "The bottom."));
        assert_eq!(
            Kit::new(patient(&server)).run("ReadWeb", &server.url("/")),
            "The bottom.",
            "{opening}"
        );
    }
    // With this much text, the search for the article walks the tree too.
    let server = Server::new(|_| html("<div>A step, then another. ".repeat(5_000)));
    assert!(
        Kit::new(patient(&server))
            .run("ReadWeb", &server.url("/"))
            .contains("A step, then another.")
    );
}

/// An unoptimised build on a busy machine may need longer than a user would get.
fn patient(server: &Server) -> Live {
    let mut live = reading(server);
    live.page_time = Duration::from_secs(120);
    live
}
