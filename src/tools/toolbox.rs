//! The tools of one agent.

use std::sync::Arc;

use super::{Example, Tool, ToolError};
use crate::Spec;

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

    pub fn find(&self, name: &str) -> Result<(&Spec, &dyn Tool), ToolError> {
        let exact = self.specs.iter().position(|spec| spec.name == name);
        match exact.or_else(|| self.specs.iter().position(|spec| spec.answers_to(name))) {
            Some(at) => Ok((&self.specs[at], &*self.tools[at])),
            None => Err(unknown(name, &self.specs).into()),
        }
    }

    /// The examples that use only tools of this box.
    pub fn examples(&self) -> Vec<Example> {
        let applies = |example: &Example| example.steps.iter().all(|step| self.find(&step.call.tool).is_ok());
        // A small model follows the last ones most. It would otherwise search for the numbers of a word problem,
        // and take a tool that needs no input for one that does.
        let (arithmetic, others): (Vec<_>, Vec<_>) = self.tools.iter().partition(|tool| tool.calculates());
        let mut all: Vec<_> =
            others.iter().chain(&arithmetic).flat_map(|tool| tool.examples()).filter(applies).collect();
        all.sort_by_key(|example| example.steps.iter().any(|step| !step.call.input.is_empty()));
        all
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
