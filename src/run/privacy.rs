//! Whether a recorded conversation holds private text: a document, a file or an MCP result.
//!
//! The events say where each text came from. Compaction changes the history, but not the events.

use super::Run;
use crate::{Event, Spec, tool, tools};

/// The name of a note that marks a conversation as private, where no other event shows that.
pub const PRIVATE_NOTE: &str = "privacy";

impl Run {
    /// Whether the model had seen private text by the end of the step that holds entry number
    /// `position`.
    pub fn is_private_at(&self, position: usize) -> bool {
        // The coding agent's prompt describes the user's project.
        if self.header.settings.coding {
            return true;
        }
        let bundled: Vec<Spec> = tools::standard().iter().map(|tool| tool.spec()).collect();
        let events = self.entries.iter().map(|entry| &entry.event).enumerate();
        events
            .take_while(|(at, event)| {
                *at < position || !matches!(event, Event::Step { .. } | Event::End { .. })
            })
            .any(|(_, event)| adds_private_text(event, &bundled))
    }
}

fn adds_private_text(event: &Event, bundled: &[Spec]) -> bool {
    match event {
        Event::Note { by, .. } => by == "attachment" || by == PRIVATE_NOTE,
        // A document's source is a path.
        Event::Observation { tool, sources, .. }
            if bundled.iter().any(|spec| spec.name() == tool) =>
        {
            sources.iter().any(|source| {
                !source.url.starts_with("http://") && !source.url.starts_with("https://")
            })
        }
        // Any other tool is the user's own, unless the model invented its name. An error can be
        // private too.
        Event::Observation {
            tool, text, failed, ..
        } => !(*failed && text.ends_with(&tool::unknown(tool, bundled))),
        Event::Sub { event } => adds_private_text(event, bundled),
        _ => false,
    }
}
