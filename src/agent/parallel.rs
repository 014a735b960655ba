//! With function calling, one turn may hold several calls. Those that only read run side by side.

use super::Agent;
use crate::Call;
use crate::guards::{Status, Step};
use crate::protocol::prompts;
use crate::tool::Sizes;

/// The most tools that run at one time.
const AT_ONCE: usize = 8;

impl Agent {
    /// `calls`, cut into runs of neighbours that cannot disturb each other.
    pub(super) fn groups<'a>(&self, mut calls: &'a [Call]) -> Vec<&'a [Call]> {
        let tools = &self.setup.tools;
        let mut groups = Vec::new();
        while !calls.is_empty() {
            let joins = |at: usize| {
                // A twin waits for the next group, where a check can see that it is a repeat.
                let has_twin = calls[..at].iter().any(|earlier| tools.identity(earlier) == tools.identity(&calls[at]));
                !tools.writes(&calls[0]) && !tools.writes(&calls[at]) && !has_twin
            };
            let size = 1 + (1..calls.len().min(AT_ONCE)).take_while(|at| joins(*at)).count();
            groups.push(&calls[..size]);
            calls = &calls[size..];
        }
        groups
    }

    pub(super) fn run_side_by_side(&self, calls: &[Call], sizes: Sizes) -> Vec<Step> {
        let crashed =
            |call| self.progress.step_of(call, Status::Failed { passing: false }, &prompts::failed(prompts::CRASHED));
        std::thread::scope(|scope| {
            let threads: Vec<_> =
                calls.iter().map(|call| (call, scope.spawn(move || self.run(call, sizes, &mut |_| {})))).collect();
            threads.into_iter().map(|(call, thread)| thread.join().unwrap_or_else(|_| crashed(call))).collect()
        })
    }
}
