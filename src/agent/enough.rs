//! The enough guard. A small model reads the answer out and then carries on: it searches again, or does a sum with
//! whatever numbers are in sight. So it is invited to answer. Invited too early, it makes the rest up.

use super::leads;
use crate::protocol::{detour, reminder};
use crate::{Call, Message};

/// Whether nothing seems left to do for `question`, now that `call` has given the `newest` result.
pub fn nothing_is_open(question: &str, so_far: &[Message], call: &Call, newest: &str) -> bool {
    let mut results: Vec<&str> = so_far.iter().filter_map(reminder::result_in).chain([newest]).collect();
    results.retain(|result| !detour::is_dead_end(result));
    // A first search is often only a start, and a number in the question has a sum still to come.
    if detour::is_dead_end(newest) || results.len() == 1 && call.tool == "Search" || question.contains(char::is_numeric)
    {
        return false;
    }
    let has_its_subject = match reminder::names(question).collect::<Vec<_>>()[..] {
        [] => true,
        [subject] => results.concat().to_lowercase().contains(&subject.to_lowercase()),
        // Two subjects have a comparison still to come.
        _ => false,
    };
    has_its_subject && leads::open_lead(so_far, results.into_iter()).is_none()
}
