//! Text as it really comes: in any encoding, of any length, with anything in it.

pub mod numbers;
pub mod terms;

use std::io::Read;
use std::path::Path;

use encoding_rs::{DecoderResult, Encoding, UTF_8, UTF_16BE, UTF_16LE};

/// What stands in place of an API key.
pub const REDACTED: &str = "[key]";

/// Reads a file of at most `limit` bytes.
pub fn read_bytes(path: &Path, limit: usize) -> Result<Vec<u8>, String> {
    let mut bytes = Vec::new();
    let read = std::fs::File::open(path).and_then(|file| file.take(limit as u64 + 1).read_to_end(&mut bytes));
    read.map_err(|error| format!("Cannot read {}: {error}. Check the path.", path.display()))?;
    if bytes.len() > limit {
        return Err(format!("{} is larger than {} MB. Use a smaller file.", path.display(), limit >> 20));
    }
    Ok(bytes)
}

/// Reads a text file of at most `limit` bytes.
pub fn read(path: &Path, limit: usize) -> Result<String, String> {
    decode_file(path, &read_bytes(path, limit)?)
}

/// The text of `bytes`, which came from `path`.
pub fn decode_file(path: &Path, bytes: &[u8]) -> Result<String, String> {
    decode(bytes).ok_or_else(|| format!("{} is not a text file. Save it as UTF-8.", path.display()))
}

/// Decodes a text file as people save it, with its line ends made LF. `None` means that it is not text.
pub fn decode(bytes: &[u8]) -> Option<String> {
    // A file may be a quarter of the memory, so the text gets no room that it does not need, and is never copied.
    let (mut decoder, mut text, mut rest) = (encoding_of(bytes).new_decoder(), String::new(), bytes);
    loop {
        text.reserve_exact(rest.len() + 16);
        match decoder.decode_to_string_without_replacement(rest, &mut text, true) {
            (DecoderResult::InputEmpty, _) => break,
            (DecoderResult::OutputFull, read) => rest = &rest[read..],
            (DecoderResult::Malformed(..), _) => return None,
        }
    }
    let mut before = ' ';
    // Files that were joined have a BOM in the middle too.
    text.retain(|c| !matches!((std::mem::replace(&mut before, c), c), ('\r', '\n') | ('\r' | '\n', '\u{feff}')));
    let text = text.into_bytes().into_iter().map(|byte| if byte == b'\r' { b'\n' } else { byte });
    String::from_utf8(text.collect()).ok().filter(|text| !text.contains('\0'))
}

/// `text` with LF for every line end.
pub fn lf(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

/// The encoding that [`decode`] takes `bytes` to be in, if that is only a guess.
pub fn guessed(bytes: &[u8]) -> Option<&'static str> {
    Some(encoding_of(bytes)).filter(|encoding| encoding.output_encoding() != UTF_8).map(Encoding::name)
}

/// The kind of UTF-16 that `bytes` start in, if any.
pub fn utf16(bytes: &[u8]) -> Option<&'static Encoding> {
    Some(encoding_of(&bytes[..bytes.len().min(16)])).filter(|encoding| [UTF_16LE, UTF_16BE].contains(encoding))
}

/// The encoding of bytes that declare none. chardetng guesses it, but is slow, and knows no UTF-16.
pub fn encoding_of(bytes: &[u8]) -> &'static Encoding {
    // UTF-16 has a zero beside each Latin letter.
    let zeros = |side| bytes.iter().skip(side).step_by(2).filter(|byte| **byte == 0).count();
    let is_wide = |side| bytes.contains(&0) && zeros(side) > bytes.len() / 8 && zeros(1 - side) <= zeros(side) / 4;
    match (Encoding::for_bom(bytes), std::str::from_utf8(bytes)) {
        (Some((encoding, _)), _) => encoding,
        _ if is_wide(0) => UTF_16BE,
        _ if is_wide(1) => UTF_16LE,
        (_, Ok(_)) => UTF_8,
        // A pipe or a limit on size may have cut the last character.
        (_, Err(cut)) if cut.error_len().is_none() && !bytes[..cut.valid_up_to()].is_ascii() => UTF_8,
        _ => {
            let mut detector = chardetng::EncodingDetector::new(chardetng::Iso2022JpDetection::Deny);
            detector.feed(bytes, true);
            detector.guess(None, chardetng::Utf8Detection::Deny)
        }
    }
}

/// Whether a terminal would obey `c` and not show it.
pub fn is_control(c: char) -> bool {
    let reorders = matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    reorders || c.is_control() && c != '\n' && c != '\t'
}

/// `text` without its control codes.
pub fn printable(text: &str) -> String {
    text.chars().filter(|c| !is_control(*c)).collect()
}

/// `text` with its control codes spelled out, for when dropping one would hide what it does.
pub fn escaped(text: &str) -> String {
    text.chars().map(|c| if is_control(c) { c.escape_default().to_string() } else { c.to_string() }).collect()
}

/// `text` with each of `secrets` blanked out. One that is short or a plain word is a stand-in for a
/// local server, and would match ordinary text.
pub fn redact(text: &str, secrets: &[String]) -> String {
    let is_real = |secret: &&String| secret.len() >= if secret.chars().all(char::is_alphabetic) { 16 } else { 8 };
    secrets.iter().filter(is_real).fold(text.to_string(), |text, secret| text.replace(secret, REDACTED))
}

