//! A line for each task, as it ends.

use crate::cli::console::terminal::{self, DIM, GREEN, PLAIN, RED};
use crate::eval::Attempt;
use crate::text;

pub fn show(place: &str, attempt: &Attempt, reused: bool) {
    terminal::show(DIM, &format!("{place} "));
    terminal::show(
        if attempt.right { GREEN } else { RED },
        if attempt.right { "right" } else { "WRONG" },
    );
    let said = attempt.error.clone().or(attempt
        .answer
        .as_ref()
        .map(|answer| text::shorten(answer, 30)));
    let line = format!(
        "{} → {}",
        text::shorten(&attempt.question, 20),
        said.as_deref().unwrap_or("no answer")
    );
    terminal::show(
        PLAIN,
        &format!(" {:5.1} s  {}", attempt.cost.seconds, text::one_line(&line)),
    );
    terminal::line(DIM, if reused { " (from an earlier run)" } else { "" });
    for note in notes(attempt) {
        terminal::line(DIM, &format!("    {note}"));
    }
}

/// What went wrong, and where to see it.
fn notes(attempt: &Attempt) -> Vec<String> {
    let mut notes = Vec::new();
    if let Some(answer) = &attempt.answer
        && attempt.too_long
    {
        notes.push(format!(
            "It holds the answer, but is too long: {} characters.",
            answer.chars().count()
        ));
    }
    if let Some(check) = &attempt.check {
        if check.out_of_time {
            notes.push("It was stopped at the time limit. --time-limit gives more.".into());
        }
        if !check.passed {
            notes.push(format!(
                "The check failed. {}",
                text::one_line(&text::cut_middle(&check.output, 90))
            ));
        }
        notes.extend(check.damaged.iter().map(|file| format!("Damaged: {file}")));
    }
    if !attempt.right || !notes.is_empty() {
        notes.extend(attempt.run.iter().map(|path| path.display().to_string()));
    }
    notes
}
