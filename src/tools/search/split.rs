//! Cutting a text into sentences, and into parts that end where a sentence does.

use crate::text;

/// The most tokens in a sentence. Data and code may have no full stop for miles.
const LONGEST: usize = 80;

/// The sentences of `text`, each with the space after it, so that together they are `text` again.
pub fn sentences(mut text: &str) -> Vec<&str> {
    let mut all = Vec::new();
    while !text.is_empty() {
        let window = text::head(text, LONGEST);
        let end = sentence_end(window).unwrap_or_else(|| match window.rfind([' ', '，', ',']) {
            Some(gap) if gap > window.len() / 2 && window.len() < text.len() => after(window, gap),
            _ => window.len(),
        });
        all.push(&text[..end]);
        text = &text[end..];
    }
    all
}

/// `text` in parts of at most `size` tokens, or of one sentence if that is more.
pub fn parts(text: &str, size: usize) -> Vec<&str> {
    let (mut all, mut start, mut end, mut spent) = (Vec::new(), 0, 0, 0);
    for sentence in sentences(text) {
        let cost = text::tokens(sentence);
        if spent > 0 && spent + cost > size {
            all.push(&text[start..end]);
            (start, spent) = (end, 0);
        }
        (end, spent) = (end + sentence.len(), spent + cost);
    }
    all.push(&text[start..]);
    all
}

fn sentence_end(text: &str) -> Option<usize> {
    text.char_indices().find_map(|(at, c)| {
        let rest = text[at + c.len_utf8()..].trim_start_matches(['"', '”', '’', ')', '」', '）']);
        let next = rest.trim_start();
        let starts_anew = next.len() < rest.len() && !next.starts_with(char::is_lowercase);
        match c {
            '\n' => Some(at + 1),
            '。' | '！' | '？' => Some(text.len() - next.len()),
            '.' | '!' | '?' if starts_anew && !ends_in_abbreviation(&text[..at]) => {
                Some(text.len() - next.len())
            }
            _ => None,
        }
    })
}

/// An initial or a title, as in `J. Smith`, `U.S. Navy` and `Dr. Lee`.
fn ends_in_abbreviation(text: &str) -> bool {
    let word = text.rsplit([' ', '.', '(']).next().unwrap_or_default();
    let is_initial = word.chars().count() == 1 && word.chars().all(char::is_uppercase);
    is_initial
        || [
            "Mr", "Mrs", "Ms", "Dr", "Prof", "St", "Mt", "Jr", "Sr", "No", "vs", "c", "ca",
            "approx",
        ]
        .contains(&word)
}

/// Where the character at `at` ends.
fn after(text: &str, at: usize) -> usize {
    at + text[at..].chars().next().map_or(0, char::len_utf8)
}
