//! Function calling: the service is given the tools' schemas, and parses the model's calls itself.

use super::{After, Decision, Preview, Problem, Protocol, Rules, Setup, Turn, json_call, react};
use crate::message::Kind;
use crate::tools::{Args, ToolError};
use crate::{Call, Guard, Message, Reply, Role, Spec};

pub struct Calls;

impl Protocol for Calls {
    fn rules(&self, setup: &Setup) -> Rules {
        let names = setup.tools.specs().iter().map(Spec::name).collect::<Vec<_>>().join(", ");
        let system = setup.system.as_ref().map_or(setup.job().to_string(), |own| own.replace("{tools}", &names));
        Rules { system, tools: setup.tools.specs().to_vec(), stop: Vec::new() }
    }

    fn read(&self, reply: &Reply, setup: &Setup) -> Turn {
        let text = reply.content.trim();
        let (thought, calls) = match in_text(text, setup) {
            Some(found) if reply.calls.is_empty() && setup.guards.on(Guard::Tolerance) => found,
            _ => (text.to_string(), reply.calls.clone()),
        };
        let decision = match () {
            // The last call may have lost its end, and half a command must never run.
            _ if reply.cut_off => Decision::Malformed(Problem::CutOff),
            _ if !calls.is_empty() => Decision::Act(calls),
            _ if text.is_empty() => Decision::Malformed(Problem::Empty),
            _ if text.lines().any(|line| line.starts_with(json_call::TAG)) && !text.contains("```") => {
                Decision::Malformed(Problem::BrokenCall)
            }
            _ => return Turn { thought: String::new(), decision: Decision::Finish(thought) },
        };
        Turn { thought, decision }
    }

    fn write(&self, turn: &Turn, setup: &Setup) -> Message {
        let thought = if setup.guards.on(Guard::Thought) { &*turn.thought } else { "" };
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

    fn arguments(&self, spec: &Spec, input: &str) -> Result<Args, ToolError> {
        Args::from_json(spec, input)
    }

    fn preview(&self, partial: &str) -> Preview {
        // Text that may turn out to be a call is held back.
        let held = partial.find(['<', '{', '[', '`']).unwrap_or(partial.len());
        Preview { thought: partial[..held].trim().to_string(), whole: false }
    }

    fn how_to_finish(&self) -> &'static str {
        "reply with your answer in plain text, and call no tool"
    }

    fn how_to_call(&self, tool: &str) -> String {
        format!("call {tool}")
    }

    fn cue(&self, _: &Setup, after: After) -> &'static str {
        match after {
            After::Fact | After::Sum => "Call the next tool, or answer.",
            After::LastFact => "If this is the answer, give it in a full sentence. If not, call the next tool.",
            After::Lead => "Call a tool.",
            After::FalseStart => "That gave nothing. Call another tool.",
            After::DeadEnd => "That gave nothing. Answer from the earlier results, or call another tool.",
        }
    }
}

/// Calls that the server left in the text, and the words before them. They must end the reply:
/// an answer that goes on after a call is only quoting it.
fn in_text(text: &str, setup: &Setup) -> Option<(String, Vec<Call>)> {
    let unfenced = |text: &'_ str| text.trim_matches(|c: char| c == '`' || c.is_whitespace()).is_empty();
    let starts = text.match_indices(['<', '{', '[']).map(|(at, _)| at).take(50);
    for start in starts.filter(|at| *at == 0 || text[..*at].ends_with('\n') || text[*at..].starts_with(json_call::TAG))
    {
        let (mut calls, mut rest) = (Vec::new(), &text[start..]);
        while let Some((more, after)) = json_call::read(rest) {
            calls.extend(more);
            rest = after;
        }
        let meant =
            text[start..].starts_with(json_call::TAG) || calls.iter().all(|call| setup.tools.find(&call.tool).is_ok());
        if !calls.is_empty() && meant && unfenced(rest) {
            let before = text[..start].trim_end().trim_end_matches("json").trim_end_matches('`').trim_end();
            return Some((before.to_string(), calls.iter().map(|call| as_json(call, setup)).collect()));
        }
    }
    // A reply that is nothing but `Search("tides")`, or that ends in a ReAct action.
    let last_line = text.lines().next_back()?;
    if !text.ends_with([']', ')']) || last_line.len() < text.len() && !last_line.starts_with("Action:") {
        return None;
    }
    match react::parse(&Reply::new(text), setup.tools.specs(), true) {
        Turn { thought, decision: Decision::Act(calls) } => {
            Some((thought, calls.iter().map(|call| as_json(call, setup)).collect()))
        }
        _ => None,
    }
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
