//! An observation that is filled line by line and never exceeds its token limit.

use crate::text;

/// The tokens reserved for the notes that say what was left out.
const NOTES: usize = 100;

/// Encloses a file's text, to separate it from the notes about it.
pub const FENCE: &str = "```";

pub fn lines(count: usize) -> String {
    format!("{count} line{}", if count == 1 { "" } else { "s" })
}

pub struct Page {
    lines: Vec<String>,
    notes: Vec<String>,
    left: usize,
    /// Whether a line did not fit.
    pub full: bool,
    /// Whether the first line was too long to show whole.
    pub clipped: bool,
}

impl Page {
    pub fn new(room: usize) -> Self {
        Self::holding(room.saturating_sub(NOTES).max(20))
    }

    /// A page with `left` tokens for its lines alone.
    pub fn holding(left: usize) -> Self {
        Self {
            lines: Vec::new(),
            notes: Vec::new(),
            left,
            full: false,
            clipped: false,
        }
    }

    /// Adds `line` if it fits. The first line is cut to fit, so that paging always moves forward.
    pub fn push(&mut self, line: &str) {
        if self.full {
            return;
        }
        if self.left > 0 && text::head(line, self.left - 1).len() == line.len() {
            self.left -= text::tokens(line) + 1;
            self.lines.push(line.into());
        } else if self.lines.is_empty() {
            self.lines.push(text::shorten(line, self.left - 2));
            (self.left, self.clipped) = (0, true);
        } else {
            self.full = true;
        }
    }

    pub fn shown(&self) -> usize {
        self.lines.len()
    }

    pub fn note(&mut self, note: impl AsRef<str>) {
        self.notes.push(format!("[{}]", note.as_ref()));
    }

    /// The page as the text of a file, under `heading`. The fence is longer than any in the text.
    pub fn fenced(&self, heading: &str) -> String {
        let ticks = |line: &String| {
            line.trim_start()
                .bytes()
                .take_while(|byte| *byte == b'`')
                .count()
        };
        let fence = "`".repeat(
            self.lines
                .iter()
                .map(|line| ticks(line) + 1)
                .fold(FENCE.len(), usize::max),
        );
        let notes: String = self.notes.iter().map(|note| format!("\n{note}")).collect();
        format!(
            "{heading}\n{fence}\n{}\n{fence}{notes}",
            self.lines.join("\n")
        )
    }

    pub fn finish(self) -> String {
        [self.lines, self.notes].concat().join("\n")
    }
}
