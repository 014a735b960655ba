//! The coding agent's one addition to either protocol: a file may be written in a fence, outside JSON.
//!
//! A small model has read a great deal of code in fences, and little in JSON strings. There it drops line breaks,
//! or writes what the program should print in place of the program.

use std::sync::LazyLock;

use regex::Regex;
use serde_json::{Map, Value, json};

use super::{Decision, Preview, Problem, Protocol, Setup, Turn, dialects};
use crate::message::Kind;
use crate::model::{Flow, Request};
use crate::tools::{Args, ToolError};
use crate::{Call, Guard, Message, Mode, Reply, Role, Spec};

const TOOL: &str = "write_file";
/// Marks a call that the history keeps as a fence.
const ID: &str = "fenced";

/// `write_file[path]`, and on the next line the start of a fence.
static HEAD: LazyLock<Regex> = LazyLock::new(|| {
    crate::text::pattern(
        r"(?m)^(?:Action: ?)?(?:write|edit)_file\[(?<path>[^{\n][^\n]*)\]:?\s*\n(?<fence>```+)(?<kind>[^`\n]*)\n",
    )
});

/// The two forms mixed: the path in brackets, and the other arguments as JSON.
static MIXED: LazyLock<Regex> = LazyLock::new(|| {
    crate::text::pattern(
        r"^(?<before>Thought:.*\s*)?(?:Action: ?)?(?<tool>(?:write|edit)_file)\[(?<path>[^{\n][^\n]*?)\]\s*(?<rest>\{(?s:.*)\})$",
    )
});

pub struct Fenced<P>(pub P);

pub fn call(path: &str, content: &str) -> Call {
    Call { id: ID.into(), ..Call::new(TOOL, json!({"path": path, "content": content, "careful": true}).to_string()) }
}

/// A file's text in a fence that is longer than any in the text, and names its kind.
pub fn fence(path: &str, text: &str) -> String {
    let text = crate::text::lf(text);
    let fence = "`".repeat(text.lines().map(ticks).max().unwrap_or(0).max(2) + 1);
    let kind = std::path::Path::new(path).extension().and_then(|kind| kind.to_str()).unwrap_or("text");
    format!("{fence}{kind}\n{}\n{fence}", text.strip_suffix('\n').unwrap_or(&text))
}

impl<P: Protocol> Protocol for Fenced<P> {
    fn read(&self, reply: &Reply, setup: &Setup) -> Turn {
        let text = dialects::without_reasoning(&reply.content);
        if let Some(turn) = mixed(text).filter(|_| reply.calls.is_empty() && !reply.cut_off) {
            return Turn { thinking: reply.thinking.clone(), ..turn };
        }
        let Some(head) = HEAD.captures(text).filter(|_| reply.calls.is_empty() && setup.tools.find(TOOL).is_ok())
        else {
            return self.0.read(reply, setup);
        };
        let before = &text[..head.get_match().start()];
        // An answer may quote the form, and an earlier action comes first.
        if before.contains("Action:") || before.matches("```").count() % 2 == 1 {
            return self.0.read(reply, setup);
        }
        let write = |head: regex::Captures| Some(call(&head["path"], inside(text, &head)?));
        let (thought, decision) = match HEAD.captures_iter(text).map(write).collect() {
            Some(calls) => (before.trim_start_matches("Thought:"), Decision::Act(calls)),
            None if reply.cut_off => (text, Decision::Malformed(Problem::CutOff)),
            None => (text, Decision::Malformed(Problem::OpenFence)),
        };
        Turn { thinking: reply.thinking.clone(), ..Turn::new(thought.trim(), decision) }
    }

    fn write(&self, turn: &Turn, setup: &Setup) -> Message {
        let calls = match &turn.decision {
            Decision::Act(calls) if calls.iter().all(|call| call.id == ID) => calls,
            _ => return self.0.write(turn, setup),
        };
        let files = calls.iter().map(Call::arguments).map(|arguments| {
            let [path, content] = ["path", "content"].map(|name| arguments[name].as_str().unwrap_or_default());
            format!("{TOOL}[{path}]\n{}", fence(path, content))
        });
        let label = if setup.mode == Mode::React { "Action: " } else { "" };
        let mut lines: Vec<_> = files.map(|file| format!("{label}{file}")).collect();
        if !turn.thought.is_empty() && setup.uses(Guard::Thought) {
            lines.insert(0, format!("{}{}", if label.is_empty() { "" } else { "Thought: " }, turn.thought));
        }
        Message::new(Role::Assistant, lines.join("\n"))
    }

