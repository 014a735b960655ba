//! `--mode calls` and `--compare`.

use serde_json::{Value, json};

use crate::server::{Answer, Server, done};
use crate::user::{User, has, lacks};

const CALLS: [&str; 3] = ["--mode", "calls", "What is 17 times 23?"];

#[test]
fn every_call_is_paired_with_its_result_in_order() {
    let calls = [
        ("Calculator", json!({"expression": "17*23"})),
        ("Translate", json!({"text": "x"})),
        ("GetWeather", json!({"city": ["Oslo"]})),
        ("Calculator", json!({"expression": "17 * 23"})),
    ];
    let server = Server::scripted([Answer::calls(&calls), Answer::says("It is 391.")]);
    insta::assert_snapshot!(
        User::of(&server)
            .run(&CALLS)
            .answered("It is 391.")
            .steady_trace()
    );

    let schema = &server.chats()[0]["tools"][0]["function"];
    assert_eq!(
        (&schema["name"], &schema["parameters"]["required"]),
        (&json!("Calculator"), &json!(["expression"]))
    );
    let messages = server.messages(1);
    let (turn, results) = messages[messages.len() - 5..].split_first().unwrap();
    assert_eq!(turn["tool_calls"].as_array().unwrap().len(), 4);
    has(results[0]["content"].as_str().unwrap(), "= 391");
    for (call, result) in turn["tool_calls"].as_array().unwrap().iter().zip(results) {
        assert!(call["function"]["arguments"].is_object() && call["id"].is_string());
        assert_eq!(
            (
                &result["role"],
                &result["tool_call_id"],
                &result["tool_name"]
            ),
            (&json!("tool"), &call["id"], &call["function"]["name"])
        );
    }
}

#[test]
fn an_empty_reply_and_a_cut_call_are_malformed() {
    let call = json!({"message": {"tool_calls": [{"function": {"name": "Calculator", "arguments": {"expression": "17*2"}}}]}});
    let server = Server::scripted([
        Answer::says(""),
        Answer::lines(&[call, done("length")]),
        Answer::says("No idea."),
    ]);
    let broken = Server::saying(&[
        "Let me see.\n<tool_call>{\"name\": \"Calculator\", oops}</tool_call>",
        "No idea.",
    ]);
    User::of(&broken)
        .run(&CALLS)
        .answered("No idea.")
        .traced("not valid JSON");
    lacks(
        &User::of(&server)
            .run(&CALLS)
            .answered("No idea.")
            .traced("was empty")
            .traced("cut off")
            .trace,
        "Observation",
    );
}

#[test]
fn a_call_written_as_text_is_run_but_a_quoted_one_is_not() {
    let call = r#"{"name": "Calculator", "arguments": {"expression": "17*23"}}"#;
    let texts = [
        format!("<tool_call>[{call}]</tool_call>"),
        format!("Sure:\n<|python_tag|>{call}"),
    ];
    for text in texts {
        let server = Server::saying(&[&text, "391"]);
        User::of(&server).run(&CALLS).answered("391");
        let messages = server.messages(1);
        assert_eq!(
            messages[messages.len() - 2]["tool_calls"][0]["function"]["arguments"],
            json!({"expression": "17*23"}),
            "{text}"
        );
    }
    for answer in [
        call.into(),
        format!("You could send\n{call}\nto get it."),
        format!("It looks like this:\n```json\n{call}\n```"),
        format!("Qwen writes:\n```xml\n<tool_call>{call}</tool_call>\n```"),
        format!("Qwen writes:\n~~~\n<tool_call>{call}</tool_call>"),
        format!("Qwen writes `so: <tool_call>{call}</tool_call>`"),
        format!("> <tool_call>{call}</tool_call>"),
        "Calculator(\"17*23\")".into(),
        "It writes:\nThought: I need it.\nAction: Calculator[6*7]".into(),
    ] {
        User::of(&Server::saying(&[&answer]))
            .run(&CALLS)
            .answered(&answer);
    }
}

#[test]
fn compare_shows_both_traces_and_their_costs() {
    let server = Server::saying(&["Action: Calculator[1+1]", "Action: Finish[two]", "Two."]);
    let ran = User::of(&server).run(&["--compare", "Q"]);
    has(&ran.answered("two\nTwo.").trace, "=== --mode calls ===");
    has(&ran.trace, "react      2            200         20");
    has(&ran.trace, "calls      1            100         10");
    let second: &Value = &server.chats()[2];
    assert!(second["tools"].is_array());
    lacks(&second.to_string(), "Finish[two]");
}
