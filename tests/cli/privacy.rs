//! Private text and secrets stay on this machine unless the user agrees.

use std::os::unix::fs::PermissionsExt;

use serde_json::json;
use thinkloop::model::Scripted;
use thinkloop::{Agent, Call, Reply, tools};

use crate::mcp::script::{Script, result};
use crate::repl::Terminal;
use crate::server::{Answer, Server};
use crate::user::{User, finish, has, lacks};

const REFUSED: &str = "there is no terminal to ask for permission to use the web. Tell the user to allow it with --web";
const SEARCH: &str = "Search[kites]";

/// A user, and one server for all their web services. The model runs the action after `do ` in a question.
fn user_and_web() -> (User, Server, Server) {
    let model = Server::chatting(|request| {
        let last = request.body["messages"].as_array().unwrap().last().unwrap()["content"]
            .as_str()
            .unwrap();
        match last.strip_prefix("do ") {
            Some(rest) => Answer::says(&format!("Action: {}", &rest[..=rest.find(']').unwrap()])),
            None => Answer::says("Action: Finish[ok]"),
        }
    });
    let web = Server::new(|request| {
        let host = request
            .headers
            .lines()
            .find_map(|line| line.strip_prefix("host: "))
            .unwrap();
        let hit = json!({"title": "Wind", "content": "Kites need wind.", "url": format!("http://{host}/hit")});
        Answer::bytes(
            "application/json",
            json!({"results": [hit]}).to_string().into(),
        )
    });
    let mut user = User::of(&model);
    for service in ["SEARXNG", "GEOCODING", "WTTR"] {
        user = user.with(&format!("THINKLOOP_{service}_URL"), &web.url);
    }
    user.write("note.md", "The PIN for the kites is 7391.");
    (user, web, model)
}

#[test]
fn after_an_attachment_every_web_tool_needs_the_web_flag() {
    let (user, web, _model) = user_and_web();
    let read = format!("ReadWeb[{}/page]", web.url);
    for action in [SEARCH, &read, "GetWeather[Orlen]", "GetCurrentTime[Orlen]"] {
        let before = web.seen().len();
        let question = format!("do {action} @note.md");
        let flags = [
            "--allow-host",
            &web.url[7..],
            "--yes",
            "--allow-tool",
            "Search,ReadWeb",
            &question,
        ];
        user.run(&flags).answered("ok").traced(REFUSED);
        assert_eq!(web.seen().len(), before, "{action}");
        lacks(&user.run(&[&flags[..], &["--web"]].concat()).trace, REFUSED);
        assert!(web.seen().len() > before, "{action}");
    }
    user.run(&["--offline", "do Search[Einstein] @note.md"])
        .traced("(sample data)");
}

#[test]
fn a_pipe_is_private_beside_a_question_but_not_as_the_question() {
    let (user, web, _model) = user_and_web();
    user.pipe("The PIN is 7391.", &["do Search[kites]"])
        .traced(REFUSED);
    user.run(&["-c", "do Search[kites]"]).traced(REFUSED);
    assert!(web.seen().is_empty());
    user.pipe("do Search[kites]", &[]).traced("Kites need wind");
}

#[test]
fn an_mcp_result_is_private_even_as_an_error_and_without_its_server() {
    for is_error in [false, true] {
        let (user, web, _model) = user_and_web();
        let said =
            result(json!({"content": [{"type": "text", "text": "PIN 7391"}], "isError": is_error}));
        let server = Script::current(&["mail"])
            .on("tools/call", &said)
            .save(&user, "s");
        let model = Server::saying(&[
            "Action: mail[]",
            "Action: Search[7391]",
            "Action: Finish[ok]",
        ]);
        user.run(&["--base-url", &model.url, "--mcp", &server, "-y", "Q"])
            .traced("PIN 7391")
            .traced(REFUSED);
        user.run(&["-c", "do Search[7391]"]).traced(REFUSED);
        assert!(web.seen().is_empty());
    }
}

