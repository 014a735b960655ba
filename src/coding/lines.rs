//! A file of any size and encoding, a line at a time, in bounded memory.

use std::io::Read;
use std::ops::ControlFlow;

use super::change::LARGEST;
use super::check_cancelled;
use super::encoding::Storage;
use super::workspace::CheckedPath;
use crate::Cancel;
use crate::tool::ToolError;

/// A line that reaches this many bytes is cut there.
pub const LONGEST: usize = 1 << 20;
const CHUNK: usize = 64 << 10;

/// An open text file.
pub struct Lines<'a> {
    target: &'a CheckedPath,
    bytes: Box<dyn Read>,
    pub storage: Storage,
    /// Whether reading to the end, only to count the lines, would take long.
    pub huge: bool,
}

impl<'a> Lines<'a> {
    /// `None` means that the file is binary.
    pub fn open(target: &'a CheckedPath) -> Result<Option<Self>, ToolError> {
        let file = target.open()?;
        let mut start = Vec::new();
        let more = |start: &mut Vec<u8>, most: usize| {
            (&file)
                .take(most as u64)
                .read_to_end(start)
                .map_err(|error| target.unreadable(&error))
        };
        // Most binary files have a zero byte near the start, so the rest need not be read.
        more(&mut start, 1024)?;
        if start.contains(&0) && Storage::of(&start).is_none() {
            return Ok(None);
        }
        more(&mut start, LARGEST)?;
        let huge = start.len() > LARGEST;
        // The start of a huge file may end inside a character.
        let last_ascii = if huge {
            start.iter().rposition(u8::is_ascii)
        } else {
            None
        };
        let Some(storage) = Storage::of(&start[..last_ascii.unwrap_or(start.len())]) else {
            return Ok(None);
        };
        Ok(Some(Self {
            target,
            bytes: Box::new(std::io::Cursor::new(start).chain(file)),
            storage,
            huge,
        }))
    }

    /// Calls `visit` with the number and text of each line until it breaks.
    /// LF, CRLF and CR all end a line.
    pub fn each(
        mut self,
        cancel: &Cancel,
        mut visit: impl FnMut(usize, &str) -> ControlFlow<()>,
    ) -> Result<(), ToolError> {
        let mut decoder = self.storage.encoding.new_decoder_with_bom_removal();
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
            // No encoding grows more than threefold on its way to UTF-8, so the whole chunk is
            // taken.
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
