//! The parsers, on replies of every shape.

use proptest::prelude::*;

use super::parse;
use crate::protocol::{Decision, Turn};
use crate::{Call, Reply, Spec, Type};

fn specs() -> Vec<Spec> {
    let text = |name, param| Spec::new(name, "").required(param, Type::String, "");
    vec![
        text("Search", "query"),
        text("grep", "pattern").optional("path", Type::String, ""),
        text("write_file", "path").required("content", Type::String, ""),
        Spec::new("GetCurrentTime", "").optional("zone", Type::String, ""),
    ]
}

fn decision(reply: &Reply) -> String {
    match parse(reply, &specs(), true).decision {
        Decision::Finish(answer) => format!("Finish[{answer}]"),
        Decision::Act(calls) => format!("{}[{}]", calls[0].tool, calls[0].input),
        Decision::Malformed(problem) => format!("{problem:?}"),
    }
}

/// Beyond the cases in tests/data/replies.jsonl.
#[test]
fn what_can_mean_only_one_thing_is_accepted_and_the_rest_is_named() {
    for (reply, expected) in [
        (
            "Action: Finish[Use (0, 1] here.]",
            "Finish[Use (0, 1] here.]",
        ),
        (
            "Action: Finish[It is in [0, 1).]",
            "Finish[It is in [0, 1).]",
        ),
        (
            "Action: Finish[Models end with <|im_end|> or </think>.]",
            "Finish[Models end with <|im_end|> or </think>.]",
        ),
        ("Action: Finish[A [ is missing.]", "Finish[A [ is missing.]"),
        ("Action: Finish[It is (-inf, 3].\nThat is", "Unclosed"),
        ("Final Answer: 42\nAction: Finish[42]", "Finish[42]"),
        (
            "Final Answer: 42\n\nQuestion: And now?\nThought: Hm.",
            "Finish[42]",
        ),
        ("Action: Search[5\" nails]", "Search[5\" nails]"),
        (
            "Action: Search['90s music]\nObservation: it's [good]",
            "Search['90s music]",
        ),
        ("Action: grep[']']", "grep[]]"),
        ("Action: Search[{'query': 'tides'}]", "Search[tides]"),
        ("Action: Search[query: tides]", "Search[tides]"),
        ("Action: Search[site=\"a.org\"]", "Search[site=\"a.org\"]"),
        ("Action: Search: tides", "Search[tides]"),
        ("Action: [Search]\nAction Input: tides", "Search[tides]"),
        (
            "Action: functions.Search({\"q\": \"tides\"})",
            "Search[tides]",
        ),
        (
            "Action: grep[{\"path\": \"src\"}]",
            "grep[{\"path\": \"src\"}]",
        ),
        (
            "Action: write_file(path=\"a\", content=\"x\\n\")",
            "write_file[{\"path\":\"a\",\"content\":\"x\\n\"}]",
        ),
        (
            "Action: GetCurrentTime\nAction Input: None",
            "GetCurrentTime[]",
        ),
        ("Action: None\nFinal Answer: Hello!", "Finish[Hello!]"),
        ("**Final Answer: 42**", "Finish[42]"),
        ("```\nThought: ok\nFinal Answer: 42\n```", "Finish[42]"),
        ("Thought: ok\nSearch[tides]", "Search[tides]"),
        (
            "Thought: Done. Action: Finish[no] would be hasty.\nAction: Search[x]",
            "Search[x]",
        ),
        ("Finish[x] is for later.\nAction: Search[x]", "Search[x]"),
        (
            "Thought: I must not write Action: Finish[no] just yet.",
            "OnlyThought",
        ),
        ("Action: None\nObservation: 5\nFinal Answer: 5", "NotACall"),
        ("Action: Finish[It is (0, 1].]", "Finish[It is (0, 1].]"),
        ("Action: Finish[It is (0, 1]]", "Finish[It is (0, 1]]"),
        ("Action: grep[[^]]+]", "grep[[^]]+]"),
        ("Action: grep[\\[dependencies]", "grep[\\[dependencies]"),
        ("Action: Search(15+25)/2", "Search[(15+25)/2]"),
        ("Final Answer: Finish[42]", "Finish[42]"),
        ("Finish: 42", "Finish[42]"),
        ("Action: Finish\n42", "Finish[42]"),
        ("Action: Finish\nFinal Answer: 42", "Finish[42]"),
        (
            "Action: GetCurrentTime (no input needed)",
            "GetCurrentTime[]",
        ),
        ("Action: Use Get\\_Current\\_Time[]", "GetCurrentTime[]"),
        ("Action 2: Search\nAction 2 Input: moon", "Search[moon]"),
        (
            "[THINK]\nAction: Search[sun]\n[/THINK]\nAction: Search[moon]",
            "Search[moon]",
        ),
        (
            "<think>a</think>\n<think>b</think>\nAction: Search[moon]",
            "Search[moon]",
        ),
        (
            "{\"thought\":\"x\",\"action\":\"Search[moon]\"}",
            "Search[moon]",
        ),
        (
            "[TOOL_CALLS] [{\"name\":\"Search\",\"arguments\":{\"query\":\"moon\"}}]",
            "Search[moon]",
        ),
        ("<tool_call>Search[moon]</tool_call>", "Search[moon]"),
        (
            "<tool_call>\n<function=Search>\n<parameter=query>\nmoon\n</parameter>\n</function>",
            "Search[moon]",
        ),
        ("Action: Search「月亮」", "Search[月亮]"),
        ("Search「月亮」\n", "Search[月亮]"),
        (
            "Action: Finish「红楼梦」是曹雪芹写的。",
            "Finish[「红楼梦」是曹雪芹写的。]",
        ),
        ("Search「月亮」也许有用。", "NoAction"),
        (
            "Action: print(Search(\"moon (full)\"))",
            "Search[moon (full)]",
        ),
        (
            "```tool_code\nprint(default_api.Search(query=\"moon\"))\n```",
            "Search[moon]",
        ),
        ("print(GetCurrentTime())", "GetCurrentTime[]"),
        ("print(\"Search(moon)\")", "NoAction"),
        ("print(Search(\"moon\")[0])", "NoAction"),
        ("print(len(\"moon\"))", "NoAction"),
        ("Action: Search\nAction Input:", "NoInput(\"Search\")"),
        ("Action: Search[query]", "Placeholder"),
        ("Action: Finish[<your answer>]", "Placeholder"),
        ("Action: Finish[ ]", "NoInput(\"Finish\")"),
        ("Action: Search", "NoInput(\"Search\")"),
        ("Action: grep[-F \"] and", "Unclosed"),
        ("Action: Search\nAction Input: \"oldest wor", "Unclosed"),
    ] {
        assert_eq!(decision(&Reply::new(reply)), expected, "{reply}");
    }
}

