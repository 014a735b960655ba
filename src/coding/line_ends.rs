//! A model sees and writes LF.
//! This puts its text into a file without disturbing the file's line ends.

use std::ops::Range;

/// A file's text as the model sees it, and what that view hides.
pub struct View {
    pub text: String,
    /// The position of each LF in `text`, and the line end that it stands for.
    ends: Vec<(usize, &'static str)>,
}

impl View {
    pub fn new(raw: &str) -> Self {
        let mut chars = raw.chars().peekable();
        let mut view = Self {
            text: String::with_capacity(raw.len()),
            ends: Vec::new(),
        };
        while let Some(c) = chars.next() {
            let end = match c {
                '\r' if chars.next_if_eq(&'\n').is_some() => "\r\n",
                '\r' => "\r",
                '\n' => "\n",
                _ => {
                    view.text.push(c);
                    continue;
                }
            };
            view.ends.push((view.text.len(), end));
            view.text.push('\n');
        }
        view
    }

    /// The index of the line that holds position `at`, from 0.
    pub fn line(&self, at: usize) -> usize {
        self.ends.partition_point(|(end, _)| *end < at)
    }

    /// The file's own text, with `new` in each of `ranges`. They are in order and do not overlap.
    pub fn replace(&self, ranges: &[Range<usize>], new: &str) -> String {
        let mut raw = String::new();
        let mut done = 0;
        for range in ranges {
            self.keep(&mut raw, done..range.start);
            self.put(&mut raw, range.clone(), new);
            done = range.end;
        }
        self.keep(&mut raw, done..self.text.len());
        raw
    }

    fn keep(&self, raw: &mut String, part: Range<usize>) {
        let first = self.line(part.start);
        self.write(raw, &self.text[part], |n| first + n);
    }

    /// Each new line ends like the old line in its place, and any further ones like the last of
    /// those.
    fn put(&self, raw: &mut String, range: Range<usize>, new: &str) {
        let first = self.line(range.start);
        let after = self.line(range.end);
        let old_lines: Vec<_> = self.text[range].split('\n').collect();
        let new_lines: Vec<_> = new.split('\n').collect();
        // The lines that both finish with have only moved, so they keep the ends that they had.
        let same_start = old_lines
            .iter()
            .zip(&new_lines)
            .take_while(|(old, new)| old == new)
            .count();
        let from_the_end = old_lines[same_start..]
            .iter()
            .rev()
            .zip(new_lines[same_start..].iter().rev());
        let moved = from_the_end.take_while(|(old, new)| old == new).count();
        self.write(raw, new, |n| match new_lines.len() - 1 - n {
            to_go if to_go < moved => after - to_go,
            _ => (first + n).min(after.saturating_sub(1)).max(first),
        });
    }

    /// Appends `text`, ending its line `n` like the file's line `like(n)`.
    fn write(&self, raw: &mut String, text: &str, like: impl Fn(usize) -> usize) {
        for (n, line) in text.split('\n').enumerate() {
            if n > 0 {
                raw.push_str(
                    self.ends
                        .get(like(n - 1))
                        .or(self.ends.last())
                        .map_or("\n", |(_, end)| end),
                );
            }
            raw.push_str(line);
        }
    }
}