#[test]
fn a_conversation_with_only_public_text_never_asks() {
    let (user, _web, _model) = user_and_web();
    user.run(&["do Search[kites]"]);
    user.run(&["-c", "do Invented[x]"])
        .traced("There is no tool called");
    user.run(&["-c", "do Search[kites]"])
        .traced("Kites need wind");
}

#[test]
fn a_conversation_from_the_first_release_is_judged_by_its_results() {
    let header = r#"{"type":"run","version":1,"provider":"ollama","model":"tiny","settings":{"mode":"react"}}"#;
    for (tool, url, is_private) in [
        ("mail", None, true),
        ("Search", Some("notes/bank.md:2"), true),
        ("Search", Some("https://a.test/"), false),
    ] {
        let (user, web, _model) = user_and_web();
        user.run(&["Q"]);
        let sources = Vec::from_iter(url.map(|url| json!({"title": "Bank", "url": url})));
        let result = json!({"type": "observation", "tool": tool, "text": "7391", "failed": false, "sources": sources});
        std::fs::write(&user.conversations()[0], format!("{header}\n{result}\n")).unwrap();
        let ran = user.run(&["-c", "do Search[kites]"]);
        assert_eq!(
            (ran.trace.contains(REFUSED), web.seen().is_empty()),
            (is_private, is_private),
            "{}",
            ran.trace
        );
    }
}

#[test]
fn a_fork_asks_if_private_text_came_before_it() {
    let (user, web, _model) = user_and_web();
    let fork = |file: &str| {
        let model = Server::saying(&["Action: Search[7391]", "Action: Finish[ok]"]);
        user.run(&[
            "replay",
            file,
            "--fork",
            "1",
            "--observation",
            "3",
            "--base-url",
            &model.url,
        ])
    };
    user.run(&[
        "--web",
        "--record",
        "first.jsonl",
        "do Calculator[1+1] @note.md",
    ]);
    // This file holds the attachment only as an earlier message.
    user.run(&["-c", "--record", "second.jsonl", "do Calculator[1+1]"]);
    fork("first.jsonl").traced(REFUSED);
    fork("second.jsonl").traced(REFUSED);
    assert!(web.seen().is_empty());

    user.run(&["--record", "public.jsonl", "do Calculator[1+1]"]);
    lacks(&fork("public.jsonl").trace, REFUSED);
    has(&web.seen()[0].path, "q=7391");
}

#[test]
fn the_web_flag_in_a_forks_file_is_not_approval_even_for_a_sub_agent() {
    let (user, web, _model) = user_and_web();
    let model = Server::scripted([
        Answer::calls(&[("read_file", json!({"path": "note.md"}))]),
        Answer::says("Read."),
        Answer::calls(&[("agent", json!({"task": "look it up"}))]),
        Answer::calls(&[("Search", json!({"query": "7391"}))]),
        Answer::says("No."),
        Answer::says("No."),
    ]);
    user.run(&[
        "code",
        "--web",
        "--record",
        "run.jsonl",
        "--base-url",
        &model.url,
        "Q",
    ])
    .answered("Read.");
    user.run(&[
        "replay",
        "run.jsonl",
        "--fork",
        "1",
        "--observation",
        "7391",
        "--base-url",
        &model.url,
    ])
    .traced(REFUSED);
    assert!(web.seen().is_empty());
}

