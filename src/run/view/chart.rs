//! The tokens of each step, as bars. The whole history is sent each time, so they grow until a compaction.

use crate::Usage;

/// With more bars than this, there is no room for their numbers.
const ROOMY: usize = 10;

pub struct Bar {
    /// The id of its step.
    pub target: String,
    pub step: usize,
    pub usage: Usage,
    pub guarded: bool,
    pub compacted: bool,
}

impl Bar {
    pub fn total(&self) -> u64 {
        self.usage.prompt.saturating_add(self.usage.generated)
    }

    fn html(&self, tallest: u64, roomy: bool) -> String {
        let Self {
            target,
            step,
            usage:
                Usage {
                    prompt,
                    generated,
                    estimated,
                },
            guarded,
            compacted,
        } = self;
        let height = |tokens: &u64| *tokens as f64 / tallest.max(1) as f64;
        let when = |condition: &bool, text| if *condition { text } else { "" };
        let label = format!(
            "Step {step}: {}{prompt} prompt and {generated} generated tokens{}{}",
            when(estimated, "about "),
            when(guarded, "; a guard acted"),
            when(compacted, "; compaction"),
        );
        // Nobody should have to tab through hundreds of bars. `j` and `k` reach every step.
        let (value, tab) = match roomy {
            true => (
                format!("<small>{}{}</small>", when(estimated, "≈"), self.total()),
                "",
            ),
            false => (String::new(), " tabindex=\"-1\""),
        };
        let number = if roomy || step % 5 == 0 {
            step.to_string()
        } else {
            String::new()
        };
        format!(
            "<a href=\"#{target}\" title=\"{label}\" aria-label=\"{label}\"{tab}>{value}\
             <i class=\"generated\" style=\"--share:{:.3}\"></i><i class=\"prompt\" style=\"--share:{:.3}\"></i>\
             <span>{number}</span><span class=\"marks\">{}{}</span></a>\n",
            height(generated),
            height(prompt),
            when(guarded, "◆"),
            when(compacted, "▼"),
        )
    }
}

pub fn chart(bars: &[Bar], tallest: u64) -> String {
    let mut sum = Usage::default();
    bars.iter().for_each(|bar| sum += bar.usage);
    let about = if sum.estimated { "about " } else { "" };
    let roomy = bars.len() <= ROOMY;
    let html: String = bars.iter().map(|bar| bar.html(tallest, roomy)).collect();
    format!(
        "<figure><figcaption><b>Tokens for each step</b> <span><i class=\"prompt\"></i> prompt ({about}{})</span> \
         <span><i class=\"generated\"></i> generated ({about}{})</span> <span><span class=\"marks\">◆</span> guard</span> \
         <span><span class=\"marks\">▼</span> compaction</span></figcaption>\n<div class=\"bars\"{}>\n{html}</div></figure>\n",
        sum.prompt,
        sum.generated,
        if roomy { "" } else { " tabindex=\"0\"" },
    )
}
