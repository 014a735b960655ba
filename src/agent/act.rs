//! The second half of a step: run the tools that the model asked for, and add their results to the
//! history.
//!
//! The model cannot run anything. Its reply is only text that names a tool and an input. This file
//! finds the tool in the `Toolbox`, checks the input, and calls it. The result is called an
//! *observation*. The model reads it in the next request.

use super::Agent;
use crate::guards::{Status, Step};
use crate::protocol::prompts;
use crate::tool::{Context, Sizes, ToolError};
use crate::types::event::Report;
use crate::{Call, Event, Message, text};

impl Agent {
    /// Runs `calls`, and adds one observation for each, in the same order.
    pub(super) fn act(&mut self, calls: &[Call], on_event: Report) {
        // A result must fit in the window. The profile can set a smaller size.
        let sizes = self.setup.table().sizes(self.window(), calls.len());
        // With function calling, the calls of one group run in parallel. A ReAct turn has only one
        // call.
        for group in self.groups(calls) {
            for call in group {
                on_event(&Event::Action {
                    tool: call.tool.clone(),
                    input: call.input.clone(),
                });
            }
            let steps = match group {
                [call] => vec![self.run(call, sizes, on_event)],
                several => self.run_in_parallel(several, sizes),
            };
            for step in steps {
                self.observe(step, on_event);
            }
        }
    }

    /// Runs one call. `sizes` says how long its result may be.
    pub(super) fn run(&self, call: &Call, sizes: Sizes, on_event: Report) -> Step {
        // A check may answer in place of the tool, as when the model repeats itself.
        if let Some(step) = self.result_from_check(call) {
            return step;
        }
        let delegate = |task: &str, on_event: Report| self.delegate(task, on_event);
        let mut context = Context::new(
            &self.progress.question,
            &self.cancel,
            sizes.result,
            on_event,
        );
        context.sizes = sizes;
        context.delegate = Some(&delegate);
        // These three fields let a file tool refuse to overwrite a file that the model has not
        // read.
        context.turn = self.progress.turn_id();
        context.memory = self.progress.memory_id();
        context.history = self.history.before_last_reply();

        // A tool's failure does not end the run. The model reads it, and can try something else.
        let result = self.call_tool(call, &mut context);
        let refused = result.as_ref().is_err_and(|error| error.refused);
        let (status, output) = match result {
            Ok(output) if output.trim().is_empty() => (Status::Nothing, prompts::NO_OUTPUT.into()),
            Ok(output) if context.found_nothing => (Status::Nothing, output),
            Ok(output) => (Status::Found, output),
            Err(error) => (
                Status::Failed {
                    passing: error.passing,
                },
                prompts::failed(&error.to_string()),
            ),
        };
        // The model must never see an API key, and a long result must not fill the window.
        let output = text::redact(&output, &self.secrets);
        let output = text::cut_middle(&output, sizes.result + sizes.result / 8);
        Step {
            sources: context.sources,
            refused,
            ..self.progress.step_of(call, status, &output)
        }
    }

    /// Finds the tool, checks the input against the tool's spec, and runs the tool.
    fn call_tool(&self, call: &Call, context: &mut Context) -> Result<String, ToolError> {
        if self.cancel.is_cancelled() {
            return Err(ToolError::passing(prompts::CALL_INTERRUPTED));
        }
        let (spec, tool) = self.setup.tools.find(&call.tool)?;
        let args = self.setup.protocol().arguments(spec, &call.input)?;
        tool.run(&args, context)
    }

    /// Adds a result to the history, for the model, and to the log, for the checks.
    pub(super) fn observe(&mut self, step: Step, on_event: Report) {
        step.report(on_event);
        let observation = self.setup.protocol().observation(&step.call, &step.text);
        let message = Message {
            failed: step.failed(),
            sources: step.sources.clone(),
            ..observation
        };
        self.history.push(message, on_event);
        self.progress.steps.push(step);
    }
}
