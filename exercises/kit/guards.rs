//! `thinkloop::guards` in small, with the same names, so that an exercise need not build the
//! library.

pub trait Check {
    fn name(&self) -> &str;
    fn turn(&self, progress: &Progress, turn: &Turn) -> Verdict;
}

/// What has happened since the question was asked.
#[derive(Default)]
pub struct Progress {
    pub steps: Vec<Step>,
    pub sent_back: Vec<SentBack>,
}

/// A call, and how it went.
pub struct Step {
    pub call: Call,
    pub status: Status,
}

pub struct Call {
    pub tool: String,
    pub input: String,
}

#[derive(PartialEq)]
pub enum Status {
    Found,
    Failed,
}

/// A turn that was not acted on, and the name of the check that objected.
pub struct SentBack {
    pub by: String,
}

/// The model's newest reply, parsed.
pub struct Turn {
    pub decision: Decision,
}

pub enum Decision {
    Act(Vec<Call>),
    Finish(String),
}

#[derive(Debug, PartialEq)]
pub enum Verdict {
    /// No objection.
    Go,
    /// The user is told this, the model is not, and the turn goes on.
    Warn(String),
    /// The turn is not acted on, and the model is told this.
    SendBack(String),
}
