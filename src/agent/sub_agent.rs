//! A sub-agent is only a tool that runs this same loop, with a history of its own.

use super::Agent;
use crate::tools::{Args, Context, Tool, ToolError};
use crate::{Event, Outcome, Spec, Type};

/// Holds a function that makes a fresh agent, which must not have this tool itself.
pub struct SubAgent(pub Box<dyn Fn() -> Agent + Send + Sync>);

impl SubAgent {
    pub const NAME: &str = "agent";
}

impl Tool for SubAgent {
    fn spec(&self) -> Spec {
        let description = "Hands a large task to a helper with the same tools, and gets only its answer.";
        Spec::new(Self::NAME, description).required(
            "task",
            Type::String,
            "the whole task; the helper knows nothing else",
        )
    }

    /// A small model hands the whole task over, and the helper does no better.
    fn listed(&self) -> Option<Spec> {
        None
    }

    fn run(&self, args: &Args, context: &mut Context) -> Result<String, ToolError> {
        let outcome =
            self.0().ask(args.text("task"), |event| (context.report)(&Event::Sub { event: Box::new(event.clone()) }));
        match outcome.map_err(|error| ToolError::passing(format!("The helper's model failed: {error}")))? {
            Outcome::Answered(answer) => Ok(answer),
            Outcome::Cancelled => Err(ToolError::passing(crate::prompts::CALL_INTERRUPTED)),
            unfinished => match unfinished.answer() {
                Some(best) => Ok(format!("The helper did not finish. Its best answer: {best}")),
                None => Err("The helper gave no answer. Do the task yourself, or hand over a smaller one.".into()),
            },
        }
    }
}
