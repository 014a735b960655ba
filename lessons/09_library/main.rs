//! Lesson 9. Your own tool with the library, and measuring whether a change to its prompt helped.

#[path = "../support/mod.rs"]
mod support;

use support::{Lesson, Result, note, print, show};
use thinkloop::model::{Ollama, Options};
use thinkloop::tools::{Args, Context, Example, Tool, ToolError};
use thinkloop::{Agent, Event, Spec, Type};

const QUESTION: &str = "On which shelf is the kettle?";

/// Two descriptions of one tool. The model never sees its code, only one of these.
const VAGUE: &str = "Looks it up.";
const CLEAR: &str =
    "Tells on which shelf an item is. The item is one singular word, as in Find[pen].";

/// Questions whose answers we know. None of them is about the pen, which the prompt mentions.
const TASKS: [(&str, &str); 4] = [
    ("Where are the lamps?", "K4"),
    ("On which shelf is the kettle?", "B7"),
    ("I need a mug. Where do I look?", "D2"),
    ("Where do we keep chairs?", "F9"),
];

fn main() -> Result<()> {
    let lesson = Lesson::start(QUESTION, &["--measure", "--measure-again"])?;
    let best = Find {
        description: CLEAR,
        with_example: true,
    };
    if lesson.flag("--measure") {
        measure(
            &lesson,
            Find {
                description: VAGUE,
                with_example: false,
            },
        )?;
        return measure(
            &lesson,
            Find {
                description: CLEAR,
                with_example: false,
            },
        );
    }
    if lesson.flag("--measure-again") {
        return measure(&lesson, best);
    }

    show("Question", &lesson.question);
    // The library prints nothing. It reports events, and we choose which to show.
    let outcome = agent(&lesson, best)?.ask(&lesson.question, |event| match event {
        Event::Action { tool, input, .. } => show("Action", &format!("{tool}[{input}]")),
        Event::Observation { text, .. } => show("Observation", text),
        _ => {}
    })?;
    show("Answer", outcome.answer().unwrap_or("(none)"));
    Ok(())
}

/// Our tool, with the two things that we want to vary.
#[derive(Clone, Copy)]
struct Find {
    description: &'static str,
    with_example: bool,
}

impl Tool for Find {
    fn spec(&self) -> Spec {
        Spec::new("Find", self.description).required("item", Type::String, "what to find")
    }

    fn run(&self, args: &Args, _: &mut Context) -> std::result::Result<String, ToolError> {
        match args.text("item").to_lowercase().as_str() {
            "lamp" => Ok("The lamp is on shelf K4.".into()),
            "kettle" => Ok("The kettle is on shelf B7.".into()),
            "mug" => Ok("The mug is on shelf D2.".into()),
            "chair" => Ok("The chair is on shelf F9.".into()),
            _ => Err("There is no such item.".into()),
        }
    }

    fn examples(&self) -> Vec<Example> {
        let example = Example::new("Where can I get pens?")
            .step(
                "I will look it up.",
                "Find",
                "pen",
                "The pen is on shelf A1.",
            )
            .finish("I know the shelf.", "On shelf A1.");
        if self.with_example {
            vec![example]
        } else {
            Vec::new()
        }
    }
}

/// Lessons 1 to 8, ready made.
fn agent(lesson: &Lesson, find: Find) -> Result<Agent> {
    let mut options = Options::default();
    options.base_url = Some(lesson.url.clone());
    options.temperature = Some(0.0);
    options.context = Some(4096);
    Ok(Agent::new(Ollama::new(&lesson.model, options)?)
        .tool(find)
        .max_steps(3))
}

/// Asks every question, and counts the right answers.
fn measure(lesson: &Lesson, find: Find) -> Result<()> {
    show(
        if find.with_example {
            "With an example"
        } else {
            "Description"
        },
        find.description,
    );
    let mut right = 0;
    for (question, shelf) in TASKS {
        // A new agent each time, or one answer would help with the next.
        let mut actions = Vec::new();
        let outcome = agent(lesson, find)?.ask(question, |event| {
            if let Event::Action { tool, input, .. } = event {
                actions.push(format!("{tool}[{input}]"));
            }
        })?;
        let answer = outcome.answer().unwrap_or("(no answer)");
        let verdict = if answer.contains(shelf) {
            "right"
        } else {
            "wrong"
        };
        right += usize::from(verdict == "right");
        print(&format!("  {verdict}  {question} {actions:?} {answer}\n"));
    }
    note(&format!("{right} of {} right", TASKS.len()));
    Ok(())
}
