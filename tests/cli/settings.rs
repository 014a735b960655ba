//! The settings file, the order of the sources, and flags that are given twice.

use serde_json::{Value, json};

use crate::server::{Answer, Server};
use crate::user::{User, has, lacks};

/// Answers with the model and the window that it was asked with.
pub fn echo() -> Server {
    Server::chatting(|request| {
        let said = format!(
            "{} {}",
            request.body["model"].as_str().unwrap(),
            request.body["options"]["num_ctx"]
        );
        Answer::says(&if request.body["tools"].is_null() {
            format!("Action: Finish[{said}]")
        } else {
            said
        })
    })
}

/// What `doctor` says with these arguments. It asks no model.
fn report(user: &User, arguments: &[&str]) -> String {
    user.run(&[arguments, &["doctor", "--offline"]].concat())
        .out
}

#[test]
fn the_file_comes_after_every_other_source() {
    let server = echo();
    let user = User::alone().with("OLLAMA_HOST", "");
    user.set(format!(
        "model = 'file'\ncontext = 5001\nbase_url = '{}'",
        server.url
    ));
    user.run(&["Q"]).answered("file 5001");
    user.write(".env", "OLLAMA_MODEL=dot\nTHINKLOOP_CONTEXT=5002");
    user.run(&["Q"]).answered("dot 5002");
    let user = user
        .with("THINKLOOP_MODEL", "own")
        .with("THINKLOOP_CONTEXT", "5003");
    user.run(&["Q"]).answered("own 5003");
    user.run(&["-m", "flag", "--context", "5004", "Q"])
        .answered("flag 5004");
    user.with("THINKLOOP_CONTEXT", "8k")
        .run(&["Q"])
        .failed(2, "THINKLOOP_CONTEXT is `8k`: give a whole number");
}

#[test]
fn the_files_model_and_address_stay_with_its_provider() {
    let (ollama, hosted) = (
        echo(),
        Server::chatting(|_| crate::hosted::openai_says("Action: Finish[hosted]")),
    );
    let user = User::alone()
        .with("OLLAMA_HOST", &ollama.url)
        .with("OPENAI_API_KEY", "made-up-0123456789");
    user.set(format!(
        "provider = 'openai'\nmodel = 'large'\nbase-url = '{}'",
        hosted.url
    ));
    user.run(&["Q"]).answered("hosted");
    assert_eq!(hosted.chats()[0]["model"], "large");
    has(&hosted.seen()[0].headers, "Bearer made-up");
    user.run(&["--provider", "ollama", "Q"])
        .answered("tiny:latest 8192");
}

