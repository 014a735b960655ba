//! Lesson 17. Structured output: a reply that a program reads, and a schema that it must follow.

#[path = "../support/mod.rs"]
mod support;

use serde_json::{Value, json};
use support::{Lesson, Result, message, show};

/// Each line is a message from a customer.
const QUESTIONS: &str = "\
Please send me two lamps.
Half a dozen mugs, please.
I would like a sofa.
When do you open on Sunday?";
const PROMPT: &str = "\
Turn the customer's message into an order. Reply in JSON, with the fields item and quantity.
The item is mug, lamp or chair.";
const ITEMS: [&str; 3] = ["mug", "lamp", "chair"];

fn main() -> Result<()> {
    let lesson = Lesson::start_openai(QUESTIONS, &["--no-schema"])?;
    for question in lesson.question.lines() {
        show("Customer", question);
        let reply = chat(&lesson, question)?;
        show("  Model", &reply);
        match read_order(&reply) {
            Ok((item, quantity)) => show("  Order", &format!("{quantity} x {item}")),
            Err(error) => show("  Refused", &error.0),
        }
    }
    Ok(())
}

/// The shape of an order, as a JSON Schema. Lesson 8 described a tool's arguments in the same way.
fn schema() -> Value {
    json!({
        "type": "object",
        "properties": {
            "item": {"type": "string", "enum": ITEMS},
            "quantity": {"type": "integer"},
        },
        "required": ["item", "quantity"],
        "additionalProperties": false,
    })
}

/// Checks every field, even with a schema: some services accept a schema and then ignore it.
fn read_order(reply: &str) -> Result<(String, u64)> {
    let order: Value = serde_json::from_str(reply).map_err(|_| "the reply is not JSON")?;
    let item = order["item"].as_str().filter(|item| ITEMS.contains(item));
    let item = item.ok_or("`item` is not one of our items")?;
    let quantity = order["quantity"].as_u64().filter(|&number| number > 0);
    let quantity = quantity.ok_or("`quantity` is not a whole number above 0")?;
    Ok((item.into(), quantity))
}

fn chat(lesson: &Lesson, question: &str) -> Result<String> {
    let messages = [message("system", PROMPT), message("user", question)];
    let mut request = json!({"model": lesson.model, "messages": messages});
    if !lesson.flag("--no-schema") {
        request["response_format"] = json!({
            "type": "json_schema",
            "json_schema": {"name": "order", "strict": true, "schema": schema()},
        });
    }
    // As in lesson 10: a small model on your own machine needs limits.
    if lesson.url.starts_with("http://") {
        request["temperature"] = json!(0);
        request["max_tokens"] = json!(200);
        request["reasoning_effort"] = json!("none");
    }
    let response: Value = serde_json::from_reader(lesson.post("/chat/completions", &request)?)?;
    let reply = &response["choices"][0]["message"]["content"];
    Ok(reply.as_str().unwrap_or_default().into())
}
