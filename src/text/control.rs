//! Removes or escapes control codes, so that text from a model or a page cannot control the
//! terminal.

/// Whether a terminal would interpret `c` instead of showing it.
pub fn is_control(c: char) -> bool {
    let changes_direction = matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    changes_direction || c.is_control() && c != '\n' && c != '\t'
}

/// `text` without its control codes.
pub fn printable(text: &str) -> String {
    text.chars().filter(|c| !is_control(*c)).collect()
}

/// Escapes the control codes in `text`. Use this where the user must see every character.
pub fn escaped(text: &str) -> String {
    text.chars()
        .map(|c| {
            if is_control(c) {
                c.escape_default().to_string()
            } else {
                c.to_string()
            }
        })
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn control_codes_are_dropped_and_text_is_kept() {
        assert_eq!(printable("a\x1b[2J\r\u{9b}b\u{202e}\n\t好"), "a[2Jb\n\t好");
    }
}
