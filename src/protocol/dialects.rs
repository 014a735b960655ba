//! Parses the tool-call markup of each model family. You can skip this file on a first reading.
//!
//! The server should convert this markup to a call. A server that does not know the family leaves
//! the markup in the text. Both protocols then call this file.

use std::sync::LazyLock;

use regex::Regex;
use serde_json::{Map, Value};

use super::json_call;
use crate::text::{is_in_a_fence, pattern};
use crate::{Call, Reply};

/// How the arguments are written.
enum Arguments {
    Json,
    /// JSON with bare keys, and `<|"|>` for a quote.
    Gemma,
    /// A match of this pattern for each key and its value.
    Pairs(&'static str),
}

/// Each pattern matches one call, with its `name` and its `arguments`. Hermes, Llama and Granite
/// write plain JSON, which `json_call.rs` parses.
const DIALECTS: [(&str, Arguments); 9] = [
    // Gemma 4
    (
        r"<\|tool_call>\s*call:(?<name>[^\s{]+)(?<arguments>\{.*?\})\s*(?:<tool_call\|>|$)",
        Arguments::Gemma,
    ),
    // gpt-oss
    (
        r"(?:<\|start\|>assistant ?)?(?:<\|channel\|>\w+ )?to=(?:functions\.)?(?<name>[\w-]+)[^{]*?<\|message\|>(?<arguments>.*?)(?:<\|call\|>|<\|end\|>|$)",
        Arguments::Json,
    ),
    // GLM
    (
        r"<tool_call>\s*(?<name>[\w.-]+)\s*(?<arguments>(?:<arg_key>.*?)?)</tool_call>",
        Arguments::Pairs(r"<arg_key>(.*?)</arg_key>\s*<arg_value>(.*?)</arg_value>"),
    ),
    // Llama's second form
    (
        r"<function=(?<name>[^>]+)>(?<arguments>\{.*?\})\s*</function>",
        Arguments::Json,
    ),
    // Qwen
    (
        r"<function=(?<name>[^>]+)>(?<arguments>.*?)</function>",
        Arguments::Pairs(r"<parameter=([^>]+)>\n?(.*?)\n?</parameter>"),
    ),
    // Mistral
    (
        r"\[TOOL_CALLS\](?<name>[\w-]+)(?:\[ARGS\])?(?<arguments>\{.*?\})\s*(?:(?<next>\[TOOL_CALLS\])|$)",
        Arguments::Json,
    ),
    // Kimi
    (
        r"<\|tool_call_begin\|>\s*(?:functions\.)?(?<name>[\w-]+)[:0-9\s]*<\|tool_call_argument_begin\|>(?<arguments>.*?)<\|tool_call_end\|>",
        Arguments::Json,
    ),
    // DeepSeek
    (
        r"<｜tool▁call▁begin｜>(?:function<｜tool▁sep｜>)?(?<name>[\w-]+)(?:<｜tool▁sep｜>|\s*```json)(?<arguments>.*?)(?:```)?\s*<｜tool▁call▁end｜>",
        Arguments::Json,
    ),
    // MiniMax, and DeepSeek's second form
    (
        r#"<(?:｜DSML｜)?invoke name="(?<name>[^"]+)">(?<arguments>.*?)</(?:｜DSML｜)?invoke>"#,
        Arguments::Pairs(r#"parameter name="([^"]+)"[^>]*>(.*?)</(?:｜DSML｜)?parameter>"#),
    ),
];

static CALLS: LazyLock<Vec<Regex>> = LazyLock::new(|| {
    DIALECTS
        .iter()
        .map(|(call, _)| pattern(&format!(r"(?s)^{}", ascii(call))))
        .collect()
});
/// What may stand around and between calls.
static WRAPPING: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"^(?:\s+|[;,]|\[TOOL_CALLS\]|</s>|<[|｜][^<>\s]*>|</?[a-zA-Z:｜]*(?:tool|function)_calls?>)",
    )
});
/// The tokens that start a call.
static MARKUP: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"<\|?(?:[a-z]+:)?(?:tool|function)_call|<\|python_tag|<function=|\[TOOL_CALLS\]|<｜(?:tool|DSML)|<invoke name|(?:<\|start\|>assistant ?)?<\|channel\|>[a-z]+ to=|<\|start\|>assistant to=",
    )
});

/// Replaces `\w` with its ASCII form. Unicode classes are slow to compile, and a tool's name is
/// ASCII.
fn ascii(source: &str) -> String {
    source
        .replace(r"[\w", "[A-Za-z0-9_")
        .replace(r"\w", "[A-Za-z0-9_]")
}

