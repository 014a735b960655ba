//! `--docs`: a folder of notes in place of the web.

use insta::assert_snapshot;
use serde_json::{Value, json};

use crate::server::{Answer, Server};
use crate::user::{Ran, User, has, lacks};

const GARDEN: &str = "# The garden\n\nRoses need pruning in March.\n\nThe key to the shed has, ever since the old \
    lock was changed, been kept\nunder the blue pot.\n";

fn with_notes(user: User) -> User {
    std::fs::create_dir_all(user.path("notes/old")).unwrap();
    user.write("notes/garden.md", GARDEN);
    user
}

fn tool(user: &User, name: &str, input: &str) -> Ran {
    user.run(&["tool", name, "--docs", "notes", input])
}

/// One server for every web service, whose search finds a page about kites.
fn web(user: User) -> (User, Server) {
    let hits = json!({"results": [{"title": "Kites", "content": "Kites need wind.", "url": "http://127.0.0.1:9/"}]});
    let server = Server::new(move |_| Answer::bytes("application/json", hits.to_string().into()));
    let user = ["SEARXNG", "GEOCODING", "WEATHER", "WTTR"]
        .iter()
        .fold(user, |user, source| {
            user.with(&format!("THINKLOOP_{source}_URL"), &server.url)
        });
    (user, server)
}

#[test]
fn a_calculated_answer_names_the_page_that_gave_its_number() {
    let sums = [
        "Action: Calculator[6371 * 2]",
        "Action: Calculator[12742 * pi]",
    ];
    for (sums, answer, expected) in [
        (&sums[..], "About 40,030 km.", 1),
        (&["Action: Calculator[6000 * 7]"], "42000", 0),
    ] {
        let finish = format!("Action: Finish[{answer}]");
        let server =
            Server::saying(&[&["Action: Search[Earth radius]"], sums, &[&finish]].concat());
        let ran =
            User::of(&server).run(&["--offline", "--json", "How long is the Earth's equator?"]);
        let end: Value = serde_json::from_str(ran.out.lines().last().unwrap()).unwrap();
        let titles: Vec<_> = end["sources"]
            .as_array()
            .into_iter()
            .flatten()
            .map(|page| &page["title"])
            .collect();
        assert_eq!(titles, vec!["Earth"; expected], "{end}");
    }
}

#[test]
fn a_hit_and_an_answer_name_the_file_and_the_line() {
    let replies = [
        "Action: Search[shed key]",
        "Action: Finish[It is under the blue pot.]",
    ];
    let server = Server::saying(
        &[
            &replies[..],
            &["Action: ReadWeb[1]", "Action: Finish[March]"],
        ]
        .concat(),
    );
    let user = with_notes(User::of(&server));
    let ran = user.run(&[
        "--docs",
        "./notes/",
        "--json",
        "Where is the key to the shed?",
    ]);
    has(
        &server.last_said(1),
        "[1] The garden (notes/garden.md:5):\nThe key",
    );
    has(&server.last_said(1), "been kept\nunder the blue pot.");
    let end: Value = serde_json::from_str(ran.out.lines().last().unwrap()).unwrap();
    assert_eq!(end["sources"][0]["url"], "notes/garden.md:5", "{end}");

    user.run(&["--docs", "notes", "-c", "And when are roses pruned?"])
        .answered("March");
    has(&server.last_said(3), "The garden\nRoses need pruning");
}

#[test]
fn each_kind_of_file_is_read_however_it_was_saved() {
    let user = with_notes(User::alone());
    let chinese =
        "旅行计划\r\n\r\n我们打算在今年秋天坐火车去一趟很远的地方，最后的终点站是青\r\n岚镇。\r\n";
    let utf16: Vec<u8> = format!("\u{feff}{chinese}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    for bytes in [
        format!("\u{feff}{chinese}").into_bytes(),
        utf16,
        encoding_rs::GBK.encode(chinese).0.into_owned(),
    ] {
        user.write("notes/old/旅行.txt", bytes);
        let shown = tool(&user, "Search", "火车的终点站是哪里？").out;
        assert!(
            shown.starts_with("[1] 旅行 (notes/old/旅行.txt:3):") && shown.contains("是青\n岚镇"),
            "{shown}"
        );
    }
    user.write(
        "notes/soup.html",
        "<title>Soup</title>\n<script>\nlentils()\n</script>\n<p>Boil <b>lentils</b> &amp; salt.",
    );
    assert_snapshot!(tool(&user, "Search", "lentils").out, @"[1] Soup (notes/soup.html:5): Boil lentils & salt.");
}

