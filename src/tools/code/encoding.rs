//! How a file's text is stored, so that it can be stored the same way again.

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use crate::text;

/// How much of a file a guess at its encoding rests on. Guessing is slow.
const SAMPLE: usize = 32 << 10;

#[derive(Clone, Copy, PartialEq)]
pub struct Storage {
    pub encoding: &'static Encoding,
    /// The length of the BOM, or 0.
    pub bom: usize,
}

impl Storage {
    pub const PLAIN: Self = Self { encoding: UTF_8, bom: 0 };

    /// How the file that starts with `bytes` is stored. `None` means that it is binary.
    pub fn of(bytes: &[u8]) -> Option<Self> {
        let (encoding, bom) = Encoding::for_bom(bytes).unwrap_or_else(|| (guess(bytes), 0));
        let binary = if encoding == UTF_16LE || encoding == UTF_16BE {
            // A table of small numbers has its zeros where UTF-16 has them, but is full of control codes.
            let (start, _) = encoding.decode_without_bom_handling(&bytes[..bytes.len().min(SAMPLE)]);
            start.contains(|c| c < '\u{7}')
        } else {
            bytes.contains(&0)
        };
        (!binary).then_some(Self { encoding, bom })
    }

    /// Whether the encoding is only a guess. A few Chinese words in GBK are good Korean too.
    pub fn is_guess(self) -> bool {
        self.encoding.output_encoding() != UTF_8
    }

    /// The text of `bytes`, but only if encoding it gives the very same bytes back.
    pub fn decode(self, bytes: &[u8]) -> Option<String> {
        let (text, _) = self.encoding.decode_without_bom_handling(bytes.get(self.bom..)?);
        (self.encode(&text)? == bytes).then(|| text.into_owned())
    }

    /// The bytes of `text`, unless the encoding lacks one of its characters.
    pub fn encode(self, text: &str) -> Option<Vec<u8>> {
        let text = if self.bom > 0 { format!("\u{feff}{text}") } else { text.into() };
        // encoding_rs reads UTF-16 but does not write it.
        if self.encoding == UTF_16LE || self.encoding == UTF_16BE {
            let bytes = if self.encoding == UTF_16LE { u16::to_le_bytes } else { u16::to_be_bytes };
            return Some(text.encode_utf16().flat_map(bytes).collect());
        }
        // An encoder puts a stand-in for what it lacks, which reading the result back shows.
        let (bytes, ..) = self.encoding.encode(&text);
        (self.encoding.decode_without_bom_handling(&bytes).0 == text).then(|| bytes.into_owned())
    }
}

fn guess(bytes: &[u8]) -> &'static Encoding {
    if bytes.contains(&0) {
        return text::encoding_of(&bytes[..bytes.len().min(1024)]);
    }
    if std::str::from_utf8(bytes).is_ok() {
        return UTF_8;
    }
    // UTF-8 with a stray byte is damaged UTF-8. Read as Latin-1, all its other accents would be wrong.
    let sound: usize = bytes.utf8_chunks().map(|chunk| chunk.valid().chars().filter(|c| !c.is_ascii()).count()).sum();
    if sound >= 2 * bytes.utf8_chunks().filter(|chunk| !chunk.invalid().is_empty()).count() {
        return UTF_8;
    }
    // ASCII says nothing, and a sample that ended inside a character would rule out the right answer.
    let sample = &bytes[Encoding::ascii_valid_up_to(bytes).saturating_sub(100)..];
    let end = sample.iter().skip(SAMPLE).position(|byte| *byte <= b' ');
    text::encoding_of(end.map_or(sample, |end| &sample[..SAMPLE + end]))
}
