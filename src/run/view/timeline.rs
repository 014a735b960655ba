//! A run's events, as a card for each step.

use super::chart::Bar;
use super::saw::Saw;
use super::{block, escape, verdict};
use crate::run::{Fold, Fork, Run};
use crate::{Event, Reply, Role, Tier, Usage};

#[derive(Default)]
pub struct Timeline<'a> {
    pub html: String,
    pub bars: Vec<Bar>,
    /// The elements in `html`. Those of runs that stand side by side line up.
    pub rows: usize,
    id: String,
    forks: &'a [Fork],
    observations: usize,
    sub_agents: usize,
    fold: Fold,
    saw: Saw,
}

impl<'a> Timeline<'a> {
    pub fn of(id: &str, run: &'a Run) -> Self {
        let events: Vec<_> = run.entries.iter().map(|entry| &entry.event).collect();
        Self {
            id: id.into(),
            forks: &run.header.forks,
            ..Self::default()
        }
        .with(&events)
    }

    fn with(mut self, events: &[&Event]) -> Self {
        for row in
            events.chunk_by(|_, next| !matches!(next, Event::Step { .. } | Event::Question { .. }))
        {
            let html = match row[0] {
                Event::Step { number, limit } => self.step(*number, *limit, row),
                _ => Some(self.events(row, ""))
                    .filter(|html| !html.is_empty())
                    .map_or(String::new(), |html| {
                        format!("<div class=\"between\">{html}</div>\n")
                    }),
            };
            self.rows += usize::from(!html.is_empty());
            self.html += &html;
        }
        self
    }

    fn step(&mut self, step: usize, limit: usize, events: &[&Event]) -> String {
        let id = format!("{}-step{}", self.id, self.bars.len() + 1);
        let mut bar = Bar {
            target: id.clone(),
            step,
            usage: Usage::default(),
            guarded: false,
            compacted: false,
        };
        let mut context = String::new();
        for event in events {
            match event {
                Event::Context { used, window } => {
                    context = format!("about {used} of {window} tokens")
                }
                Event::Reply { reply } => bar.usage = reply.usage,
                Event::Guard { .. } | Event::Note { .. } => bar.guarded = true,
                Event::Compaction { .. } => bar.compacted = true,
                _ => {}
            }
        }
        self.bars.push(bar);
        let body = self.events(events, &id);
        format!(
            "<article class=\"step\" id=\"{id}\" tabindex=\"-1\">\
             <h3>Step {step} <small>of at most {limit}</small> <small class=\"right\">{context}</small></h3>\n{body}</article>\n"
        )
    }

    fn events(&mut self, events: &[&Event], step_id: &str) -> String {
        // A request that was too long is sent again shorter. The last is the one that was answered.
        let sent = events
            .iter()
            .enumerate()
            .filter(|(_, event)| !matches!(event, Event::Sub { .. }));
        let request = sent
            .filter_map(|(at, event)| Some((at, self.fold.apply(event)?)))
            .last();
        let request = request.filter(|_| !step_id.is_empty());
        let (mut html, mut at) = (String::new(), 0);
        for group in events.chunk_by(|a, b| {
            is_piece(a) && std::mem::discriminant(*a) == std::mem::discriminant(*b)
        }) {
            html += &self.event(group, &events[at + group.len()..]);
            html.extend(
                request
                    .iter()
                    .filter(|(sent, _)| *sent == at)
                    .map(|(_, request)| self.saw.html(step_id, request)),
            );
            at += group.len();
        }
        html
    }