#[test]
fn what_is_skipped_is_said_once_and_cannot_be_read() {
    let user = with_notes(User::alone());
    user.write("outside.md", "walrus");
    user.write("notes/.gitignore", "old/\n");
    for name in [
        ".env",
        "passwords.txt",
        "old/draft.md",
        "a.png",
        "b.png",
        "c.png",
        "d.png",
    ] {
        user.write(&format!("notes/{name}"), "walrus");
    }
    user.write(
        "notes/data.txt",
        b"walrus\0\0\0\x01\x02\x03\x04\x05\x06\x07\x08\x09\x10\x11\x12\x13\x14",
    );
    user.write("notes/huge.txt", "walrus ".repeat(400_000));
    let ran = user.run(&[
        "tool",
        "Search",
        "--docs",
        "notes",
        "--docs",
        "notes/../notes",
        "walrus",
    ]);
    assert_snapshot!(ran.answered("No results.").trace, @r"
    Skipped notes/data.txt: binary, not text.
    Skipped notes/old: ignored by git.
    Skipped notes/huge.txt: larger than 2 MB, so split it.
    Skipped notes/passwords.txt, notes/.env: may hold secrets.
    Skipped notes/a.png, notes/b.png, notes/c.png and 1 more: not Markdown, text or HTML.
    ");
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(user.path("outside.md"), user.path("notes/link.md")).unwrap();
        tool(&user, "Search", "walrus")
            .answered("No results.")
            .traced("notes/link.md: a link");
    }
    for path in [
        "outside.md",
        "notes/../outside.md",
        "notes/link.md",
        "notes/passwords.txt",
        "notes/old/draft.md",
    ] {
        has(
            &tool(&user, "ReadWeb", path).out,
            "is not among the documents",
        );
    }
    for path in ["notes/garden.md", "notes/garden.md:5", "garden.md"] {
        has(&tool(&user, "ReadWeb", path).out, "blue pot");
    }
}

#[test]
fn a_folder_that_cannot_be_used_is_refused() {
    let user = with_notes(User::alone());
    let search = |folder| user.run(&["tool", "Search", "--docs", folder, "key"]);
    search("missing").failed(2, "Cannot read missing");
    user.write("notes/old/plan.pdf", "");
    search("notes/old")
        .failed(2, "There is no document in notes/old")
        .traced("a PDF");
    for number in 0..101 {
        std::fs::File::create(user.path(&format!("notes/{number}.txt")))
            .unwrap()
            .set_len(2 << 20)
            .unwrap();
    }
    search("notes").failed(2, "pass the limit of 200 MB");
}

#[test]
fn no_web_service_is_reached_unless_web_is_given_too() {
    let (user, server) = web(with_notes(User::alone()));
    let host = &server.url["http://".len()..];
    for (name, input) in [
        ("Search", "kites"),
        ("GetWeather", "Oslo"),
        ("GetCurrentTime", "Lowfield"),
        ("ReadWeb", &server.url),
    ] {
        lacks(
            &user
                .run(&["tool", name, "--docs", "notes", "--allow-host", host, input])
                .out,
            "wind",
        );
    }
    assert!(server.seen().is_empty());

    let both = |query| {
        user.run(&["tool", "Search", "--docs", "notes", "--web", query])
            .out
    };
    let shown = both("garden kites");
    assert!(
        shown.contains("The garden (notes/garden.md:") && shown.contains("Kites need wind."),
        "{shown}"
    );
}

