//! A small model shuns `\n` in JSON, and sends several lines as one. The words that it changed can still be found.

use std::ops::Range;

use super::loose::Edit;

/// The edit, if the words of `old` stand just once in `text`, and those that `new` changes are all on one line.
pub fn find(text: &str, old: &str, new: &str) -> Option<Edit> {
    if old.contains('\n') || new.contains('\n') {
        return None;
    }
    let (olds, news): (Vec<_>, Vec<_>) = (old.split_whitespace().collect(), new.split_whitespace().collect());
    let same_start = olds.iter().zip(&news).take_while(|(old, new)| old == new).count();
    let ends = olds[same_start..].iter().rev().zip(news[same_start..].iter().rev());
    let same_end = ends.take_while(|(old, new)| old == new).count();
    let changed = same_start..olds.len() - same_end;
    let put = span(new, &news[same_start..news.len() - same_end])?;

    let words: Vec<_> = text.split_whitespace().collect();
    let mut matches = words.windows(olds.len().max(1)).filter(|words| *words == olds);
    let (Some(found), None) = (matches.next(), matches.next()) else { return None };
    let place = span(text, &found[changed])?;
    let was_joined = text[span(text, found)?].contains('\n');
    (was_joined && !text[place.clone()].contains('\n')).then(|| Edit { place, new: new[put].into() })
}

/// Where `words`, which are slices of `text`, start and end in it.
fn span(text: &str, words: &[&str]) -> Option<Range<usize>> {
    let (start, last) = (|word: &str| word.as_ptr().addr() - text.as_ptr().addr(), words.last()?);
    Some(start(words[0])..start(last) + last.len())
}
