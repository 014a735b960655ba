//! `thinkloop code`.

use serde_json::json;

use crate::server::{Answer, Server};
use crate::user::{User, has, lacks};

const TRAVERSE: &str = "\
const tree = { name: 'a', children: [{ name: 'b', children: [{ name: 'd' }] }, { name: 'c' }] };
const waiting = [tree], seen = [];
while (waiting.length) {
  const node = waiting.shift();
  seen.push(node.name);
  waiting.unshift(...(node.children ?? []));
}
console.log(seen.join(' '));
";

#[test]
fn it_writes_a_depth_first_walk_and_then_makes_it_breadth_first() {
    let run = || Answer::calls(&[("bash", json!({"command": "node traverse.js"}))]);
    let server = Server::scripted([
        Answer::calls(&[(
            "write_file",
            json!({"path": "traverse.js", "content": TRAVERSE}),
        )]),
        run(),
        Answer::says("Created."),
        run(),
        Answer::calls(&[(
            "edit_file",
            json!({"path": "traverse.js", "old": "unshift", "new": "push"}),
        )]),
        run(),
        Answer::says("Changed."),
    ]);
    let user = User::of(&server);
    user.run(&["code", "--yes", "-p", "create traverse.js"])
        .answered("Created.")
        .traced("Step 1/50");
    let second = user.run(&["code", "-c", "--yes", "make it breadth-first"]);
    second
        .answered("Changed.")
        .traced("  -  waiting.unshift(")
        .traced("  +  waiting.push(");
    assert_eq!(
        user.read("traverse.js"),
        TRAVERSE.replace("unshift", "push")
    );
    has(&server.chats()[3].to_string(), "create traverse.js");
    lacks(&second.trace, "Guard (repeats)");
    // Without Node.js there is nothing to run it with. .ci/run makes sure that there is.
    if std::process::Command::new("node")
        .arg("--version")
        .output()
        .is_ok()
    {
        has(&server.last_said(2), "a b d c");
        has(&server.last_said(6), "a b c d");
    }
}

#[test]
fn the_prompt_has_the_project_and_the_web_comes_only_on_request() {
    let server = Server::saying(&["ok"; 5]);
    let user = User::of(&server);
    user.write("AGENTS.md", "\u{feff}Use tabs.\r\n");
    assert!(
        std::process::Command::new("git")
            .args(["init", "-q", "-b", "trunk"])
            .current_dir(user.path(""))
            .status()
            .unwrap()
            .success()
    );
    user.run(&["code", "hi"]).answered("ok");
    for flags in [
        &["--web"][..],
        &["--without", "few-tools"],
        &["--tools", "glob,agent"],
    ] {
        user.run(
            &[
                &["code", "--profile", "small", "--mode", "calls", "hi"],
                flags,
            ]
            .concat(),
        )
        .answered("ok");
    }
    (0..60).for_each(|number| user.write(&format!("{number}.txt"), ""));
    user.run(&["code", "hi"]).answered("ok");
    let system = server.messages(0)[0]["content"]
        .as_str()
        .unwrap()
        .to_string();
    [
        "Use tabs.",
        "trunk",
        "?? AGENTS.md",
        std::env::consts::OS,
        "Working folder: ",
        "Files at the start: AGENTS.md",
    ]
    .iter()
    .for_each(|part| has(&system, part));
    let tools = |at: usize| {
        server.chats()[at]["tools"]
            .as_array()
            .unwrap()
            .iter()
            .map(|t| t["function"]["name"].as_str().unwrap())
            .collect::<Vec<_>>()
            .join(" ")
    };
    assert_eq!(
        tools(1),
        "read_file write_file edit_file bash Search ReadWeb GetWeather"
    );
    assert_eq!(
        tools(2),
        "read_file list_files glob grep write_file edit_file append_file bash Calculator agent"
    );
    assert_eq!(tools(3), "glob agent");
    assert_eq!(tools(0), tools(2));
    lacks(&server.messages(4)[0].to_string(), "Files at the start");
    has(
        &server.messages(4)[0].to_string(),
        "At the top level: 0.txt, 1.txt",
    );
}

#[test]
fn with_no_terminal_reading_is_free_and_changes_are_refused() {
    let calls = [
        ("read_file", json!({"path": "a.txt"})),
        ("write_file", json!({"path": "b.txt", "content": "x"})),
        ("bash", json!({"command": "echo x > c.txt"})),
    ];
    let server = Server::scripted([Answer::calls(&calls), Answer::says("I may not.")]);
    let user = User::of(&server);
    user.write("a.txt", "alpha\n");
    assert_eq!(
        user.run(&["code", "go"])
            .answered("I may not.")
            .traced("alpha")
            .trace
            .matches("--yes")
            .count(),
        2
    );
    assert!(!user.path("b.txt").exists() && !user.path("c.txt").exists());
}

