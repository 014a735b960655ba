//! Draws a lesson's recording, with a card for each request. The recording has no events, so the
//! labels come from the replies, and from the messages that the next request adds.

use super::chart::Bar;
use super::request::RequestView;
use super::timeline::raw_reply;
use super::{Column, between, block, card, chip, escape, note};
use crate::run::lesson::{Lesson, Line, Sent};
use crate::run::requests::Part;
use crate::{Reply, text};

impl Column {
    /// A lesson that runs its question in both protocols gets a column for each.
    pub fn of_lesson(id: &str, lesson: &Lesson) -> Vec<Self> {
        let has_functions = |line: &Line| matches!(line, Line::Exchange(Some(sent), _) if !sent.functions.is_empty());
        let is_react = |line: &Line| matches!(line, Line::Exchange(Some(sent), _) if sent.functions.is_empty());
        let change = lesson.lines.iter().position(has_functions).unwrap_or(0);
        let (react, calls) = lesson.lines.split_at(change);
        if !react.iter().any(is_react) {
            return vec![column(id, lesson, &lesson.lines, "")];
        }
        vec![
            column(id, lesson, react, ": ReAct"),
            column(&format!("{id}b"), lesson, calls, ": function calling"),
        ]
    }
}

fn column(id: &str, lesson: &Lesson, lines: &[Line], suffix: &'static str) -> Column {
    let mut bars: Vec<Bar> = Vec::new();
    let mut view = RequestView::default();
    // The question, and then a row for each request. A tool's result joins the row before it.
    let mut rows = vec![block("question", "Question", &lesson.question)];
    for (at, line) in lines.iter().enumerate() {
        match line {
            Line::Exchange(sent, reply) => {
                let step = rows.len();
                let target = format!("{id}-step{step}");
                let results = sent
                    .as_ref()
                    .map_or(&[][..], |sent| results(sent, &lines[at + 1..]));
                let mut html = match sent {
                    Some(sent) => request(&mut view, &target, sent, &lesson.question),
                    None => note("This recording does not hold the request."),
                };
                let what = labelled(reply, sent.as_ref(), results);
                html += &what;
                rows.push(html);
                bars.push(Bar {
                    target,
                    step,
                    usage: reply.usage,
                    what,
                    ..Bar::default()
                });
            }
            Line::Tool { result, .. }
                if rows[bars.len()].ends_with(&block("observation", "Observation", result)) => {}
            Line::Tool { name, result } => {
                rows[bars.len()] +=
                    &block("observation", &format!("Recorded result of {name}"), result)
            }
        }
    }
    rows[0] = between(&rows[0]);
    for Bar { target, step, .. } in &bars {
        rows[*step] = card(target, &format!("Step {step}"), &rows[*step]);
    }
    let origin = format!(
        "From a lesson, recorded with {} on {}.",
        lesson.model, lesson.date
    );
    let flags: Vec<_> = lesson.flags.iter().map(|flag| chip("", flag)).collect();
    let about = format!("{}<p>{}</p>", note(&escape(&origin)), flags.join(" "));
    Column {
        suffix,
        about,
        rows,
        bars,
    }
}

/// The whole request, collapsed, and its last message if no other block shows that.
fn request(view: &mut RequestView, step_id: &str, sent: &Sent, question: &str) -> String {
    let settings = note(&format!(
        "Settings: <code>{}</code>",
        escape(&sent.settings)
    ));
    let parts = [&sent.functions[..], &sent.messages].concat();
    let html = view.draw(step_id, parts, sent.messages.len(), &settings);
    match sent.messages.last() {
        Some(last) if observation(last).is_none() && last.text != question => {
            html + &block("guard", "The program says", &last.text)
        }
        _ => html,
    }
}

/// The messages that follow the reply to `sent`, in the first later request that continues it.
fn results<'a>(sent: &Sent, later: &'a [Line]) -> &'a [Part] {
    let added = later.iter().find_map(|line| match line {
        Line::Exchange(Some(next), _) => next.messages.strip_prefix(&sent.messages[..])?.get(1..),
        _ => None,
    });
    added.unwrap_or_default()
}

/// A tool's result, without the word that a lesson puts before it.
fn observation(message: &Part) -> Option<&str> {
    let text = &message.text;
    let in_text = text
        .strip_prefix("Observation: ")
        .or(text.strip_prefix("Result: "));
    in_text.or((message.label == "tool").then_some(text))
}

/// The reply's thought, actions and answer, and then the results.
fn labelled(reply: &Reply, sent: Option<&Sent>, results: &[Part]) -> String {
    let results: Vec<&str> = results.iter().filter_map(observation).collect();
    let content = reply.content.trim();
    let react = text::pattern(r"(?s)^(?:Thought:)?(.*?)Action: *(?:Finish\[(.*)\]|([^\n]*))");
    let mut blocks = Vec::new();
    if let Some(found) = react.captures(content) {
        let part = |group| found.get(group).map_or("", |part| part.as_str().trim());
        blocks = vec![
            ("thought", "Thought", part(1)),
            ("end", "Answer", part(2)),
            ("action", "Action", part(3)),
        ];
    } else if !reply.calls.is_empty() {
        blocks.push(("thought", "Thought", content));
    } else if !results.is_empty() {
        blocks.push(("action", "Action", content));
    } else if sent.is_some_and(|sent| {
        !sent
            .messages
            .iter()
            .any(|message| message.text.contains("Action:"))
    }) {
        // In ReAct, a reply with no action is malformed. Anywhere else it is the answer.
        blocks.push(("end", "Answer", content));
    }
    blocks.retain(|(.., text)| !text.is_empty());
    let mut html = String::from_iter(
        blocks
            .iter()
            .map(|(class, label, text)| block(class, label, text)),
    );
    for call in &reply.calls {
        html += &block(
            "action",
            "Action",
            &format!("{}[{}]", call.tool, call.input),
        );
    }
    let raw = raw_reply(reply, &[]);
    html = if html.is_empty() {
        raw
    } else {
        format!("<details><summary>The reply as it came</summary>{raw}</details>\n{html}")
    };
    html + &String::from_iter(
        results
            .iter()
            .map(|text| block("observation", "Observation", text)),
    )
}
