//! Draws a lesson's recording, with a card for each request.

use super::chart::Bar;
use super::request::RequestView;
use super::timeline::raw_reply;
use super::{Column, between, block, card, chip, escape, note};
use crate::run::lesson::{Lesson, Line, Sent};

impl Column {
    pub fn of_lesson(id: &str, lesson: &Lesson) -> Self {
        let mut bars = Vec::new();
        let mut view = RequestView::default();
        // The question, and then a row for each request. A tool's result joins the row before it.
        let mut rows = vec![block("question", "Question", &lesson.question)];
        for line in &lesson.lines {
            match line {
                Line::Exchange(sent, reply) => {
                    let step = rows.len();
                    let target = format!("{id}-step{step}");
                    let request = match sent {
                        Some(sent) => request(&mut view, &target, sent),
                        None => note("This recording does not hold the request."),
                    };
                    rows.push(request + &raw_reply(reply, &[]));
                    bars.push(Bar {
                        target,
                        step,
                        usage: reply.usage,
                        ..Bar::default()
                    });
                }
                Line::Tool { name, result } => {
                    rows[bars.len()] +=
                        &block("observation", &format!("Recorded result of {name}"), result)
                }
            }
        }
        rows[0] = between(&rows[0]);
        for Bar { target, step, .. } in &bars {
            rows[*step] = card(target, &format!("Request {step}"), &rows[*step]);
        }
        let origin = format!(
            "From a lesson, recorded with {} on {}.",
            lesson.model, lesson.date
        );
        let flags: Vec<_> = lesson.flags.iter().map(|flag| chip("", flag)).collect();
        let about = format!("{}<p>{}</p>", note(&escape(&origin)), flags.join(" "));
        Self { about, rows, bars }
    }
}

/// The whole request, collapsed, and then the messages that the model must reply to.
fn request(view: &mut RequestView, step_id: &str, sent: &Sent) -> String {
    let settings = note(&format!(
        "Settings: <code>{}</code>",
        escape(&sent.settings)
    ));
    let parts = [&sent.functions[..], &sent.messages].concat();
    let mut html = view.draw(step_id, parts, sent.messages.len(), &settings);

    let mut groups = sent
        .messages
        .rsplit(|message| matches!(&*message.label, "assistant" | "system"));
    for message in groups.next().unwrap_or_default() {
        html += &block(
            "observation",
            &format!("The model is told, as {}", message.label),
            &message.text,
        );
    }
    html
}
