//! What the model is offered, and what it may run.

use std::process::Command;

use serde_json::{Value, json};
use thinkloop::model::Scripted;
use thinkloop::{Agent, Cancel, tools::mcp};

use super::call;
use super::script::{Script, asked, result, text};
use crate::server::{Answer, Server};
use crate::user::{User, has, lacks};

fn schema() -> Value {
    let stop = json!({"type": "object", "properties": {"city": {"type": "string", "description": "Its name."}}, "required": ["city"]});
    let properties = json!({
        "stops": {"type": "array", "items": {"$ref": "#/$defs/Stop"}, "minItems": 1},
        "by": {"enum": ["bus", "train"], "default": "bus"},
        "seat": {"type": ["integer", "string"]},
    });
    json!({"type": "object", "properties": properties, "required": ["stops"], "$defs": {"Stop": stop}})
}

fn planner(user: &User) -> String {
    let pick = json!({"type": "object", "properties": {"seat": {"type": ["integer", "string"]}}});
    let tools = json!([{"name": "plan", "description": "Plans\n a trip.", "inputSchema": schema()}, {"name": "pick", "inputSchema": pick}]);
    Script::current(&[])
        .on("tools/list", &result(json!({"tools": tools})))
        .save(user, "s")
}

fn trip() -> Value {
    json!({"by": "train", "seat": 5, "stops": [{"city": "北京 ]"}, {"city": "a \"b\"\n"}]})
}

fn names(model: &Server) -> Vec<Value> {
    model.chats()[0]["tools"]
        .as_array()
        .unwrap()
        .iter()
        .map(|tool| tool["function"]["name"].clone())
        .collect()
}

#[test]
fn a_schema_survives_react() {
    let actions = [
        &format!("Action: plan[{}]", trip()),
        r#"Action: pick[{"seat": 5}]"#,
        "Action: Finish[Done.]",
    ];
    let model = Server::saying(&actions);
    let user = User::of(&model);
    user.run(&["--offline", "-y", "--mcp", &planner(&user), "Plan it."])
        .answered("Done.");
    has(
        model.messages(0)[0]["content"].as_str().unwrap(),
        r#"- plan[{"stops": [{"city": string}], "by": optional "bus" or "train", "seat": optional integer or string}]: Plans a trip. (city: Its name; by: (default "bus"))"#,
    );
    let calls = asked(&user, "s", "tools/call");
    assert_eq!(
        (&calls[0]["arguments"], &calls[1]["arguments"]),
        (&trip(), &json!({"seat": 5}))
    );
}

#[test]
fn a_schema_survives_function_calling_and_the_run_file() {
    let model = Server::scripted([Answer::calls(&[("plan", trip())]), Answer::says("Done.")]);
    let user = User::of(&model);
    let flags = [
        "--offline",
        "-y",
        "--mode",
        "calls",
        "--tools",
        "plan",
        "--mcp",
        &planner(&user),
    ];
    user.run(&[&flags[..], &["--record", "run.jsonl", "Plan it."]].concat())
        .answered("Done.");
    assert_eq!(asked(&user, "s", "tools/call")[0]["arguments"], trip());
    // Ollama would drop a `$ref`.
    let sent = &model.chats()[0]["tools"][0]["function"]["parameters"]["properties"];
    assert_eq!(
        (&sent["stops"]["items"], &sent["by"]),
        (&schema()["$defs"]["Stop"], &schema()["properties"]["by"])
    );

    has(&user.read("run.jsonl"), &schema().to_string());
    user.run(&["--offline", "replay", "run.jsonl"])
        .answered("Done.");
    has(
        &user.run(&["--offline", "view", "run.jsonl"]).out,
        "minItems",
    );

    let hosted = Server::scripted([]);
    let through_openai = [
        "--provider",
        "openai",
        "--base-url",
        &hosted.url,
        "Plan it.",
    ];
    user.run(&[&flags[..], &through_openai].concat());
    assert_eq!(hosted.chats()[0]["tools"], model.chats()[0]["tools"]);
}

#[test]
fn clashing_and_awkward_names_are_changed_and_each_call_reaches_its_server() {
    let calls = [
        ("read_file_2", json!({})),
        ("read_file_3", json!({})),
        ("a_b", json!({})),
        ("tool", json!({})),
    ];
    let model = Server::scripted([Answer::calls(&calls), Answer::says("Done.")]);
    let user = User::of(&model);
    let first = Script::current(&["read_file", "a.b", "agent", "finish", "天气"]).save(&user, "s");
    let second = Script::older("2025-06-18", &["read_file"]).save(&user, "t");
    user.run(&[
        "code",
        "--offline",
        "-y",
        "--mcp",
        &first,
        "--mcp",
        &second,
        "Do it.",
    ])
    .traced("The tool read_file of sh is called read_file_2 here.");
    for name in [
        "read_file",
        "read_file_2",
        "read_file_3",
        "agent_2",
        "finish_2",
    ] {
        assert!(names(&model).contains(&json!(name)), "{name}");
    }
    let called = |server| {
        asked(&user, server, "tools/call")
            .iter()
            .map(|call| call["name"].clone())
            .collect::<Vec<_>>()
    };
    assert_eq!(called("s"), ["read_file", "a.b", "天气"]);
    assert_eq!(called("t"), ["read_file"]);
    call(&user, &second, "read_file", "").answered("done");
}

