//! A text file that is about to change. The model sees and writes UTF-8 with LF, so this file
//! restores the encoding and the line ends. `text::encoding_of` names the encoding.

use std::io::Read;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use super::diff;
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

/// Gives `new` the line ends of `old`, which may be mixed. If `new` has a CR, it keeps its own.
pub fn with_line_ends_of(old: &str, new: &str) -> String {
    if !old.contains('\r') || new.contains('\r') {
        return new.into();
    }
    let pattern = text::pattern("\r\n|\r|\n");
    let ends: Vec<_> = pattern.find_iter(old).map(|end| end.as_str()).collect();
    let old = text::lf(old);
    let old: Vec<_> = old.split_inclusive('\n').collect();
    let new: Vec<_> = new.split_inclusive('\n').collect();
    let mut result = String::new();
    for block in diff::blocks(&old, &new) {
        let old_lines = block.old_range();
        let new_lines = &new[block.new_range()];
        // Each line ends like the old line in its place. The block's last line ends as it did.
        let last = old_lines.end.saturating_sub(1).min(ends.len() - 1);
        for (n, line) in new_lines.iter().enumerate() {
            let like = if n + 1 == new_lines.len() {
                last
            } else {
                last.min(old_lines.start + n)
            };
            result += &line.replace('\n', ends[like]);
        }
    }
    result
}
