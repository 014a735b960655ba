//! A text file that is about to change. The model sees and writes UTF-8 with LF. [`TextFile`] keeps
//! the file's encoding, and [`View`] keeps its line ends. `text::encoding_of` names the encoding.

use std::io::Read;
use std::ops::Range;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use super::paths::CheckedPath;
use crate::text;
use crate::tool::ToolError;

/// The largest file that is held in memory.
pub const LARGEST: usize = 8 << 20;
pub const TOO_LARGE: &str = "is or would be over 8 MiB. Change it with a bash command.";

/// A file whose bytes can be rebuilt exactly from its text.
#[derive(PartialEq)]
pub struct TextFile {
    pub text: String,
    pub bytes: Vec<u8>,
    encoding: &'static Encoding,
}

impl TextFile {
    /// The file at `target`, or `None` if there is none.
    pub fn load(target: &CheckedPath) -> Result<Option<Self>, ToolError> {
        if matches!(target.real.try_exists(), Ok(false)) {
            return Ok(None);
        }
        let mut bytes = Vec::new();
        let mut file = target.open()?.take(LARGEST as u64 + 1);
        file.read_to_end(&mut bytes)
            .map_err(|error| target.unreadable(&error))?;
        if bytes.len() > LARGEST {
            return Err(target.error(TOO_LARGE));
        }
        match Self::decode(bytes) {
            None => {
                Err(target
                    .error("is binary or damaged, so it was left alone. Change it with bash."))
            }
            file => Ok(file),
        }
    }

    /// Returns `None` if `bytes` are binary, or if their text would not give the same bytes back.
    pub fn decode(bytes: Vec<u8>) -> Option<Self> {
        if is_binary(&bytes) {
            return None;
        }
        let encoding = text::encoding_of(&bytes);
        let text = encoding.decode(&bytes).0.into_owned();
        let file = Self {
            text,
            bytes,
            encoding,
        };
        (file.encode(&file.text)? == file.bytes).then_some(file)
    }

    /// `text` in this file's encoding. Returns `None` if that could damage a character.
    pub fn encode(&self, text: &str) -> Option<Vec<u8>> {
        let has_bom = Encoding::for_bom(&self.bytes).is_some();
        let text = if has_bom {
            format!("\u{feff}{text}")
        } else {
            text.into()
        };
        // encoding_rs reads UTF-16 but does not write it.
        if self.encoding == UTF_16LE {
            return Some(text.encode_utf16().flat_map(u16::to_le_bytes).collect());
        }
        if self.encoding == UTF_16BE {
            return Some(text.encode_utf16().flat_map(u16::to_be_bytes).collect());
        }
        // Any other encoding is a guess. A few Chinese words in GBK are valid Korean too.
        if self.encoding != UTF_8 && !adds_only_ascii(&self.text, &text) {
            return None;
        }
        let (bytes, _, lacks_a_character) = self.encoding.encode(&text);
        (!lacks_a_character).then(|| bytes.into_owned())
    }
}

/// Among text files, only those in UTF-16 have zero bytes.
pub fn is_binary(bytes: &[u8]) -> bool {
    bytes.contains(&0) && text::utf16(bytes).is_none()
}

fn adds_only_ascii(old: &str, new: &str) -> bool {
    // How many of each other character the old text has, and the new text has not used.
    let mut unused = std::collections::HashMap::new();
    for (text, step) in [(old, 1), (new, -1)] {
        for c in text.chars().filter(|c| !c.is_ascii()) {
            *unused.entry(c).or_insert(0) += step;
        }
    }
    unused.values().all(|count| *count >= 0)
}

/// "1 line" or "2 lines".
pub fn count_lines(count: usize) -> String {
    format!("{count} line{}", if count == 1 { "" } else { "s" })
}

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