/// A short name for `text` (its FNV-1a hash). It names folders, so it must never change.
pub fn fingerprint(text: &str) -> String {
    let hash = text
        .bytes()
        .fold(0xcbf2_9ce4_8422_2325_u64, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3));
    format!("{hash:016x}")
}

/// Compiles a regular expression that is written in this source.
pub fn pattern(source: &str) -> regex::Regex {
    regex::Regex::new(source).expect("a fixed pattern, which the tests compile")
}

/// The letters and digits of `text`, in lower case.
pub fn letters(text: &str) -> String {
    text.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// `text` on one line, with single spaces.
pub fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// A file's text in a Markdown code fence. The fence is longer than any fence in the text.
pub fn fenced(path: &str, text: &str) -> String {
    let text = lf(text);
    let fence = "`".repeat(text.lines().map(backticks).max().unwrap_or(0).max(2) + 1);
    let kind = Path::new(path).extension().and_then(|kind| kind.to_str()).unwrap_or("text");
    format!("{fence}{kind}\n{}\n{fence}", text.strip_suffix('\n').unwrap_or(&text))
}

/// How many backticks `line` starts with.
pub fn backticks(line: &str) -> usize {
    line.bytes().take_while(|byte| *byte == b'`').count()
}

/// Whether position `at` of `text` is inside a Markdown code fence.
pub fn is_in_a_fence(text: &str, at: usize) -> bool {
    let mut open = None;
    for line in text[..at].lines().map(str::trim_start) {
        let mark = line.chars().next().filter(|mark| matches!(mark, '`' | '~'));
        let length = line.chars().take_while(|c| Some(*c) == mark).count();
        // Backticks that close on the same line are inline code.
        if length < 3 || line[length..].contains("```") {
            continue;
        }
        match open {
            None => open = Some((mark, length)),
            Some((opener, least)) if opener == mark && length >= least && line.trim_end().len() == length => {
                open = None
            }
            Some(_) => {}
        }
    }
    open.is_some()
}

/// Whether `c` is a Chinese character.
pub fn is_han(c: char) -> bool {
    matches!(c, '\u{3400}'..='\u{9fff}' | '\u{f900}'..='\u{faff}' | '\u{20000}'..='\u{323af}')
}

/// A character's cost in twelfths of a token. Four English letters share a token, but most
/// tokenizers spend one on each digit and each Chinese character.
fn cost(c: char) -> usize {
    match c {
        'a'..='z' | ' ' => 3,
        'A'..='Z' => 4,
        '0'..='9' => 12,
        _ if c.is_ascii() => 8,
        _ if c.len_utf8() == 2 => 6,
        _ => 12,
    }
}

/// About how many tokens `text` is.
pub fn tokens(text: &str) -> usize {
    text.chars().map(cost).sum::<usize>().div_ceil(12)
}

/// The longest start of `text` that is at most `limit` tokens.
pub fn head(text: &str, limit: usize) -> &str {
    let mut spent = 0;
    let over = text.char_indices().find(|(_, c)| {
        spent += cost(*c);
        spent > limit.saturating_mul(12)
    });
    &text[..over.map_or(text.len(), |(at, _)| at)]
}

/// `text` cut to `limit` tokens, with an ellipsis if anything was lost.
pub fn shorten(text: &str, limit: usize) -> String {
    match head(text, limit) {
        all if all.len() == text.len() => all.to_string(),
        start => format!("{}…", start.trim_end()),
    }
}

/// `text` cut to about `limit` tokens by leaving out its middle.
pub fn cut_middle(text: &str, limit: usize) -> String {
    if head(text, limit).len() == text.len() {
        return text.to_string();
    }
    // The note between the two parts takes room too.
    let limit = limit.saturating_sub(16);
    let (start, mut spent) = (head(text, limit * 2 / 3), 0);
    let end = text.char_indices().rev().take_while(|(_, c)| {
        spent += cost(*c);
        spent <= limit / 3 * 12
    });
    let end = end.last().map_or(text.len(), |(at, _)| at);
    format!("{start}\n[… {} characters left out …]\n{}", text[start.len()..end].chars().count(), &text[end..])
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
            [&[0xff, 0xfe], &utf16[..]].concat(),
            utf16,
            clean.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            encoding_rs::GBK.encode(clean).0.into_owned(),
        ];
        for bytes in saved {
            assert_eq!(decode(&bytes).as_deref(), Some(clean), "{bytes:?}");
        }
        assert_eq!(decode(b"Le caf\xe9 est ferm\xe9").as_deref(), Some("Le café est fermé"));
        assert_eq!(decode(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x01"), None);
    }

    #[test]
    fn control_codes_are_dropped_and_text_is_kept() {
        assert_eq!(printable("a\x1b[2J\r\u{9b}b\u{202e}\n\t好"), "a[2Jb\n\t好");
    }

    #[test]
    fn chinese_costs_more_tokens_for_each_character() {
        assert_eq!((tokens("weather here"), tokens("今天北京天气")), (3, 6));
        assert_eq!(shorten("今天北京天气", 2), "今天…");
    }
}
