//! Keeps the start and the end of a command's output.
//! The first error is usually at the start, and the summary at the end.

use std::collections::VecDeque;
use std::io;

use crate::text;

/// The bytes kept of each end, which is more than any observation shows.
const KEPT: usize = 512 << 10;

#[derive(Default)]
pub struct Output {
    head: Vec<u8>,
    tail: VecDeque<u8>,
    total: u64,
}

impl io::Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let (head, tail) = bytes.split_at(bytes.len().min(KEPT - self.head.len()));
        self.head.extend(head);
        self.tail.extend(tail);
        self.tail.drain(..self.tail.len().saturating_sub(KEPT));
        self.total += bytes.len() as u64;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Output {
    /// The output in at most `room` tokens.
    pub fn show(self, room: usize) -> String {
        let tail = Vec::from(self.tail);
        let (head, tail) = if self.total > 2 * KEPT as u64 {
            (plain(&self.head), plain(&tail))
        } else {
            let all = plain(&[self.head, tail].concat());
            if text::tokens(&all) <= room {
                return all;
            }
            (all.clone(), all)
        };
        let note = format!(
            "[The middle of {} bytes is cut. To see it, send the output to a file and read that.]",
            self.total
        );
        let half = room.saturating_sub(text::tokens(&note) + 2) / 2;
        let head = text::head(&head, half);
        let backwards: String = tail.chars().rev().collect();
        let tail = &tail[tail.len() - text::head(&backwards, half).len()..];
        // Cut between lines, unless that would lose most of what fits.
        let head = head
            .rsplit_once('\n')
            .map(|(lines, _)| lines)
            .filter(|l| l.len() > head.len() / 2)
            .unwrap_or(head);
        let tail = tail
            .split_once('\n')
            .map(|(_, lines)| lines)
            .filter(|l| l.len() > tail.len() / 2)
            .unwrap_or(tail);
        format!("{head}\n{note}\n{tail}")
    }
}

/// `bytes` as text, without the colour and control codes that would only cost tokens.
fn plain(bytes: &[u8]) -> String {
    // Line by line, so that one cut character cannot change how the other lines are read.
    let lines = bytes.split_inclusive(|byte| *byte == b'\n');
    let text: String = lines
        .map(|line| text::encoding_of(line).decode(line).0)
        .collect();
    text::printable(&anstream::adapter::strip_str(&text::lf(&text)).to_string())
        .trim_end()
        .into()
}
