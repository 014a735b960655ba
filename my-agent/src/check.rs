//! The check. It cures one failure: the model names a room that it never looked up.

use thinkloop::guards::{Check, Decision, Progress, Turn, Verdict};

pub struct RealRooms;

impl Check for RealRooms {
    fn name(&self) -> &str {
        "real-rooms"
    }

    fn turn(&self, progress: &Progress, turn: &Turn) -> Verdict {
        let Decision::Finish(answer) = &turn.decision else {
            return Verdict::Go;
        };
        for room in rooms(answer) {
            let looked_up = progress.steps.iter().any(|step| step.text.contains(&room));
            // "There is no class in Z999" is a right answer to a question about Z999.
            let asked_about = rooms(&progress.question).contains(&room);
            if !looked_up && !asked_about {
                return Verdict::SendBack(format!(
                    "No result names room {room}. Look the class up first."
                ));
            }
        }
        Verdict::Go
    }
}

/// The words of `text` that are a letter and three digits, such as B204.
fn rooms(text: &str) -> Vec<String> {
    let words = text.split(|c: char| !c.is_ascii_alphanumeric());
    let is_room = |word: &&str| match word.as_bytes() {
        [letter, digits @ ..] => {
            letter.is_ascii_alphabetic()
                && digits.len() == 3
                && digits.iter().all(u8::is_ascii_digit)
        }
        [] => false,
    };
    words.filter(is_room).map(str::to_uppercase).collect()
}
