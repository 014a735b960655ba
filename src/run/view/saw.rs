//! What the model saw at a step. Only what is new is written, which keeps the page linear in the run's
//! length. The script copies the rest from the steps before.

use super::{block, escape};
use crate::model::Request;
use crate::run::{Part, parts, shared};

const EARLIER: &str = "<details class=\"earlier\"><summary>The start, which is as before</summary>\
    <noscript>It is in the steps above.</noscript></details>\n";

#[derive(Default)]
pub struct Saw {
    last: Vec<Part>,
    last_id: String,
}

impl Saw {
    pub fn html(&mut self, step_id: &str, request: &Request) -> String {
        let stop = match &request.stop[..] {
            [] => String::new(),
            words => format!(
                "<p class=\"note\">Stop word: <code>{}</code></p>",
                escape(&format!("{words:?}"))
            ),
        };
        self.parts(step_id, parts(request), request.messages.len(), &stop)
    }

    /// `now` is the functions and then that many `messages`. `footer` is HTML.
    pub fn parts(
        &mut self,
        step_id: &str,
        now: Vec<Part>,
        messages: usize,
        footer: &str,
    ) -> String {
        let id = format!("{step_id}-saw");
        let kept = shared(&self.last, &now);
        let new: String = now[kept..]
            .iter()
            .map(|part| block("part new", &part.label, &escape(&part.text)))
            .collect();
        let earlier = if kept == 0 { "" } else { EARLIER };
        let functions = if now.len() == messages {
            ""
        } else {
            "the functions and "
        };
        let html = format!(
            "<details class=\"saw\" id=\"{id}\" data-after=\"{}\" data-kept=\"{kept}\">\
             <summary>What the model saw: {functions}{messages} messages, {}</summary>\n{earlier}{new}{footer}</details>\n",
            self.last_id,
            if kept == 0 {
                "all new".into()
            } else {
                format!("{} new", now.len() - kept)
            },
        );
        (self.last, self.last_id) = (now, id);
        html
    }
}
