//! The `handles` guard: search results are numbered, and ReadWeb takes a number for a URL.
//!
//! A small model is slow to copy a long URL, and often gets it wrong.

use std::collections::BTreeMap;
use std::sync::{LazyLock, Mutex, PoisonError};

use regex::Regex;

use super::unquoted;
use crate::tool::ToolError;
use crate::{Message, Source, text};

/// A hit in a result that has no sources: a person typed it into a fork, or release 0.1.0 saved it.
static WRITTEN_HIT: LazyLock<Regex> = LazyLock::new(|| {
    text::pattern(r"(?m)^(?:\w+: )?\[([0-9]+)\] .*?\((https?://[^ \n…]+)\)(?:$|:)")
});

/// The address behind each number of the latest search that found anything.
#[derive(Default)]
pub struct Handles(Mutex<BTreeMap<usize, String>>);

impl Handles {
    /// Numbers the sources of a search from 1, and remembers them.
    pub fn number(&self, sources: &mut [Source]) {
        for (source, number) in sources.iter_mut().zip(1..) {
            source.handle = Some(number);
        }
        self.remember(sources);
    }

    fn remember(&self, sources: &[Source]) {
        self.replace(
            sources
                .iter()
                .filter_map(|source| Some((source.handle?, source.url.clone())))
                .collect(),
        );
    }

    /// Takes the numbers from a result of an earlier run, if it was a search's.
    pub fn recall(&self, result: &Message) {
        if !result.sources.is_empty() {
            return self.remember(&result.sources);
        }
        let hits = WRITTEN_HIT.captures_iter(&result.content);
        self.replace(
            hits.filter_map(|hit| Some((hit[1].parse().ok()?, hit[2].to_string())))
                .collect(),
        );
    }

    fn replace(&self, addresses: BTreeMap<usize, String>) {
        if !addresses.is_empty() {
            *self.0.lock().unwrap_or_else(PoisonError::into_inner) = addresses;
        }
    }

    /// The address that `input` stands for, or `None` if it is not a handle.
    pub fn resolve(&self, input: &str) -> Result<Option<String>, ToolError> {
        let Some(number) = number(unquoted(input)) else {
            return Ok(None);
        };
        let addresses = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(address) = addresses.get(&number) {
            return Ok(Some(address.clone()));
        }
        // The same number may be right after the next search, so it must not count as a repeat.
        Err(ToolError::passing(match addresses.keys().last() {
            None => "There are no search results to read yet. Use Search first.".into(),
            Some(1) => format!("There is no result {number}. Use ReadWeb with 1."),
            Some(last) => format!("There is no result {number}. Use ReadWeb with 1 to {last}."),
        }))
    }
}

/// Reads `1`, `[1]`, and `[1]` with the rest of its line copied after it.
fn number(input: &str) -> Option<usize> {
    let bracketed = input
        .strip_prefix('[')
        .and_then(|rest| rest.split(']').next());
    bracketed.unwrap_or(input).trim().parse().ok()
}