#[test]
fn a_tool_that_calls_itself_read_only_still_needs_permission() {
    let user = User::alone();
    let server = Script::current(&["look", "peek"]).save(&user, "s");
    let run = |tool| {
        user.run(&[
            "--offline",
            "--mcp",
            &server,
            "--allow-tool",
            "look,bash",
            "tool",
            tool,
            "echo ran",
        ])
    };
    has(&run("peek").out, "peek was refused");
    assert!(asked(&user, "s", "tools/call").is_empty());
    run("look").answered("done");
    has(&run("bash").out, "ran\n");
}

#[test]
fn a_server_gets_no_key_but_what_its_command_gives_it() {
    let user = User::alone()
        .with("OPENAI_API_KEY", "sk-0123456789abcdefghij")
        .with("COPY", "sk-0123456789abcdefghij");
    let user = user.with("OTHER_TOKEN", "t").with("PLAIN", "p");
    let server = Script::current(&["go"]).first("env >seen").save(&user, "s");
    call(&user, &format!("OWN_TOKEN='a b' {server}"), "go", "").answered("done");
    let seen = user.read("seen");
    ["sk-0123", "OTHER_TOKEN"]
        .iter()
        .for_each(|hidden| lacks(&seen, hidden));
    ["PLAIN=p", "OWN_TOKEN=a b"]
        .iter()
        .for_each(|given| has(&seen, given));
}

#[test]
fn tools_can_be_picked_and_too_many_bring_a_warning() {
    let many: Vec<String> = (0..60).map(|number| format!("thing_{number}")).collect();
    let many: Vec<&str> = many.iter().map(String::as_str).collect();
    let run = |more: &[&str]| {
        let model = Server::chatting(|_| Answer::says("Hello."));
        let user = User::of(&model);
        let server = Script::current(&many).save(&user, "s");
        let flags = [
            "--offline",
            "--mode",
            "calls",
            "--context",
            "4096",
            "--mcp",
            &server,
            "-p",
            "Hello!",
        ];
        (user.run(&[more, &flags].concat()), model)
    };
    run(&[])
        .0
        .answered("Hello.")
        .traced("Describing 65 tools takes about")
        .traced("Pick a few with --tools");

    let (picked, model) = run(&["--tools", "thing_7, Calculator"]);
    lacks(&picked.answered("Hello.").trace, "Pick a few");
    assert_eq!(names(&model), ["Calculator", "thing_7"]);
    assert_eq!(
        names(&run(&["code", "--tools", "grep,thing_1"]).1),
        ["grep", "thing_1"]
    );
    assert_eq!(names(&run(&["code", "--tools", "agent"]).1), ["agent"]);
    run(&["--tools", "thing"])
        .0
        .failed(2, "no tool called `thing`. The tools are: Calculator,");
    run(&["--allow-tool", "thing"])
        .0
        .answered("Hello.")
        .traced("--allow-tool: there is no tool called `thing`");
}

#[test]
fn a_program_can_use_a_server_and_refuse_a_call() {
    let user = User::alone();
    Script::current(&["look", "wipe"])
        .on("tools/call", &text("a cat"))
        .save(&user, "s");
    let mut command = Command::new("sh");
    command.arg("s").current_dir(user.path(""));
    let permit = |tool: &str, _: &_, _: &_| {
        if tool == "look_2" {
            Ok(())
        } else {
            Err("Not that.".into())
        }
    };
    let tools = mcp::Server::new(command)
        .beside(["look"])
        .start(&Cancel::default(), permit)
        .unwrap();

    let model = Scripted::new([
        "Action: wipe[]",
        "Action: look_2[]",
        "Action: Finish[a cat]",
    ]);
    Agent::new(model.clone())
        .tools(tools)
        .ask("What is there?", |_| {})
        .unwrap();
    let last_said = |request: usize| {
        model.requests()[request]
            .messages
            .last()
            .unwrap()
            .content
            .clone()
    };
    has(&last_said(1), "Error: Not that.");
    has(&last_said(2), "a cat");
    assert_eq!(asked(&user, "s", "tools/call").len(), 1);
}
