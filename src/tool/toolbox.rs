//! The tools of one agent.

use std::sync::Arc;

use super::{Args, Tool, ToolError};
use crate::{Call, Guard, Message, Spec};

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

    pub fn iter(&self) -> impl Iterator<Item = &dyn Tool> {
        self.tools.iter().map(|tool| &**tool)
    }

    pub fn remove(&mut self, name: &str) {
        if let Some(at) = self.specs.iter().position(|spec| spec.name == name) {
            self.tools.remove(at);
            self.specs.remove(at);
        }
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

    /// Shows every tool a message of a conversation that is taken up again, if that is a result.
    pub fn recall(&self, message: &Message) {
        if message.kind == crate::types::message::Kind::Observation {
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
