//! Function calling: the service is given the tools' schemas, and parses the model's calls itself.

use super::{Decision, Preview, Problem, Protocol, Setup, Turn, dialects};
use crate::model::{Flow, Request};
use crate::tool::{Args, ToolError};
use crate::types::message::Kind;
use crate::{Call, Guard, Message, Reply, Role, Spec, text};

pub struct Calls;

impl Protocol for Calls {
    fn rules(&self, setup: &Setup) -> Request {
        let names = setup.listed().iter().map(Spec::name).collect::<Vec<_>>().join(", ");
        let system = setup.prompt().replace("{tools}", &names);
        Request { tools: setup.listed(), ..Request::new(vec![Message::new(Role::System, system)]) }
    }

    fn read(&self, reply: &Reply, setup: &Setup) -> Turn {
        let (mut text, mut calls) = (dialects::without_reasoning(&reply.content).to_string(), reply.calls.clone());
        // A server that does not know the model's family leaves the model's call markup in the text.
        // Nothing else in the text is ever run, however much it looks like a call.
        if calls.is_empty()
            && setup.uses(Guard::Tolerance)
            && let Some((before, found)) = dialects::calls(reply)
        {
            text = before;
            calls = found.iter().map(|call| as_json(call, setup)).collect();
        }
        let decision = if reply.cut_off && (text.is_empty() || !calls.is_empty() || has_lost_a_call(reply)) {
            // The last call may have lost its end, and half a command must never run.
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
        Turn { thought: text, decision, thinking: reply.thinking.clone(), cut_off: reply.cut_off }
    }

    fn write(&self, turn: &Turn, setup: &Setup) -> Message {
        let thought = if setup.uses(Guard::Thought) { &*turn.thought } else { "" };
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
        let result_of = Some(Call { input: String::new(), ..call.clone() });
        Message { result_of, ..Message::new(Role::Tool, text).of_kind(Kind::Observation) }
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
        Preview { thought: partial[..held].trim().to_string(), flow: Flow::More }
    }
}

/// Ollama drops a call that has no end. The reply then holds far less than the model generated.
fn has_lost_a_call(reply: &Reply) -> bool {
    let received = text::tokens(&reply.content) + text::tokens(&reply.thinking.text);
    reply.usage.generated > 3 * received as u64 + 100
}

/// A result is paired with its call by id, and some servers send none, or one for all.
fn with_ids(mut calls: Vec<Call>) -> Vec<Call> {
    for at in 0..calls.len() {
        if calls[at].id.is_empty() || calls[..at].iter().any(|earlier| earlier.id == calls[at].id) {
            calls[at].id = std::iter::repeat_with(fastrand::alphanumeric).take(9).collect();
        }
    }
    calls
}

/// `call` with a bare input turned into the JSON object that a native call would have.
fn as_json(call: &Call, setup: &Setup) -> Call {
    let args = setup.tools.find(&call.tool).and_then(|(spec, _)| Args::bind(spec, &call.input));
    // A service refuses a name in any other form, also in a call that it is only being reminded of.
    let tool = call.tool.chars().take(64).map(|c| if c.is_ascii_alphanumeric() || c == '-' { c } else { '_' });
    let tool = if call.tool.is_empty() { "unnamed".into() } else { tool.collect() };
    match args {
        Ok(args) if !call.input.trim_start().starts_with('{') => Call { tool, input: args.to_string(), ..call.clone() },
        _ => Call { tool, ..call.clone() },
    }
}