#[test]
fn a_reply_cut_by_length_counts_only_if_its_action_is_closed() {
    let cut = |text: &str| {
        decision(&Reply {
            cut_off: true,
            ..Reply::new(text)
        })
    };
    assert_eq!(cut("Final Answer: The total is 12"), "CutOff");
    assert_eq!(cut("Action: Search[tides]\nAnd then I"), "Search[tides]");
}

#[test]
fn a_native_call_that_nobody_asked_for_is_an_action() {
    assert_eq!(
        decision(&Call::new("search", r#"{"query":"tides"}"#).into()),
        "Search[tides]"
    );
}

proptest! {
    #![proptest_config(crate::seeded())]
    #[test]
    fn tolerance_does_not_change_a_plain_reply(thought in "[b-z好 ,.]{0,30}", input in "[0-9好]{1,5}( \\[[a-z]{0,3}\\])?") {
        let reply = Reply::new(format!("Thought: {thought}\nAction: Search[{input}]\nObservation: [x]"));
        let expected = Turn::new(thought.trim(), Decision::Act(vec![Call::new("Search", input)]));
        prop_assert_eq!(parse(&reply, &specs(), true), expected.clone());
        prop_assert_eq!(parse(&reply, &specs(), false), expected);
    }

    #[test]
    fn an_invented_observation_is_never_part_of_the_thought(
        text in "(Action|Thought|Final Answer| Input|Search|Finish|</?think>|<tool_call>|[\\[\\](){}【】\"'`*:：好\\\\ \n]){0,25}"
    ) {
        let reply = Reply::new(format!("{text}\nObservation: invented"));
        prop_assert!(!parse(&reply, &specs(), true).thought.contains("invented"));
        prop_assert!(!crate::protocol::react::preview::preview(&reply.content).thought.contains("invented"));
    }
}
