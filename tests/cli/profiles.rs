//! Profiles: which one a run gets, what it changes, and what a run file keeps of it.

use serde_json::{Value, json};

use crate::server::{Answer, Server, chunk, done};
use crate::user::{User, has, lacks};

const FINISH: &str = "Action: Finish[ok]";

/// An Ollama that says `show` about its model, and gives these answers.
fn ollama(show: Value, answers: impl IntoIterator<Item = Answer>) -> Server {
    let answers = std::sync::Mutex::new(answers.into_iter().collect::<Vec<_>>().into_iter());
    Server::new(move |request| match &*request.path {
        "/api/show" => Answer::raw(200, &show),
        "/api/tags" => Answer::raw(200, json!({"models": [{"name": "tiny:latest"}]})),
        _ => answers
            .lock()
            .unwrap()
            .next()
            .unwrap_or(Answer::says(FINISH)),
    })
}

fn large_window() -> Value {
    json!({"model_info": {"general.architecture": "g", "g.context_length": 262_144}})
}

fn system(server: &Server, request: usize) -> String {
    server.messages(request)[0]["content"]
        .as_str()
        .unwrap()
        .into()
}

#[test]
fn the_default_follows_the_size_that_ollama_reports_and_the_trace_and_doctor_say_so() {
    for (show, said) in [
        (
            json!({"model_info": {"general.parameter_count": 3_075_098_624_u64}}),
            "small, because Ollama reports 3.0B",
        ),
        (
            json!({"details": {"parameter_size": "360M"}}),
            "small, because Ollama reports 0.3B",
        ),
        (
            json!({"details": {"parameter_size": "4.0B"}}),
            "standard, because Ollama reports 4.0B",
        ),
        (
            json!({"details": {"parameter_size": ""}}),
            "standard, because the model's size is not known",
        ),
    ] {
        let server = ollama(show, []);
        let user = User::of(&server);
        user.run(&["Q"])
            .answered("ok")
            .traced(&format!("Profile: {said}"));
        assert_eq!(
            system(&server, 0).contains("one short sentence"),
            said.starts_with("small")
        );
        has(&user.run(&["doctor", "--offline"]).out, said);
    }
}

#[test]
fn the_standard_prompt_is_short_and_lists_every_tool() {
    let server = Server::saying(&[FINISH, "ok"]);
    let user = User::of(&server);
    user.run(&["Q"]).answered("ok").traced("Action: Finish[ok]");
    lacks(&user.run(&["code", "Q"]).answered("ok").trace, "Finish");
    insta::assert_snapshot!("first_request_standard", system(&server, 0));
    for request in [0, 1] {
        assert!(Value::from(server.messages(request)).to_string().len() < 2400);
    }
    assert_eq!(server.chats()[1]["tools"].as_array().unwrap().len(), 10);
}

#[test]
fn a_printed_profile_works_as_a_file_however_it_is_saved() {
    for name in ["standard", "small"] {
        let server = Server::saying(&[FINISH; 2]);
        let user = User::of(&server);
        let text = user.run(&["profile", name]).out;
        user.write(
            "copy.toml",
            format!("\u{feff}{}", text.replace('\n', "\r\n")),
        );
        user.run(&["--profile", name, "Q"]).answered("ok");
        user.run(&["--profile", "copy.toml", "Q"])
            .answered("ok")
            .traced("Profile: copy.toml, from the command line");
        assert_eq!(server.chats()[0], server.chats()[1]);
    }
}

#[test]
fn a_wrong_key_or_value_is_an_error_that_names_its_line() {
    for (text, line, cause) in [
        ("[ask]\npromt = 'x'", 2, "unknown field `promt`"),
        ("[chat]", 1, "unknown field `chat`"),
        ("[ask]\n\nmode = 'json'", 3, "unknown variant `json`"),
        ("[ask]\nprompt = ' '", 2, "the prompt is empty"),
        ("[ask]\nreact_format = 'Act.'", 2, "needs {tools}"),
        ("[code]\nresult_tokens = 0", 2, "from 100 up"),
        ("[code]\nwithout = ['rut']", 2, "unknown variant `rut`"),
        (
            "[code]\ntools = [\n'bash',\n'Search']",
            4,
            "has no tool `Search`",
        ),
        (
            "[[ask.examples]]\nquestion = 'q'",
            1,
            "missing field `answer`",
        ),
        (
            "[[ask.examples]]\nquestion = 'q'\nanswer = 'a'\nsteps = [{action = 'Search', observation = 'o'}]",
            4,
            "Tool[input]",
        ),
        ("[ask]\nprompt = 'open", 2, "string"),
    ] {
        let user = User::alone();
        user.write("p.toml", text);
        user.run(&["--profile", "p.toml", "Q"])
            .failed(2, &format!("p.toml: line {line}: "))
            .traced(cause);
    }
    User::alone()
        .run(&["--profile", "smal", "Q"])
        .failed(2, "There is no profile `smal`. Give standard, small");
    User::alone()
        .run(&["--profile", "small,standard", "Q"])
        .failed(2, "Give --profile one value");
}

