//! Read an order from JSON. `cargo learn 17` shows the task and checks this file.

use kit::{Model, message};
use serde_json::Value;

pub const ITEMS: [&str; 3] = ["mug", "lamp", "chair"];

/// An item, and how many of it.
pub type Order = (String, u64);

/// Reads a reply such as `{"item": "lamp", "quantity": 2}`. The model reads the error.
pub fn read_order(reply: &str) -> Result<Order, String> {
    todo!()
}

/// Asks the model for the order in a customer's message.
///
/// `model.chat(&history)` returns the text of a reply. `message("user", text)` makes a message.
pub fn take_order(model: &mut Model, customer: &str) -> Result<Order, String> {
    todo!()
}
