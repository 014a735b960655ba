//! An observation that is filled line by line and never exceeds its token limit.

use crate::coding::workspace::walk::Walk;
use crate::text;

/// The tokens reserved for the notes that say what was left out.
const NOTES: usize = 100;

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

    /// Notes what was skipped, so that the model does not conclude that nothing is there.
    pub fn note_skipped(&mut self, walk: &Walk) {
        if !walk.unreadable.is_empty() {
            self.note(format!(
                "Unreadable paths skipped: {}.",
                walk.unreadable.len()
            ));
        }
        if !walk.ignored.is_empty() && self.shown() == 0 {
            self.note("What .gitignore names was skipped. To see it, give it as path or use bash.");
        }
    }

    /// The page as the text of a file, under `heading`. The fence is longer than any in the text.
    pub fn fenced(&self, heading: &str) -> String {
        let ticks = self
            .lines
            .iter()
            .map(|line| text::backticks(line.trim_start()));
        let fence = "`".repeat(ticks.fold(2, usize::max) + 1);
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
