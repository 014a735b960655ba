//! These need no model. The replies are scripted, and the loop, the tool and the check are real.

use thinkloop::eval::Tasks;
use thinkloop::model::Scripted;

use crate::{Result, TASKS, agent};

/// The answer, and the last message that the model was sent before it.
fn run(question: &str, replies: &[&str]) -> Result<(String, String)> {
    let model = Scripted::new(replies.iter().copied());
    let outcome = agent(model.clone()).ask(question, |_| {})?;
    let mut request = model.requests().pop().ok_or("The model was not asked.")?;
    let told = request.messages.pop().ok_or("The request is empty.")?;
    Ok((outcome.answer().unwrap_or_default().into(), told.content))
}

#[test]
fn the_tool_finds_a_class_or_says_what_to_try() -> Result<()> {
    let (_, told) = run(
        "Where is music?",
        &["Action: Timetable[Music]", "Action: Finish[In D402.]"],
    )?;
    assert!(
        told.contains("Wednesday 08:15, music, room D402") && !told.contains("biology"),
        "{told}"
    );

    let (_, told) = run(
        "Where is judo?",
        &["Action: Timetable[judo]", "Action: Finish[Nowhere.]"],
    )?;
    assert!(told.contains("No class matches"), "{told}");
    Ok(())
}

#[test]
fn an_invented_room_is_sent_back() -> Result<()> {
    let replies = [
        "Action: Finish[In Z999.]",
        "Action: Timetable[music]",
        "Action: Finish[In D402.]",
    ];
    assert_eq!(run("Where is music?", &replies)?.0, "In D402.");
    Ok(())
}

#[test]
fn a_right_answer_is_not_sent_back() -> Result<()> {
    let replies = ["Action: Timetable[Z999]", "Action: Finish[Z999 is free.]"];
    assert_eq!(run("Is z999 free?", &replies)?.0, "Z999 is free.");
    Ok(())
}

#[test]
fn the_task_file_can_be_read() -> Result<()> {
    assert!(Tasks::read(TASKS)?.iter().count() > 0);
    Ok(())
}
