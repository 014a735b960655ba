//! Runs several calls of one turn in parallel, if they only read. Only function calling has such
//! turns.

use super::Agent;
use crate::Call;
use crate::guards::{Status, Step};
use crate::protocol::prompts;
use crate::tool::Sizes;
use crate::types::platform;

/// The most tools that run at the same time.
const MAX_PARALLEL: usize = if platform::HAS_THREADS_AND_CLOCK {
    8
} else {
    1
};

impl Agent {
    /// Splits `calls` into groups of adjacent calls that can safely run in parallel.
    pub(super) fn groups<'a>(&self, mut calls: &'a [Call]) -> Vec<&'a [Call]> {
        let tools = &self.setup.tools;
        let mut groups = Vec::new();
        while !calls.is_empty() {
            let joins = |at: usize| {
                // A duplicate goes into the next group, where a check can see that it is a repeat.
                let is_duplicate = calls[..at]
                    .iter()
                    .any(|earlier| tools.identity(earlier) == tools.identity(&calls[at]));
                !tools.writes(&calls[0]) && !tools.writes(&calls[at]) && !is_duplicate
            };
            let size = 1
                + (1..calls.len())
                    .take(MAX_PARALLEL - 1)
                    .take_while(|at| joins(*at))
                    .count();
            groups.push(&calls[..size]);
            calls = &calls[size..];
        }
        groups
    }

    pub(super) fn run_in_parallel(&self, calls: &[Call], sizes: Sizes) -> Vec<Step> {
        let crashed = |call| {
            self.progress.step_of(
                call,
                Status::Failed { passing: false },
                &prompts::failed(prompts::CRASHED),
            )
        };
        std::thread::scope(|scope| {
            let threads: Vec<_> = calls
                .iter()
                .map(|call| {
                    (
                        call,
                        scope.spawn(move || self.run(call, sizes, &mut |_| {})),
                    )
                })
                .collect();
            threads
                .into_iter()
                .map(|(call, thread)| thread.join().unwrap_or_else(|_| crashed(call)))
                .collect()
        })
    }
}