#[test]
fn the_coding_agent_can_search_the_documents() {
    let server = Server::scripted([
        Answer::calls(&[("Search", json!({"query": "shed key"}))]),
        Answer::says("ok"),
    ]);
    with_notes(User::of(&server))
        .run(&["code", "--docs", "notes", "Find the key."])
        .answered("ok");
    has(&server.last_said(1), "blue pot");
    lacks(&server.chats()[0]["tools"].to_string(), "GetWeather");
}

#[test]
fn our_own_manual_says_how_to_switch_a_guard_off() {
    let manual = concat!(env!("CARGO_MANIFEST_DIR"), "/docs");
    let shown = User::alone()
        .run(&[
            "tool",
            "Search",
            "--docs",
            manual,
            "How do I switch a guard off?",
        ])
        .out;
    assert!(
        shown.contains("guards.md:") && shown.contains("--without"),
        "{shown}"
    );
}

#[test]
fn a_list_a_table_and_a_code_block_stay_whole() {
    let user = with_notes(User::alone());
    let sections = [
        (
            "pack",
            "## Trip\n\nWe pack these:\n\n- a tent\n- a stove\n  - and gas",
        ),
        (
            "fares",
            "## Ferry\n\nThe fares are:\n\n| who | euros |\n|---|---|\n| adult | 12 |",
        ),
        (
            "install",
            "## Setup\n\nTo install:\n\n```sh\n# first\nmake\n\n  make all\n```",
        ),
    ];
    let filler = "\n\n## Other\n\nNothing happens here.\n\n";
    let body = sections.map(|(_, text)| text).join(filler);
    user.write("notes/all.md", format!("# Notes\n\n{body}"));
    for (query, section) in sections {
        let shown = tool(&user, "Search", query).out;
        has(&shown, section);
        lacks(&shown, "Nothing happens");
    }
}

#[test]
fn a_folder_lists_its_files_and_those_that_have_a_word() {
    let user = with_notes(User::alone());
    user.write("notes/old/vase.md", "Two roses.");
    user.write("notes/old/bike.md", "Oil the chain.");
    assert_snapshot!(tool(&user, "ReadWeb", "old").out, @r"
    Files: 2
    - notes/old/bike.md
    - notes/old/vase.md
    ");
    assert_snapshot!(tool(&user, "ReadWeb", r#"{"url": ".", "find": "rose"}"#).out, @r"
    Files that have `rose`: 2
    - notes/garden.md
    - notes/old/vase.md
    ");
}

#[test]
fn a_date_or_a_word_is_found_however_it_is_written() {
    let user = with_notes(User::alone());
    user.write("notes/2025-03-07.md", "Saw the dentist.");
    user.write("notes/2025-07-03.md", "Went swimming.");
    user.write("notes/town.md", "The cafe\u{301} has ＷＩＦＩ.");
    for (query, file) in [
        ("March 7, 2025", "2025-03-07.md"),
        ("2025年3月7日", "2025-03-07.md"),
        ("3 July 2025", "2025-07-03.md"),
        ("café", "town.md"),
        ("wifi", "town.md"),
    ] {
        let shown = tool(&user, "Search", query).out;
        has(shown.lines().next().unwrap(), file);
    }
}

#[cfg(unix)]
#[test]
fn a_pdf_is_read_by_pdftotext_or_the_notice_says_how_to_get_it() {
    use std::os::unix::fs::PermissionsExt;
    let user = with_notes(User::alone());
    user.write("notes/plan.pdf", "%PDF-1.7");
    let folder = user.path("notes/.bin");
    std::fs::create_dir(&folder).unwrap();
    let user = user.with("PATH", folder.to_str().unwrap());
    tool(&user, "Search", "walrus").traced("needs pdftotext (install poppler");

    // A scripted `pdftotext`, so that the test needs no poppler.
    user.write("notes/.bin/pdftotext", "#!/bin/sh\necho 'Feed the walrus.'");
    std::fs::set_permissions(folder.join("pdftotext"), PermissionsExt::from_mode(0o755)).unwrap();
    tool(&user, "Search", "walrus").answered("[1] plan (notes/plan.pdf): Feed the walrus.");
}
