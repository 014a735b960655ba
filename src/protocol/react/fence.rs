//! Reads and writes a file's text in a code fence, directly after `Action: write_file[path]`.
//!
//! A small model has read much code in fences, and little in JSON strings. In JSON it drops line
//! breaks, or writes what the program should print in place of the program.

use std::path::Path;

use serde_json::json;

use crate::protocol::{Decision, Problem, Turn, dialects};
use crate::{Call, Reply, text};

const TOOL: &str = "write_file";

/// Files of these kinds often hold code fences of their own.
const DOCUMENTS: [&str; 7] = ["md", "mdx", "markdown", "qmd", "rmd", "rst", "txt"];

/// Completes `turn` if its action is `write_file[path]` and a fence follows that action.
pub fn read(turn: Turn, reply: &Reply) -> Turn {
    let path = match &turn.decision {
        Decision::Act(calls) if calls[0].tool == TOOL => &calls[0].input,
        _ => return turn,
    };
    let text = text::lf(dialects::without_reasoning(&reply.content));
    let Some(block) = block_after_the_action(&text, path) else {
        return turn;
    };
    match inside(block, path) {
        Some(content) => {
            let call = Call::new(TOOL, json!({"path": path, "content": content}).to_string());
            Turn::new(&turn.thought, Decision::Act(vec![call]))
        }
        None if reply.cut_off => Turn::new(&text, Decision::Malformed(Problem::CutOff)),
        None => Turn::new(&text, Decision::Malformed(Problem::OpenFence)),
    }
}

/// A call of `write_file` in this form, for the history. Any other call gives `None`.
pub fn write(call: &Call) -> Option<String> {
    let arguments = call.arguments();
    let path = arguments["path"].as_str()?;
    let content = arguments["content"].as_str()?;
    (call.tool == TOOL).then(|| format!("{TOOL}[{path}]\n{}", text::fenced(path, content)))
}

/// Whether a fence may still follow the closed action of a streaming reply.
pub fn may_follow(partial: &str) -> bool {
    partial
        .split_once("write_file[")
        .is_some_and(|(_, input)| !input.starts_with('{'))
}

/// The rest of the reply from the fence's first line on.
fn block_after_the_action<'a>(text: &'a str, path: &str) -> Option<&'a str> {
    let (before, after) = text.split_once(&format!("{TOOL}[{path}]"))?;
    let has_label = before
        .trim_end_matches([' ', '*', '`'])
        .ends_with("Action:");
    let block = after
        .trim_start_matches([':', '*', ' '])
        .strip_prefix('\n')?
        .trim_start();
    (has_label && block.starts_with("```")).then_some(block)
}

/// The text up to the line that closes the fence. Returns `None` if that line is ambiguous.
fn inside<'a>(block: &'a str, path: &str) -> Option<&'a str> {
    let (opener, body) = block.split_once('\n')?;
    let length = text::backticks(opener);
    let language = language(opener);
    let end = line_starts(body).find(|at| text::backticks(&body[*at..]) >= length)?;
    let (closer, rest) = body[end..].split_once('\n').unwrap_or((&body[end..], ""));
    // A fence that names a language opens a block, so the file has a fence of its own.
    if !self::language(closer).is_empty() {
        return None;
    }
    // A later block is usually a command that shows how to run the file.
    let Some(next) = rest.lines().find(|line| text::backticks(line) >= length) else {
        return Some(&body[..end]);
    };
    let is_second_half = rest.trim_start().starts_with(next) && self::language(next) == language;
    let extension = Path::new(path)
        .extension()
        .map(|kind| kind.to_string_lossy().to_lowercase());
    let is_document = extension.is_none_or(|kind| DOCUMENTS.contains(&kind.as_str()));
    let may_be_nested = is_document && self::language(next).is_empty();
    if is_second_half || may_be_nested {
        None
    } else {
        Some(&body[..end])
    }
}

fn line_starts(text: &str) -> impl Iterator<Item = usize> {
    std::iter::once(0).chain(text.match_indices('\n').map(|(at, _)| at + 1))
}

/// The word after a fence's backticks.
fn language(fence: &str) -> &str {
    fence.trim_start_matches('`').trim()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded())]
        #[test]
        fn any_text_comes_out_of_its_fence_whole(text in "((`{0,4}|a|好| ){0,3}\n){1,5}") {
            let block = format!("{}\nDone.", text::fenced("a.md", &text));
            prop_assert_eq!(inside(&block, "a.md"), Some(&*text));
        }
    }
}
