//! Lesson 8. Function calling: the service writes the prompt and parses the reply.

#[path = "../03_loop/shop.rs"]
mod shop;
#[path = "../support/mod.rs"]
mod support;

use serde_json::{Value, json};
use support::{Lesson, Result, message, note, print, show};

const QUESTION: &str = "What do 37 lamps cost?";
const MAX_STEPS: usize = 5;
const PROMPT: &str = "Use tools, and never guess. Call one tool at a time.";
/// Lesson 3's example, with calls in place of its `Action` lines.
const EXAMPLE: &str = include_str!("example.json");

/// Lesson 3's tools: a name, a description, and the name of the argument if there is one.
const TOOLS: [(&str, &str, Option<&str>); 3] = [
    ("Price", "the price of one item", Some("item")),
    ("Calculator", "arithmetic", Some("expression")),
    ("Today", "the date", None),
];

fn main() -> Result<()> {
    let lesson = Lesson::start(QUESTION, &["--compare", "--no-example"])?;
    show("Question", &lesson.question);
    if lesson.flag("--compare") {
        return compare(&lesson);
    }
    show("Answer", &with_calls(&lesson, &mut Cost::default())?);
    Ok(())
}

/// Asks the same question in both protocols, and shows what each run cost.
fn compare(lesson: &Lesson) -> Result<()> {
    let (mut text, mut calls) = (Cost::default(), Cost::default());
    note("with lesson 3's text protocol");
    show("Answer", &with_text(lesson, &mut text)?);
    note("with function calling");
    show("Answer", &with_calls(lesson, &mut calls)?);

    print("\n                  requests  tokens read  tokens written\n");
    for (name, cost) in [("text protocol", text), ("function calling", calls)] {
        print(&format!(
            "{name:<16} {:>9} {:>12} {:>15}\n",
            cost.requests, cost.read, cost.written
        ));
    }
    Ok(())
}

/// Lesson 3's loop.
fn with_text(lesson: &Lesson, cost: &mut Cost) -> Result<String> {
    let mut history = shop::opening(&lesson.question);
    for _ in 0..MAX_STEPS {
        let reply = chat(lesson, &history, &[], cost)?;
        let reply = reply["content"].as_str().unwrap_or_default();
        print(&format!("{}\n", reply.trim()));
        history.push(message("assistant", reply));

        let observation = match parse(reply) {
            None => return Ok("(none: the reply has no action)".into()),
            Some(("Finish", answer)) => return Ok(answer.into()),
            Some((tool, input)) => shop::run(lesson, tool, input)?,
        };
        show("Observation", &observation);
        history.push(message("user", &format!("Observation: {observation}")));
    }
    Ok("(none: out of steps)".into())
}

/// As in lesson 3.
fn parse(reply: &str) -> Option<(&str, &str)> {
    let (_, action) = reply.split_once("Action:")?;
    let (tool, rest) = action.split_once('[')?;
    let (input, _) = rest.split_once(']')?;
    Some((tool.trim(), input.trim()))
}

fn with_calls(lesson: &Lesson, cost: &mut Cost) -> Result<String> {
    // The prompt says nothing about a format. The tools travel as data.
    let mut history = vec![message("system", PROMPT)];
    if !lesson.flag("--no-example") {
        history.extend(serde_json::from_str::<Vec<Value>>(EXAMPLE)?);
    }
    history.push(message("user", &lesson.question));
    let tools = TOOLS.map(describe);
    for _ in 0..MAX_STEPS {
        let reply = chat(lesson, &history, &tools, cost)?;
        history.push(reply.clone());

        // There is no Finish. A reply that calls nothing is the answer.
        let calls = reply["tool_calls"].as_array().cloned().unwrap_or_default();
        let text = reply["content"].as_str().unwrap_or_default().trim();
        if calls.is_empty() {
            if text.is_empty() {
                return Ok("(none: the reply is empty, as when Ollama drops a broken call)".into());
            }
            return Ok(text.into());
        }
        if !text.is_empty() {
            show("Thought", text);
        }
        for call in calls {
            let name = call["function"]["name"].as_str().unwrap_or_default();
            let arguments = &call["function"]["arguments"];
            show("Call", &format!("{name} {arguments}"));

            let result = run(lesson, name, arguments)?;
            show("Result", &result);
            // A result has a role of its own, and says which call it answers.
            history.push(json!({
                "role": "tool",
                "tool_name": name,
                "tool_call_id": call["id"],
                "content": result,
            }));
        }
    }
    Ok("(none: out of steps)".into())
}

/// A tool as the service wants it: a name, a description, and a JSON Schema of its arguments.
fn describe((name, description, argument): (&str, &str, Option<&str>)) -> Value {
    let mut schema = json!({"type": "object", "properties": {}, "required": argument.as_slice()});
    if let Some(argument) = argument {
        schema["properties"][argument] = json!({"type": "string"});
    }
    let function = json!({"name": name, "description": description, "parameters": schema});
    json!({"type": "function", "function": function})
}

/// The schema asks for a tool and its argument, but nothing forces a model to obey.
fn run(lesson: &Lesson, name: &str, arguments: &Value) -> Result<String> {
    match TOOLS.iter().find(|tool| tool.0 == name) {
        None => Ok(format!("Error: there is no tool called {name}.")),
        Some((_, _, None)) => shop::run(lesson, name, ""),
        Some((_, _, Some(argument))) => match arguments[argument].as_str() {
            Some(input) => shop::run(lesson, name, input),
            None => Ok(format!(
                "Error: the argument `{argument}` is missing or is not a string."
            )),
        },
    }
}

/// What a run took, as the service counts it.
#[derive(Default)]
struct Cost {
    requests: u64,
    read: u64,
    written: u64,
}

/// Returns the whole message this time, since the calls are beside its text.
fn chat(lesson: &Lesson, messages: &[Value], tools: &[Value], cost: &mut Cost) -> Result<Value> {
    let mut request = json!({
        "model": lesson.model,
        "messages": messages,
        "stream": false,
        "think": false,
        "options": {"temperature": 0, "repeat_penalty": 1, "num_predict": 200},
    });
    if tools.is_empty() {
        request["options"]["stop"] = json!(["Observation:"]);
    } else {
        request["tools"] = json!(tools);
    }
    let response: Value = serde_json::from_reader(lesson.post("/api/chat", &request)?)?;
    cost.requests += 1;
    cost.read += response["prompt_eval_count"].as_u64().unwrap_or(0);
    cost.written += response["eval_count"].as_u64().unwrap_or(0);
    Ok(response["message"].clone())
}
