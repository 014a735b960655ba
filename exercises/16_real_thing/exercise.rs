//! Write a guardrail. `cargo learn 16` shows the task and checks this file.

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
        todo!()
    }
}
