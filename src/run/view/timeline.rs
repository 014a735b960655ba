//! Draws a run's events, with a card for each step.

use std::mem::discriminant;

use super::chart::Bar;
use super::request::RequestView;
use super::{Column, between, block, card, escape, html_block, note, verdict, when};
use crate::run::Fork;
use crate::run::requests::{Requests, parts};
use crate::{Event, Reply, Role, Tier};

#[derive(Default)]
struct Timeline<'a> {
    forks: &'a [Fork],
    observations: usize,
    requests: Requests,
    view: RequestView,
}

pub fn draw(id: &str, events: &[&Event], forks: &[Fork]) -> Column {
    let mut timeline = Timeline {
        forks,
        ..Timeline::default()
    };
    let mut column = Column::default();
    for row in
        events.chunk_by(|_, next| !matches!(next, Event::Step { .. } | Event::Question { .. }))
    {
        let target = format!("{id}-step{}", column.bars.len() + 1);
        let html = timeline.row(row, &target);
        let Event::Step { number, limit } = row[0] else {
            if !html.is_empty() {
                column.rows.push(between(&html));
            }
            continue;
        };
        let mut bar = Bar {
            target,
            step: *number,
            ..Bar::default()
        };
        let mut context = String::new();
        for event in row {
            match event {
                Event::Context { used, window } => {
                    context = format!("about {used} of {window} tokens")
                }
                Event::Reply { reply } => {
                    bar.usage = reply.usage;
                    bar.what += &reply.content;
                }
                Event::Guard { text, .. } | Event::Note { text, .. } => {
                    bar.guarded = true;
                    bar.what += text;
                }
                Event::Action { tool, input } => bar.what += &format!("{tool}[{input}]"),
                Event::Observation { text, .. } => bar.what += text,
                Event::End { outcome, .. } => bar.what += verdict(outcome),
                Event::Compaction { .. } => bar.compacted = true,
                _ => {}
            }
        }
        let title = format!(
            "Step {number} <small>of at most {limit}</small> <small class=\"right\">{context}</small>"
        );
        column.rows.push(card(&bar.target, &title, &html));
        column.bars.push(bar);
    }
    column
}

impl Timeline<'_> {
    fn row(&mut self, events: &[&Event], id: &str) -> String {
        // A request that was too long is sent again, shorter. Draw only the last one.
        let mut last_request = None;
        for (at, event) in events.iter().enumerate() {
            if !matches!(event, Event::Sub { .. })
                && let Some(request) = self.requests.apply(event)
            {
                last_request = Some((at, request));
            }
        }
        let (mut html, mut at) = (String::new(), 0);
        for group in events.chunk_by(|a, b| is_streamed(a) && discriminant(*a) == discriminant(*b))
        {
            html += &self.group(group, &events[at + group.len()..], &format!("{id}-sub{at}"));
            if let Some((_, request)) = last_request.take_if(|(sent_at, _)| *sent_at == at) {
                let stop = escape(&format!("{:?}", request.stop));
                let stop = note(&format!("Stop word: <code>{stop}</code>"));
                let footer = when(!request.stop.is_empty(), &stop);
                html += &self
                    .view
                    .draw(id, parts(&request), request.messages.len(), footer);
            }
            at += group.len();
        }
        html
    }

    /// Draws one event, or all the events of a stream or a sub-agent. `later` is the rest of the
    /// step.
    fn group(&mut self, group: &[&Event], later: &[&Event], id: &str) -> String {
        match group[0] {
            Event::Question { text } => block("question", "Question", text),
            Event::Reply { reply } => raw_reply(reply, later),
            // An unfinished reply has only its streamed text.
            Event::Thought { .. } | Event::Thinking { .. }
                if !later
                    .iter()
                    .any(|event| matches!(event, Event::Reply { .. })) =>
            {
                let pieces = group.iter().map(|event| match event {
                    Event::Thought { text } | Event::Thinking { text } => text,
                    _ => "",
                });
                block("model", "The model began", &String::from_iter(pieces))
            }
            Event::Action { tool, input } => block("action", "Action", &format!("{tool}[{input}]")),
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
                        block("replaced", &format!("{tool} had said"), &fork.was)
                            + &block("guard", "Fork: the model is told instead", text)
                    }
                    None if *failed => block("bad", &format!("{tool} failed"), text),
                    None => block("observation", &format!("Observation from {tool}"), text),
                }
            }
            Event::Malformed { problem, .. } => block("bad", "Malformed", problem),
            Event::Guard { guard, text, .. } => block("guard", &format!("◆ Guard: {guard}"), text),
            Event::Note { by, text, .. } => block("guard", &format!("◆ Note: {by}"), text),
            Event::Compaction {
                tier,
                before,
                after,
                ..
            } => block(
                "guard",
                "▼ Compaction",
                &describe_compaction(*tier, *before, *after),
            ),
            Event::Rewrite { start, end, .. }
                if !later
                    .iter()
                    .any(|event| matches!(event, Event::Compaction { .. })) =>
            {
                let count = end.saturating_sub(*start);
                note(&format!(
                    "The loop removed or rewrote {count} of the history's messages."
                ))
            }
            Event::Retry { reason, seconds } => {
                block("bad", &format!("Retry after {seconds:.1} s"), reason)
            }
            Event::Diff { path, diff } => {
                let lines: String = diff.lines().map(diff_line).collect();
                html_block("action", &format!("Changed {path}"), &lines)
            }
            Event::Sub { .. } => sub_agent(id, group),
            Event::End {
                outcome, seconds, ..
            } => {
                let label = format!("{} after {seconds:.1}\u{a0}s", verdict(outcome));
                match outcome.answer() {
                    Some(answer) => block("end", &label, answer),
                    None => block("end bad", &label, "No answer."),
                }
            }
            Event::Failure { error } => block("end bad", "The service failed", error),
            _ => String::new(),
        }
    }
}

