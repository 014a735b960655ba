//! The loop's own messages to the model. Most are sent only when something goes wrong.
//!
//! The system prompt and the examples are in `profiles/`, and each tool describes itself. To see a
//! whole request, open a file named `first_request` in `tests/cli/snapshots/`.

use crate::{Mode, text};

// ---- The system prompt ----

/// What `{thought}` in a profile's `react_format` stands for.
pub const THOUGHT: &str = "Thought: your reasoning\n";

/// The system prompt's last line, if examples follow it.
pub fn examples_follow(count: usize) -> String {
    match count {
        1 => "The first question is a made-up example.".into(),
        _ => format!("The first {count} questions are made-up examples."),
    }
}

// ---- Results ----

pub const NO_OUTPUT: &str = "(no output)";
pub const CALL_INTERRUPTED: &str = "The call was interrupted.";
pub const CRASHED: &str = "The tool crashed.";
/// Replaces the answer to a question that was interrupted.
pub const UNANSWERED: &str = "(This was interrupted, and is left unanswered.)";

/// A file's text, as it is attached to a question.
pub fn file(name: &str, content: &str) -> String {
    format!("{name} is now:\n{}", text::fenced(name, content))
}

pub fn failed(error: &str) -> String {
    format!("Error: {error}")
}

// ---- The guards' notes. A run that goes well has none. ----

pub const REPEATED: &str =
    "You already did this, and its result is above. Answer from it, or try something else.";
pub const SAME_RESULT: &str = "That gave the same as before. Do something else, or finish.";
pub const FAILED_BEFORE: &str =
    "You already did this, and it failed. Do what its error says, or something else.";

/// The note after a malformed reply. `problem` is one sentence from `Problem` in `turn.rs`, such as
/// "The reply has no Action line."
pub fn correction(problem: &str, mode: Mode, tools: &[&str]) -> String {
    let how_to_act = match mode {
        Mode::React => {
            "To use a tool, write `Action:`, its name, and its input in square brackets".into()
        }
        // Ollama drops a call to an unknown tool, and we get an empty reply. So list the tools.
        Mode::Calls => format!(
            "If you need a tool, call one of these: {}",
            tools.join(", ")
        ),
    };
    format!(
        "{problem} {how_to_act}. To answer, {}.",
        how_to_answer(mode)
    )
}

/// The note before the last step. It repeats the question, which may be far back in the history.
pub fn wrap_up(question: &str, mode: Mode) -> String {
    let question = text::cut_middle(question, 150);
    let how = how_to_answer(mode);
    format!(
        "The question was: {question}\nThis is your last step. Give your best answer from what you know: {how}."
    )
}

fn how_to_answer(mode: Mode) -> &'static str {
    match mode {
        Mode::React => "reply with `Action: Finish[…]` and your answer between the brackets",
        Mode::Calls => "reply in plain text, and call no tool",
    }
}

// ---- When the window fills ----

pub const SUMMARISE: &str = "\
Summarise a conversation for an assistant who must carry on without it. Keep what the user asked for, the facts and \
numbers that were found, the files that were changed, and what is still to do. Write short notes.";
pub const SUMMARY: &str = "Summary of our conversation so far:";
