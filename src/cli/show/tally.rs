//! Counts the steps and tokens of a conversation, and their cost if the user has given a price.

use std::collections::BTreeMap;

use crate::cli::settings::value;
use crate::{Event, Usage};

#[derive(Default)]
pub struct Tally {
    model: String,
    pub by_model: BTreeMap<String, Usage>,
    pub steps: usize,
}

impl Tally {
    pub fn add(&mut self, event: &Event) {
        if let Event::Prompt { model, .. } = event {
            self.model.clone_from(model);
        }
        self.steps += usize::from(matches!(event, Event::Step { .. }));
        if let Some(usage) = event.usage() {
            *self.by_model.entry(self.model.clone()).or_default() += usage;
        }
    }

    pub fn clear(&mut self) {
        self.by_model.clear();
        self.steps = 0;
    }

    /// A line for each model. `prices` is `THINKLOOP_PRICES`. No price is built in, because prices
    /// change.
    pub fn report(&self, prices: &str) -> Result<String, String> {
        let prices: Option<BTreeMap<_, _>> = prices.split_whitespace().map(price).collect();
        let prices = prices
            .ok_or("THINKLOOP_PRICES is not like MODEL=0.5,2 (dollars for a million prompt and generated tokens).")?;
        let mut lines = String::new();
        for (model, usage) in &self.by_model {
            let cost = match prices.get(&**model) {
                Some([read, written]) => format!(
                    "${:.4} at your price",
                    (usage.prompt as f64 * read + usage.generated as f64 * written) / 1e6
                ),
                None => "no price is set (see THINKLOOP_PRICES)".into(),
            };
            lines += &format!("{model}: {}; {cost}\n", describe(*usage));
        }
        Ok(lines)
    }
}

pub fn describe(usage: Usage) -> String {
    format!(
        "{}{} prompt + {} generated tokens",
        if usage.estimated { "about " } else { "" },
        usage.prompt,
        usage.generated
    )
}

fn price(entry: &str) -> Option<(&str, [f64; 2])> {
    let (model, prices) = entry.rsplit_once('=')?;
    let dollars = |text| value::number(text, 0.0..f64::INFINITY, "").ok();
    let (read, written) = prices.split_once(',')?;
    Some((model, [dollars(read)?, dollars(written)?]))
}
