//! Draws the tokens of each step as bars. Each request holds the whole history, so the bars grow
//! until a compaction.

use super::when;
use crate::Usage;

/// With more bars than this, there is no room for their numbers.
const MAX_LABELLED: usize = 10;

#[derive(Default)]
pub struct Bar {
    /// The id of the step's element.
    pub target: String,
    pub step: usize,
    pub usage: Usage,
    pub guarded: bool,
    pub compacted: bool,
    /// What was written and done in the step, to compare it with a step of another run.
    pub what: String,
}

impl Bar {
    pub fn total(&self) -> u64 {
        self.usage.prompt.saturating_add(self.usage.generated)
    }

    fn html(&self, tallest: u64, labelled: bool) -> String {
        let Self {
            target,
            step,
            usage,
            ..
        } = self;
        let height = |tokens| tokens as f64 / tallest.max(1) as f64;
        let title = format!(
            "Step {step}: {}{} prompt and {} generated tokens{}{}",
            when(usage.estimated, "about "),
            usage.prompt,
            usage.generated,
            when(self.guarded, "; a guard acted"),
            when(self.compacted, "; compaction"),
        );
        let total = format!(
            "<small>{}{}</small>",
            when(usage.estimated, "≈"),
            self.total()
        );
        format!(
            "<a href=\"#{target}\" title=\"{title}\" aria-label=\"{title}\"{}>{}\
             <i class=\"generated\" style=\"--share:{:.3}\"></i><i class=\"prompt\" style=\"--share:{:.3}\"></i>\
             <span>{}</span><span class=\"marks\">{}{}</span></a>\n",
            // Tab skips a long row of bars. `j` and `k` still reach every step.
            when(!labelled, " tabindex=\"-1\""),
            when(labelled, &total),
            height(usage.generated),
            height(usage.prompt),
            when(labelled || step % 5 == 0, &step.to_string()),
            when(self.guarded, "◆"),
            when(self.compacted, "▼"),
        )
    }
}

pub fn chart(bars: &[Bar], tallest: u64) -> String {
    let mut sum = Usage::default();
    bars.iter().for_each(|bar| sum += bar.usage);
    let about = when(sum.estimated, "about ");
    let labelled = bars.len() <= MAX_LABELLED;
    let html: String = bars.iter().map(|bar| bar.html(tallest, labelled)).collect();
    format!(
        "<figure><figcaption><b>Tokens for each step</b> <span><i class=\"prompt\"></i> prompt ({about}{})</span> \
         <span><i class=\"generated\"></i> generated ({about}{})</span> <span><span class=\"marks\">◆</span> guard</span> \
         <span><span class=\"marks\">▼</span> compaction</span></figcaption>\n<div class=\"bars\"{}>\n{html}</div></figure>\n",
        sum.prompt,
        sum.generated,
        when(!labelled, " tabindex=\"0\""),
    )
}
