//! A web of three made-up pages, so that no model can know the answers, and two tools to use it.

use std::cmp::Reverse;

/// The first line of a page is its title, and each further line is a sentence.
const PAGES: [&str; 3] = [
    include_str!("pages/bridge.txt"),
    include_str!("pages/museum.txt"),
    include_str!("pages/ell.txt"),
];

/// How many sentences of a page the model is shown.
const ROOM: usize = 2;

fn title(page: &str) -> &str {
    page.lines().next().unwrap_or_default()
}

/// Lists only titles. They are cheap, and the model can choose what is worth reading.
pub fn search(query: &str) -> String {
    let titles: Vec<&str> = PAGES
        .into_iter()
        .map(title)
        .filter(|title| shared_words(title, query) > 0)
        .collect();
    if titles.is_empty() {
        "Nothing found. Try other words.".into()
    } else {
        format!("Titles: {}", titles.join(", "))
    }
}

/// Shows the sentences of a page that have the most in common with the question.
pub fn read(wanted: &str, question: &str) -> String {
    let is_wanted = |page: &&str| wanted.to_lowercase().contains(&title(page).to_lowercase());
    let Some(page) = PAGES.into_iter().find(is_wanted) else {
        return "Error: no page has that title. Copy one from a search.".to_string();
    };
    let mut sentences: Vec<&str> = page.lines().skip(1).collect();
    sentences.sort_by_key(|sentence| Reverse(shared_words(sentence, question)));
    sentences.truncate(ROOM);

    // The marks tell the model where a stranger's words begin and end. The page may not forge them.
    format!("<page>{}</page>", sentences.join(" ").replace('<', "&lt;"))
}

/// How many words of `question` are also in `text`. Short ones, like "the" and "is", do not count.
fn shared_words(text: &str, question: &str) -> usize {
    let (text, question) = (text.to_lowercase(), question.to_lowercase());
    question
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| word.len() > 3 && text.contains(word))
        .count()
}