#[test]
fn a_flag_wins_over_the_variable_the_settings_file_and_the_profile() {
    let server = Server::saying(&["ok", FINISH, FINISH, FINISH]);
    let user = User::of(&server);
    user.set("profile = 'mine.toml'");
    let mine = "[ask]\nprompt = 'Be mine.'\nmode = 'calls'\ntools = ['Search']";
    std::fs::write(user.settings_file().with_file_name("mine.toml"), mine).unwrap();
    user.run(&["Q"])
        .answered("ok")
        .traced("mine.toml, from the settings file");
    assert_eq!(
        (
            &*system(&server, 0),
            server.chats()[0]["tools"].as_array().unwrap().len()
        ),
        ("Be mine.", 1)
    );

    user.run(&["--mode", "react", "--tools", "Calculator", "Q"])
        .answered("ok");
    has(&system(&server, 1), "Be mine.\n\nTools:\n- Calculator");
    let user = user.with("THINKLOOP_PROFILE", "small");
    user.run(&["Q"])
        .traced("Profile: small, from THINKLOOP_PROFILE");
    user.run(&["--profile", "small", "--profile", "standard", "Q"])
        .traced("Profile: standard");
}

#[test]
fn a_persona_keeps_the_tools_and_the_format_and_the_settings_file_can_hold_it() {
    let server = Server::saying(&[FINISH, "ok"]);
    let user = User::of(&server);
    user.write("p.txt", "You are a teacher.");
    user.run(&["--system", "p.txt", "Q"]).answered("ok");
    has(
        &system(&server, 0),
        "You are a teacher.\n\nTools:\n- Calculator",
    );
    has(&system(&server, 0), "Action: Tool[input]");

    let system_file = user.path("p.txt").display().to_string();
    user.set(format!("system = '{system_file}'\nmode = 'calls'\nthink = true\ntemperature = 1\nwithout = ['tools']"));
    user.run(&["Q"]).answered("ok");
    let chat = &server.chats()[1];
    assert_eq!(system(&server, 1), "You are a teacher.");
    assert_eq!(
        (
            &chat["think"],
            &chat["options"]["temperature"],
            &chat["tools"]
        ),
        (&json!(true), &json!(1.0), &Value::Null)
    );
}

#[test]
fn a_run_replays_forks_and_continues_after_its_profile_is_gone() {
    let search = "Action: Search[Orlen Bridge]";
    let server = Server::saying(&[search, FINISH, FINISH, FINISH]);
    let user = User::of(&server);
    user.write("p.toml", "[ask]\nprompt = 'Be mine.'\nreply_tokens = 77");
    user.run(&[
        "--profile",
        "p.toml",
        "--offline",
        "--record",
        "r.jsonl",
        "Q",
    ])
    .answered("ok");
    std::fs::remove_file(user.path("p.toml")).unwrap();

    user.run(&["replay", "r.jsonl"])
        .answered("ok")
        .traced("Profile: p.toml");
    user.run(&["replay", "r.jsonl", "--fork", "1", "--observation", "x"])
        .answered("ok");
    user.run(&["-c", "More?"])
        .answered("ok")
        .traced("Profile: p.toml, from the conversation");
    for request in [2, 3] {
        has(&system(&server, request), "Be mine.");
        assert_eq!(server.chats()[request]["options"]["num_predict"], 77);
    }
}

