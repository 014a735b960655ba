//! Splits a stream of bytes into lines, and lines into JSON messages. The model clients and the
//! MCP client share this.

/// Collects bytes until a line is complete. Only complete lines are decoded, so a character that is
/// split between two reads stays intact.
#[derive(Default)]
pub struct Lines {
    line: Vec<u8>,
    after_cr: bool,
}

impl Lines {
    /// The lines that `bytes` complete. A line ends in LF, CRLF or CR.
    pub fn push(&mut self, bytes: &[u8]) -> Vec<String> {
        let mut lines = Vec::new();
        for &byte in bytes {
            match byte {
                b'\n' if self.after_cr => {}
                b'\n' | b'\r' => lines.push(self.take()),
                _ => self.line.push(byte),
            }
            self.after_cr = byte == b'\r';
        }
        lines
    }

    /// The line so far.
    pub fn take(&mut self) -> String {
        let line = std::mem::take(&mut self.line);
        String::from_utf8_lossy(&line)
            .trim_start_matches('\u{feff}')
            .to_string()
    }

    pub fn waiting(&self) -> usize {
        self.line.len()
    }
}

/// How a service marks the end of one JSON message.
pub enum Framing {
    /// One message on each line.
    Lines,
    /// Server-sent events: `data:` lines, ended by a blank one. It holds the data so far.
    Events(String),
}

impl Framing {
    /// The message that `line` completes, if it does.
    pub fn push(&mut self, line: String) -> Option<String> {
        let message = match self {
            Self::Lines => line,
            Self::Events(data) if line.is_empty() => std::mem::take(data),
            Self::Events(data) => {
                match line.split_once(':') {
                    Some(("data", value)) => {
                        *data += &format!("{}\n", value.strip_prefix(' ').unwrap_or(value))
                    }
                    // Older builds of llama.cpp report a failure this way.
                    Some(("error", value)) => return Some(format!("{{\"error\":{value}}}")),
                    Some(("" | "event" | "id" | "retry", _)) => {}
                    // Not an event at all: a plain JSON body, or a proxy's error page.
                    _ => *data += &format!("{line}\n"),
                }
                return None;
            }
        };
        let message = message.trim();
        (!message.is_empty()).then(|| message.into())
    }

    pub fn waiting(&self) -> usize {
        match self {
            Self::Lines => 0,
            Self::Events(data) => data.len(),
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn messages<'a>(
        reads: impl IntoIterator<Item = &'a [u8]>,
        mut framing: Framing,
    ) -> Vec<String> {
        let mut lines = Lines::default();
        reads
            .into_iter()
            .flat_map(|bytes| lines.push(bytes))
            .filter_map(|line| framing.push(line))
            .collect()
    }

    #[test]
    fn events_take_every_line_end_and_skip_comments() {
        let stream = ": keep-alive\r\n\r\nevent: x\rdata:{\"a\":\rdata: 1}\r\rdata: [DONE]\n\n";
        assert_eq!(
            messages([stream.as_bytes()], Framing::Events(String::new())),
            ["{\"a\":\n1}", "[DONE]"]
        );
    }

    proptest! {
        #![proptest_config(crate::seeded())]
        #[test]
        fn any_split_gives_the_same_messages(stream in "(data: ?|[a好😀:]|\r|\n){0,40}", size in 1..9usize) {
            let bytes = stream.as_bytes();
            for framing in [|| Framing::Lines, || Framing::Events(String::new())] {
                prop_assert_eq!(messages(bytes.chunks(size), framing()), messages([bytes], framing()));
            }
        }
    }
}
