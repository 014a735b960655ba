//! Turns bytes into text. [`encoding_of`] chooses the encoding, and encoding_rs decodes.

use std::io::Read;
use std::path::Path;

use encoding_rs::{Encoding, UTF_8};

/// Chooses the encoding of `bytes`: the one that a byte order mark (BOM) names, else UTF-8 if the
/// bytes are valid UTF-8, else chardetng's guess.
pub fn encoding_of(bytes: &[u8]) -> &'static Encoding {
    if let Some((encoding, _)) = Encoding::for_bom(bytes) {
        return encoding;
    }
    let Err(error) = std::str::from_utf8(bytes) else {
        return UTF_8;
    };
    // A size limit may have cut the last character. But after pure ASCII, the last byte is more
    // likely a letter in another encoding, as in Latin-1 "café".
    if error.error_len().is_none() && !bytes[..error.valid_up_to()].is_ascii() {
        return UTF_8;
    }
    let mut detector = chardetng::EncodingDetector::new(chardetng::Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    detector.guess(None, chardetng::Utf8Detection::Deny)
}

/// Decodes a text file, and converts its line endings to LF. Returns `None` if it is not text.
pub fn decode(bytes: &[u8]) -> Option<String> {
    let (text, _, has_errors) = encoding_of(bytes).decode(bytes);
    if has_errors || text.contains('\0') {
        return None;
    }
    // A file can be very large, so the text is edited in place. `lf` would copy it.
    let mut text = text.into_owned();
    let mut previous = ' ';
    text.retain(|c| {
        // Concatenated files have a BOM at the start of a later line too.
        let is_extra = matches!((previous, c), ('\r', '\n') | ('\r' | '\n', '\u{feff}'));
        previous = c;
        !is_extra
    });
    let bytes = text
        .into_bytes()
        .into_iter()
        .map(|byte| if byte == b'\r' { b'\n' } else { byte });
    String::from_utf8(bytes.collect()).ok()
}

/// The name of the encoding of `bytes`, if that encoding is only a guess.
pub fn guessed(bytes: &[u8]) -> Option<&'static str> {
    let encoding = encoding_of(bytes);
    // The output encoding is UTF-8 for UTF-16 too.
    (encoding.output_encoding() != UTF_8).then(|| encoding.name())
}

/// The UTF-16 encoding that the BOM of `bytes` names, if any.
pub fn utf16(bytes: &[u8]) -> Option<&'static Encoding> {
    let (encoding, _) = Encoding::for_bom(bytes)?;
    (encoding != UTF_8).then_some(encoding)
}

/// Reads a file of at most `limit` bytes.
pub fn read_bytes(path: &Path, limit: usize) -> Result<Vec<u8>, String> {
    let mut bytes = Vec::new();
    let read = std::fs::File::open(path)
        .and_then(|file| file.take(limit as u64 + 1).read_to_end(&mut bytes));
    read.map_err(|error| format!("Cannot read {}: {error}. Check the path.", path.display()))?;
    if bytes.len() > limit {
        return Err(format!(
            "{} is larger than {} MB. Use a smaller file.",
            path.display(),
            limit >> 20
        ));
    }
    Ok(bytes)
}

/// Reads a text file of at most `limit` bytes.
pub fn read(path: &Path, limit: usize) -> Result<String, String> {
    decode_file(path, &read_bytes(path, limit)?)
}

/// Decodes `bytes`, and names `path` in the error.
pub fn decode_file(path: &Path, bytes: &[u8]) -> Result<String, String> {
    decode(bytes).ok_or_else(|| format!("{} is not a text file. Save it as UTF-8.", path.display()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_reads_the_same_however_it_was_saved() {
        let clean = "今天北京的天气怎么样？\nWhat is 2+2?\n";
        let utf16: Vec<u8> = clean.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let saved = [
            format!("\u{feff}{}", clean.replace('\n', "\r\n")).into_bytes(),
            clean.replace('\n', "\r").into_bytes(),
            format!("\u{feff}{clean}")
                .encode_utf16()
                .flat_map(u16::to_be_bytes)
                .collect(),
            [&[0xff, 0xfe], &utf16[..]].concat(),
            encoding_rs::GBK.encode(clean).0.into_owned(),
        ];
        for bytes in saved {
            assert_eq!(decode(&bytes).as_deref(), Some(clean), "{bytes:?}");
        }
        assert_eq!(
            decode(b"Le caf\xe9 est ferm\xe9").as_deref(),
            Some("Le café est fermé")
        );
        assert_eq!(decode(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x01"), None);
        assert_eq!(decode(&utf16), None, "UTF-16 needs a BOM");
    }

    #[test]
    fn utf8_with_its_last_character_cut_is_still_utf8() {
        assert_eq!(encoding_of(&"天气".as_bytes()[..5]), UTF_8);
        assert_eq!(encoding_of(b"caf\xe9"), encoding_rs::WINDOWS_1252);
    }
}