#[test]
fn eval_compares_profiles() {
    let server = Server::chatting(|request| {
        let is_small = request.body.to_string().contains("one short sentence");
        Answer::says(if is_small {
            "Action: Finish[42]"
        } else {
            "Action: Finish[41]"
        })
    });
    let user = User::of(&server);
    user.write("t.jsonl", r#"{"question": "6*7?", "accept": ["42"]}"#);
    let out = user
        .run(&[
            "eval",
            "t.jsonl",
            "--offline",
            "--profile",
            "standard,small",
        ])
        .out;
    has(&out, "| react | standard | 0/1");
    has(&out, "| react | small    | 1/1");
    has(&out, "tiny react small against tiny react standard");
}

#[test]
fn the_standard_coding_agent_reads_a_thousand_lines_at_once_and_keeps_them() {
    let read = || Answer::calls(&[("read_file", json!({"path": "long.py"}))]);
    let list = Answer::calls(&[("list_files", json!({}))]);
    let server = ollama(large_window(), [read(), list, Answer::says("ok")]);
    let user = User::of(&server);
    let text: String = (1..=1000)
        .map(|n| format!("    total_{n} = price(item, count) + tax\n"))
        .collect();
    user.write("long.py", &text);
    user.run(&["code", "go"]).answered("ok");
    assert_eq!(server.chats()[0]["options"]["num_ctx"], 65_536);
    assert!(
        server
            .messages(2)
            .iter()
            .any(|message| message["content"].as_str().unwrap().contains(&text))
    );
}

#[test]
fn an_answer_that_is_cut_is_printed_with_a_notice_and_an_action_that_is_cut_is_not_run() {
    let cut = |text: &str| Answer::lines(&[chunk(text), done("length")]);
    for (mode, reply) in [
        ("calls", "One [two] thr"),
        ("react", "Action: Finish[One [two] thr"),
        ("react", "Final Answer: One [two] thr"),
    ] {
        let server = Server::scripted([cut(reply)]);
        User::of(&server)
            .run(&["--mode", mode, "Q"])
            .answered("One [two] thr")
            .traced("cut this answer short");
    }
    let server = Server::scripted([cut("Action: Calculator[12"), Answer::says(FINISH)]);
    lacks(
        &User::of(&server).run(&["Q"]).answered("ok").trace,
        "Observation",
    );
}

#[test]
fn two_folders_share_all_of_the_prompt_but_its_end() {
    let server = Server::saying(&[FINISH; 2]);
    for name in ["a.txt", "b.txt"] {
        let user = User::of(&server);
        user.write(name, "");
        user.run(&["code", "--profile", "small", "Q"])
            .answered("ok");
    }
    let (first, second) = (server.messages(0), server.messages(1));
    assert!(first.len() > 10);
    assert_eq!(first[..first.len() - 1], second[..second.len() - 1]);
    has(&server.last_said(1), "Files at the start: b.txt\n\nQ");
}

#[test]
fn claude_md_is_read_where_there_is_no_agents_md() {
    let server = Server::saying(&["ok"; 2]);
    let user = User::of(&server);
    user.write("CLAUDE.md", "Use tabs.");
    user.run(&["code", "Q"]).answered("ok");
    user.write("AGENTS.md", "Use spaces.");
    user.run(&["code", "Q"]).answered("ok");
    has(&system(&server, 0), "The project's CLAUDE.md:\nUse tabs.");
    has(&system(&server, 1), "Use spaces.");
    lacks(&system(&server, 1), "Use tabs.");
}

#[test]
fn a_program_gets_the_same_coding_agent_as_the_command() {
    use thinkloop::model::{Ollama, Options};

    let server = Server::saying(&["ok"; 2]);
    let user = User::of(&server);
    user.write("AGENTS.md", "Use tabs.");
    user.write("a.py", "x = 1\n");
    user.run(&["code", "Explain a.py"]).answered("ok");

    let mut options = Options::default();
    options.base_url = Some(server.url.clone());
    let tools = thinkloop::tools::coding(user.path(""), |_| false).unwrap();
    let mut agent = thinkloop::Agent::coding(Ollama::new("tiny", options).unwrap()).tools(tools);
    agent.ask("Explain a.py", |_| {}).unwrap();
    assert_eq!(server.chats()[0], server.chats()[1]);
    has(&server.last_said(1), "x = 1");
}

#[test]
fn a_number_in_code_brings_no_warning() {
    let server = Server::saying(&[
        "Use `listen 443`:\n```\nreturn 301;\n```",
        "It is 443 m tall.",
    ]);
    let user = User::of(&server).with("THINKLOOP_PROFILE", "small");
    lacks(&user.run(&["--mode", "calls", "Q"]).trace, "Warning");
    user.run(&["--mode", "calls", "Q"])
        .traced("no tool gave 443");
}
