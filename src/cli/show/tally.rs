//! The tokens of a conversation, and their cost if the user has given a price.

use std::collections::BTreeMap;

use crate::{Event, Usage};

#[derive(Default)]
pub struct Tally {
    model: String,
    by_model: BTreeMap<String, Usage>,
}

impl Tally {
    pub fn add(&mut self, event: &Event) {
        if let Event::Prompt { model, .. } = event {
            self.model.clone_from(model);
        }
        if let Some(usage) = event.usage() {
            *self.by_model.entry(self.model.clone()).or_default() += usage;
        }
    }

    pub fn clear(&mut self) {
        self.by_model.clear();
    }

    /// A line for each model. `prices` is `THINKLOOP_PRICES`. None is built in, since it would soon
    /// be wrong.
    pub fn report(&self, prices: &str) -> Result<String, String> {
        let prices = prices
            .split_whitespace()
            .map(price)
            .collect::<Option<BTreeMap<_, _>>>();
        let prices = prices
            .ok_or("THINKLOOP_PRICES is not like MODEL=0.5,2 (dollars for a million prompt and generated tokens).")?;
        let line = |(model, usage): (&String, &Usage)| {
            let cost = match prices.get(&**model) {
                Some([read, written]) => format!(
                    "${:.4} at your price",
                    (usage.prompt as f64 * read + usage.generated as f64 * written) / 1e6
                ),
                None => "no price is set (see THINKLOOP_PRICES)".into(),
            };
            format!("{model}: {}; {cost}\n", describe(*usage))
        };
        Ok(self.by_model.iter().map(line).collect())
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
    let dollars = |text: &str| {
        text.parse()
            .ok()
            .filter(|price: &f64| price.is_finite() && *price >= 0.0)
    };
    let (read, written) = prices.split_once(',')?;
    Some((model, [dollars(read)?, dollars(written)?]))
}
