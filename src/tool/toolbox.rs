//! The tools of one agent. The loop looks a tool up here by the name that the model wrote.

use std::sync::Arc;

use super::{Args, Tool, ToolError};
use crate::{Call, Guard, Message, Spec};

#[derive(Clone, Default)]
pub struct Toolbox {
    tools: Vec<Arc<dyn Tool>>,
    specs: Vec<Spec>,
}

impl Toolbox {
    /// Adds a tool. It replaces any tool that has the same name.
    pub fn add(&mut self, tool: Arc<dyn Tool>) {
        let spec = tool.spec();
        if let Some(at) = self.specs.iter().position(|old| old.name == spec.name) {
            self.tools[at] = tool;
            self.specs[at] = spec;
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
        match Spec::position(name, &self.specs) {
            Some(at) => Ok((&self.specs[at], &*self.tools[at])),
            None => Err(unknown(name, &self.specs).into()),
        }
    }

    /// Replaces each tool with its version without the guards in `off`.
    pub fn switch_off(&mut self, off: &[Guard]) {
        if off.contains(&Guard::Tools) {
            *self = Self::default();
        }
        for (tool, spec) in self.tools.iter_mut().zip(&mut self.specs) {
            for guard in off {
                if let Some(replacement) = tool.without(*guard) {
                    *spec = replacement.spec();
                    *tool = replacement;
                }
            }
        }
    }

    /// Passes a result from a resumed conversation to every tool. Other messages are ignored.
    pub fn recall(&self, message: &Message) {
        if message.kind == crate::types::message::Kind::Observation {
            for tool in &self.tools {
                tool.recall(message);
            }
        }
    }

    /// Whether `call` names an existing tool and has valid input.
    pub fn accepts(&self, call: &Call) -> bool {
        self.bound(call).is_some()
    }

    /// Whether `call` may change something.
    pub fn writes(&self, call: &Call) -> bool {
        self.bound(call)
            .is_some_and(|(_, tool, _)| !tool.read_only())
    }

    /// A key that is equal for two equivalent calls.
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

/// The error for a model that asks for a tool that does not exist.
pub fn unknown(name: &str, specs: &[Spec]) -> String {
    let name = crate::text::shorten(name, 20);
    let names: Vec<_> = specs.iter().map(Spec::name).collect();
    if names.is_empty() {
        return format!("There is no tool called `{name}`, nor any other.");
    }
    format!(
        "There is no tool called `{name}`. The tools are: {}.",
        names.join(", ")
    )
}
