//! Retrieve from an untrusted page: one solution.

/// How many words of `question` are also in `text`. Short ones, like "the" and "is", do not count.
fn shared_words(text: &str, question: &str) -> usize {
    let (text, question) = (text.to_lowercase(), question.to_lowercase());
    question
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| word.len() > 3 && text.contains(word))
        .count()
}

/// At most `room` lines of a page: those that share the most words with the question, in the page's
/// order.
pub fn best_lines<'a>(page: &'a str, question: &str, room: usize) -> Vec<&'a str> {
    let mut lines: Vec<(usize, &str)> = page.lines().enumerate().collect();
    // This sort is stable: of two lines that tie, the earlier stays first.
    lines.sort_by_key(|(_, line)| std::cmp::Reverse(shared_words(line, question)));
    lines.truncate(room);
    lines.sort_by_key(|(position, _)| *position);
    lines.into_iter().map(|(_, line)| line).collect()
}

/// A stranger's text between `<page>` and `</page>`, so that the model can tell it from your words.
pub fn quote(text: &str) -> String {
    // The marks help, but a model may still obey a page. The real limit is which tools it has.
    format!("<page>{}</page>", text.replace('<', "&lt;"))
}
