//! A lesson's recording, as a card for each request.

use super::chart::Bar;
use super::saw::Saw;
use super::timeline::raw_reply;
use super::{Column, block, chip, escape};
use crate::run::lesson::{Lesson, Line, Sent};

pub fn column(id: &str, lesson: &Lesson) -> Column {
    let flags: Vec<_> = lesson.flags.iter().map(|flag| chip("", flag)).collect();
    let origin = escape(&format!(
        "a lesson, recorded with {} on {}.",
        lesson.model, lesson.date
    ));
    let about = format!(
        "<p class=\"note\">From {origin}</p><p>{}</p>",
        flags.join(" ")
    );

    let (mut bars, mut saw) = (Vec::new(), Saw::default());
    // The question, and then a row for each request. A tool's result joins the row before it.
    let mut rows = vec![block("question", "Question", &escape(&lesson.question))];
    for line in &lesson.lines {
        match line {
            Line::Exchange(sent, reply) => {
                let step = bars.len() + 1;
                let target = format!("{id}-step{step}");
                let request = match sent {
                    Some(sent) => request(&mut saw, &target, sent),
                    None => {
                        "<p class=\"note\">This recording does not hold the request.</p>\n".into()
                    }
                };
                rows.push(request + &raw_reply(reply, &[]));
                bars.push(Bar {
                    target,
                    step,
                    usage: reply.usage,
                    guarded: false,
                    compacted: false,
                });
            }
            Line::Tool { name, result } => {
                rows[bars.len()] += &block(
                    "observation",
                    &format!("Recorded result of {name}"),
                    &escape(result),
                );
            }
        }
    }
    let mut html = format!("<div class=\"between\">{}</div>\n", rows[0]);
    for (Bar { target, step, .. }, row) in bars.iter().zip(&rows[1..]) {
        html += &format!(
            "<article class=\"step\" id=\"{target}\" tabindex=\"-1\"><h3>Request {step}</h3>\n{row}</article>\n"
        );
    }
    Column {
        about,
        html,
        bars,
        rows: rows.len(),
    }
}

/// The whole request, folded away, and then the messages that the model is to reply to.
fn request(saw: &mut Saw, step_id: &str, sent: &Sent) -> String {
    let settings = format!(
        "<p class=\"note\">Settings: <code>{}</code></p>",
        escape(&sent.settings)
    );
    let parts = [&sent.functions[..], &sent.messages].concat();
    let mut html = saw.parts(step_id, parts, sent.messages.len(), &settings);

    let answered = sent
        .messages
        .iter()
        .rposition(|message| matches!(&*message.label, "assistant" | "system"));
    for message in &sent.messages[answered.map_or(0, |last| last + 1)..] {
        html += &block(
            "observation",
            &format!("The model is told, as {}", message.label),
            &escape(&message.text),
        );
    }
    html
}
