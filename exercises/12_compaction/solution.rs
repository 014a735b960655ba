//! Compact a full context window: one solution.

use kit::{Message, Model, message};

pub const SUM_UP: &str =
    "Sum up this conversation in one short sentence. Keep every name and number.";

/// A rough count: a token is about four bytes of English, and each message has a few around it.
pub fn tokens(messages: &[Message]) -> usize {
    messages
        .iter()
        .map(|message| 4 + message.content.len() / 4)
        .sum()
}

/// Has the model sum up some messages, in a request of its own.
fn sum_up(model: &mut Model, old: &[Message]) -> Message {
    let text: String = old
        .iter()
        .map(|turn| format!("{}: {}\n", turn.role, turn.content))
        .collect();
    let summary = model.chat(&[message("user", format!("{text}\n{SUM_UP}"))]);
    message("user", format!("Earlier in this conversation: {summary}"))
}

/// Makes room in a history that fills over 70% of the window. `history[0]` is the system prompt.
pub fn compact(model: &mut Model, history: &mut Vec<Message>, window: usize) {
    if tokens(history) <= window * 7 / 10 {
        return;
    }
    // Cutting just before a user message never parts a tool call from its result.
    let newest = history
        .iter()
        .rposition(|turn| turn.role == "user")
        .unwrap_or(1);
    if newest <= 1 {
        return;
    }
    let shorter = [sum_up(model, &history[1..newest])];
    if tokens(&shorter) < tokens(&history[1..newest]) {
        history.splice(1..newest, shorter);
    }
}
