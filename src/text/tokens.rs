//! Estimates how many tokens a text is, and cuts text to a number of tokens. Each model has its own
//! tokenizer, so these numbers are approximate.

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

/// The longest prefix of `text` that is at most `limit` tokens.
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
    let start = head(text, limit * 2 / 3);
    let mut spent = 0;
    let end = text.char_indices().rev().take_while(|(_, c)| {
        spent += cost(*c);
        spent <= limit / 3 * 12
    });
    let end = end.last().map_or(text.len(), |(at, _)| at);
    format!(
        "{start}\n[… {} characters left out …]\n{}",
        text[start.len()..end].chars().count(),
        &text[end..]
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn chinese_costs_more_tokens_for_each_character() {
        assert_eq!((tokens("weather here"), tokens("今天北京天气")), (3, 6));
        assert_eq!(shorten("今天北京天气", 2), "今天…");
    }
}
