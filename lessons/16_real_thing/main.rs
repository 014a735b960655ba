//! Lesson 16. Lesson 3's question through the real agent, a check of our own, and a baseline.

#[path = "../02_tool/calculator.rs"]
mod calculator;
#[path = "../support/mod.rs"]
mod support;

use support::{Lesson, Result, note, print, scratch_folder, show};
use thinkloop::eval::Tasks;
use thinkloop::guards::{Check, Decision, Progress, Turn, Verdict};
use thinkloop::model::{Flow, Model, Ollama, Options, Request};
use thinkloop::tools::{self, Args, Context, Example, Tool, ToolError};
use thinkloop::{Agent, Event, Message, Role, Spec, Type};

const QUESTION: &str = "What do 37 lamps cost?";
/// Each item, its price, and how many we have.
const ITEMS: [(&str, u32, u32); 3] = [("mug", 7, 240), ("lamp", 43, 20), ("chair", 129, 16)];
const TASKS: &str = r#"
{"question": "What does a chair cost?", "accept": ["129"]}
{"question": "How many mugs do we have?", "accept": ["240"]}
{"question": "What do 14 chairs cost?", "accept": ["1806"]}
{"question": "What are all our lamps worth together?", "accept": ["860"]}
"#;

fn main() -> Result<()> {
    let lesson = Lesson::start(QUESTION, &["--check", "--measure"])?;
    if lesson.flag("--measure") {
        return measure(&lesson);
    }
    let mut agent = shop(&lesson)?;
    if lesson.flag("--check") {
        agent = agent.check(StockFirst);
    }
    show("Question", &lesson.question);
    let outcome = agent.ask(&lesson.question, trace)?;
    show("Answer", outcome.answer().unwrap_or("(none)"));
    Ok(())
}

/// Shows an event, after the file in `src/agent/` where that part of the work is done.
fn trace(event: &Event) {
    match event {
        Event::Step { number, .. } => print(&format!("mod.rs    Step {number}\n")),
        Event::Reply { reply, .. } => print(&format!(
            "think.rs  {}\n",
            reply.content.trim().replace('\n', "\n          ")
        )),
        Event::Guard { text, .. } | Event::Note { text, .. } => show("judge.rs  Check", text),
        Event::Observation { text, .. } => show("act.rs    Observation", text),
        _ => {}
    }
}

/// The failure that this cures: the model quotes a price for more than the shop has.
struct StockFirst;

impl Check for StockFirst {
    fn name(&self) -> &str {
        "stock-first"
    }

    fn turn(&self, progress: &Progress, turn: &Turn) -> Verdict {
        let used = |tool: &str| {
            progress
                .steps
                .iter()
                .any(|step| step.call.tool == tool && !step.failed())
        };
        let finishing = matches!(turn.decision, Decision::Finish(_));
        if !finishing || !used("Price") || used("Stock") {
            return Verdict::Go;
        }
        // Object once. A model that cannot comply would be sent back until its steps ran out.
        if progress.sent_back.iter().any(|sent| sent.by == self.name()) {
            return Verdict::Warn("Nobody looked at the stock.".into());
        }
        Verdict::SendBack("Use Stock first, and add to your answer how many we have.".into())
    }
}

/// Gives every task to the loop and to one call.
fn measure(lesson: &Lesson) -> Result<()> {
    let folder = scratch_folder(&[("tasks.jsonl", TASKS)])?;
    let tasks = Tasks::read(folder.join("tasks.jsonl"))?;
    for (name, ask) in [("The loop", with_loop as Way), ("One call", with_one_call)] {
        let (mut right, mut requests) = (0, 0);
        for task in tasks.iter() {
            let (answer, sent) = ask(lesson, &task.question)?;
            right += usize::from(task.is_right(&answer));
            requests += sent;
            show(
                if task.is_right(&answer) {
                    "  right"
                } else {
                    "  wrong"
                },
                &format!("{} {answer}", task.question),
            );
        }
        note(&format!(
            "{name}: {right} of {} right, in {requests} requests",
            tasks.iter().count()
        ));
    }
    Ok(())
}

/// A way to answer a question. It returns the answer, and the number of requests that it took.
type Way = fn(&Lesson, &str) -> Result<(String, usize)>;

fn with_loop(lesson: &Lesson, question: &str) -> Result<(String, usize)> {
    let mut steps = 0;
    let count = |event: &Event| steps += usize::from(matches!(event, Event::Step { .. }));
    let outcome = shop(lesson)?.ask(question, count)?;
    Ok((outcome.answer().unwrap_or("(none)").into(), steps))
}

/// What you would write if you had never heard of agents: paste the facts in, and ask.
fn with_one_call(lesson: &Lesson, question: &str) -> Result<(String, usize)> {
    let facts = ITEMS.map(|(name, price, count)| {
        format!("A {name} costs {price} euros, and we have {count}.\n")
    });
    let prompt = format!("{}{question} Answer in one sentence.", facts.concat());
    let mut request = Request::new(vec![Message::new(Role::User, prompt)]);
    request.max_tokens = Some(200);
    let reply = model(lesson)?.chat(&request, &mut |_| Flow::More)?;
    Ok((reply.content, 1))
}

fn model(lesson: &Lesson) -> Result<Ollama> {
    let mut options = Options::default();
    options.base_url = Some(lesson.url.clone());
    options.temperature = Some(0.0);
    Ok(Ollama::new(&lesson.model, options)?)
}

/// Lesson 3's shop, with a stock room.
fn shop(lesson: &Lesson) -> Result<Agent> {
    let spec = Spec::new("Stock", "How many of an item we have.").required(
        "item",
        Type::String,
        "the item",
    );
    let stock = tools::from_fn(spec, |args| {
        find(args).map(|(_, _, count)| format!("{count} in stock"))
    });
    let spec =
        Spec::new("Calculator", "Arithmetic.").required("expression", Type::String, "the sum");
    let calculator = tools::from_fn(spec, |args| {
        Ok(calculator::calculate(args.text("expression")))
    });
    Ok(Agent::new(model(lesson)?)
        .tool(Price)
        .tool(stock)
        .tool(calculator)
        .max_steps(6))
}

/// A `struct`, since a tool from a closure cannot bring lesson 3's example.
struct Price;

impl Tool for Price {
    fn spec(&self) -> Spec {
        Spec::new("Price", "The price of one item.").required("item", Type::String, "the item")
    }

    fn run(&self, args: &Args, _: &mut Context) -> std::result::Result<String, ToolError> {
        find(args).map(|(_, price, _)| format!("{price} euros"))
    }

    fn examples(&self) -> Vec<Example> {
        let example = Example::new("What do 12 mugs cost?")
            .step("I need the price.", "Price", "mug", "7 euros")
            .step("Now I multiply.", "Calculator", "12 * 7", "84")
            .finish("I know the answer.", "12 mugs cost 84 euros.");
        vec![example]
    }
}

fn find(args: &Args) -> std::result::Result<(&'static str, u32, u32), ToolError> {
    let item = args.text("item").to_lowercase();
    let found = ITEMS
        .into_iter()
        .find(|(name, ..)| *name == item.trim_end_matches('s'));
    found.ok_or("There is no such item. The items are mug, lamp and chair.".into())
}
