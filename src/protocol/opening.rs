//! What opens every request: the system prompt, and then the examples.

use super::{Decision, Protocol, Turn};
use crate::message::Kind;
use crate::model::Request;
use crate::prompts::{self, Job};
use crate::tools::{Example, Toolbox};
use crate::{Guard, Message, Mode, Role, Spec};

/// What the prompt is made from.
#[derive(Clone, Default)]
pub struct Setup {
    pub job: Job,
    pub mode: Mode,
    pub tools: Toolbox,
    /// The guards that the user has switched off. By default there are none.
    pub off: Vec<Guard>,
    /// A user's own system prompt, used in place of ours.
    pub system: Option<String>,
    /// Facts to end the system prompt with, such as the working folder's files.
    pub background: Option<String>,
}

impl Setup {
    pub fn opening(&self, examples: &[Example]) -> Request {
        let mut request = self.protocol().rules(self);
        let system = &mut request.messages[0].content;
        if !examples.is_empty() && self.system.is_none() {
            *system += &format!("\n{}", prompts::examples_follow(examples.len()));
        }
        if let Some(facts) = &self.background {
            *system += &format!("\n\n{facts}");
        }
        for (number, example) in examples.iter().enumerate() {
            request.messages.extend(self.act_out(number, example));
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

    /// Those that the tools offer, in the order of their numbers.
    pub fn examples(&self) -> Vec<Example> {
        if self.uses(Guard::Examples) { self.tools.examples(self.job, self.mode) } else { Vec::new() }
    }

    /// The tools that the prompt describes. The others can be called all the same.
    pub fn listed(&self) -> Vec<Spec> {
        if self.uses(Guard::FewTools) { self.tools.listed() } else { self.tools.specs().to_vec() }
    }

    /// The start of the system prompt.
    pub fn job(&self) -> &'static str {
        match self.job {
            Job::Code => prompts::WRITE_CODE,
            Job::Questions if self.tools.specs().is_empty() => prompts::ANSWER_DIRECTLY,
            Job::Questions => prompts::ANSWER_QUESTIONS,
        }
    }

    pub fn protocol(&self) -> &'static dyn Protocol {
        super::of(self.mode, self.job)
    }

    pub fn uses(&self, guard: Guard) -> bool {
        !self.off.contains(&guard)
    }
}
