//! Reads a text file of any size line by line, in bounded memory, for `read_file` and `grep`.
//! `text::encoding_of` names the encoding.

use std::io::Read;
use std::ops::ControlFlow;

use encoding_rs::Encoding;

use super::paths::CheckedPath;
use super::text_file::{LARGEST, is_binary};
use crate::coding::check_cancelled;
use crate::tool::ToolError;
use crate::{Cancel, text};

/// A line that reaches this many bytes is cut there.
pub const LONGEST: usize = 1 << 20;
const CHUNK: usize = 64 << 10;

/// An open text file.
pub struct Lines<'a> {
    target: &'a CheckedPath,
    bytes: Box<dyn Read>,
    pub encoding: &'static Encoding,
    /// Whether reading to the end, only to count the lines, would take long.
    pub huge: bool,
}

impl<'a> Lines<'a> {
    /// `None` means that the file is binary.
    pub fn open(target: &'a CheckedPath) -> Result<Option<Self>, ToolError> {
        let file = target.open()?;
        let mut start = Vec::new();
        // Most binary files have a zero byte near the start, so the rest need not be read.
        for size in [1024, LARGEST as u64] {
            let read = (&file).take(size).read_to_end(&mut start);
            read.map_err(|error| target.unreadable(&error))?;
            if is_binary(&start) {
                return Ok(None);
            }
        }
        Ok(Some(Self {
            target,
            encoding: text::encoding_of(&start),
            huge: start.len() > LARGEST,
            bytes: Box::new(std::io::Cursor::new(start).chain(file)),
        }))
    }

    /// Calls `visit` with the number and text of each line until it breaks.
    /// LF, CRLF and CR all end a line.
    pub fn each(
        mut self,
        cancel: &Cancel,
        mut visit: impl FnMut(usize, &str) -> ControlFlow<()>,
    ) -> Result<(), ToolError> {
        let mut decoder = self.encoding.new_decoder_with_bom_removal();
        let mut chunk = vec![0; CHUNK];
        let mut line = String::new();
        let mut number = 0;
        let mut after_cr = false;
        let mut skipping = false;
        loop {
            check_cancelled(cancel)?;
            let read = self
                .bytes
                .read(&mut chunk)
                .map_err(|error| self.target.unreadable(&error))?;
            // UTF-8 needs at most three times as many bytes, so the whole chunk fits.
            let mut text = String::with_capacity(3 * read + 16);
            _ = decoder.decode_to_string(&chunk[..read], &mut text, read == 0);
            if read == 0 && !(line.is_empty() && text.is_empty()) {
                text.push('\n');
            }
            for piece in text.split_inclusive(['\r', '\n']) {
                if std::mem::replace(&mut after_cr, piece.ends_with('\r')) && piece == "\n" {
                    continue;
                }
                let content = piece.trim_end_matches(['\r', '\n']);
                let ended = content.len() < piece.len();
                if skipping {
                    skipping = !ended;
                    continue;
                }
                line.push_str(content);
                if ended || line.len() >= LONGEST {
                    (number, skipping) = (number + 1, !ended);
                    if visit(number, &line).is_break() {
                        return Ok(());
                    }
                    line.clear();
                }
            }
            if read == 0 {
                return Ok(());
            }
        }
    }
}
