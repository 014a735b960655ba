//! Turns events into the trace, the answer and the run files.

pub mod output;
pub mod prompt;
pub mod tally;
pub mod trace;
