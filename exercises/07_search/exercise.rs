//! Retrieve from an untrusted page. `cargo learn 07` shows the task and checks this file.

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
    todo!()
}

/// A stranger's text between `<page>` and `</page>`, so that the model can tell it from your words.
pub fn quote(text: &str) -> String {
    todo!()
}