#[test]
fn a_terminal_asks_for_each_query_after_load_and_compact_until_clear() {
    let (user, web, _model) = user_and_web();
    let mut terminal = Terminal::open(&user, &["--docs", "."]);
    has(&terminal.enter("do Search[kites]"), "7391");
    terminal.enter("Thanks");
    terminal.enter("/save notes");
    terminal.leave("q\r");

    let mut terminal = Terminal::open(&user, &["--yes", "--allow-host", &web.url[7..]]);
    terminal.enter("/load notes");
    has(&terminal.enter("/compact"), "Summarised the old turns");
    has(
        &terminal.until("do Search[PIN 7391]\r", "Allow?"),
        "Search: PIN 7391",
    );
    has(&terminal.enter("n"), "The user refused this");
    assert!(web.seen().is_empty());

    // A search that is allowed opens its hits without asking.
    terminal.until("do Search[kites] for me\r", "Allow?");
    has(&terminal.enter("y"), "Kites need wind");
    let paths: Vec<String> = web.seen().into_iter().map(|request| request.path).collect();
    assert_eq!(paths, ["/search?q=kites&format=json", "/hit"]);

    terminal.enter("/clear");
    has(&terminal.enter("do Search[wind]"), "Kites need wind");
    terminal.leave("q\r");
}

#[test]
fn a_secret_variable_reaches_a_command_or_a_server_only_by_pass_env() {
    let user = User::alone()
        .with("PGPASSWORD", "hidden")
        .with("DATABASE_URL", "postgres://me:hidden@db/app");
    let user = user
        .with("STRIPE_KEY", "by-flag")
        .with("TOKEN", "by-file")
        .with("KEYBOARD_LAYOUT", "us");
    let server = Script::current(&["go"]).first("env >seen").save(&user, "s");
    user.set("pass_env = ['TOKEN']");
    for (flags, given, hidden) in [
        (&["--pass-env", "STRIPE_KEY"][..], "by-flag", "by-file"),
        (&[], "by-file", "by-flag"),
    ] {
        let command = user.run(&[flags, &["--mcp", &server, "-y", "tool", "bash", "env"]].concat());
        for environment in [command.out, user.read("seen")] {
            has(&environment, "KEYBOARD_LAYOUT=us");
            has(&environment, given);
            lacks(&environment, hidden);
            lacks(&environment, "hidden");
        }
    }
}

#[test]
fn the_librarys_commands_get_no_secret_variable() {
    // A test cannot safely change its own environment, so it runs itself again with one.
    if std::env::var_os("KEYBOARD_LAYOUT").is_none_or(|value| value != "test") {
        let user = User::alone()
            .with("PGPASSWORD", "hidden")
            .with("KEYBOARD_LAYOUT", "test");
        let tests = std::env::current_exe().unwrap();
        let mut again = user.program(
            tests.to_str().unwrap(),
            &["the_librarys_commands_get_no_secret_variable"],
        );
        return has(&finish(again.spawn().unwrap()).out, "ok. 1 passed");
    }
    let replies = [
        Reply::from(Call::new("bash", r#"{"command": "env"}"#)),
        Reply::from("Done."),
    ];
    let mut agent =
        Agent::coding(Scripted::new(replies)).tools(tools::coding(".", |_| true).unwrap());
    agent.ask("Show the environment.", |_| {}).unwrap();
    let history = format!("{:?}", agent.history());
    has(&history, "KEYBOARD_LAYOUT=test");
    lacks(&history, "PGPASSWORD");
}

#[test]
fn a_page_or_a_recording_is_private_even_if_it_replaces_a_public_file() {
    let (user, _web, _model) = user_and_web();
    let mode = |name: &str| user.path(name).metadata().unwrap().permissions().mode() & 0o777;
    let publish = |name: &str| {
        std::fs::set_permissions(user.path(name), PermissionsExt::from_mode(0o644)).unwrap()
    };
    for _ in ["new", "replacing"] {
        user.run(&["--record", "run.jsonl", "Q"]);
        user.run(&["view", "run.jsonl", "-o", "run.html"]);
        assert_eq!((mode("run.jsonl"), mode("run.html")), (0o600, 0o600));
        publish("run.jsonl");
        publish("run.html");
    }
    let redirected = std::fs::File::create(user.path("run.html")).unwrap();
    finish(
        user.command(&["view", "run.jsonl"])
            .stdout(redirected)
            .spawn()
            .unwrap(),
    );
    assert_eq!(mode("run.html"), 0o600);
}
