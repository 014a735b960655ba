//! ReAct: the model asks for tools in plain text, so it works with any model.

mod grammar;
mod parse;
mod preview;
mod tolerant;

pub use parse::parse;

use super::{After, Decision, Preview, Problem, Protocol, Rules, Setup, Turn};
use crate::message::Kind;
use crate::tools::{Args, ToolError};
use crate::{Call, Guard, Message, Reply, Role, Spec};

const PROMPT: &str = "\
{job}

Tools:
{tools}
- Finish[answer]: Gives the final answer.

Reply in exactly this form, with one action, and then wait for its Observation:
{thought}Action: Tool[input]";

const THOUGHT: &str = "Thought: what you need next\n";

/// Left alone, a model goes on to write the tool's result itself.
const STOP: &str = "\nObservation:";

pub struct ReAct;

impl Protocol for ReAct {
    fn rules(&self, setup: &Setup) -> Rules {
        let tools = setup.tools.specs().iter().map(Spec::line).collect::<Vec<_>>().join("\n");
        let thought = if setup.guards.on(Guard::Thought) { THOUGHT } else { "" };
        let system = match &setup.system {
            Some(own) => own.replace("{tools}", &tools),
            None if !setup.guards.on(Guard::Tools) => setup.job().into(),
            None => PROMPT.replace("{thought}", thought).replace("{tools}", &tools).replacen("{job}", setup.job(), 1),
        };
        let stop = setup.guards.on(Guard::Stop).then(|| STOP.to_string());
        Rules { system, tools: Vec::new(), stop: stop.into_iter().collect() }
    }

    fn read(&self, reply: &Reply, setup: &Setup) -> Turn {
        let turn = parse(reply, setup.tools.specs(), setup.guards.on(Guard::Tolerance));
        // The answer-directly baseline has no format to keep.
        if !setup.guards.on(Guard::Tools) && turn.decision == Decision::Malformed(Problem::NoAction) {
            return Turn { thought: String::new(), decision: Decision::Finish(turn.thought) };
        }
        turn
    }

    /// Whatever the spelling was, the history gets the plain one: a model copies what it sees.
    fn write(&self, turn: &Turn, setup: &Setup) -> Message {
        let actions = match &turn.decision {
            Decision::Finish(answer) => vec![format!("Action: Finish[{answer}]")],
            Decision::Act(calls) => calls.iter().map(|call| format!("Action: {}[{}]", call.tool, call.input)).collect(),
            Decision::Malformed(_) => return Message::new(Role::Assistant, &turn.thought),
        };
        let thinks = !turn.thought.is_empty() && setup.guards.on(Guard::Thought);
        let thought = if thinks { format!("Thought: {}\n", turn.thought) } else { String::new() };
        Message::new(Role::Assistant, thought + &actions.join("\n"))
    }

    fn observation(&self, _: &Call, text: &str) -> Message {
        Message::new(Role::User, format!("Observation: {text}")).of_kind(Kind::Observation)
    }

    fn arguments(&self, spec: &Spec, input: &str) -> Result<Args, ToolError> {
        Args::bind(spec, input)
    }

    fn preview(&self, partial: &str) -> Preview {
        preview::preview(partial)
    }

    fn how_to_finish(&self) -> &'static str {
        "reply with `Action: Finish[…]` and your answer between the brackets"
    }

    fn how_to_call(&self, tool: &str) -> String {
        format!("reply with `Action: {tool}[…]`")
    }

    fn cue(&self, setup: &Setup, after: After) -> &'static str {
        match after {
            _ if !setup.guards.on(Guard::Thought) || setup.system.is_some() => "Take the next step.",
            After::Fact => "Begin your Thought with: It says that",
            After::LastFact => {
                "If this is the answer, give it in a full sentence. Begin your Thought with: It says that"
            }
            After::Sum => "Begin your Thought with: It comes to",
            After::Lead => "Begin your Thought with: It is not enough. Next I need",
            After::FalseStart => "Begin your Thought with: It was the wrong tool. Next I use",
            After::DeadEnd => "Begin your Thought with: It gave nothing, but the earlier result says that",
        }
    }
}
