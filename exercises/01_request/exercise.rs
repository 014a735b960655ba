//! Give the model a memory. `cargo learn 01` shows the task and checks this file.

use kit::Server;
use serde_json::{Value, json};

pub const MODEL: &str = "smollm2:1.7b";

/// Asks one question of a conversation, and returns the text of the answer.
/// `history` holds the messages so far, each like {"role": "user", "content": "Hi"}.
pub fn ask(server: &mut Server, history: &mut Vec<Value>, question: &str) -> String {
    // 1. Add the question to `history`, as a message with the role "user".
    // 2. Send the whole history with `server.post`. The task shows the JSON to send.
    // 3. Add the answer in the response to `history`, as a message with the role "assistant".
    // 4. Return the text of the answer.
    todo!()
}