#[test]
fn a_read_after_a_write_sees_it_and_react_works_too() {
    let read = ("read_file", json!({"path": "a.txt"}));
    let calls = [
        read.clone(),
        ("glob", json!({"pattern": "*.txt"})),
        (
            "edit_file",
            json!({"path": "a.txt", "old": "old", "new": "new"}),
        ),
        read,
    ];
    let edit = r#"Action: edit_file[{"path": "a.txt", "old": "new", "new": "[newer]"}]"#;
    let server = Server::scripted([
        Answer::calls(&calls),
        Answer::says("ok"),
        Answer::says(edit),
        Answer::says("Action: Finish[ok]"),
    ]);
    let user = User::of(&server);
    user.write("a.txt", "old");
    user.run(&["code", "-y", "go"]).answered("ok");
    let results: Vec<_> = server.messages(1)[server.messages(0).len() + 1..]
        .iter()
        .map(|result| result["content"].as_str().unwrap().trim().to_string())
        .collect();
    let shown = |text| format!("a.txt has 1 line:\n```\n{text}\n```");
    assert_eq!(
        [&results[0], &results[1], &results[3]],
        [&shown("old"), "a.txt", &shown("new")]
    );
    user.run(&["code", "-y", "--mode", "react", "go"])
        .answered("ok");
    assert_eq!(user.read("a.txt"), "[newer]");
}

#[test]
fn neighbouring_reads_run_at_the_same_time() {
    // Neither page is sent until both have been asked for.
    let both = std::sync::Barrier::new(2);
    let site = Server::new(move |request| {
        both.wait();
        Answer::raw(200, format!("page {}", request.path)).header("content-type: text/plain")
    });
    let read = |path| ("ReadWeb", json!({"url": format!("{}{path}", site.url)}));
    let server = Server::scripted([
        Answer::calls(&[read("/one"), read("/two")]),
        Answer::says("ok"),
    ]);
    User::of(&server)
        .run(&["code", "--web", "--allow-host", "127.0.0.1", "go"])
        .answered("ok")
        .traced("page /one");
    has(&server.last_said(1), "page /two");
}

#[test]
fn a_sub_agent_has_a_fresh_history_and_returns_only_its_answer() {
    let server = Server::scripted([
        Answer::calls(&[("agent", json!({"task": "look around"}))]),
        Answer::calls(&[
            ("read_file", json!({"path": "a.txt"})),
            ("write_file", json!({"path": "b.txt", "content": "x"})),
        ]),
        Answer::says("One file."),
        Answer::says("Done."),
    ]);
    let user = User::of(&server);
    user.write("a.txt", "alpha");
    insta::assert_snapshot!(
        user.run(&["code", "the whole job"])
            .answered("Done.")
            .steady_trace()
    );
    lacks(&server.chats()[1].to_string(), "the whole job");
    lacks(&server.chats()[1]["tools"].to_string(), "\"agent\"");
    assert_eq!(server.last_said(3), "One file.");
    lacks(&server.chats()[3].to_string(), "alpha");
}

#[cfg(unix)]
#[test]
fn keys_reach_neither_a_command_nor_the_model() {
    let calls = [
        ("bash", json!({"command": "env"})),
        ("read_file", json!({"path": ".env"})),
    ];
    let server = Server::scripted([Answer::calls(&calls), Answer::says("ok")]);
    let user = User::of(&server)
        .with("OPENAI_API_KEY", "secret-one")
        .with("DEEPSEEK_API_KEY", "secret-two");
    user.write(".env", "ANTHROPIC_API_KEY=secret-three\n");
    let ran = user.run(&["code", "-y", "--json", "go"]);
    ran.traced("OLLAMA_MODEL=tiny")
        .traced("ANTHROPIC_API_KEY=[key]");
    lacks(&format!("{ran:?}{}", server.chats()[1]), "secret-");
    lacks(&ran.trace, "OPENAI_API_KEY");
}

#[test]
fn a_key_that_the_model_saw_blanked_out_is_not_written_back_so() {
    let write = (
        "write_file",
        json!({"path": ".env", "content": "OPENAI_API_KEY=[key]\nDEBUG=1\n"}),
    );
    let server = Server::scripted([Answer::calls(&[write]), Answer::says("ok")]);
    let user = User::of(&server);
    user.write(".env", "OPENAI_API_KEY=secret-one\n");
    user.write("prompt.txt", "Be brief.");
    user.run(&["code", "-y", "--system", "prompt.txt", "go"])
        .traced("would destroy it");
    assert_eq!(user.read(".env"), "OPENAI_API_KEY=secret-one\n");
    assert!(
        server.messages(0)[0]["content"]
            .as_str()
            .unwrap()
            .starts_with("Be brief.\n\nPlatform")
    );
}

#[test]
fn a_user_may_replace_a_file_unread() {
    let user = User::alone();
    user.write("a.txt", "one\ntwo\n");
    let ran = user.run(&[
        "tool",
        "-y",
        "write_file",
        r#"{"path": "a.txt", "content": "a\\nb"}"#,
    ]);
    assert_eq!((ran.status, user.read("a.txt")), (0, r"a\nb".into()));
}

#[test]
fn a_huge_diff_is_cut_on_the_screen() {
    let edit = (
        "edit_file",
        json!({"path": "a.txt", "old": "old", "new": "new", "all": true}),
    );
    let server = Server::scripted([Answer::calls(&[edit]), Answer::says("ok")]);
    let user = User::of(&server);
    user.write("a.txt", "old\n".repeat(1000));
    let ran = user.run(&["code", "-y", "go"]);
    assert!(
        ran.answered("ok")
            .traced("and 1803 more lines of diff")
            .trace
            .lines()
            .count()
            < 300
    );
}
