//! The repeat guard. A model that did not like a result often asks for the very same again.

use std::collections::HashMap;

use super::Agent;
use crate::protocol::detour;
use crate::{Call, Guard, Role};

/// After this many steps in a row with nothing new, the model is sent to the wrap-up.
const PATIENCE: usize = 3;

/// The results of this question's calls, by their identity.
#[derive(Default)]
pub struct Repeats {
    results: HashMap<String, Earlier>,
    steps_in_a_row: usize,
}

struct Earlier {
    text: String,
    may_retry: bool,
}

impl Agent {
    /// What the model is told in place of a new result: the earlier one, and where to go from there.
    pub(super) fn nudge(&self, call: &Call, identity: &str) -> String {
        let earlier = self.question.repeats.results.get(identity).map_or("", |earlier| &earlier.text);
        let lead = self.lead().filter(|_| self.question.repeats.steps_in_a_row == 0);
        // Given a list of the other tools, a small model tries each in turn.
        let next =
            self.way_meant(call, earlier).or(lead).unwrap_or("Use another tool, or give the final answer.".into());
        format!("{earlier}\n{}", self.with_question(&format!("You already did this, so do not repeat it. {next}")))
    }

    /// After a repeated dead end, holds the model to the other tool that its own thought chose.
    fn way_meant(&self, call: &Call, earlier: &str) -> Option<String> {
        let applies = self.uses(Guard::Detour) && self.setup.job.is_none() && detour::is_dead_end(earlier);
        let turn = self.history.messages.iter().rfind(|message| message.role == Role::Assistant).filter(|_| applies)?;
        let tool = detour::tool_meant(turn, &call.tool, &self.setup.tools)?;
        Some(format!("You chose {tool}, so {}.", self.protocol().how_to_call(tool)))
    }
}

impl Repeats {
    pub fn has_seen(&self, identity: &str) -> bool {
        self.results.contains_key(identity)
    }

    pub fn forbids(&self, identity: &str) -> bool {
        self.results.get(identity).is_some_and(|earlier| !earlier.may_retry)
    }

    /// Says whether the same call gave the same text before.
    pub fn remember(&mut self, identity: &str, text: &str, wrote: bool, may_retry: bool) -> bool {
        let unchanged = self.results.get(identity).is_some_and(|earlier| earlier.text == text);
        // After a write, any earlier call may give another result.
        if wrote {
            self.results.clear();
        }
        self.results.insert(identity.into(), Earlier { text: text.into(), may_retry });
        unchanged
    }

    pub fn count_step(&mut self, only_repeats: bool) {
        self.steps_in_a_row = if only_repeats { self.steps_in_a_row + 1 } else { 0 };
    }

    pub fn in_a_row(&self) -> usize {
        self.steps_in_a_row
    }

    pub fn stuck(&self) -> bool {
        self.steps_in_a_row >= PATIENCE
    }
}
