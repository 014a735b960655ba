//! The tools of one agent.

use std::sync::Arc;

use super::{Args, Example, Tool, ToolError};
use crate::prompts::Job;
use crate::{Call, Guard, Message, Mode, Spec};

#[derive(Clone, Default)]
pub struct Toolbox {
    tools: Vec<Arc<dyn Tool>>,
    specs: Vec<Spec>,
}

impl Toolbox {
    /// Adds a tool, in place of any that has its name.
    pub fn add(&mut self, tool: Arc<dyn Tool>) {
        let spec = tool.spec();
        if let Some(at) = self.specs.iter().position(|old| old.name == spec.name) {
            (self.tools[at], self.specs[at]) = (tool, spec);
        } else {
            self.tools.push(tool);
            self.specs.push(spec);
        }
    }

    pub fn specs(&self) -> &[Spec] {
        &self.specs
    }

    pub fn listed(&self) -> Vec<Spec> {
        self.tools.iter().filter_map(|tool| tool.listed()).collect()
    }

    pub fn find(&self, name: &str) -> Result<(&Spec, &dyn Tool), ToolError> {
        let exact = self.specs.iter().position(|spec| spec.name == name);
        match exact.or_else(|| self.specs.iter().position(|spec| spec.answers_to(name))) {
            Some(at) => Ok((&self.specs[at], &*self.tools[at])),
            None => Err(unknown(name, &self.specs).into()),
        }
    }

    /// Takes out what the guards in `off` do for the tools.
    pub fn switch_off(&mut self, off: &[Guard]) {
        if off.contains(&Guard::Tools) {
            *self = Self::default();
        }
        for (tool, spec) in self.tools.iter_mut().zip(&mut self.specs) {
            for guard in off {
                if let Some(plainer) = tool.without(*guard) {
                    (*spec, *tool) = (plainer.spec(), plainer);
                }
            }
        }
    }

    /// The examples for `job` that use only tools of this box.
    pub fn examples(&self, job: Job, mode: Mode) -> Vec<Example> {
        let mut all: Vec<_> = self.tools.iter().flat_map(|tool| tool.examples()).collect();
        all.retain(|example| example.job == job && (mode == Mode::React || !example.only_in_react));
        all.retain(|example| example.steps.iter().all(|step| self.find(&step.call.tool).is_ok()));
        all.sort_by_key(|example| example.number.unwrap_or(usize::MAX));
        all
    }

    /// Shows every tool a message of a conversation that is taken up again, if that is a result.
    pub fn recall(&self, message: &Message) {
        if message.kind == crate::message::Kind::Observation {
            self.tools.iter().for_each(|tool| tool.recall(message));
        }
    }

    /// Whether `call` names a tool, and gives it input that it can take.
    pub fn accepts(&self, call: &Call) -> bool {
        self.bound(call).is_some()
    }

    /// Whether `call` may change something.
    pub fn writes(&self, call: &Call) -> bool {
        self.bound(call).is_some_and(|(_, tool, _)| !tool.read_only())
    }

    /// Equal for two calls that are the same in all that matters.
    pub fn identity(&self, call: &Call) -> String {
        match self.bound(call) {
            Some((spec, tool, args)) => format!("{} {}", spec.name, tool.identity(&args)),
            None => format!("invalid {} {}", call.tool, call.input),
        }
    }

    fn bound(&self, call: &Call) -> Option<(&Spec, &dyn Tool, Args)> {
        let (spec, tool) = self.find(&call.tool).ok()?;
        Some((spec, tool, Args::bind(spec, &call.input).ok()?))
    }
}

/// What a model is told when it asks for a tool that is not there.
pub fn unknown(name: &str, specs: &[Spec]) -> String {
    let (name, names) = (crate::text::shorten(name, 20), specs.iter().map(Spec::name).collect::<Vec<_>>());
    if names.is_empty() {
        return format!("There is no tool called `{name}`, nor any other.");
    }
    format!("There is no tool called `{name}`. The tools are: {}.", names.join(", "))
}
