//! The reminder guard. After an observation a small model has lost sight of what was asked, and of
//! what it has yet to look up. So both are said again, in the examples as in the real run.

use std::sync::LazyLock;

use regex::Regex;

use crate::message::Kind;
use crate::{Message, text};

/// Capitalised words in a row, anywhere but at the start of a sentence.
static NAME: LazyLock<Regex> = LazyLock::new(|| text::pattern(r"[\p{Ll},] (\p{Lu}\p{Ll}{2,}(?: \p{Lu}\p{Ll}+)*)\b"));

pub fn names(sentence: &str) -> impl Iterator<Item = &str> {
    NAME.captures_iter(sentence).filter_map(|found| Some(found.get(1)?.as_str()))
}

/// A month or a weekday has a capital too, but is nothing to look up.
pub fn is_date(name: &str) -> bool {
    name.parse::<chrono::Month>().is_ok() || name.parse::<chrono::Weekday>().is_ok()
}

/// A tool's `result`, the question, a name in it that no result `so_far` has, and the `cue` for the next turn.
pub fn remind(result: &str, question: &str, so_far: Option<&[Message]>, cue: &str) -> String {
    let progress = so_far.map(|so_far| progress(question, so_far, result)).unwrap_or_default();
    // Ending on the question would make it look like a new one, and the model would start again.
    format!("{result}\n{}\n{progress}{cue}", restate(question))
}

/// The question, then the loop's own `note`, which comes last so that it is what the model answers.
pub fn note(note: &str, question: &str, so_far: &[Message]) -> String {
    let has_results = so_far.iter().any(|message| message.kind == Kind::Observation);
    let progress = if has_results { progress(question, so_far, "") } else { String::new() };
    format!("{}\n{progress}{note}", restate(question))
}

fn restate(question: &str) -> String {
    format!("Question: {}", text::cut_middle(question, 80))
}

/// The tool's own part of an observation, without the reminder.
pub fn result_in(observation: &Message) -> Option<&str> {
    let text = &*observation.content;
    (observation.kind == Kind::Observation).then(|| text.rsplit_once("\nQuestion: ").map_or(text, |(result, _)| result))
}

/// Which name of the question no result has, or else that the `newest` has brought the last one.
fn progress(question: &str, so_far: &[Message], newest: &str) -> String {
    let (question, earlier) = (restate(question), so_far.iter().filter_map(result_in).collect::<String>());
    let lacks = |results: &str, name: &str| !results.to_lowercase().contains(&name.to_lowercase());
    let (open, covered): (Vec<_>, Vec<_>) = names(&question).partition(|name| lacks(&earlier, name));
    match (open.iter().find(|name| lacks(newest, name)), &open[..], &covered[..]) {
        (Some(name), ..) => format!("No result mentions {name} yet. "),
        (None, [new], [old]) => format!("Now you have both {old} and {new}. "),
        _ => String::new(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_names_what_no_result_has_covered() {
        let question = "Is the Tarn Bell older than the Moss Bell?";
        let first = remind("The tarn bell is old.", question, Some(&[]), "Go on.");
        assert!(first.ends_with("Moss Bell?\nNo result mentions Moss Bell yet. Go on."));
        let so_far = [Message::new(crate::Role::User, first).of_kind(Kind::Observation)];
        assert!(remind("Nothing.", question, Some(&so_far), "Go on.").contains("Moss Bell yet."));
        assert!(remind("Moss Bell: new", question, Some(&so_far), "Go on.").contains("both Tarn Bell and Moss Bell"));
        assert_eq!(remind("x", question, None, "Go on."), format!("x\nQuestion: {question}\nGo on."));
        assert!(note("Go on.", question, &so_far).ends_with("Moss Bell yet. Go on."));
        assert_eq!(note("Go on.", question, &[]), format!("Question: {question}\nGo on."));
    }

    #[test]
    fn a_tools_name_is_no_name() {
        assert_eq!(names("Try GetWeather, or ask Ivo Brandt.").collect::<Vec<_>>(), ["Ivo Brandt"]);
    }
}
