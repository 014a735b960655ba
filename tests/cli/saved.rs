//! Files as people save them. Each must give what the clean one gives.

use encoding_rs::GBK;

use crate::server::{Answer, Server};
use crate::user::{User, has};

/// `clean` as editors and shells write it. None of these leaves any doubt about its encoding.
fn spellings(clean: &str) -> Vec<Vec<u8>> {
    let windows = clean.replace('\n', "\r\n");
    let wide =
        |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect();
    vec![
        clean.into(),
        clean.trim_end().into(),
        format!("\u{feff}{windows}").into(),
        clean.replace('\n', "\r").into(),
        format!("\r\n \n{clean}\n\t\n").into(),
        wide(&format!("\u{feff}{windows}"), u16::to_le_bytes),
        wide(&format!("\u{feff}{clean}"), u16::to_be_bytes),
    ]
}

fn gbk(text: &str) -> Vec<u8> {
    GBK.encode(text).0.into()
}

#[test]
fn a_piped_question() {
    let clean = "Please answer this:\n今天北京的天气怎么样？\n";
    let server = Server::chatting(|_| Answer::says("Action: Finish[ok]"));
    let user = User::of(&server);
    for bytes in spellings(clean) {
        assert!(!user.pipe(bytes, &[]).answered("ok").trace.contains("UTF-8"));
    }
    user.pipe(gbk(clean), &[])
        .answered("ok")
        .traced("is not UTF-8, so it is read as GBK");
    user.pipe(format!("\x1b[1;32m{clean}\x1b[0m"), &[])
        .answered("ok");
    assert!((0..9).all(|request| server.last_said(request).starts_with(clean.trim())));
    user.pipe(b"\xff\xfe\0\0Q\0\0\0", &[])
        .failed(2, "is not text");
    let no_bom: Vec<u8> = clean.encode_utf16().flat_map(u16::to_le_bytes).collect();
    user.pipe(no_bom, &[])
        .failed(2, "is not text")
        .traced("UTF-8");
}

#[test]
fn a_task_file() {
    let clean = "{\"question\": \"中国的首都是哪里？\", \"accept\": [\"北京\"]}\n{\"question\": \"And?\", \"accept\": [\"no\"]}\n";
    let server = Server::chatting(|_| Answer::says("Action: Finish[北京]"));
    let user = User::of(&server);
    let joined = format!("\u{feff}{}", clean.replacen('\n', "\n\n\u{feff}", 1));
    let list = format!("[\n  {}]\n", clean.replacen('\n', ",\n  ", 1));
    let run = |bytes| {
        user.write("tasks.jsonl", bytes);
        let ran = user.run(&["eval", "tasks.jsonl", "--fresh"]);
        has(&ran.failed(0, "中国的首都是哪里？").out, "| 1/2 ");
        ran
    };
    spellings(clean)
        .into_iter()
        .chain([joined.into(), list.into()])
        .for_each(|bytes| drop(run(bytes)));
    run(gbk(clean)).traced("read as GBK");
}

#[test]
fn a_dot_env() {
    let server = Server::chatting(|_| Answer::says("Action: Finish[ok]"));
    let user = User::of(&server);
    let clean = "THINKLOOP_MAX_STEPS=7\n# 最多七步\nTHINKLOOP_PROVIDER=ollama\n";
    let pasted = [
        "A=1\n\u{feff}THINKLOOP_MAX_STEPS=7",
        "set THINKLOOP_MAX_STEPS=7",
        "$env:THINKLOOP_MAX_STEPS = \"7\"",
    ];
    for bytes in spellings(clean)
        .into_iter()
        .chain([gbk(clean)])
        .chain(pasted.map(Vec::from))
    {
        user.write(".env", bytes);
        user.run(&["Q"]).answered("ok").traced("Step 1/7");
    }
}

#[test]
fn a_settings_file() {
    let server = Server::chatting(|_| Answer::says("Action: Finish[ok]"));
    let user = User::of(&server);
    let clean = "max_steps = 7\n# 最多七步\nprovider = \"ollama\"\n";
    for bytes in spellings(clean).into_iter().chain([gbk(clean)]) {
        user.set(bytes);
        user.run(&["Q"]).answered("ok").traced("Step 1/7");
    }
}

#[test]
fn a_guessed_encoding_is_named_for_each_file() {
    let server = Server::chatting(|_| Answer::says("Action: Finish[ok]"));
    let user = User::of(&server);
    let files = [".env", "persona.txt", "notes.txt"];
    let ask = |bytes: Vec<u8>| {
        files.iter().for_each(|name| user.write(name, &bytes));
        user.set(&bytes);
        user.run(&["--system", "persona.txt", "Read @notes.txt"])
    };
    let text = "# 你是一位耐心的老师，请用简单的中文回答。\n";
    assert!(!ask(text.into()).answered("ok").trace.contains("UTF-8"));
    let ran = ask(gbk(text));
    for name in files.iter().chain(&["config.toml"]) {
        ran.traced(&format!("{name} is not UTF-8, so it is read as GBK"));
    }
    assert_eq!(server.messages(0), server.messages(1));
}

#[test]
fn a_run_file() {
    let (clean, user) = (include_str!("../data/v1/run.jsonl"), User::alone());
    let replay = |bytes| {
        user.write("run.jsonl", bytes);
        user.run(&["replay", "run.jsonl"])
    };
    let expected = replay(clean.into()).trace;
    for bytes in spellings(clean) {
        assert_eq!(replay(bytes).answered("42").trace, expected);
    }
    let spaced = regex::Regex::new("([0-9])T([0-9])")
        .unwrap()
        .replace(clean, "$1 $2")
        .into_owned();
    assert_eq!(replay(spaced.into()).trace, expected);
    replay(gbk(clean)).failed(2, "UTF-8");
}

#[test]
fn a_web_page() {
    let read = |kind: &str, bytes| {
        let page = Answer::bytes(kind, bytes);
        let site = Server::new(move |_| page.clone());
        User::alone().run(&["tool", "ReadWeb", &site.url, "--allow-host", &site.url[7..]])
    };
    let (html, text) = (
        "<title>Paris</title>\n<pre>café\n  北京</pre>\n",
        "Paris\ncafé\n  北京",
    );
    let fenced = "Paris\n```\ncafé\n  北京\n```";
    for (kind, clean) in [
        ("text/html", html),
        ("text/html; charset=utf-8", html),
        ("", html),
        ("text/plain", text),
    ] {
        for bytes in spellings(clean) {
            read(kind, bytes).answered(if clean == html { fenced } else { text });
        }
    }
    read("text/html; charset=gb2312", gbk(html)).answered(fenced);
    read("text/html; charset=ISO-8859-1", html.into()).answered(fenced);
    read("text/html; charset=ISO-8859-1", b"caf\xe9".into()).answered("café");
}
