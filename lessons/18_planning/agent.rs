//! Lesson 3's loop. It now takes a history that its caller keeps, and counts what it costs.

use crate::shop;
use crate::support::{Lesson, Result, message, print, show};
use serde_json::{Value, json};

const MAX_STEPS: usize = 8;

pub struct Agent<'a> {
    lesson: &'a Lesson,
    /// Whether to leave the steps out of the output.
    pub is_quiet: bool,
    pub requests: u64,
    /// The tokens that the model has written, as the service counts them.
    pub written: u64,
}

impl<'a> Agent<'a> {
    pub fn new(lesson: &'a Lesson) -> Self {
        Self {
            lesson,
            is_quiet: false,
            requests: 0,
            written: 0,
        }
    }

    pub fn run(&mut self, history: &mut Vec<Value>) -> Result<String> {
        for _ in 0..MAX_STEPS {
            let reply = self.chat(history, &["Observation:"])?;
            if !self.is_quiet {
                print(&format!("{reply}\n"));
            }
            history.push(message("assistant", &reply));

            let observation = match parse(&reply) {
                None => return Ok("(none: the reply has no action)".into()),
                Some(("Finish", answer)) => return Ok(answer.into()),
                Some((tool, input)) => shop::run(self.lesson, tool, input)?,
            };
            self.show("Observation", &observation);
            history.push(message("user", &format!("Observation: {observation}")));
        }
        Ok("(none: out of steps)".into())
    }

    /// The reply ends before any of the `stop` sequences.
    pub fn chat(&mut self, messages: &[Value], stop: &[&str]) -> Result<String> {
        let request = json!({
            "model": self.lesson.model,
            "messages": messages,
            "stream": false,
            "think": false,
            "options": {
                "temperature": 0, "repeat_penalty": 1, "num_predict": 200,
                "stop": stop,
            },
        });
        let response: Value = serde_json::from_reader(self.lesson.post("/api/chat", &request)?)?;
        self.requests += 1;
        self.written += response["eval_count"].as_u64().unwrap_or(0);
        let reply = response["message"]["content"].as_str().unwrap_or_default();
        Ok(reply.trim().into())
    }

    pub fn show(&self, label: &str, text: &str) {
        if !self.is_quiet {
            show(label, text);
        }
    }
}

/// As in lesson 3.
pub fn parse(reply: &str) -> Option<(&str, &str)> {
    let (_, action) = reply.split_once("Action:")?;
    let (tool, rest) = action.split_once('[')?;
    let (input, _) = rest.split_once(']')?;
    Some((tool.trim(), input.trim()))
}
