//! A sub-agent is a tool that runs this same loop with its own history.

use super::Agent;
use crate::protocol::prompts;
use crate::tool::{Args, Context, Tool, ToolError};
use crate::types::event::Report;
use crate::{Event, Outcome, Spec, Type};

pub struct SubAgent;

const NAME: &str = "agent";

impl Tool for SubAgent {
    fn spec(&self) -> Spec {
        let description =
            "Hands a large task to a helper with the same tools, and gets only its answer.";
        Spec::new(NAME, description).required(
            "task",
            Type::String,
            "the whole task; the helper knows nothing else",
        )
    }

    fn run(&self, args: &Args, context: &mut Context) -> Result<String, ToolError> {
        let delegate = context
            .delegate
            .ok_or("Only an agent can start a sub-agent.")?;
        delegate(args.text("task"), context.report)
    }
}

impl Agent {
    /// Gives `task` to a copy of this agent that has an empty history and cannot delegate again.
    pub(super) fn delegate(&self, task: &str, on_event: Report) -> Result<String, ToolError> {
        let mut helper = Self {
            model: self.model.clone(),
            setup: self.setup.clone(),
            given_tools: Default::default(),
            checks: self.checks.clone(),
            max_steps: self.max_steps,
            history: Default::default(),
            progress: Default::default(),
            meter: Default::default(),
            cancel: self.cancel.clone(),
            secrets: self.secrets.clone(),
        };
        helper.setup.tools.remove(NAME);

        let outcome = helper.ask(task, |event| {
            on_event(&Event::Sub {
                event: Box::new(event.clone()),
            })
        });
        match outcome
            .map_err(|error| ToolError::passing(format!("The helper's model failed: {error}")))?
        {
            Outcome::Answered(answer) => Ok(answer),
            Outcome::Cancelled => Err(ToolError::passing(prompts::CALL_INTERRUPTED)),
            unfinished => match unfinished.answer() {
                Some(best) => Ok(format!(
                    "The helper did not finish. Its best answer: {best}"
                )),
                None => Err(
                    "The helper gave no answer. Do the task yourself, or hand over a smaller one."
                        .into(),
                ),
            },
        }
    }
}
