//! Function calling: the request carries the tools' schemas, and the service parses the model's
//! calls. This is the second protocol, beside ReAct. It calls `dialects.rs` when a service leaves a
//! call in the text.

use super::{Decision, Preview, Problem, Protocol, Setup, Turn, dialects};
use crate::model::{Flow, Request};
use crate::tool::{Args, ToolError};
use crate::types::message::Kind;
use crate::{Call, Guard, Message, Reply, Role, Spec, text};

pub struct Calls;

impl Protocol for Calls {
    fn rules(&self, setup: &Setup) -> Request {
        let names = setup
            .listed()
            .iter()
            .map(Spec::name)
            .collect::<Vec<_>>()
            .join(", ");
        let system = setup.prompt().replace("{tools}", &names);
        Request {
            tools: setup.listed(),
            ..Request::new(vec![Message::new(Role::System, system)])
        }
    }

    fn read(&self, reply: &Reply, setup: &Setup) -> Turn {
        let mut text = dialects::without_reasoning(&reply.content).to_string();
        let mut calls = reply.calls.clone();
        // A server that does not know the model's family leaves the call's markup in the text.
        // Nothing else in the text is ever run, even if it looks like a call.
        if calls.is_empty()
            && setup.uses(Guard::Tolerance)
            && let Some((before, found)) = dialects::calls(reply)
        {
            text = before;
            calls = found.iter().map(|call| as_json(call, setup)).collect();
        }
        let decision =
            if reply.cut_off && (text.is_empty() || !calls.is_empty() || has_lost_a_call(reply)) {
                // The last call may be incomplete, and half a command must never run.
                Decision::Malformed(Problem::CutOff)
            } else if !calls.is_empty() {
                Decision::Act(with_ids(calls))
            } else if reply.broken_call || dialects::has_broken_call(&text) {
                Decision::Malformed(Problem::BrokenCall)
            } else if text.is_empty() {
                Decision::Malformed(Problem::Empty)
            } else {
                // A reply that calls no tool is the answer.
                Decision::Finish(std::mem::take(&mut text))
            };
        Turn {
            thought: text,
            decision,
            thinking: reply.thinking.clone(),
            cut_off: reply.cut_off,
        }
    }

    fn write(&self, turn: &Turn, setup: &Setup) -> Message {
        let thought = if setup.uses(Guard::Thought) {
            &*turn.thought
        } else {
            ""
        };
        match &turn.decision {
            Decision::Finish(answer) => Message::new(Role::Assistant, answer),
            Decision::Malformed(_) => Message::new(Role::Assistant, &turn.thought),
            Decision::Act(calls) => Message {
                calls: calls.iter().map(|call| as_json(call, setup)).collect(),
                ..Message::new(Role::Assistant, thought)
            },
        }
    }

    fn observation(&self, call: &Call, text: &str) -> Message {
        let result_of = Some(Call {
            id: call.id.clone(),
            ..Call::new(&call.tool, "")
        });
        Message {
            result_of,
            ..Message::new(Role::Tool, text).of_kind(Kind::Observation)
        }
    }

    fn result_in<'a>(&self, observation: &'a Message) -> &'a str {
        &observation.content
    }

    fn arguments(&self, spec: &Spec, input: &str) -> Result<Args, ToolError> {
        Args::from_json(spec, input)
    }

    fn preview(&self, partial: &str) -> Preview {
        // Text that may turn out to be a call is held back.
        let held = partial.find(['<', '{', '[', '`']).unwrap_or(partial.len());
        Preview {
            thought: partial[..held].trim().to_string(),
            flow: Flow::More,
        }
    }
}

/// Ollama drops an incomplete call. The reply then has far fewer tokens than the model generated.
fn has_lost_a_call(reply: &Reply) -> bool {
    let received = text::tokens(&reply.content) + text::tokens(&reply.thinking.text);
    reply.usage.generated > 3 * received as u64 + 100
}

/// Gives each call a unique id, which pairs it with its result. Some servers send no ids, or the
/// same id for all.
fn with_ids(mut calls: Vec<Call>) -> Vec<Call> {
    for at in 0..calls.len() {
        if calls[at].id.is_empty() || calls[..at].iter().any(|earlier| earlier.id == calls[at].id) {
            calls[at].id = std::iter::repeat_with(fastrand::alphanumeric)
                .take(9)
                .collect();
        }
    }
    calls
}

/// Converts `call` to the form of a native call, whose input is a JSON object.
fn as_json(call: &Call, setup: &Setup) -> Call {
    let args = setup
        .tools
        .find(&call.tool)
        .and_then(|(spec, _)| Args::bind(spec, &call.input));
    // A service refuses a name with other characters, even in the history.
    let tool = call.tool.chars().take(64).map(|c| {
        if c.is_ascii_alphanumeric() || c == '-' {
            c
        } else {
            '_'
        }
    });
    let tool = if call.tool.is_empty() {
        "unnamed".into()
    } else {
        tool.collect()
    };
    match args {
        Ok(args) if !call.input.trim_start().starts_with('{') => Call {
            tool,
            input: args.to_string(),
            ..call.clone()
        },
        _ => Call {
            tool,
            ..call.clone()
        },
    }
}