fn is_streamed(event: &Event) -> bool {
    matches!(
        event,
        Event::Thought { .. } | Event::Thinking { .. } | Event::Sub { .. }
    )
}

fn sub_agent(id: &str, group: &[&Event]) -> String {
    let mut events = Vec::new();
    for event in group {
        if let Event::Sub { event } = event {
            events.push(&**event);
        }
    }
    let Column { rows, bars, .. } = draw(id, &events, &[]);
    let tokens = bars.iter().map(Bar::total).fold(0, u64::saturating_add);
    format!(
        "<details class=\"sub\"><summary>A sub-agent, with a history of its own ({tokens} tokens)</summary>\n{}</details>\n",
        rows.concat()
    )
}

/// The sentence that the page and the trace show for a compaction.
pub fn describe_compaction(tier: Tier, before: usize, after: usize) -> String {
    let what = match tier {
        Tier::Trim => "Trimmed old tool output",
        Tier::Summary if after < before => "Summarised the old turns",
        Tier::Summary => "The summary failed or was no shorter, so it was not used",
        Tier::Essentials => "Kept only the essentials",
    };
    format!("{what}: {before} → {after} tokens.")
}

/// Draws the raw reply. Any text after its action is struck out.
pub fn raw_reply(reply: &Reply, later: &[&Event]) -> String {
    let last_kept_line = later.iter().find_map(|event| match event {
        Event::Message { message } if message.role == Role::Assistant => {
            message.content.lines().last()
        }
        _ => None,
    });
    let mut end = reply.content.len();
    if let Some(action) = last_kept_line
        && action.starts_with("Action: ")
        && let Some(start) = reply.content.find(action)
    {
        end = start + action.len();
    }
    let (used, dropped) = reply.content.split_at(end);

    let mut lines = vec![used.to_string()];
    lines.extend(
        reply
            .calls
            .iter()
            .map(|call| format!("{} {}", call.tool, call.input)),
    );
    lines.retain(|line| !line.is_empty());
    let mut html = escape(&lines.join("\n"));
    let mut label = String::from("The model wrote");
    if !dropped.trim().is_empty() {
        html += &format!("<del>{}</del>", escape(dropped));
        label += " (the loop drops what follows the action)";
    }
    label += when(reply.cut_off, ", until the length limit");
    label += when(html.is_empty(), " nothing");
    let written = html_block("model", &label, &html);
    if reply.thinking.text.trim().is_empty() {
        return written;
    }
    block("thinking", "Thinking", &reply.thinking.text) + &written
}

fn diff_line(line: &str) -> String {
    let class = match line.chars().next() {
        Some('+') => "added",
        Some('-') => "removed",
        _ => "",
    };
    format!("<span class=\"{class}\">{}</span>\n", escape(line))
}