/// The text before the calls in `reply`, and the calls. A model may also leave a call in its
/// thinking.
pub fn calls(reply: &Reply) -> Option<(String, Vec<Call>)> {
    match without_reasoning(&reply.content) {
        "" => {
            let (_, calls) =
                at_the_end(&reply.thinking.text).or_else(|| at_the_end(&reply.content))?;
            Some((String::new(), calls))
        }
        text => at_the_end(text),
    }
}

/// Calls must end the text. If the text continues after a call, the call is only quoted.
fn at_the_end(text: &str) -> Option<(String, Vec<Call>)> {
    let start = markup(text)?;
    Some((text[..start].trim_end().into(), read_all(&text[start..])?))
}

/// Whether `text` has call markup that is not quoted. Use this after `calls` has found no valid
/// call.
pub fn has_broken_call(text: &str) -> bool {
    let starts_a_line = |at: usize| at == 0 || text[..at].ends_with(['\n', '.', '。', '>']);
    markup(text).is_some_and(starts_a_line)
}

/// Where the first markup starts that is not quoted as code.
fn markup(text: &str) -> Option<usize> {
    let is_quoted = |at: usize| {
        let line = text[..at].rsplit('\n').next().unwrap_or_default();
        line.matches('`').count() % 2 == 1 || line.starts_with("> ") || is_in_a_fence(text, at)
    };
    // The limit keeps the cost linear for a reply that is full of markup.
    MARKUP
        .find_iter(text)
        .take(200)
        .map(|found| found.start())
        .find(|at| !is_quoted(*at))
}

/// The calls in `text`, if it holds nothing else.
fn read_all(mut text: &str) -> Option<Vec<Call>> {
    let mut calls = Vec::new();
    while !text.is_empty() {
        match read_marked(text).or_else(|| json_call::read(text)) {
            Some((more, rest)) => {
                calls.extend(more);
                text = rest;
            }
            None => text = &text[WRAPPING.find(text)?.end()..],
        }
    }
    (!calls.is_empty()).then_some(calls)
}

fn read_marked(text: &str) -> Option<(Vec<Call>, &str)> {
    let (found, arguments) = CALLS
        .iter()
        .zip(&DIALECTS)
        .find_map(|(call, (_, form))| Some((call.captures(text)?, form)))?;
    let input = match arguments {
        Arguments::Json => found["arguments"].trim().to_string(),
        Arguments::Gemma => from_gemma(&found["arguments"]),
        Arguments::Pairs(pair) => {
            let pair = pattern(&format!("(?s){pair}"));
            let pairs = pair
                .captures_iter(&found["arguments"])
                .map(|pair| (pair[1].trim().into(), pair[2].into()));
            Value::Object(pairs.collect::<Map<_, _>>()).to_string()
        }
    };
    let end = found
        .name("next")
        .map_or(found[0].len(), |next| next.start());
    Some((vec![Call::new(found["name"].trim(), input)], &text[end..]))
}

fn from_gemma(arguments: &str) -> String {
    static KEY: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"([{,]\s*)([A-Za-z_][A-Za-z0-9_-]*)\s*:"));
    // Every second piece is the inside of a string.
    let pieces = arguments.split("<|\"|>").enumerate();
    let as_json = |(at, piece): (usize, &str)| match at % 2 {
        0 => KEY.replace_all(piece, "$1\"$2\":").into_owned(),
        _ => Value::from(piece).to_string(),
    };
    pieces.map(as_json).collect()
}