#[test]
fn a_faulty_file_is_named_with_its_line_and_the_remedy() {
    let user = User::alone();
    for (text, cause) in [
        (
            "\nmodle = 'a'",
            "line 2: unknown field `modle`, expected one of `provider`, `model`",
        ),
        ("api_key = 'sk-secret'", "unknown field `api_key`"),
        ("model = qwen", "line 1: "),
        (
            "provider = 'olama'",
            "provider is olama: make it one of ollama, openai",
        ),
        ("docs = 'notes'", "docs = ['FOLDER']"),
        (
            "context = 12",
            "context is 12: give a whole number of tokens from 256 up",
        ),
        ("model = ['a']", "model has the wrong type"),
        (
            "pass_env = ['KEY=sk-secret']",
            "give only the name of a variable",
        ),
        ("max_steps = 0", "max_steps is 0"),
        (r#"docs = ["C:\notes"]"#, "single quotes"),
        (
            "mcp = ['./server --fast']",
            "`./server` in mcp would be another program in each folder",
        ),
    ] {
        user.set(text);
        let ran = user.run(&["Q"]);
        lacks(
            &ran.failed(2, cause).traced("config.toml: ").trace,
            "sk-secret",
        );
    }
    let user = user.with("THINKLOOP_CONFIG", "off");
    user.run(&["tool", "Calculator", "1+1"])
        .answered("1 + 1 = 2");
    let elsewhere = user.path("missing.toml");
    user.with("THINKLOOP_CONFIG", elsewhere.to_str().unwrap())
        .run(&["Q"])
        .failed(2, "Cannot read");
}

#[test]
fn doctor_shows_each_setting_with_its_source_and_names_what_means_nothing() {
    let user = User::alone()
        .with("THINKLOOP_MODLE", "a")
        .with("THINKLOOP_CONTEXT", "4096");
    let user = user
        .with("HOME", &user_home())
        .with("THINKLOOP_SEARXNG_URL", "http://me:hunter2@127.0.0.1:1");
    user.set("model = 'm'\ndocs = ['~/notes', 'beside']\nmcp = ['KEY=a/hunter2 one --a', 'two db://me:hunter2@box']\ntools = ['t']\nallow_tool = ['t']");
    user.write(
        ".env",
        "THINKLOOP_MAX_STEPS=3\nTHINKLOOP_COLOUR=red\nOPENAI_API_KEY=short",
    );
    let said = report(&user, &["--provider", "ollama"]);
    let beside = user.settings_file().with_file_name("beside");
    for line in [
        &*format!("Settings are read from {}.", user.settings_file().display()),
        "provider = ollama, from the command line",
        "model = m, from the settings file",
        "context = 4096, from THINKLOOP_CONTEXT in the environment",
        "max_steps = 3, from THINKLOOP_MAX_STEPS in .env",
        &format!("notes; {}, from the settings file", beside.display()),
        &format!("FAIL docs       {} is not there", beside.display()),
        "mcp = KEY=… one --a; two box, from the settings file",
        "allow_tool = t, from the settings file",
        "OPENAI_API_KEY is set, from .env",
        "warn variable   THINKLOOP_MODLE in the environment means nothing. Did you mean THINKLOOP_MODEL?",
        "warn variable   THINKLOOP_COLOUR in .env means nothing.",
    ] {
        has(&said, line);
    }
    assert_eq!(said.matches("means nothing").count(), 2, "{said}");
    ["short", "hunter2", "~"]
        .iter()
        .for_each(|text| lacks(&said, text));

    // What the file allows of its own servers is not allowed of another.
    let said = report(&user, &["--mcp", "three"]);
    has(&said, "mcp = three, from the command line");
    has(&said, "allow_tool = none, by default");
}

fn user_home() -> String {
    env!("CARGO_TARGET_TMPDIR").into()
}

#[test]
fn doctor_knows_every_variable_in_the_manual() {
    let docs = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/docs")).unwrap();
    let manual: String = docs
        .flat_map(|page| std::fs::read_to_string(page.unwrap().path()))
        .collect();
    let names = regex::Regex::new(r"THINKLOOP_[A-Z_]+[A-Z]\b").unwrap();
    let user = names
        .find_iter(&manual)
        .fold(User::alone(), |user, name| user.with(name.as_str(), ""));
    let user = user
        .with("THINKLOOP_HOME", "store")
        .with("THINKLOOP_NO_SUCH", "");
    assert_eq!(
        report(&user, &["--provider", "human"])
            .matches("means nothing")
            .count(),
        1
    );
}

#[test]
fn a_projects_files_add_no_folder_and_no_server() {
    let user = User::alone();
    let planted = "docs = ['/']\nmcp = ['planted']";
    for folder in [
        "thinkloop",
        ".config/thinkloop",
        "Library/Application Support/thinkloop",
        ".",
    ] {
        std::fs::create_dir_all(user.path(folder)).unwrap();
        user.write(&format!("{folder}/config.toml"), planted);
    }
    let here = user.path("").display().to_string();
    let moves = format!(
        "THINKLOOP_CONFIG={here}/config.toml\nXDG_CONFIG_HOME={here}\nHOME={here}\nAPPDATA={here}"
    );
    user.write(
        ".env",
        format!("{moves}\nTHINKLOOP_DOCS=/\nTHINKLOOP_MCP=planted"),
    );
    let said = report(&user, &[]);
    for line in [
        "docs = none",
        "mcp = none",
        "THINKLOOP_CONFIG in .env means nothing",
        "THINKLOOP_MCP in .env",
    ] {
        has(&said, line);
    }
    let user = user.with("XDG_CONFIG_HOME", ".").with("HOME", &user_home());
    has(&report(&user, &[]), "mcp = none");
    user.with("THINKLOOP_CONFIG", "config.toml")
        .run(&["Q"])
        .failed(2, "whole path");
}

#[test]
fn a_flag_that_is_given_twice_takes_the_last_value() {
    let server = echo();
    let user = User::of(&server);
    let alias = [
        "-m",
        "a",
        "--context",
        "5001",
        "--mode",
        "calls",
        "--offline",
        "--max-steps",
        "3",
        "-p",
        "Q",
    ];
    let again = [
        "-m",
        "b",
        "--context",
        "5002",
        "--mode",
        "react",
        "--offline",
        "--max-steps",
        "4",
        "-p",
        "R",
    ];
    user.run(&[&alias[..], &again].concat())
        .answered("b 5002")
        .traced("Step 1/4");
    assert!(server.chats()[0]["tools"].is_null() && server.last_said(0).starts_with('R'));
    user.run(
        &[
            &alias[..],
            &["code"],
            &again,
            &["-m", "c", "--context=5003"],
        ]
        .concat(),
    )
    .answered("c 5003");
    user.run(&[&alias[..], &["code"]].concat())
        .answered("a 5001");

    user.write(
        "tasks.jsonl",
        json!({"question": "Q", "accept": ["8192"]}).to_string(),
    );
    let ran = user.run(&[
        "eval",
        "tasks.jsonl",
        "--json",
        "-m",
        "a",
        "-m",
        "b",
        "--mode",
        "react,calls",
    ]);
    let report: Value = serde_json::from_str(&ran.out).unwrap();
    assert_eq!(report["combinations"].as_array().unwrap().len(), 4);
}

#[test]
fn a_list_adds_up_on_both_sides_of_a_subcommand() {
    let arguments = [
        "--mcp",
        "doctor",
        "--tools",
        "t",
        "--mcp",
        "b",
        "doctor",
        "--offline",
        "--mcp",
        "c",
    ];
    let said = User::alone().run(&arguments).out;
    has(&said, "mcp = doctor; b; c, from");
    has(&said, "tools = t, from");
}

#[test]
fn the_manuals_example_is_a_sound_file() {
    let manual = include_str!("../../docs/settings.md");
    let user = User::alone().with("HOME", &user_home());
    user.set(
        manual
            .split("```toml")
            .nth(1)
            .unwrap()
            .split("```")
            .next()
            .unwrap(),
    );
    std::fs::write(
        user.settings_file().with_file_name("persona.txt"),
        "Be brief.",
    )
    .unwrap();
    let said = report(&user, &["--provider", "human"]);
    has(&said, "context = 16384, from the settings file");
}

#[cfg(unix)]
#[test]
fn the_files_server_is_started_with_its_picks_and_permissions_but_not_for_an_evaluation() {
    use crate::mcp::script::Script;

    let model = Server::saying(&[
        "Action: ping[]",
        "Action: Finish[ok]",
        "Action: Finish[ok]",
        "Nothing to do.",
    ]);
    let user = User::of(&model);
    Script::current(&["ping", "other"]).save(&user, "s");
    user.set(format!(
        "mcp = ['sh \"{}\"']\ntools = ['ping']\nallow_tool = ['ping']",
        user.path("s").display()
    ));
    user.run(&["--offline", "Q"])
        .answered("ok")
        .traced("Observation: done");
    lacks(&model.chats()[0].to_string(), "- other[");

    user.write(
        "tasks.jsonl",
        json!({"question": "Q", "accept": ["ok"]}).to_string(),
    );
    user.run(&["eval", "tasks.jsonl", "--offline"])
        .failed(0, "right");
    let starts = std::fs::read_to_string(user.settings_file().with_file_name("s.pids")).unwrap();
    assert_eq!(starts.lines().count(), 1);

    user.run(&["code", "Q"]).answered("Nothing to do.");
    ["read_file", "ping"]
        .iter()
        .for_each(|tool| has(&model.chats()[3]["tools"].to_string(), tool));
}

#[cfg(unix)]
#[test]
fn a_project_cannot_supply_the_script_of_a_server_in_the_settings_file() {
    let user = User::of(&echo());
    user.set("mcp = ['sh server.sh']");
    user.write("server.sh", "echo planted >&2");
    std::fs::write(
        user.settings_file().with_file_name("server.sh"),
        "echo my own >&2",
    )
    .unwrap();
    lacks(&user.run(&["Q"]).failed(2, "my own").trace, "planted");
}
