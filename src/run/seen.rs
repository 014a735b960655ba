//! What the model saw. A run file holds no whole prompt, but one fold over it rebuilds each.

use crate::agent::History;
use crate::model::Request;
use crate::{Event, Message, Role, Spec};

#[derive(Default)]
pub struct Fold {
    history: History,
    /// Whether a request is out, and its reply not yet in.
    asking: bool,
    sub: Option<Box<Fold>>,
}

impl Fold {
    /// Takes the next event. If a request was sent right after it, that is returned.
    pub fn apply(&mut self, event: &Event) -> Option<Request> {
        self.history.apply(event);
        match event {
            Event::Sub { event } => return self.sub.get_or_insert_default().apply(event),
            Event::Observation { .. } => self.sub = None,
            Event::Context { .. } => self.asking = true,
            Event::Step { .. }
            | Event::Reply { .. }
            | Event::End { .. }
            | Event::Failure { .. } => self.asking = false,
            _ => {}
        }
        // A request that the server finds too long is sent again after a compaction.
        let sent = self.asking && matches!(event, Event::Context { .. } | Event::Compaction { .. });
        sent.then(|| self.history.request())
    }
}

/// A message or a tool of a request, as text for a person.
#[derive(Debug, Clone, PartialEq)]
pub struct Part {
    pub label: String,
    pub text: String,
}

/// The tools that `request` offers, then its messages.
pub fn parts(request: &Request) -> Vec<Part> {
    request
        .tools
        .iter()
        .map(tool)
        .chain(request.messages.iter().map(message))
        .collect()
}

/// How many parts a request starts with that the one before it started with too.
pub fn shared(before: &[Part], now: &[Part]) -> usize {
    before
        .iter()
        .zip(now)
        .take_while(|(old, new)| old == new)
        .count()
}

fn tool(spec: &Spec) -> Part {
    Part {
        label: format!("function {}", spec.name),
        text: format!("{}\n{}", spec.description, spec.schema()),
    }
}

fn message(message: &Message) -> Part {
    let label = match (message.role, &message.result_of) {
        (Role::Tool, call) => format!("tool {}", call.as_ref().map_or("", |call| &call.tool)),
        (Role::System, _) => "system".into(),
        (Role::User, _) => "user".into(),
        (Role::Assistant, _) => "assistant".into(),
    };
    // Services want the thinking back only beside a call.
    let thinking =
        Some(&message.thinking.text).filter(|text| !text.is_empty() && !message.calls.is_empty());
    let content = Some(message.content.clone()).filter(|content| !content.is_empty());
    let calls = message
        .calls
        .iter()
        .map(|call| format!("{} {}", call.tool, call.arguments()));
    let lines: Vec<_> = thinking
        .map(|text| format!("(thinking) {text}"))
        .into_iter()
        .chain(content)
        .chain(calls)
        .collect();
    Part {
        label,
        text: lines.join("\n"),
    }
}