    fn observation(&self, call: &Call, text: &str) -> Message {
        let message = self.0.observation(call, text);
        // A service refuses a tool's message that follows no native call.
        if call.id == ID { Message::new(Role::User, message.content).of_kind(Kind::Observation) } else { message }
    }

    fn preview(&self, partial: &str) -> Preview {
        let Preview { mut thought, flow } = self.0.preview(partial);
        let last_line = thought.rfind('\n').map_or(0, |at| at + 1);
        if [TOOL, "edit_file"].iter().any(|tool| tool.starts_with(&thought[last_line..])) {
            thought.truncate(last_line.saturating_sub(1));
        }
        // To ReAct, the action would be whole at its bracket.
        let has_path = |head| partial.split_once(head).is_some_and(|(_, input)| !input.starts_with('{'));
        let goes_on = ["write_file[", "edit_file["].into_iter().any(has_path);
        Preview { thought, flow: if goes_on { Flow::More } else { flow } }
    }

    fn rules(&self, setup: &Setup) -> Request {
        self.0.rules(setup)
    }

    fn result_in<'a>(&self, observation: &'a Message) -> &'a str {
        self.0.result_in(observation)
    }

    fn arguments(&self, spec: &Spec, input: &str) -> Result<Args, ToolError> {
        self.0.arguments(spec, input)
    }

    fn may_have_met_the_stop_word(&self, reply: &Reply, setup: &Setup) -> bool {
        self.0.may_have_met_the_stop_word(reply, setup)
    }
}

fn mixed(text: &str) -> Option<Turn> {
    let found = MIXED.captures(text)?;
    let mut arguments: Map<String, Value> = serde_json::from_str(&found["rest"]).ok()?;
    arguments.entry("path").or_insert(found["path"].into());
    let call = Call::new(&found["tool"], Value::Object(arguments).to_string());
    let id = std::iter::repeat_with(fastrand::alphanumeric).take(9).collect();
    let thought = found.name("before").map_or("", |before| before.as_str().trim_start_matches("Thought:").trim());
    Some(Turn::new(thought, Decision::Act(vec![Call { id, ..call }])))
}

/// The text from `head` to the line that closes its fence, unless it is in doubt which line that is.
fn inside<'a>(text: &'a str, head: &regex::Captures) -> Option<&'a str> {
    let text = &text[head.get_match().end()..];
    let text = &text[..HEAD.find(text).map_or(text.len(), |next| next.start())];
    let mut fences = text.split_inclusive('\n').filter(|line| ticks(line) >= head["fence"].len());
    let (close, next) = (fences.next()?, fences.next());
    let (file, rest) = text.split_at(close.as_ptr().addr() - text.as_ptr().addr());
    let kind = |line: &'a str| line[ticks(line)..].trim();
    // What follows may be a command or its output in a fence of its own. But a bare one may be the file's real end,
    // and one of the same kind, with no word before it, may be the file's second half.
    let goes_on = |next: &'a str| {
        let is_adjacent = rest[close.len()..].trim_start().starts_with(next);
        kind(next).is_empty() || is_adjacent && kind(next) == head["kind"].trim()
    };
    (kind(close).is_empty() && !next.is_some_and(goes_on)).then_some(file)
}

fn ticks(line: &str) -> usize {
    line.bytes().take_while(|byte| *byte == b'`').count()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded())]
        #[test]
        fn any_text_comes_out_of_its_fence_whole(text in "((`{0,4}|a|好| ){0,3}\n){1,5}") {
            let reply = format!("{TOOL}[a.md]\n{}\nDone.", fence("a.md", &text));
            let head = HEAD.captures(&reply).unwrap();
            prop_assert_eq!(inside(&reply, &head), Some(&*text));
        }
    }
}
