//! The detour guard. When a call brings nothing, a small model gives up, although another tool has the answer or
//! an earlier result already held it. So a dead end gets a cue of its own.

use super::After;
use super::reminder::result_in;
use crate::tools::{NO_RESULTS, Toolbox};
use crate::{Message, Spec};

/// What a small model searches for in vain, and the tool that has it.
const SIGNPOSTS: [(&str, &str); 3] =
    [("a city's weather", "GetWeather"), ("the date", "GetCurrentTime"), ("arithmetic", "Calculator")];

/// Judged by the text, since that is all that a saved conversation keeps of a result.
pub fn is_dead_end(result: &str) -> bool {
    let result = result.trim_start_matches("Observation: ");
    result.starts_with("Error: ") || result.starts_with(NO_RESULTS)
}

/// `result`, and if it is an empty search, what the agent's other tools are for.
pub fn signposted(result: &str, tools: &Toolbox) -> String {
    let Some(advice) = result.strip_prefix(NO_RESULTS) else { return result.into() };
    let at_hand = SIGNPOSTS.iter().filter(|(_, tool)| tools.find(tool).is_ok());
    let signs: String = at_hand.map(|(need, tool)| format!(" For {need} use {tool}.")).collect();
    format!("{NO_RESULTS}{signs}{advice}")
}

/// Where to turn if `result` is a dead end. After two in a row, it may be right to give up.
pub fn after(result: &str, so_far: &[Message]) -> Option<After> {
    match so_far.iter().rev().find_map(result_in) {
        _ if !is_dead_end(result) => None,
        None => Some(After::FalseStart),
        Some(before) => (!is_dead_end(before)).then_some(After::DeadEnd),
    }
}

/// Another tool that `turn` names, although it has `used` the same one again. The action was copied by reflex.
pub fn tool_meant<'a>(turn: &Message, used: &str, tools: &'a Toolbox) -> Option<&'a str> {
    tools.specs().iter().map(Spec::name).find(|name| *name != used && turn.content.contains(name))
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::tools::Calculator;

    #[test]
    fn a_signpost_names_only_a_tool_that_is_there() {
        let mut tools = Toolbox::default();
        tools.add(Arc::new(Calculator::default()));
        assert_eq!(signposted("No results. Sorry.", &tools), "No results. For arithmetic use Calculator. Sorry.");
        assert_eq!(signposted("A page.", &tools), "A page.");
    }
}
