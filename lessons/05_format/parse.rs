//! A parser that forgives what it can and explains what it cannot. Lessons 6 and 7 borrow it.

/// What a reply means.
pub enum Decision<'a> {
    Finish(&'a str),
    /// A tool's name, and its input.
    Act(&'a str, &'a str),
    /// What is wrong, in words that the model can act on.
    Malformed(&'static str),
}

pub fn parse(reply: &str) -> Decision<'_> {
    // The first action counts. Whatever follows was written without seeing its result.
    let Some((_, action)) = reply.split_once("Action:") else {
        return Decision::Malformed("Your reply has no Action line.");
    };
    // `Price(lamp)` can mean only one thing, so it is accepted too.
    let first_line = action.lines().next().unwrap_or_default();
    let Some(open) = first_line.find(['[', '(']) else {
        return Decision::Malformed("Your action has no input in square brackets.");
    };
    let Some(input) = between_brackets(&action[open..]) else {
        return Decision::Malformed("Your action's closing bracket is missing.");
    };
    // So can a name in Markdown's bold or code marks.
    match action[..open].trim_matches([' ', '*', '`']) {
        "Finish" if input.is_empty() => Decision::Malformed("Your answer is empty."),
        "Finish" => Decision::Finish(input),
        tool => Decision::Act(tool, input),
    }
}

/// What stands between the bracket that opens `text` and its partner. It may hold pairs of its own.
fn between_brackets(text: &str) -> Option<&str> {
    let (open, close) = if text.starts_with('[') {
        ('[', ']')
    } else {
        ('(', ')')
    };
    let mut depth = 0;
    for (position, character) in text.char_indices() {
        if character == open {
            depth += 1;
        } else if character == close {
            depth -= 1;
        }
        if depth == 0 {
            return Some(text[1..position].trim());
        }
    }
    None
}

/// The message that sends a reply back: what was wrong, and what right looks like.
pub fn correction(problem: &str, reply: &str) -> String {
    // A small model copies a placeholder such as `Finish[answer]` exactly, so show its own words.
    let words = reply.split_whitespace().collect::<Vec<_>>().join(" ");
    format!(
        "{problem} Use a tool, or if that was your answer, reply with:\nAction: Finish[{words}]"
    )
}
