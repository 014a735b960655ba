//! The checks, which catch the common mistakes of a model. Each has a file here, and you can add
//! your own. The loop calls them from `agent/judge.rs`.
//!
//! A check reads the [`Progress`] of the question and returns a value. It keeps no state and
//! changes nothing. Whatever it tells the model is an event too, and so is in the trace.
//!
//! ```
//! use thinkloop::guards::{Check, Decision, Progress, Turn, Verdict};
//! use thinkloop::{Agent, model::Scripted, tools};
//!
//! struct UseATool;
//! impl Check for UseATool {
//!     fn name(&self) -> &str { "use-a-tool" }
//!     fn turn(&self, progress: &Progress, turn: &Turn) -> Verdict {
//!         match turn.decision {
//!             Decision::Finish(_) if progress.steps.is_empty() => {
//!                 Verdict::SendBack("Use a tool first.".into())
//!             }
//!             _ => Verdict::Go,
//!         }
//!     }
//! }
//!
//! let replies = ["Action: Finish[41]", "Action: Calculator[6*7]", "Action: Finish[42]"];
//! let model = Scripted::new(replies);
//! let mut agent = Agent::new(model).tool(tools::Calculator::default()).check(UseATool);
//! assert_eq!(agent.ask("What is 6*7?", |_| {})?.answer(), Some("42"));
//! assert_eq!(agent.history()[2].content, "Use a tool first.");
//! # Ok::<(), thinkloop::model::Error>(())
//! ```

mod correction;
mod grounding;
mod language;
mod named_files;
mod progress;
mod repeats;
mod unchanged;
mod wrap_up;

use std::sync::Arc;

pub use crate::protocol::{Decision, Problem, Turn};
pub use progress::{Progress, SentBack, Status, Step};

use crate::{Call, Outcome};

/// A guard that the loop calls at three points of a step. By default, each method does nothing.
pub trait Check: Send + Sync {
    /// Its name in the trace.
    fn name(&self) -> &str;

    /// A note for the model to read before its next turn, after the question or the newest result.
    fn note(&self, _progress: &Progress) -> Option<String> {
        None
    }

    /// Decides what happens to the model's newest turn.
    fn turn(&self, _progress: &Progress, _turn: &Turn) -> Verdict {
        Verdict::Go
    }

    /// Return a text to skip this call. The model gets the text as the result.
    fn call(&self, _progress: &Progress, _call: &Call) -> Option<String> {
        None
    }
}

/// A check's decision about a turn.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Verdict {
    /// Accept the turn.
    Go,
    /// Accept the turn, and show this warning to the user. The model does not see it.
    Warn(String),
    /// Reject the turn, and send this note to the model.
    SendBack(String),
    /// End the question with this outcome.
    End(Outcome),
}

/// The checks of an agent that answers questions. The first rejection wins, so the order matters.
pub(crate) fn standard() -> Vec<Arc<dyn Check>> {
    vec![
        Arc::new(grounding::Grounding),
        Arc::new(wrap_up::WrapUp),
        Arc::new(correction::Correction),
        Arc::new(repeats::Repeats),
        Arc::new(language::Language),
    ]
}

/// The checks of the coding agent. It has no `grounding`, because code is full of new numbers.
pub(crate) fn coding() -> Vec<Arc<dyn Check>> {
    vec![
        Arc::new(unchanged::Unchanged),
        Arc::new(wrap_up::WrapUp),
        Arc::new(correction::Correction),
        Arc::new(repeats::CodingRepeats),
        Arc::new(named_files::NamedFiles),
        Arc::new(language::Language),
    ]
}
