//! What opens every request: the system prompt, the examples, and facts such as the working folder.
//!
//! The wording comes from the profile. The protocol (`react/mod.rs` or `calls.rs`) turns it into messages.

use super::{Decision, Protocol, Turn};
use crate::model::Request;
use crate::profile::{Job, Table};
use crate::protocol::prompts;
use crate::tool::{Example, Toolbox};
use crate::types::message::Kind;
use crate::{Guard, Message, Mode, Profile, Role, Spec};

/// What the prompt is made from.
#[derive(Clone, Default)]
pub struct Setup {
    pub job: Job,
    pub profile: Profile,
    /// The user's choice of mode, which wins over the profile's.
    pub mode: Option<Mode>,
    pub tools: Toolbox,
    /// The guards that the user has switched off. The profile may switch off more.
    pub off: Vec<Guard>,
    /// The user's own system prompt, which wins over the profile's.
    pub system: Option<String>,
    /// Facts from the user's program, for the end of the prompt.
    pub background: Option<String>,
}

impl Setup {
    /// The start of every request. `facts` differ from one folder to the next, so they come last:
    /// a server keeps its work on the start of a prompt for as long as that start stays the same.
    pub fn opening(&self, examples: &[Example], facts: &str) -> Request {
        let mut request = self.protocol().rules(self);
        if !examples.is_empty() && self.whole_system_prompt().is_none() {
            request.messages[0].content += &format!("\n{}", prompts::examples_follow(examples.len()));
        }
        for (number, example) in examples.iter().enumerate() {
            request.messages.extend(self.act_out(number, example));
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

    /// An example as turns of a chat, written just as a real question's would be.
    fn act_out(&self, number: usize, example: &Example) -> Vec<Message> {
        let protocol = self.protocol();
        let mut messages = vec![Message::new(Role::User, &example.question).of_kind(Kind::Question)];
        for (index, step) in example.steps.iter().enumerate() {
            let mut call = step.call.clone();
            if call.id.is_empty() {
                call.id = format!("ex{number:03}n{index:03}");
            }
            messages.push(protocol.write(&Turn::new(&step.thought, Decision::Act(vec![call.clone()])), self));
            messages.push(protocol.observation(&call, &step.observation));
        }
        let finish = Turn::new(&example.last_thought, Decision::Finish(example.answer.clone()));
        messages.push(protocol.write(&finish, self));
        messages
    }

    /// The profile's examples, then those of the tools. An example needs every tool that it uses.
    pub fn examples(&self) -> Vec<Example> {
        if !self.uses(Guard::Examples) || self.tools.specs().is_empty() {
            return Vec::new();
        }
        let written =
            self.table().examples.iter().filter(|example| example.mode.is_none_or(|mode| mode == self.mode()));
        let mut examples: Vec<Example> = written.map(|example| example.to_example()).collect();
        examples.extend(self.tools.iter().flat_map(|tool| tool.examples()));
        examples.retain(|example| example.steps.iter().all(|step| self.tools.find(&step.call.tool).is_ok()));
        examples
    }

    /// What the tools and the user's program say about the surroundings, each in about `room` tokens.
    pub fn facts(&self, room: usize) -> String {
        let mut facts: Vec<String> = self.tools.iter().filter_map(|tool| tool.background(room)).collect();
        facts.dedup();
        facts.extend(self.background.clone());
        facts.join("\n\n")
    }

    /// The tools that the prompt describes. The model can call the others too.
    pub fn listed(&self) -> Vec<Spec> {
        if !self.uses(Guard::FewTools) {
            return self.tools.specs().to_vec();
        }
        let mut listed: Vec<Spec> = self.tools.iter().filter_map(|tool| tool.listed()).collect();
        if let Some(chosen) = &self.table().tools {
            // A profile knows only the bundled tools, so a tool that the user added is always listed.
            listed.retain(|spec| chosen.contains(&spec.name) || !self.job.tools().contains(&spec.name()));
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

    /// A prompt that places `{tools}` itself is the whole system prompt, and we add nothing to it.
    pub fn whole_system_prompt(&self) -> Option<&str> {
        Some(self.prompt()).filter(|prompt| prompt.contains("{tools}"))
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

    pub fn uses(&self, guard: Guard) -> bool {
        !self.off.contains(&guard) && !self.table().without.contains(&guard)
    }
}
