//! Write a guardrail: one solution.

use kit::guards::{Check, Decision, Progress, Status, Turn, Verdict};

pub const REMINDER: &str = "You changed a file. Run Test before you finish.";
pub const WARNING: &str = "The last edit was not tested.";

/// A coding agent may not finish with an edit that it has not tested.
pub struct TestFirst;

impl Check for TestFirst {
    fn name(&self) -> &str {
        "test-first"
    }

    /// `turn.decision` is `Decision::Act(calls)` or `Decision::Finish(answer)`.
    /// Each of `progress.steps` has a `call.tool`, and a `status`: `Status::Found` or
    /// `Status::Failed`.
    /// Each of `progress.sent_back` has `by`, the name of the check that objected.
    fn turn(&self, progress: &Progress, turn: &Turn) -> Verdict {
        let mut untested = false;
        for step in &progress.steps {
            match step.call.tool.as_str() {
                "Edit" if step.status == Status::Found => untested = true,
                "Test" => untested = false,
                _ => {}
            }
        }
        let finishing = matches!(turn.decision, Decision::Finish(_));
        if !(finishing && untested) {
            return Verdict::Go;
        }
        let reminded = progress.sent_back.iter().any(|sent| sent.by == self.name());
        if reminded {
            Verdict::Warn(WARNING.into())
        } else {
            Verdict::SendBack(REMINDER.into())
        }
    }
}
