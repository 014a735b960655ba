//! Finds the bracket that closes an input, when the input contains brackets and quotes too.

use std::sync::LazyLock;

use regex::Regex;

use super::labels::ends_the_line;
use crate::text::pattern;

const SQUARE: (&[char], &[char]) = (&['[', '【', '［'], &[']', '】', '］']);
const ROUND: (&[char], &[char]) = (&['(', '（'], &[')', '）']);

/// The two ends of an interval, such as `0, 1`.
pub const INTERVAL_ENDS: &str = r"[^\[\]()\n]{1,12},[^\[\]()\n]{1,12}";
/// The square bracket of `[0, 1)` is never closed.
static INTERVAL: LazyLock<Regex> = LazyLock::new(|| pattern(&format!(r"^\[{INTERVAL_ENDS}\)")));

pub fn opens(c: char) -> bool {
    SQUARE.0.contains(&c) || ROUND.0.contains(&c)
}

/// Splits `text`, which starts with a bracket, into what is inside it and what follows.
pub fn split(text: &str) -> Option<(&str, &str)> {
    let open = text.chars().next()?;
    let pair = if ROUND.0.contains(&open) {
        ROUND
    } else {
        SQUARE
    };
    let inside = &text[open.len_utf8()..];
    let after =
        |close: usize| &inside[close + inside[close..].chars().next().map_or(0, char::len_utf8)..];
    let json = inside
        .trim_start()
        .strip_prefix('{')
        .is_some_and(|rest| rest.trim_start().starts_with('"'));

    // A quote may be an apostrophe or an inch mark. So try again without quotes, but then the
    // bracket must end its line.
    let unquoted =
        || closing(inside, pair, None).filter(|close| !json && ends_the_line(after(*close)));
    let mut close = closing(inside, pair, Some(json)).or_else(unquoted)?;

    // In `Finish[Use (0, 1] here.]` the first `]` is text, because the line ends with another.
    let line = after(close).lines().next().unwrap_or_default();
    let has_open_interval =
        inside[..close].matches('(').count() > inside[..close].matches(')').count();
    if !json
        && let Some(next) = closing(line, pair, None)
        && (next > 0 || has_open_interval)
    {
        let later = inside.len() - after(close).len() + next;
        if ends_the_line(after(later)) {
            close = later;
        }
    }
    Some((&inside[..close], after(close)))
}

/// The first unmatched closing bracket. With `quotes`, quoted text is skipped, and the value says
/// whether a quote may span lines.
fn closing(text: &str, (open, close): (&[char], &[char]), quotes: Option<bool>) -> Option<usize> {
    let mut depth = 0;
    let mut skip_to = 0;
    let mut previous = ' ';
    for (at, c) in text.char_indices() {
        match (c, quotes) {
            _ if at < skip_to => {}
            ('[' | ']', Some(false)) if previous == '\\' => {}
            ('"' | '\'' | '`', Some(multiline)) if !previous.is_alphanumeric() => {
                match quoted(&text[at..], multiline) {
                    Some(length) => skip_to = at + length,
                    None if c == '"' => return None,
                    None => {}
                }
            }
            ('[', Some(false)) if open.contains(&c) && INTERVAL.is_match(&text[at..]) => {}
            _ if open.contains(&c) => depth += 1,
            _ if close.contains(&c) && depth == 0 => return Some(at),
            _ if close.contains(&c) => depth -= 1,
            _ => {}
        }
        previous = c;
    }
    None
}

/// The length of the quoted string that `text` starts with, both quotes included.
pub fn quoted(text: &str, multiline: bool) -> Option<usize> {
    let mut chars = text.char_indices();
    let close = match chars.next()?.1 {
        quote @ ('"' | '\'' | '`') => quote,
        '“' => '”',
        '‘' => '’',
        '「' => '」',
        _ => return None,
    };
    while let Some((at, c)) = chars.next() {
        let end = at + c.len_utf8();
        match c {
            '\\' => drop(chars.next()),
            '\n' if !multiline => return None,
            '\'' | '’' if text[end..].starts_with(char::is_alphanumeric) => {}
            _ if c == close => return Some(end),
            _ => {}
        }
    }
    None
}
