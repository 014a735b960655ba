//! Lesson 15. Memory and skills: text in files, which joins the history only when it is needed.

#[path = "../10_editing/files.rs"]
#[allow(dead_code)] // this lesson has file tools of its own
mod files;
mod memory;
#[path = "../10_editing/service.rs"]
mod service;
mod skills;
#[path = "../support/mod.rs"]
mod support;

use std::path::PathBuf;

use files::{describe, text};
use serde_json::Value;
use service::Call;
use skills::Skill;
use support::{Lesson, Result, message, note, scratch_folder, show};

/// Each line is a conversation of its own.
const QUESTIONS: &str =
    "Remember that our lamp supplier is Mirela Glassworks.\nWho is our lamp supplier?";
const JOB: &str = "You help in a shop. Answer in one sentence.";
const RULES: &str = "\
You remember nothing, so always call a tool first.
When told a fact, call write_note. When asked a question, call search_notes. \
When asked to write, call load_skill.
The names for load_skill:";
const MAX_STEPS: usize = 5;

fn main() -> Result<()> {
    let lesson = Lesson::start_openai(QUESTIONS, &["--no-tools"])?;
    let notes = match std::env::var_os("NOTES").filter(|folder| !folder.is_empty()) {
        Some(folder) => PathBuf::from(folder),
        None => scratch_folder(&[])?,
    };
    std::fs::create_dir_all(&notes)
        .map_err(|error| format!("NOTES must name a folder: {error}"))?;
    let skills = match std::env::var_os("SKILLS").filter(|folder| !folder.is_empty()) {
        Some(folder) => PathBuf::from(folder),
        None => support::lesson_folder().join("skills"),
    };
    let agent = Agent {
        lesson: &lesson,
        notes,
        skills: skills::read_all(&skills)?,
    };

    for question in lesson.question.lines() {
        note("a new conversation");
        show("You", question);
        show("Answer", &agent.work(question)?);
    }
    Ok(())
}

struct Agent<'a> {
    lesson: &'a Lesson,
    notes: PathBuf,
    skills: Vec<Skill>,
}

impl Agent<'_> {
    /// Lesson 10's loop. The history ends with it, and only the files remain.
    fn work(&self, question: &str) -> Result<String> {
        let (mut history, tools) = self.opening()?;
        history.push(message("user", question));
        for _ in 0..MAX_STEPS {
            let reply = service::chat(self.lesson, &history, &tools)?;
            history.push(reply.clone());

            let calls = service::calls(&reply);
            if calls.is_empty() {
                return Ok(service::content(&reply).to_string());
            }
            for call in calls {
                show("Call", &format!("{} {}", call.name, call.arguments));
                let answer = service::answer(&call, self.run(&call));
                show("Result", service::content(&answer));
                history.push(answer);
            }
        }
        Err("Out of steps, with no answer.".into())
    }

    /// What every conversation starts with: the prompt and an example, and the tools.
    fn opening(&self) -> Result<(Vec<Value>, Vec<Value>)> {
        if self.lesson.flag("--no-tools") {
            return Ok((vec![message("system", JOB)], Vec::new()));
        }
        let mut history = vec![message(
            "system",
            &format!("{JOB}\n{RULES}\n{}", skills::list(&self.skills)),
        )];
        history.extend(serde_json::from_str::<Vec<Value>>(include_str!(
            "example.json"
        ))?);
        let tools = vec![
            describe(
                "write_note",
                "Save a fact for later conversations.",
                &["name", "text"],
            ),
            describe(
                "search_notes",
                "Search the saved facts for a few words.",
                &["words"],
            ),
            describe("load_skill", "Read the instructions for a job.", &["name"]),
        ];
        Ok((history, tools))
    }

    fn run(&self, call: &Call) -> Result<String> {
        let argument = |name| text(&call.arguments, name);
        match call.name.as_str() {
            "write_note" => memory::write_note(&self.notes, argument("name")?, argument("text")?),
            "search_notes" => memory::search_notes(&self.notes, argument("words")?),
            "load_skill" => skills::load(&self.skills, argument("name")?),
            name => Err(format!("there is no tool called {name}").into()),
        }
    }
}
