//! The detour guard. When a call brings nothing, a small model gives up, although another tool has the answer or
//! an earlier result already held it. So a dead end gets a cue of its own.

use super::After;
use super::reminder::result_in;
use crate::Message;
use crate::tools::NO_RESULTS;

pub fn is_dead_end(result: &str) -> bool {
    let result = result.trim_start_matches("Observation: ");
    result.starts_with("Error: ") || result.starts_with(NO_RESULTS)
}

/// Where to turn if `result` is a dead end. After two in a row, it may be right to give up.
pub fn after(result: &str, so_far: &[Message]) -> Option<After> {
    match so_far.iter().rev().find_map(result_in) {
        _ if !is_dead_end(result) => None,
        None => Some(After::FalseStart),
        Some(before) => (!is_dead_end(before)).then_some(After::DeadEnd),
    }
}
