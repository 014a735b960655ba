//! ReAct: the model asks for tools in plain text, so it works with any model.
//!
//! The system prompt lists the tools and asks for replies in this form:
//!
//! ```text
//! Thought: I should multiply.
//! Action: Calculator[17 * 23]
//! ```
//!
//! We parse the action, run the tool, and send back `Observation: 17 * 23 = 391`. The model ends
//! with `Action: Finish[its answer]`. To the server all of this is ordinary chat: `Request::tools`
//! stays empty.
//!
//! `grammar.rs` parses a correct reply, and `tolerant/` parses the common mistakes.

mod fence;
mod grammar;
mod preview;
#[cfg(test)]
mod tests;
mod tolerant;

use super::{Decision, Preview, Problem, Protocol, Setup, Turn};
use crate::model::{Flow, Request};
use crate::protocol::prompts;
use crate::tool::{self, Args, ToolError};
use crate::types::message::Kind;
use crate::{Call, Guard, Message, Reply, Role, Spec};

/// The stop word. A model only continues text, so after its action it would invent the result too.
/// The server ends the reply when the model writes this.
const STOP: &str = "\nObservation:";
const OBSERVATION: &str = "Observation: ";

pub struct ReAct;

impl Protocol for ReAct {
    fn rules(&self, setup: &Setup) -> Request {
        // One line for each tool, such as `- Search[query]: Searches the web for facts.`
        let tools = setup
            .listed()
            .iter()
            .map(Spec::line)
            .collect::<Vec<_>>()
            .join("\n");
        let thought = if setup.uses(Guard::Thought) {
            prompts::THOUGHT
        } else {
            ""
        };
        let system = match setup.whole_system_prompt() {
            Some(whole) => whole.replace("{tools}", &tools),
            None if !setup.uses(Guard::Tools) => setup.prompt().into(),
            None => {
                // The usual case: the profile's prompt, then its format with the tools filled in.
                let format = setup
                    .table()
                    .react_format
                    .0
                    .replace("{thought}", thought)
                    .replace("{tools}", &tools);
                format!("{}\n\n{format}", setup.prompt())
            }
        };
        let mut request = Request::new(vec![Message::new(Role::System, system)]);
        if setup.uses(Guard::Stop) {
            request.stop.push(STOP.into());
        }
        request
    }

    fn read(&self, reply: &Reply, setup: &Setup) -> Turn {
        let mut turn = parse(reply, setup.tools.specs(), setup.uses(Guard::Tolerance));
        // A coding agent may follow `write_file[path]` with the file's text in a code fence.
        turn = fence::read(turn, reply);
        if turn.decision == Decision::Malformed(Problem::CutOff) {
            turn = cut_answer(reply, setup).unwrap_or(turn);
        }
        Turn {
            thinking: reply.thinking.clone(),
            ..prose_as_answer(turn, setup)
        }
    }

    fn write(&self, turn: &Turn, setup: &Setup) -> Message {
        let action = match &turn.decision {
            Decision::Act(calls) => match fence::write(&calls[0]) {
                Some(file) => format!("Action: {file}"),
                None => format!("Action: {}[{}]", calls[0].tool, calls[0].input),
            },
            Decision::Finish(answer) => format!("Action: Finish[{answer}]"),
            // A malformed turn has no action, so its `thought` is all that the model wrote.
            Decision::Malformed(_) => return Message::new(Role::Assistant, &turn.thought),
        };
        if turn.thought.is_empty() || !setup.uses(Guard::Thought) {
            return Message::new(Role::Assistant, action);
        }
        Message::new(
            Role::Assistant,
            format!("Thought: {}\n{action}", turn.thought),
        )
    }

    /// The server does not know about the tools, so the result is sent as a `user` message.
    fn observation(&self, _: &Call, text: &str) -> Message {
        Message::new(Role::User, format!("{OBSERVATION}{text}")).of_kind(Kind::Observation)
    }

    fn result_in<'a>(&self, observation: &'a Message) -> &'a str {
        observation
            .content
            .strip_prefix(OBSERVATION)
            .unwrap_or(&observation.content)
    }

    /// The text in the brackets is the tool's main argument, or a JSON object of several arguments.
    fn arguments(&self, spec: &Spec, input: &str) -> Result<Args, ToolError> {
        Args::bind(spec, input)
    }

    fn preview(&self, partial: &str) -> Preview {
        let mut preview = preview::preview(partial);
        if fence::may_follow(partial) {
            preview.flow = Flow::More;
        }
        preview
    }

    fn may_be_cut_by_stop_word(&self, reply: &Reply, setup: &Setup) -> bool {
        let is_open_file =
            self.read(reply, setup).decision == Decision::Malformed(Problem::OpenFence);
        is_open_file || tolerant::is_open_answer(reply, setup.tools.specs())
    }
}

/// A model without tools was not given the format, so its plain text is its answer.
fn prose_as_answer(turn: Turn, setup: &Setup) -> Turn {
    match turn.prose() {
        Some(prose) if !setup.uses(Guard::Tools) => Turn::new("", Decision::Finish(prose.into())),
        _ => turn,
    }
}

/// The partial answer, if the length limit ended the reply inside an answer. A partial tool call is
/// never run.
fn cut_answer(reply: &Reply, setup: &Setup) -> Option<Turn> {
    ["", "]"].into_iter().find_map(|end| {
        let closed = Reply::new(format!("{}{end}", reply.content.trim_end()));
        let turn = prose_as_answer(parse(&closed, setup.tools.specs(), true), setup);
        matches!(turn.decision, Decision::Finish(_)).then_some(Turn {
            cut_off: true,
            ..turn
        })
    })
}

/// Finds the action in a reply, then checks that its tool exists.
pub fn parse(reply: &Reply, specs: &[Spec], tolerate: bool) -> Turn {
    let mut found = grammar::parse(reply);
    if tolerate && !tolerant::is_plain(&found, reply, specs) {
        // Accept other spellings, such as Markdown, JSON or `Final Answer:`.
        found = tolerant::parse(reply, specs);
    }
    let decision = found
        .action
        .and_then(|action| decide(action.name, action.input, specs));
    match decision {
        Ok(decision) => Turn::new(&found.thought, decision),
        Err(problem) => Turn::new(&found.text, Decision::Malformed(problem)),
    }
}

fn decide(name: String, input: String, specs: &[Spec]) -> Result<Decision, Problem> {
    // `Finish` looks like a tool to the model, but nothing runs: its input is the answer.
    if name == "Finish" {
        return if input.is_empty() {
            Err(Problem::NoInput(name))
        } else {
            Ok(Decision::Finish(input))
        };
    }
    match Spec::named(&name, specs) {
        Some(spec) => Ok(Decision::Act(vec![Call::new(spec.name(), input)])),
        None => Err(Problem::UnknownTool(tool::unknown(&name, specs))),
    }
}
