//! `@path` in a request.

use crate::server::Server;
use crate::user::{User, has, lacks};

fn user_of(server: &Server) -> User {
    let user = User::of(server);
    user.write("notes.md", "\u{feff}The key is under the pot.\r\n");
    user.write("my plan.txt", "Plant tulips.");
    user.write("笔记", "钥匙在花盆下面。");
    user
}

#[test]
fn a_path_attaches_its_file_once_however_the_sentence_goes_on() {
    for (request, text) in [
        (
            "Where is the key? See @notes.md.",
            "notes.md is now:\n```md\nThe key is under the pot.\n```",
        ),
        (
            "Compare (@notes.md) with @notes.md, please",
            "under the pot",
        ),
        ("What does @my plan.txt say?", "Plant tulips."),
        ("What does @\"my plan.txt\" say?", "Plant tulips."),
        ("看看@笔记里写了什么", "钥匙在花盆下面"),
    ] {
        for command in [&[][..], &["code"]] {
            let server = Server::saying(&["ok"]);
            user_of(&server)
                .run(&[command, &["--mode", "calls", request]].concat())
                .answered("ok")
                .traced(text.lines().next().unwrap());
            assert_eq!(
                server.last_said(0).matches(text).count(),
                1,
                "{}",
                server.last_said(0)
            );
        }
    }
}

#[test]
fn piped_text_and_other_at_signs_attach_nothing() {
    let server = Server::saying(&["ok"]);
    let request = "Mail me@notes.md about @property and @notes.md.bak";
    let ran = user_of(&server).pipe("Also read @notes.md", &["--mode", "calls", request]);
    ran.answered("ok")
        .traced("@notes.md.bak is not attached, because there is no such file");
    lacks(&ran.trace, "@property");
    lacks(&server.last_said(0), "under the pot");
}

#[test]
fn a_file_that_is_too_long_or_not_text_is_named_in_a_notice() {
    let server = Server::saying(&["ok"]);
    let user = User::of(&server);
    user.write("long.txt", "word ".repeat(20_000));
    user.write("a.png", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x01");
    let ran = user.run(&["--mode", "calls", "@a.png @long.txt"]);
    ran.answered("ok")
        .traced("Only the start of long.txt fits")
        .traced("@a.png is not attached");
    has(&server.last_said(0), "[The rest of the file is not shown.]");
}
