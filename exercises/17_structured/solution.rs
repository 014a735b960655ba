//! Read an order from JSON: one solution.

use kit::{Model, message};
use serde_json::Value;

pub const ITEMS: [&str; 3] = ["mug", "lamp", "chair"];

/// An item, and how many of it.
pub type Order = (String, u64);

/// Reads a reply such as `{"item": "lamp", "quantity": 2}`. The model reads the error.
pub fn read_order(reply: &str) -> Result<Order, String> {
    let order: Value = serde_json::from_str(reply).map_err(|_| "The reply is not JSON.")?;
    let item = order["item"].as_str().filter(|item| ITEMS.contains(item));
    let item = item.ok_or(format!("`item` must be one of {ITEMS:?}."))?;
    let quantity = order["quantity"].as_u64().filter(|&number| number > 0);
    let quantity = quantity.ok_or("`quantity` must be a whole number above 0.")?;
    Ok((item.into(), quantity))
}

/// Asks the model for the order in a customer's message.
///
/// `model.chat(&history)` returns the text of a reply. `message("user", text)` makes a message.
pub fn take_order(model: &mut Model, customer: &str) -> Result<Order, String> {
    let mut history = vec![message("user", customer)];
    let reply = model.chat(&history);
    let error = match read_order(&reply) {
        Ok(order) => return Ok(order),
        Err(error) => error,
    };
    history.push(message("assistant", reply));
    history.push(message("user", error));
    read_order(&model.chat(&history))
}
