//! How a file's text is stored, so that it can be stored the same way again.

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use crate::text;

#[derive(Clone, Copy, PartialEq)]
pub struct Storage {
    pub encoding: &'static Encoding,
    /// The length of the BOM, or 0.
    pub bom: usize,
}

impl Storage {
    pub const PLAIN: Self = Self {
        encoding: UTF_8,
        bom: 0,
    };

    /// How the file that starts with `bytes` is stored. `None` means that it is binary.
    pub fn of(bytes: &[u8]) -> Option<Self> {
        let bom = Encoding::for_bom(bytes).map_or(0, |(_, length)| length);
        // Among text files, only those in UTF-16 have zero bytes.
        if bytes.contains(&0) && bom != 2 {
            return None;
        }
        Some(Self {
            encoding: text::encoding_of(bytes),
            bom,
        })
    }

    /// Whether the encoding is only a guess. A few Chinese words in GBK are valid Korean too.
    pub fn is_guess(self) -> bool {
        self.encoding.output_encoding() != UTF_8
    }

    /// The text of `bytes`, but only if encoding it gives the same bytes back.
    pub fn decode(self, bytes: &[u8]) -> Option<String> {
        let (text, _) = self
            .encoding
            .decode_without_bom_handling(bytes.get(self.bom..)?);
        (self.encode(&text)? == bytes).then(|| text.into_owned())
    }

    /// The bytes of `text`, unless the encoding lacks one of its characters.
    pub fn encode(self, text: &str) -> Option<Vec<u8>> {
        let text = if self.bom > 0 {
            format!("\u{feff}{text}")
        } else {
            text.into()
        };
        // encoding_rs reads UTF-16 but does not write it.
        if self.encoding == UTF_16LE || self.encoding == UTF_16BE {
            let bytes = if self.encoding == UTF_16LE {
                u16::to_le_bytes
            } else {
                u16::to_be_bytes
            };
            return Some(text.encode_utf16().flat_map(bytes).collect());
        }
        // An encoder substitutes characters that it lacks. Decoding the result reveals that.
        let (bytes, ..) = self.encoding.encode(&text);
        (self.encoding.decode_without_bom_handling(&bytes).0 == text).then(|| bytes.into_owned())
    }
}
