//! Prints a line for each task when it ends.

use crate::cli::console::terminal::{self, DIM, GREEN, PLAIN, RED};
use crate::eval::Attempt;
use crate::text::{cut_middle, one_line, shorten};

pub fn show(place: &str, attempt: &Attempt, reused: bool) {
    terminal::show(DIM, &format!("{place} "));
    if attempt.right {
        terminal::show(GREEN, "right");
    } else {
        terminal::show(RED, "WRONG");
    }
    let answer = attempt.answer.as_deref().unwrap_or("no answer");
    let result = attempt.error.clone().unwrap_or(shorten(answer, 30));
    let line = one_line(&format!("{} → {result}", shorten(&attempt.question, 20)));
    terminal::show(PLAIN, &format!(" {:5.1} s  {line}", attempt.cost.seconds));
    terminal::dim(if reused { " (from an earlier run)" } else { "" });

    let mut notes = Vec::new();
    if attempt.too_long {
        let length = answer.chars().count();
        notes.push(format!(
            "It holds the answer, but is too long: {length} characters."
        ));
    }
    if let Some(check) = &attempt.check {
        if check.out_of_time {
            notes.push("It was stopped at the time limit. --time-limit gives more.".into());
        }
        if !check.passed {
            notes.push(format!(
                "The check failed. {}",
                one_line(&cut_middle(&check.output, 90))
            ));
        }
        notes.extend(check.damaged.iter().map(|file| format!("Damaged: {file}")));
    }
    if !attempt.right || !notes.is_empty() {
        notes.extend(attempt.run.iter().map(|path| path.display().to_string()));
    }
    for note in notes {
        terminal::dim(&format!("    {note}"));
    }
}
