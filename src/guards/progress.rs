//! The log of one question. Checks read these typed values, and never parse the prompt.

use crate::profile::Job;
use crate::protocol::{Decision, Problem, Setup, Turn};
use crate::tool::Sizes;
use crate::types::event::Report;
use crate::types::platform::Stopwatch;
use crate::{Call, Event, Guard, Mode, Source, Usage};

/// What has happened since the question was asked.
#[derive(Default)]
#[non_exhaustive]
pub struct Progress {
    /// The question.
    pub question: String,
    /// The number of the step that is being taken, from 1.
    pub step: usize,
    /// The number of the last step that may be taken.
    pub limit: usize,
    /// Each call and its result, oldest first.
    pub steps: Vec<Step>,
    /// Each turn that a check sent back, oldest first.
    pub sent_back: Vec<SentBack>,
    /// How many of the first `steps` may have been removed from the history by compaction.
    pub(crate) forgotten: usize,
    pub(crate) setup: Setup,
    pub(crate) sizes: Sizes,
    /// The names of the files that the user attached to the question.
    pub(crate) attached: Vec<String>,
    pub(crate) usage: Usage,
    /// `None` once the question is over.
    pub(crate) started: Option<Stopwatch>,
    id: u64,
}

/// A call and its result.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Step {
    /// The step that it was made in. With function calling, several may share one.
    pub number: usize,
    /// What the model asked for.
    pub call: Call,
    /// The result that the model got.
    pub text: String,
    /// How it went.
    pub status: Status,
    /// The pages that the text is from.
    pub sources: Vec<Source>,
    /// A key that is equal for two equivalent calls.
    pub(crate) identity: String,
    /// Whether the tool may have changed something.
    pub(crate) wrote: bool,
    /// Whether the call failed because the user did not allow it.
    pub(crate) refused: bool,
}

/// How a call went.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Status {
    /// The tool gave a result.
    Found,
    /// The tool succeeded but found nothing.
    Nothing,
    /// The tool failed.
    #[non_exhaustive]
    Failed {
        /// Whether the failure is transient, so that a retry may work.
        passing: bool,
    },
    /// A check answered in place of the tool, as for a repeat.
    #[non_exhaustive]
    NotRun {
        /// The check's name.
        by: String,
    },
}

/// A turn that was not acted on.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct SentBack {
    /// The step that it was made in.
    pub step: usize,
    /// The name of the check that objected.
    pub by: String,
    /// The turn.
    pub turn: Turn,
}

impl Progress {
    pub(crate) fn new(question: &str, limit: usize, setup: &Setup) -> Self {
        Self {
            question: question.into(),
            limit,
            setup: setup.clone(),
            id: fastrand::u64(..),
            ..Self::default()
        }
    }

    /// An entry for a call of the current step.
    pub(crate) fn step_of(&self, call: &Call, status: Status, text: &str) -> Step {
        let tools = &self.setup.tools;
        let wrote = tools.writes(call) && !matches!(status, Status::NotRun { .. });
        let identity = tools.identity(call);
        Step {
            number: self.step,
            call: call.clone(),
            text: text.into(),
            status,
            sources: Vec::new(),
            identity,
            wrote,
            refused: false,
        }
    }

    /// Whether the server should force a tool call, because the last reply was a broken call. It is
    /// forced only once, so that the model can still answer.
    pub(crate) fn must_call(&self) -> bool {
        let [earlier @ .., sent] = &self.sent_back[..] else {
            return false;
        };
        // Ollama drops a call that it cannot parse, which leaves an empty reply.
        let was_broken = matches!(
            sent.turn.decision,
            Decision::Malformed(Problem::Empty | Problem::BrokenCall)
        );
        let is_first_retry =
            sent.step + 1 == self.step && earlier.last().is_none_or(|it| it.step + 1 < sent.step);
        let can_be_read = self.setup.uses(Guard::Tolerance);
        was_broken && is_first_retry && can_be_read && !super::wrap_up::is_due(self)
    }

    /// Whether the server should force `Finish`, because this is the wrap-up in ReAct. The coding
    /// agent is not forced, because it may still need to make its change.
    pub(crate) fn must_finish(&self) -> bool {
        let is_on = [Guard::WrapUp, Guard::Tolerance, Guard::Tools]
            .into_iter()
            .all(|guard| self.setup.uses(guard));
        is_on
            && (self.setup.job, self.setup.mode()) == (Job::Ask, Mode::React)
            && super::wrap_up::is_due(self)
    }

    /// Differs for every reply of every agent.
    pub(crate) fn turn_id(&self) -> u64 {
        self.id.wrapping_add(self.step as u64)
    }

    /// Differs for every question, and after every compaction that removed a result.
    pub(crate) fn memory_id(&self) -> u64 {
        self.id.wrapping_add(self.forgotten as u64)
    }

    /// The steps whose results the model can still read.
    pub(crate) fn visible_steps(&self) -> &[Step] {
        &self.steps[self.forgotten..]
    }

    /// Records that the history was compacted. Only the newest step's results are still complete.
    pub(crate) fn forget_old_results(&mut self) {
        let newest = self.steps.last().map_or(0, |step| step.number);
        self.forgotten = self
            .steps
            .iter()
            .filter(|step| step.number < newest)
            .count();
    }
}

impl Step {
    /// Whether the tool failed.
    pub fn failed(&self) -> bool {
        matches!(self.status, Status::Failed { .. })
    }

    /// Whether the call reached its tool.
    pub(crate) fn ran(&self) -> bool {
        !matches!(self.status, Status::NotRun { .. })
    }

    pub(crate) fn report(&self, on_event: Report) {
        if let Status::NotRun { by } = &self.status {
            on_event(&Event::said_by(
                by,
                "This action is not run, and the model is told:",
                false,
            ));
        }
        on_event(&Event::Observation {
            tool: self.call.tool.clone(),
            text: self.text.clone(),
            failed: self.failed(),
            sources: self.sources.clone(),
        });
    }
}
