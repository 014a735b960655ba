//! Rebuilds each request from a run's events. A run file holds only the changes to the history.

use crate::agent::History;
use crate::model::Request;
use crate::{Call, Event, Message, Role};

#[derive(Default)]
pub struct Requests {
    history: History,
    awaits_reply: bool,
    sub_agent: Option<Box<Requests>>,
}

impl Requests {
    /// Takes the next event, and returns the request that was sent right after it, if any.
    pub fn apply(&mut self, event: &Event) -> Option<Request> {
        self.history.apply(event);
        match event {
            Event::Sub { event } => return self.sub_agent.get_or_insert_default().apply(event),
            Event::Observation { .. } => self.sub_agent = None,
            Event::Context { .. } => self.awaits_reply = true,
            Event::Step { .. }
            | Event::Reply { .. }
            | Event::End { .. }
            | Event::Failure { .. } => self.awaits_reply = false,
            _ => {}
        }
        // A request that the server finds too long is sent again after a compaction.
        let is_sent = matches!(event, Event::Context { .. } | Event::Compaction { .. });
        (self.awaits_reply && is_sent).then(|| self.history.request())
    }
}

/// A message or a tool of a request, as text for a person.
#[derive(Clone, PartialEq)]
pub struct Part {
    pub label: String,
    pub text: String,
}

impl Part {
    pub fn new(label: &str, text: impl ToString) -> Self {
        Self {
            label: label.into(),
            text: text.to_string(),
        }
    }

    pub fn function(name: &str, description: &str, schema: &serde_json::Value) -> Self {
        Self::new(
            &format!("function {name}"),
            format!("{description}\n{schema}"),
        )
    }

    pub fn message(label: &str, thinking: &str, content: &str, calls: &[Call]) -> Self {
        let mut lines = vec![content.to_string()];
        if !thinking.is_empty() {
            lines.insert(0, format!("(thinking) {thinking}"));
        }
        lines.extend(
            calls
                .iter()
                .map(|call| format!("{} {}", call.tool, call.input)),
        );
        lines.retain(|line| !line.is_empty());
        Self::new(label, lines.join("\n"))
    }
}

/// The tools that `request` offers, then its messages.
pub fn parts(request: &Request) -> Vec<Part> {
    let tools = request.tools.iter();
    tools
        .map(|spec| Part::function(&spec.name, &spec.description, &spec.schema()))
        .chain(request.messages.iter().map(message))
        .collect()
}

/// How many parts two requests have in common at their start.
pub fn common_prefix(before: &[Part], now: &[Part]) -> usize {
    before.iter().zip(now).take_while(|(a, b)| a == b).count()
}

fn message(message: &Message) -> Part {
    let label = match (message.role, &message.result_of) {
        (Role::Tool, Some(call)) => format!("tool {}", call.tool),
        (role, _) => format!("{role:?}").to_lowercase(),
    };
    let as_sent = |call: &Call| Call::new(&call.tool, call.arguments().to_string());
    let calls: Vec<_> = message.calls.iter().map(as_sent).collect();
    Part::message(&label, message.sent_thinking(), &message.content, &calls)
}
