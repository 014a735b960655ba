//! Draws the request of a step. Only its new parts are written, so that the page grows in
//! proportion to the run. `page.js` copies the other parts from the earlier steps.

use super::{block, when};
use crate::run::requests::{Part, common_prefix};

const EARLIER: &str = "<details class=\"earlier\"><summary>The start, which is as before</summary>\
    <noscript>It is in the steps above.</noscript></details>\n";

/// The last request that was drawn.
#[derive(Default)]
pub struct RequestView {
    parts: Vec<Part>,
    id: String,
}

impl RequestView {
    /// `parts` has the functions, and then that many `messages`. `footer` is HTML.
    pub fn draw(
        &mut self,
        step_id: &str,
        parts: Vec<Part>,
        messages: usize,
        footer: &str,
    ) -> String {
        let id = format!("{step_id}-saw");
        let kept = common_prefix(&self.parts, &parts);
        let new = &parts[kept..];
        let count = if kept == 0 {
            "all".into()
        } else {
            new.len().to_string()
        };
        let html = format!(
            "<details class=\"saw\" id=\"{id}\" data-after=\"{}\" data-kept=\"{kept}\">\
             <summary>What the model saw: {}{messages} messages, {count} new</summary>\n{}{}{footer}</details>\n",
            self.id,
            when(parts.len() > messages, "the functions and "),
            when(kept > 0, EARLIER),
            String::from_iter(
                new.iter()
                    .map(|part| block("part new", &part.label, &part.text))
            ),
        );
        *self = Self { parts, id };
        html
    }
}