/// Removes the reasoning that a server left at the start of `text`. Unclosed reasoning is kept.
pub fn without_reasoning(text: &str) -> &str {
    let text = text.trim();
    // gpt-oss writes in channels. Only the last channel can be the reply.
    if text.starts_with("<|channel|>") || text.starts_with("<|start|>") {
        let last = text
            .trim_end_matches("<|end|>")
            .rsplit("<|end|>")
            .next()
            .unwrap_or(text);
        return match last.split_once("<|message|>") {
            Some((head, said)) if head.contains("final") => {
                said.trim_end_matches("<|return|>").trim()
            }
            Some((head, _)) if !head.contains("to=") => "",
            _ => &text[text.find("<|end|>").map_or(0, |at| at + "<|end|>".len())..],
        };
    }
    let tags = [
        ("<think>", "</think>"),
        ("<thinking>", "</thinking>"),
        ("[THINK]", "[/THINK]"),
        ("<|channel>", "<channel|>"),
    ];
    let mut rest = text;
    while let Some((_, after)) = tags
        .iter()
        .find_map(|(open, close)| rest.strip_prefix(open)?.split_once(close))
    {
        rest = after.trim_start();
    }
    if rest.len() < text.len() {
        return rest;
    }
    // Some chat templates write the opening tag, so the reply has only the closing tag. But an
    // answer may also mention that tag.
    let Some((before, after)) = text.split_once("</think>") else {
        return text;
    };
    let is_quoted = before.contains("<think>") || before.matches('`').count() % 2 == 1;
    let is_in_a_sentence = before.trim_end_matches(' ').len() < before.len()
        && !before.trim_end_matches(' ').ends_with(['\n', '.', '。'])
        && !after.lines().next().unwrap_or_default().trim().is_empty();
    if is_quoted || is_in_a_sentence {
        text
    } else {
        after.trim_start()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_dialect_gives_the_same_two_calls() {
        let twice = |call: &str, between: &str| {
            call.replace("SUM", "1+2") + between + &call.replace("SUM", "3*4")
        };
        for text in [
            twice(r#"<|tool_call>call:Add{sum:<|"|>SUM<|"|>}<tool_call|>"#, "")
                + "<|tool_response>",
            twice(
                "<tool_call>Add\n<arg_key>sum</arg_key>\n<arg_value>SUM</arg_value>\n</tool_call>",
                "\n",
            ),
            twice(
                "<tool_call>\n<function=Add>\n<parameter=sum>\nSUM\n</parameter>\n</function>\n</tool_call>",
                "\n",
            ),
            twice(
                r#"<tool_call>{"name": "Add", "arguments": {"sum":"SUM"}}</tool_call>"#,
                "\n",
            ),
            twice(r#"<function=Add>{"sum":"SUM"}</function>"#, ""),
            "<|python_tag|>".to_string()
                + &twice(r#"{"name": "Add", "parameters": {"sum":"SUM"}}"#, "; "),
            twice(r#"[TOOL_CALLS]Add[ARGS]{"sum":"SUM"}"#, ""),
            twice(
                r#"<|tool_call_begin|>functions.Add:0<|tool_call_argument_begin|>{"sum":"SUM"}<|tool_call_end|>"#,
                "",
            ),
            twice(
                r#"<｜tool▁call▁begin｜>Add<｜tool▁sep｜>{"sum":"SUM"}<｜tool▁call▁end｜>"#,
                "",
            ) + "<｜tool▁calls▁end｜>",
            twice(
                r#"<invoke name="Add"><parameter name="sum">SUM</parameter></invoke>"#,
                "\n",
            ),
            "<|channel|>analysis<|message|>Hm.<|end|>".to_string()
                + &twice(
                    r#"<|start|>assistant<|channel|>commentary to=functions.Add json<|message|>{"sum":"SUM"}<|call|>"#,
                    "",
                ),
        ] {
            let expected =
                [r#"{"sum":"1+2"}"#, r#"{"sum":"3*4"}"#].map(|input| Call::new("Add", input));
            let found = calls(&Reply::new(&text));
            assert_eq!(found, Some((String::new(), expected.to_vec())), "{text}");
        }
    }

    #[test]
    fn gemmas_arguments_keep_their_types_and_their_quotes() {
        let arguments = r#"{text:<|"|>a, b: "c"<|"|>,lines:[1,2],more:{all:true}}"#;
        assert_eq!(
            from_gemma(arguments),
            r#"{"text":"a, b: \"c\"","lines":[1,2],"more":{"all":true}}"#
        );
    }

    #[test]
    fn reasoning_is_removed_but_a_mention_of_its_tag_is_kept() {
        for text in [
            "Hm.\n</think>\n\nHi",
            "Hm.</think>Hi",
            "<|channel>thought\nHm.<channel|>Hi",
            "```\nx\n```\n</think>Hi",
        ] {
            assert_eq!(without_reasoning(text), "Hi");
        }
        assert_eq!(
            without_reasoning(
                "<|channel|>analysis<|message|>Hm.<|end|><|start|>assistant<|channel|>final<|message|>Hi"
            ),
            "Hi"
        );
        for text in [
            "It ends with </think> there.",
            "Use `</think>`",
            "```\n</think>\n```",
            "Put <think>a</think>\nfirst",
        ] {
            assert_eq!(without_reasoning(text), text);
        }
    }
}