    /// `group` is one event, or all the pieces of a stream or a sub-agent. `later` is the rest of the step.
    fn event(&mut self, group: &[&Event], later: &[&Event]) -> String {
        let plain = |class: &str, label: &str, text: &str| block(class, label, &escape(text));
        match group[0] {
            Event::Question { text } => plain("question", "Question", text),
            Event::Reply { reply } => raw_reply(reply, later),
            // The pieces are all there is of a reply that never ended.
            Event::Thought { .. } | Event::Thinking { .. }
                if !later.iter().any(|e| matches!(e, Event::Reply { .. })) =>
            {
                let pieces = group.iter().filter_map(|event| match event {
                    Event::Thought { text } | Event::Thinking { text } => Some(&**text),
                    _ => None,
                });
                plain("model", "The model began", &pieces.collect::<String>())
            }
            Event::Action { tool, input } => plain("action", "Action", &format!("{tool}[{input}]")),
            Event::Observation {
                tool, text, failed, ..
            } => {
                self.observations += 1;
                match self
                    .forks
                    .iter()
                    .find(|fork| fork.observation == self.observations)
                {
                    Some(fork) => {
                        plain("replaced", &format!("{tool} had said"), &fork.was)
                            + &plain("guard", "Fork: the model is told instead", text)
                    }
                    None if *failed => plain("bad", &format!("{tool} failed"), text),
                    None => plain("observation", &format!("Observation from {tool}"), text),
                }
            }
            Event::Malformed { problem, .. } => plain("bad", "Malformed", problem),
            Event::Guard { guard, text, .. } => plain("guard", &format!("◆ Guard: {guard}"), text),
            Event::Note { by, text, .. } => plain("guard", &format!("◆ Note: {by}"), text),
            Event::Compaction {
                tier,
                before,
                after,
                ..
            } => {
                let what = match tier {
                    Tier::Trim => "Old tool output was trimmed",
                    Tier::Summary if after < before => "The old turns were summarised",
                    Tier::Summary => "The summary was not used",
                    Tier::Essentials => "Only the essentials were kept",
                };
                plain(
                    "guard",
                    "▼ Compaction",
                    &format!("{what}: {before} → {after} tokens."),
                )
            }
            Event::Rewrite { start, end, .. }
                if !later.iter().any(|e| matches!(e, Event::Compaction { .. })) =>
            {
                let count = end.saturating_sub(*start);
                let what = if count == 1 {
                    "One message was".into()
                } else {
                    format!("{count} messages were")
                };
                format!("<p class=\"note\">{what} taken out of the history, or rewritten.</p>\n")
            }
            Event::Retry { reason, seconds } => {
                plain("bad", &format!("Retry after {seconds:.1} s"), reason)
            }
            Event::Diff { path, diff } => block(
                "action",
                &format!("Changed {path}"),
                &diff.lines().map(diff_line).collect::<String>(),
            ),
            Event::Sub { .. } => self.sub_agent(group),
            Event::End {
                outcome, seconds, ..
            } => {
                let class = if outcome.answer().is_some() {
                    "end"
                } else {
                    "end bad"
                };
                plain(
                    class,
                    &format!("{} after {seconds:.1}\u{a0}s", verdict(outcome)),
                    outcome.answer().unwrap_or("No answer."),
                )
            }
            Event::Failure { error } => plain("end bad", "The service failed", error),
            _ => String::new(),
        }
    }

    fn sub_agent(&mut self, group: &[&Event]) -> String {
        let inner = group.iter().filter_map(|event| {
            if let Event::Sub { event } = event {
                Some(&**event)
            } else {
                None
            }
        });
        self.sub_agents += 1;
        let id = format!("{}-sub{}", self.id, self.sub_agents);
        let sub = Timeline {
            id,
            ..Timeline::default()
        }
        .with(&inner.collect::<Vec<_>>());
        let tokens = sub.bars.iter().map(Bar::total).fold(0, u64::saturating_add);
        format!(
            "<details class=\"sub\"><summary>A sub-agent, with a history of its own ({tokens} tokens)</summary>\n{}</details>\n",
            sub.html
        )
    }
}

fn is_piece(event: &Event) -> bool {
    matches!(
        event,
        Event::Thought { .. } | Event::Thinking { .. } | Event::Sub { .. }
    )
}

/// The reply as it came, with what the model wrote after its action struck out.
pub fn raw_reply(reply: &Reply, later: &[&Event]) -> String {
    let kept = later.iter().find_map(|event| match event {
        Event::Message { message } if message.role == Role::Assistant => {
            message.content.lines().next_back()
        }
        _ => None,
    });
    let action = kept.filter(|line| line.starts_with("Action: "));
    let end = action.and_then(|action| Some(reply.content.find(action)? + action.len()));
    let (used, dropped) = reply.content.split_at(end.unwrap_or(reply.content.len()));

    let calls = reply
        .calls
        .iter()
        .map(|call| format!("{} {}", call.tool, call.input));
    let lines: Vec<_> = std::iter::once(used.to_string())
        .filter(|text| !text.is_empty())
        .chain(calls)
        .collect();
    let (mut html, mut label) = (escape(&lines.join("\n")), "The model wrote".to_string());
    if !dropped.trim().is_empty() {
        html += &format!("<del>{}</del>", escape(dropped));
        label += " (the loop drops what follows the action)";
    }
    if reply.cut_off {
        label += ", until the length limit";
    }
    if html.is_empty() {
        label += " nothing";
    }
    let thinking = Some(&reply.thinking.text).filter(|text| !text.trim().is_empty());
    thinking
        .map(|text| block("thinking", "Thinking", &escape(text)))
        .unwrap_or_default()
        + &block("model", &label, &html)
}

fn diff_line(line: &str) -> String {
    let class = match line.chars().next() {
        Some('+') => "added",
        Some('-') => "removed",
        _ => "",
    };
    format!("<span class=\"{class}\">{}</span>\n", escape(line))
}
