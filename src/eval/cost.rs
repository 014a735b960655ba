//! Counts a run's steps, tokens and time from its events.

use serde::Serialize;

use crate::run::Entry;
use crate::run::requests::{Part, Requests, common_prefix, parts};
use crate::{Event, Guard, text};

#[derive(Debug, Default, Serialize)]
pub struct Cost {
    pub steps: usize,
    pub malformed: usize,
    pub repeats: usize,
    pub prompt_tokens: u64,
    /// The tokens that each request added to the one before. A server with a prefix cache reads
    /// only these.
    pub new_tokens: u64,
    pub generated_tokens: u64,
    pub seconds: f64,
}

impl Cost {
    pub fn of(entries: &[Entry]) -> Self {
        let mut cost = Self::default();
        let mut requests = Requests::default();
        let (mut current, mut previous) = (Vec::new(), Vec::new());
        let mut previous_tokens = 0;
        for Entry { event, ms } in entries {
            let usage = event.usage().unwrap_or_default();
            let mut cached = 0;
            if is_reply(event) {
                cached = (previous_tokens as f64 * cached_share(&previous, &current)) as u64;
                previous = std::mem::take(&mut current);
                previous_tokens = usage.prompt;
            }
            if let Some(request) = requests.apply(event) {
                current = parts(&request);
            }
            cost.prompt_tokens += usage.prompt;
            cost.new_tokens += usage.prompt.saturating_sub(cached);
            cost.generated_tokens += usage.generated;
            cost.seconds = *ms as f64 / 1000.0;
            match event {
                Event::Step { .. } => cost.steps += 1,
                Event::Malformed { .. } => cost.malformed += 1,
                Event::Guard {
                    guard: Guard::Repeats,
                    ..
                } => cost.repeats += 1,
                _ => {}
            }
        }
        cost
    }

    pub fn add(&mut self, more: &Self) {
        self.steps += more.steps;
        self.malformed += more.malformed;
        self.repeats += more.repeats;
        self.prompt_tokens += more.prompt_tokens;
        self.new_tokens += more.new_tokens;
        self.generated_tokens += more.generated_tokens;
        self.seconds += more.seconds;
    }
}

fn is_reply(event: &Event) -> bool {
    match event {
        Event::Sub { event } => is_reply(event),
        _ => matches!(event, Event::Reply { .. }),
    }
}

/// The share of the request `before` that also starts the next one. It is 1, unless the history was
/// rewritten.
fn cached_share(before: &[Part], now: &[Part]) -> f64 {
    let size =
        |parts: &[Part]| -> usize { parts.iter().map(|part| text::tokens(&part.text)).sum() };
    size(&before[..common_prefix(before, now)]) as f64 / size(before).max(1) as f64
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Message, Reply, Role, Usage};

    #[test]
    fn only_what_a_request_adds_or_changes_is_new() {
        let message = |word: &str| Message::new(Role::Assistant, word.repeat(100));
        let said = |word| Event::Message {
            message: message(word),
        };
        let asked = || Event::Context { used: 0, window: 0 };
        let read = |prompt| Event::Reply {
            reply: Reply {
                usage: Usage {
                    prompt,
                    ..<_>::default()
                },
                ..<_>::default()
            },
        };
        let new = |events: &[Event]| {
            let entries: Vec<_> = events
                .iter()
                .map(|event| Entry {
                    event: event.clone(),
                    ms: 0,
                })
                .collect();
            Cost::of(&entries).new_tokens
        };

        let mut events = vec![said("a"), asked(), read(100), said("b"), asked(), read(200)];
        assert_eq!(new(&events), 200);
        events.extend([
            Event::Rewrite {
                start: 1,
                end: 2,
                with: vec![message("c")],
            },
            asked(),
            read(200),
        ]);
        assert_eq!(new(&events), 300);
    }
}
