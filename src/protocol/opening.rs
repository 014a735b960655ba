//! Builds the messages that start every request. This is where the profile is used.
//!
//! 1. The system prompt: the profile's `prompt`, which says what the agent is for. In ReAct, the
//!    profile's `react_format` follows, with the list of tools and the form of a reply.
//! 2. The profile's `examples`, written as earlier turns of the chat. A small model imitates an
//!    example better than it follows a rule. `standard.toml` has none, and `small.toml` has
//!    several.
//! 3. Facts about the environment, such as the files in the working folder.
//!
//! The protocol (`react/mod.rs` or `calls.rs`) writes each message in its own format. The result
//! stays the same in every step, and `agent/history.rs` appends the conversation to it.

use super::{Decision, Protocol, Turn};
use crate::model::Request;
use crate::profile::{Job, Table};
use crate::protocol::prompts;
use crate::tool::{Example, Toolbox};
use crate::types::message::Kind;
use crate::{Guard, Message, Mode, Profile, Role, Spec};

/// Everything that the prompt is built from.
#[derive(Clone, Default)]
pub struct Setup {
    /// Chooses the profile's table: `[ask]` or `[code]`.
    pub job: Job,
    pub profile: Profile,
    /// The user's choice of protocol. It overrides the profile's.
    pub mode: Option<Mode>,
    pub tools: Toolbox,
    /// The guards that the user has switched off. The profile may switch off more.
    pub off: Vec<Guard>,
    /// The user's own system prompt. It overrides the profile's.
    pub system: Option<String>,
    /// Facts from the user's program, for the end of the prompt.
    pub background: Option<String>,
}

impl Setup {
    /// Builds the start of every request. `facts` come last, because they differ between folders,
    /// and a server can reuse its work only on the part of a prompt before the first change.
    pub fn opening(&self, examples: &[Example], facts: &str) -> Request {
        let mut request = self.protocol().rules(self);
        if !examples.is_empty() && self.whole_system_prompt().is_none() {
            request.messages[0].content +=
                &format!("\n{}", prompts::examples_follow(examples.len()));
        }
        for (number, example) in examples.iter().enumerate() {
            request
                .messages
                .extend(self.example_messages(number, example));
        }
        if facts.is_empty() {
            return request;
        }
        if examples.is_empty() {
            request.messages[0].content += &format!("\n\n{facts}");
        } else {
            request.messages.push(Message::new(Role::User, facts));
        }
        request
    }

    /// Writes an example as messages, in exactly the format of a real question.
    fn example_messages(&self, number: usize, example: &Example) -> Vec<Message> {
        let protocol = self.protocol();
        let mut messages =
            vec![Message::new(Role::User, &example.question).of_kind(Kind::Question)];
        for (index, step) in example.steps.iter().enumerate() {
            let mut call = step.call.clone();
            if call.id.is_empty() {
                call.id = format!("ex{number:03}n{index:03}");
            }
            messages.push(protocol.write(
                &Turn::new(&step.thought, Decision::Act(vec![call.clone()])),
                self,
            ));
            messages.push(protocol.observation(&call, &step.observation));
        }
        let finish = Turn::new(
            &example.last_thought,
            Decision::Finish(example.answer.clone()),
        );
        messages.push(protocol.write(&finish, self));
        messages
    }

    /// The profile's examples, then the tools' examples. An example is left out if the agent lacks
    /// a tool that it uses.
    pub fn examples(&self) -> Vec<Example> {
        if !self.uses(Guard::Examples) || self.tools.specs().is_empty() {
            return Vec::new();
        }
        let written = self
            .table()
            .examples
            .iter()
            .filter(|example| example.mode.is_none_or(|mode| mode == self.mode()));
        let mut examples: Vec<Example> = written.map(|example| example.to_example()).collect();
        examples.extend(self.tools.iter().flat_map(|tool| tool.examples()));
        examples.retain(|example| {
            example
                .steps
                .iter()
                .all(|step| self.tools.find(&step.call.tool).is_ok())
        });
        examples
    }

    /// The facts from the tools and from the user's program. Each tool may use about `room` tokens.
    pub fn facts(&self, room: usize) -> String {
        let mut facts: Vec<String> = self
            .tools
            .iter()
            .filter_map(|tool| tool.background(room))
            .collect();
        facts.dedup();
        facts.extend(self.background.clone());
        facts.join("\n\n")
    }

    /// The tools that the prompt describes. A profile can list fewer, because a small model chooses
    /// badly among many. The model can still call the others.
    pub fn listed(&self) -> Vec<Spec> {
        if !self.uses(Guard::FewTools) {
            return self.tools.specs().to_vec();
        }
        let mut listed: Vec<Spec> = self.tools.iter().filter_map(|tool| tool.listed()).collect();
        if let Some(chosen) = &self.table().tools {
            // A profile knows only the bundled tools, so a tool that the user added is always
            // listed.
            listed.retain(|spec| {
                chosen.contains(&spec.name) || !self.job.tools().contains(&spec.name())
            });
        }
        listed
    }

    /// The start of the system prompt, which says what the agent is for.
    pub fn prompt(&self) -> &str {
        let table = self.table();
        match (&self.system, &table.prompt_without_tools) {
            (Some(persona), _) => persona,
            (None, Some(prompt)) if self.tools.specs().is_empty() => &prompt.0,
            (None, _) => &table.prompt.0,
        }
    }

    /// A prompt that contains `{tools}` is the whole system prompt. Nothing is added to it.
    pub fn whole_system_prompt(&self) -> Option<&str> {
        let prompt = self.prompt();
        prompt.contains("{tools}").then_some(prompt)
    }

    /// The part of the profile that is for this agent's job.
    pub fn table(&self) -> &Table {
        self.profile.table(self.job)
    }

    pub fn mode(&self) -> Mode {
        self.mode.unwrap_or(self.table().mode)
    }

    pub fn protocol(&self) -> &'static dyn Protocol {
        super::of(self.mode())
    }

    /// Whether `guard` is on. Both the user and the profile can switch it off.
    pub fn uses(&self, guard: Guard) -> bool {
        !self.off.contains(&guard) && !self.table().without.contains(&guard)
    }
}
